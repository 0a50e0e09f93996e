"""What each of several files or sheets is called, as a label of the mode that they form."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from tnviz._support.errors import InputError
from tnviz.io.names import natural
from tnviz.io.tables.cells import Grid


class TableName(NamedTuple):
    """A table's label, and the folders that it lies in, by the name of their descriptor."""

    label: str
    folders: Mapping[str, str]


def own_name(grid: Grid) -> str:
    """Give a table's path without the ending, and then its sheet's title if it has one."""
    stem = str(PurePosixPath(grid.path).with_suffix(""))
    return f"{stem}/{grid.sheet}" if grid.sheet else stem


def short_name(grid: Grid) -> str:
    """Give a sheet's title, or else a file's name without its folders and its ending."""
    return own_name(grid).rpartition("/")[2]


def ends_with(grid: Grid, endings: tuple[str, ...]) -> bool:
    return f"/{own_name(grid)}".endswith(endings)


def table_names(grids: Sequence[Grid]) -> dict[Grid, TableName]:
    """Name the tables, and list them in order: files by name, one file's sheets as they come."""
    paths = _paths(grids)
    from_innermost = zip_longest(*(parts[-2::-1] for parts in paths), fillvalue="")
    levels = [level for level in from_innermost if len(set(level)) > 1]
    are_stems_distinct = len({parts[-1] for parts in paths}) == len(paths)
    names = {}
    for position, (parts, grid) in enumerate(paths.items()):
        folders = [level[position] for level in levels]
        label = parts[-1] if are_stems_distinct else "/".join([*folders[::-1], parts[-1]])
        descriptors = {_level_name(depth): folder for depth, folder in enumerate(folders, 1)}
        names[grid] = TableName(label, descriptors)
    if len({grid.path for grid in grids}) == 1:
        return names
    return dict(sorted(names.items(), key=lambda pair: natural(pair[1].label)))


def _paths(grids: Sequence[Grid]) -> dict[tuple[str, ...], Grid]:
    """List the tables by their folders, their file's stem, and their sheet if it has several."""
    sheet_counts = Counter(grid.path for grid in grids)
    paths: dict[tuple[str, ...], Grid] = {}
    for grid in grids:
        parts = PurePosixPath(grid.path).with_suffix("").parts
        if sheet_counts[grid.path] > 1:
            parts = (*parts, grid.sheet)
        if parts in paths:
            raise InputError(
                f"{paths[parts].name} and {grid.name} would give two samples the same name. Rename "
                "or remove one."
            )
        paths[parts] = grid
    return paths


def _level_name(depth: int) -> str:
    return f"folder {depth}" if depth > 1 else "folder"
