"""One table, or several with the same axes, as a labelled tensor."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import PurePosixPath

import numpy as np

from tnviz.checks import Floats, Indices, and_list, counted, shortened, some_of
from tnviz.data.archives import Entry
from tnviz.data.modes import Mode, Modes
from tnviz.data.own import limits
from tnviz.data.own.arrays import checked_tensor
from tnviz.data.own.labelled import Labelled
from tnviz.data.own.names import readable
from tnviz.data.own.tables.block import Block, NoTable, find_block
from tnviz.data.own.tables.cells import sheets_of
from tnviz.data.own.tables.columns import Columns, Roles
from tnviz.data.own.tables.numbers import name_and_unit, sorted_labels
from tnviz.errors import InputError, OpenChoice
from tnviz.progress import report


class RepeatedLabels(OpenChoice):
    """A combination of labels occurs more than once."""


@dataclass(frozen=True)
class TableChoices:
    """The arguments of `load_labelled` that concern tables."""

    modes: Sequence[str] = ()
    value: str | Sequence[str] | None = None
    duplicates: str = "refuse"


def blocks_of(
    entries: Sequence[Entry], sheet: str | None, decimal: str | None
) -> tuple[dict[str, Block], list[str]]:
    """Find the tables by their path, which ends in a sheet's name or a file's stem. Add notes."""
    blocks, skipped, sheet_names = {}, [], list[str]()
    for done, entry in enumerate(entries):
        report("Reading tables", done / len(entries))
        path = readable(entry.path)
        sheets = sheets_of(entry.read(), path)
        sheet_names += filter(None, sheets)
        for title, cells in sheets.items():
            name = f"sheet {readable(title)} of {path}" if title else path
            try:
                if sheet in (None, title):
                    blocks[path, readable(title)] = find_block(cells, name, decimal)
            except NoTable as error:
                skipped.append((name, error))
        limits.check_cells(sum(block.cells.size for block in blocks.values()), "This data")
    if sheet is not None and sheet not in sheet_names:
        found = some_of(list(map(repr, sheet_names)) or ["no sheets"], 12)
        raise InputError(f"variable is {sheet!r}, but must name a sheet. The data has {found}.")
    if not blocks:
        raise skipped[0][1] if skipped else NoTable("The workbook has no visible sheet.")
    sheet_counts, by_path = Counter(path for path, _ in blocks), dict[str, Block]()
    for (path, title), block in blocks.items():
        stem = str(PurePosixPath(path).with_suffix(""))
        own = f"{stem}/{title}" if sheet_counts[path] > 1 else stem
        if by_path.setdefault(own, block) is not block:
            raise InputError(f"{by_path[own].name} and {block.name} name one sample. Remove one.")
    names = and_list(name for name, _ in skipped) if skipped else ""
    return by_path, [f"Skipped, with no table of numbers: {names}."] * bool(skipped)


def read_tables(
    name: str, blocks: dict[str, Block], notes: list[str], choices: TableChoices
) -> Labelled:
    """Read one table, or stack several along a first mode of samples."""
    read = _stacked(blocks, choices)
    if read.values.squeeze().ndim < 2:
        raise InputError(
            f"{name} gives only the mode {read.modes.names[-1]!r}, but a tensor needs two. Choose "
            "more label columns, or give a file for each sample."
        )
    checked_tensor(read.values, name)
    return replace(read, notes=[*notes, *read.notes]).with_distinct_names()


def _stacked(blocks: dict[str, Block], choices: TableChoices) -> Labelled:
    tables = {path: _from_block(block, choices, len(blocks)) for path, block in blocks.items()}
    if len(tables) == 1:
        return next(iter(tables.values()))
    axes = {path: repr([mode.texts for mode in each.modes]) for path, each in tables.items()}
    usual = Counter(axes.values()).most_common(1)[0][0]
    like = next(path for path in axes if axes[path] == usual)
    if odd := [path for path in axes if axes[path] != usual]:
        raise InputError(
            f"The axes of {some_of([blocks[path].name for path in odd], 10)} differ from those of "
            f"{blocks[like].name}. {_difference(tables[odd[0]].modes, tables[like].modes)} Give "
            "them the same axes, or leave them out. A single sheet can be chosen too."
        )
    paths = [PurePosixPath(path).parts for path in tables]
    names = [parts[-1] for parts in paths]
    levels = [
        level
        for level in zip_longest(*(p[-2::-1] for p in paths), fillvalue="")
        if len(set(level)) > 1
    ]
    if len(set(names)) < len(names):
        names = [
            "/".join([*(each[n] for each in levels[::-1]), name]) for n, name in enumerate(names)
        ]
    labels, positions, unit = sorted_labels(names)
    order = np.argsort(positions)
    folders = {
        "folder" if not at else f"folder {at + 1}": np.array(level)[order]
        for at, level in enumerate(levels)
    }
    values = np.stack([each.values for each in tables.values()])[order]
    modes = Modes([Mode("sample", len(labels), labels, unit, folders), *tables[like].modes])
    notes = dict.fromkeys(note for each in tables.values() for note in each.notes)
    return replace(tables[like], values=values, modes=modes, notes=list(notes)[:5])


def _difference(odd: Modes, usual: Modes) -> str:
    if len(odd) != len(usual):
        return f"The first of those has {counted(len(odd), 'mode')}, and not {len(usual)}."
    ours, theirs = next((a, b) for a, b in zip(odd, usual, strict=True) if a.texts != b.texts)
    extra, lacking = (
        [text for text in a.texts if text not in others]
        for a, others in ((ours, set(theirs.texts)), (theirs, set(ours.texts)))
    )
    found = [
        f"has {some_of(extra)}" if extra else "",
        f"lacks {some_of(lacking)}" if lacking else "",
    ]
    return f"Along {theirs.name}, the first of those {' and '.join(filter(None, found))}."


def _from_block(block: Block, choices: TableChoices, tables: int) -> Labelled:
    if block.heading is None:
        values = block.values(list(range(block.cells.shape[1])))
        numbered = (np.arange(size) + 1 for size in values.shape)
        modes = Modes(map(Mode, ("row", "column"), values.shape, numbered))
        return Labelled(values, modes, [*block.notes, "It has no labels, so they count from 1."])

    columns = Columns(block)
    roles = columns.roles(choices.modes, choices.value)
    for name in () if columns.has_mode_across(roles) else choices.modes[tables > 1 :]:
        columns.number("modes", name)  # in a long table, any other name is a slip
    along = [_row_mode(columns, roles, at) for at in roles.modes]
    found, places = [mode for mode, _ in along], [positions for _, positions in along]
    values = block.values(roles.values)
    if len(roles.values) > 1:
        typed = [columns.names[at] for at in roles.values]
        labels, across, unit = sorted_labels(typed, block.heading_numbers[roles.values])
        found.append(Mode("column", len(labels), labels, unit))
        places = [*(each[:, None] for each in places), across[None]]
    else:
        values = values[:, 0]
    modes = _corner_named(Modes(found), block.heading[roles.modes[0]])
    limits.check_table(modes.names, modes.shape, tables, block.name)
    flat = np.asarray(np.ravel_multi_index(tuple(places), modes.shape))
    tensor, notes = _filled(flat, values, modes, block, choices.duplicates)
    if roles.unused:
        unused = some_of([shortened(columns.names[at], 30) for at in roles.unused], 6)
        notes.append(f"Columns that are not used: {unused}.")
    chosen = {"modes": [columns.names[at] for at in roles.modes]}
    chosen["value"] = [columns.names[at] for at in roles.values]
    return Labelled(tensor, modes, [*block.notes, *notes], chosen)


def _row_mode(columns: Columns, roles: Roles, at: int) -> tuple[Mode, Indices]:
    """Make the mode of a label column, and give each row's position along it."""
    block = columns.block
    for row in np.flatnonzero(block.cells[:, at] == "")[:1]:
        raise InputError(
            f"{block.where(row)} has no label under {columns.names[at]!r}. Fill it in, or remove "
            "the line."
        )
    labels, positions, unit = sorted_labels(block.cells[:, at].tolist(), block.numbers[:, at])
    first = np.unique(positions, return_index=True)[1]
    descriptors = {}
    for other in (other for other, mode in roles.descriptors.items() if mode == at):
        typed, numbers = block.cells[first, other].tolist(), block.numbers[first, other]
        own = sorted_labels(typed, numbers)
        has_gaps = np.isnan(numbers).any() and not block.is_text[:, other].any()
        descriptors[columns.names[other]] = numbers if has_gaps else own.labels[own.positions]
    name, own_unit = name_and_unit(block.heading[at] if block.heading else "")
    unit = unit or own_unit or (block.units[at] if labels.dtype.kind != "U" else "")
    return Mode(name or "row", len(labels), labels, unit, descriptors), positions


def _corner_named(modes: Modes, corner: str) -> Modes:
    """Name a matrix's two modes by a corner such as "Em/Ex"."""
    parts = re.fullmatch(r"([^/\\]{2,})[/\\]([^/\\]{2,})", corner)
    if len(modes) == 2 and modes[1].name == "column" and parts and modes[0].name == corner:
        modes = Modes(
            replace(m, name=p.strip()) for m, p in zip(modes, parts.groups(), strict=True)
        )
    return modes


def _filled(
    flat: Indices, values: Floats, modes: Modes, block: Block, duplicates: str
) -> tuple[Floats, list[str]]:
    """Put each value in its place. A combination that is absent is missing."""
    places, first, counts = np.unique(flat, return_inverse=True, return_counts=True)
    repeated, notes = places[counts > 1], []
    if len(repeated):
        where = np.unravel_index(repeated[0], modes.shape)
        named = ", ".join(map(Mode.slice_name, modes, map(int, where)))
        rows = np.argwhere(flat == repeated[0])[:, 0]
        lines = some_of([f"{line:,}" for line in dict.fromkeys(block.lines[rows].tolist())])
        found = f"{counted(len(repeated), 'combination')} of labels more than once"
        if duplicates != "mean":
            raise RepeatedLabels(
                f"{block.name} has {found}, such as {named} (line {lines})."
                + " Its heading repeats a name. If it takes two rows, save it as a long table."
                * (values.ndim > 1 and values.shape[1] > modes.shape[-1]),
                "Add the column that tells them apart to the modes, or take their mean with "
                'duplicates="mean".',
            )
        notes.append(f"Took the mean where {block.name} has {found}.")
    is_known, first = ~np.isnan(values.ravel()), first.ravel()
    sums, known = (np.bincount(first, each) for each in (np.nan_to_num(values).ravel(), is_known))
    tensor = np.full(math.prod(modes.shape), np.nan)
    tensor[places[known > 0]] = sums[known > 0] / known[known > 0]
    return tensor.reshape(modes.shape), notes
