"""Writes one reading of a table's columns as a layout, with a name for each mode."""

from collections import Counter
from dataclasses import replace

import numpy as np

from tnviz._support.types import Indices
from tnviz.data.merging import merged_name
from tnviz.io.tables.labels import distinct_name, last_number, name_and_unit, without_numbers
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, ROW, VALUES, Layout, Line
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.columns import Column, Columns
from tnviz.io.tables.proposals.frame import Frame
from tnviz.io.tables.proposals.roles import Roles
from tnviz.io.tables.table_names import short_name


def layout_of(columns: Columns, roles: Roles, group_width: int) -> Layout:
    frame = columns.frame
    headings = columns.headings
    values = _value_positions(frame, roles, group_width)
    label_positions = [column.position for column in roles.labels]

    taken: set[str] = set()
    names = {}
    for column in roles.labels:
        names[column] = distinct_name(_label_name(columns, column, roles, values), taken)
        taken.add(name_and_unit(names[column])[0])
    rows = _with_distinct_names(headings.lines(values, label_positions), taken)
    rows = [_as_numbers(frame, line, values) if line.role == LABELS else line for line in rows]

    # Groups that all have the same heading are told apart only by their order.
    are_groups_untitled = (
        group_width > 0
        and len({headings.texts[position] for position in values}) < 2
        and all(line.at == headings.main for line in rows)
    )
    if are_groups_untitled and len(roles.values) == 1:
        rows = []
    order: tuple[str, ...] = ()
    if label_positions != sorted(label_positions):
        order = tuple(name_and_unit(name)[0] for name in names.values())
    is_wide = len(roles.values) > 1 or group_width > 0 or headings.main is None
    return Layout(
        first_row=int(frame.rows[0]),
        heading_row=headings.named,
        heading_shift=frame.shift,
        rows=tuple(rows),
        columns=_column_lines(columns, roles, names, is_wide, group_width),
        other_columns=VALUES if is_wide else IGNORED,
        group_width=group_width,
        duplicates="number" if are_groups_untitled else roles.duplicates,
        merged=_merged_modes(roles, names),
        order=() if roles.merged else order,
    )


def _merged_modes(roles: Roles, names: dict[Column, str]) -> tuple[str, ...]:
    return tuple(name_and_unit(names[column])[0] for column in roles.merged)


def _value_positions(frame: Frame, roles: Roles, group_width: int) -> Indices:
    """List the columns of values, in every group if there are groups."""
    positions = np.array([column.position for column in roles.values], int)
    if not group_width:
        return positions
    offsets = np.arange(0, frame.width - frame.left - 1, group_width)
    positions = (offsets[:, None] + positions).ravel()
    return positions[positions < frame.grid.shape[1]]


def _column_lines(
    columns: Columns, roles: Roles, names: dict[Column, str], is_wide: bool, group_width: int
) -> tuple[Line, ...]:
    frame = columns.frame
    named = columns.headings.named
    headings = columns.headings.texts if named is None else frame.heading_texts(named)

    def line(column: Column, role: str, name: str = "", of: str = "") -> Line:
        fill = column.fill and role in (LABELS, DESCRIPTOR)
        return Line(column.position, role, name, headings[column.position], of, fill)

    lines = [line(column, LABELS, name) for column, name in names.items()]
    for column, label in roles.descriptors.items():
        name = column.heading if columns.headings.merged is None else column.name
        described = line(column, DESCRIPTOR, name or column.name, name_and_unit(names[label])[0])
        lines.append(replace(described, sorts=_is_larger_part_of_date(column, label)))
    merged = merged_name(_merged_modes(roles, names))
    lines += [line(column, DESCRIPTOR, column.name, merged) for column in roles.of_merged]
    if is_wide:
        used = {*roles.labels, *roles.descriptors, *roles.of_merged, *roles.values}
        ignored = [column for column in columns.all if column not in used]
        if not group_width:
            ignored += [column for column in columns.beside if _is_no_slip(frame, column)]
        lines += [line(column, IGNORED) for column in ignored]
    # In a wide table one column of values is enough to find the headings by.
    if roles.values and (headings[roles.values[0].position] or not is_wide):
        lines.append(line(roles.values[0], VALUES))
    return tuple(sorted(lines, key=lambda entry: entry.at))


def _is_larger_part_of_date(descriptor: Column, label: Column) -> bool:
    own = words.time_scale(descriptor.heading)
    of_label = words.time_scale(label.heading)
    return own is not None and of_label is not None and own < of_label


def _is_no_slip(frame: Frame, column: Column) -> bool:
    """Tell a column beside the table from the end of a line with one separator too many."""
    is_in_sheet = frame.grid.lengths is None
    has_numbers = column.is_numeric and column.is_known.mean() > 0.02
    between = frame.grid.codes[frame.rows[:200], frame.width : column.position]
    follows_empty_column = not between.any(axis=0).all()
    return bool(column.heading or (is_in_sheet and has_numbers) or follows_empty_column)


def _label_name(columns: Columns, column: Column, roles: Roles, values: Indices) -> str:
    headings = columns.headings
    label_positions = [label.position for label in roles.labels]
    if len(values) > 1 and headings.main is not None:
        pair = headings.corner_pair(label_positions)
        if pair:
            return pair[0]
        if headings.corner_names_columns(values, label_positions):
            return ROW
    is_number = column.name[:1].isdigit() and without_numbers(column.name) == "#"
    if is_number or not column.name:
        return ROW
    return column.name.lstrip("# ") or column.name  # NumPy writes its headings as a comment


def _with_distinct_names(rows: list[Line], taken: set[str]) -> list[Line]:
    """Number the names of heading rows that are taken. A descriptor follows its mode."""
    counts = Counter(line.mode for line in rows)
    renamed = {}
    lines = []
    for line in rows:
        if line.role == LABELS:
            new = replace(line, name=distinct_name(line.name, taken))
            taken.add(new.mode)
            if counts[line.mode] == 1:
                renamed[line.mode] = new.mode
            line = new
        lines.append(line)
    return [replace(line, of=renamed.get(line.of, line.of)) for line in lines]


def _as_numbers(frame: Frame, line: Line, values: Indices) -> Line:
    """Keep only the numbers of headings that begin with the file's own name."""
    first = max(values[0] - 1, 0) if line.fill else values[0]
    codes = frame.heading_codes(line.at)[first:]
    texts = frame.grid.texts(np.unique(codes[codes != 0]))
    stem = short_name(frame.grid)
    prefixes = tuple(f"{stem.lower()}{sign}" for sign in "_ ")
    if len(stem) < 2 or len(texts) < 2 or not all(t.lower().startswith(prefixes) for t in texts):
        return line
    if len(set(map(last_number, texts))) < len(texts) or len(set(map(without_numbers, texts))) > 1:
        return line
    word = without_numbers(texts[0][len(stem) :]).partition("#")[0].strip("_ ")
    return replace(line, number=True, name=word if word.isalpha() else line.name)
