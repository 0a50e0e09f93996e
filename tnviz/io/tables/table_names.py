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
    sheet_counts = Counter(grid.path for grid in grids)
    paths: dict[tuple[str, ...], Grid] = {}
    for grid in grids:
        parts = PurePosixPath(grid.path).with_suffix("").parts
        parts += (grid.sheet,) if sheet_counts[grid.path] > 1 else ()
        if paths.setdefault(parts, grid) is not grid:
            raise InputError(f"{paths[parts].name} and {grid.name} name one sample. Remove one.")
    from_innermost = zip_longest(*(parts[-2::-1] for parts in paths), fillvalue="")
    levels = [level for level in from_innermost if len(set(level)) > 1]
    labels = [parts[-1] for parts in paths]
    if len(set(labels)) < len(labels):
        labels = [
            "/".join([*(level[at] for level in levels[::-1]), label])
            for at, label in enumerate(labels)
        ]
    descriptors = [
        f"folder {depth}" if depth > 1 else "folder" for depth in range(1, len(levels) + 1)
    ]
    names = {
        grid: TableName(
            labels[at], {name: level[at] for name, level in zip(descriptors, levels, strict=True)}
        )
        for at, grid in enumerate(grids)
    }
    if len(sheet_counts) == 1:
        return names
    return dict(sorted(names.items(), key=lambda pair: natural(pair[1].label)))
