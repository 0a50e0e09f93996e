"""The sensible layouts of one grid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tnviz._support.types import Indices
from tnviz._support.wording import shortened, some_of
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.labels import (
    has_order,
    last_number,
    name_and_unit,
    ordered_labels,
    without_numbers,
)
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, VALUES, Layout, Line
from tnviz.io.tables.placement import first_word, heading_codes, row_beginning_with
from tnviz.io.tables.proposals import block_finding, words
from tnviz.io.tables.proposals.columns import Column, Columns
from tnviz.io.tables.proposals.frame import Frame, find_frame, is_monotone
from tnviz.io.tables.proposals.headings import Headings
from tnviz.io.tables.proposals.roles import Roles, named_column, proposed_roles
from tnviz.io.tables.questions import NoTable
from tnviz.io.tables.table_names import own_name

_MOST_BLOCKS_OFFERED, _WIDEST_GROUP = 6, 30
Patterns = tuple[tuple[str | None, ...], ...]


class Proposal(NamedTuple):
    """A layout, with the reason why it is not clearly right, if there is one."""

    layout: Layout
    doubt: str = ""


class Wishes(NamedTuple):
    """What the user or the other tables say of the columns, as `proposed_roles` takes it."""

    modes: Sequence[str] = ()
    value: Sequence[str] = ()
    constant: Sequence[int] = ()


def proposals_for(frame: Frame, wishes: Wishes) -> list[Proposal]:
    found = list(_of_frame(frame, wishes))
    if frame.is_heading_unsure:
        rows = np.append(frame.headings[-1], frame.rows)
        found += _of_frame(replace(frame, rows=rows, headings=[], is_heading_unsure=False), wishes)
        found = _doubted(
            found,
            f"The numbers on {frame.grid.line(frame.headings[-1])} could be headings or values.",
        )
    if frame.others and not (found and found[0].layout.blocks):
        for start in frame.others[:3]:
            try:
                found += _of_frame(find_frame(frame.grid, start), Wishes())
            except NoTable:
                continue
        found = _doubted(found, f"It holds another table, near {frame.grid.line(frame.others[0])}.")
    return found


def _doubted(proposals: list[Proposal], doubt: str) -> list[Proposal]:
    return [each._replace(doubt=each.doubt or doubt) for each in proposals]


def _of_frame(frame: Frame, wishes: Wishes) -> Iterator[Proposal]:
    grid, headings = frame.grid, Headings.of(frame)
    starts = block_finding.heading_repeats(headings)
    rows = frame.rows
    is_joined = len(starts) > 1 and block_finding.are_joined(frame, starts)
    if is_joined:
        rows = np.setdiff1d(np.arange(rows[0], block_finding.last_row(frame, starts) + 1), starts)
        rows = rows[~grid.is_blank[rows]]
    elif len(starts) > 1:
        rows = rows[rows < starts[1]]
    skipped, is_summary = _summary_rows(frame, rows)
    judged = rows[~is_summary & _are_even(frame, rows)]
    if len(judged) < 2:
        return
    width = _group_width(headings, judged)
    columns = Columns(headings, judged, frame.left + width if width else frame.width)
    if width:
        readings = [Roles((columns.all[0],), tuple(c for c in columns.all[1:] if c.is_numeric))]
    else:
        readings = proposed_roles(columns, *wishes)
    has_blocks = len(starts) > 1 and not is_joined
    last = block_finding.last_row(frame, starts) if has_blocks else int(rows[-1])
    for roles in readings:
        if len(roles.values) == 1 and not has_blocks and not width:
            # In a long table every mode has a heading, except that of several tables.
            headed = wishes.modes[1:] if wishes.constant else wishes.modes
            for name in headed if len(roles.labels) > 1 else ():
                named_column(columns, "modes", name)
        layout = _layout(columns, roles, width)
        end = _ending(grid, int(rows[0]), last)
        layout = replace(layout, first_row=int(rows[0]), skipped_rows=skipped, end=end)
        stray = block_finding.stray_row(frame, starts) if has_blocks else ""
        proposal = Proposal(layout, roles.doubt or stray)
        for each in _with_blocks(frame, headings, starts, proposal) if has_blocks else [proposal]:
            yield from _without_totals(each, roles)


def _are_even(frame: Frame, rows: Indices) -> np.ndarray:
    """Mark the rows to judge the columns by: all but a few with more or fewer cells."""
    if frame.grid.lengths is None:
        return np.ones(len(rows), bool)
    lengths = frame.grid.lengths[rows]
    is_usual = lengths == np.bincount(lengths).argmax()
    is_shifted = frame.grid.codes[rows, np.minimum(lengths, frame.grid.shape[1]) - 1] != 0
    return is_usual | ~is_shifted if is_usual.mean() > 0.8 else np.ones(len(rows), bool)


def _summary_rows(frame: Frame, rows: Indices) -> tuple[Patterns, np.ndarray]:
    """Find the rows of totals and means. A label that crosses the other modes is none."""
    grid, is_summary = frame.grid, np.zeros(len(rows), bool)
    is_total = grid.words.matches(f"(?i)^({words.TOTAL}|.{{1,40}} total)$")
    if not is_total.any():
        return (), is_summary
    is_spread, patterns = grid.words.matches(f"(?i)^({words.SPREAD})$"), []
    names = [at for at in range(frame.left, frame.width) if not frame.is_numeric[at]]
    for at in dict.fromkeys([frame.left, *names[:8]]):
        codes = grid.codes[rows, at]
        if not is_total[codes].any():
            continue
        for code in np.unique(codes[(is_total | is_spread)[codes]]):
            own, text = codes == code, grid.texts(np.array([code]))[0]
            after = grid.codes[rows[own], at + 1] if at + 1 < grid.shape[1] else np.ones(1)
            lacks_labels = not after.any() or (frame.is_numeric[at] and at == frame.left)
            is_last = not (~(is_total | is_spread)[codes[np.argmax(own) :]]).any()
            if lacks_labels or (own.sum() == 1 and (is_last or words.names_a_total(text))):
                patterns.append((*[None] * at, text))
                is_summary |= own
    return tuple(patterns), is_summary


def _without_totals(proposal: Proposal, roles: Roles) -> Iterator[Proposal]:
    """Ask about a label such as "Total" that stands among the others of a mode."""
    for column in (each for each in roles.labels if not each.is_numeric and each.count < 200):
        texts = column.texts
        totals = [text for text in texts if text.lower() in ("total", "sum", "grand total")]
        if totals and len(texts) > 2:
            doubt = proposal.doubt or f"{totals[0]!r} could be a label, or the sum of the others."
            skipped = (*proposal.layout.skipped_rows, (*[None] * column.at, totals[0]))
            yield Proposal(replace(proposal.layout, skipped_rows=skipped), doubt)
            yield Proposal(proposal.layout, doubt)
            return
    yield proposal


def _ending(grid: Grid, first: int, last: int) -> str:
    """Give the word that begins the first line below the table, if there is such a line."""
    for row in (last + 1 + np.flatnonzero(~grid.is_blank[last + 1 :]))[:5].tolist():
        word = first_word(grid.text(row, int((grid.codes[row] != 0).argmax())))
        if row_beginning_with(grid, word, first) == row:
            return word
    return ""


def _group_width(headings: Headings, rows: Indices) -> int:
    """Find how many columns belong together, if each few have a column of labels of their own."""
    frame = headings.frame
    grid, left = frame.grid, frame.left
    labels = grid.codes[rows, left]

    def is_axis(at: int) -> bool:
        numbers = frame.numbers[grid.codes[rows, at]]
        return is_monotone(numbers[np.isfinite(numbers)])

    are_names = not frame.is_numeric[left] and labels.all() and np.bincount(labels).max() == 1
    if not are_names and not is_axis(left):
        return 0
    for width in range(2, min(_WIDEST_GROUP, frame.width - left) + 1):
        others = range(left + width, frame.width - 1, width)
        if not others or (frame.width - left) % width not in (0, width - 1):
            continue
        are_copies = all(np.array_equal(grid.codes[rows, at], labels) for at in others)
        corners = [frame.heading_texts(row) for row in frame.headings]
        are_headed = any(
            texts[left] and all(texts[at] == texts[left] != texts[at + 1] for at in others)
            for texts in corners
        )
        if (are_copies and len(rows) > 2) or (are_headed and all(map(is_axis, others))):
            return width
    return 0


def _layout(columns: Columns, roles: Roles, group_width: int) -> Layout:
    frame, headings = columns.frame, columns.headings
    values = np.array([column.at for column in roles.values], int)
    if group_width:
        values = np.concatenate(
            [values + n for n in range(0, frame.width - frame.left - 1, group_width)]
        )
        values = values[values < frame.grid.shape[1]]
    label_columns = [column.at for column in roles.labels]
    rows = headings.lines(values, label_columns)
    taken = set[str]()
    names = {
        column: _distinct(_label_name(columns, column, roles, values), taken)
        for column in roles.labels
    }
    rows = _with_distinct_names(rows, taken)
    rows = [_as_numbers(frame, line, values) if line.role == LABELS else line for line in rows]

    found = frame.heading_texts(headings.named) if headings.named is not None else headings.texts
    is_wide = len(roles.values) > 1 or bool(group_width) or headings.main is None
    lines = [Line(c.at, LABELS, names[c], found[c.at], fill=c.fill) for c in roles.labels]
    for column, label in roles.descriptors.items():
        mode = name_and_unit(names[label])[0]
        lines.append(
            Line(
                column.at,
                DESCRIPTOR,
                column.heading or column.name,
                found[column.at],
                mode,
                column.fill,
            )
        )
    rest = [
        c
        for c in columns.all
        if c not in roles.labels and c not in roles.descriptors and c not in roles.values
    ]
    beside = [] if group_width else [c for c in columns.beside if _is_no_slip(frame, c)]
    lines += [Line(c.at, IGNORED, heading=found[c.at]) for c in (*rest, *beside) if is_wide]
    # In a wide table one column of values is enough to find the headings by.
    lines += [
        Line(c.at, VALUES, heading=found[c.at])
        for c in roles.values[:1]
        if found[c.at] or not is_wide
    ]
    order = [name_and_unit(names[c])[0] for c in roles.labels]
    is_in_order = label_columns == sorted(label_columns)
    has_plain_groups = (
        group_width
        and len(rows) < 2
        and len({headings.texts[at] for at in values}) < 2
        and all(line.at == headings.main for line in rows)
    )
    return Layout(
        first_row=int(frame.rows[0]),
        heading_row=headings.named,
        heading_shift=frame.shift,
        rows=() if has_plain_groups and len(roles.values) == 1 else tuple(rows),
        columns=tuple(sorted(lines, key=lambda line: line.at)),
        other_columns=VALUES if is_wide else IGNORED,
        group_width=group_width,
        duplicates="number" if has_plain_groups else roles.duplicates,
        order=() if is_in_order else tuple(order),
    )


def _is_no_slip(frame: Frame, column: Column) -> bool:
    """Tell a column beside the table from the end of a line with one separator too many."""
    is_in_sheet = frame.grid.lengths is None
    has_numbers = column.is_numeric and column.is_known.mean() > 0.02
    return bool(column.heading or (is_in_sheet and has_numbers) or _is_apart(frame, column))


def _is_apart(frame: Frame, column: Column) -> bool:
    """Tell whether an empty column stands between the table and this one."""
    between = frame.grid.codes[frame.rows[:200], frame.width : column.at]
    return bool((~between.any(axis=0)).any())


def _label_name(columns: Columns, column: Column, roles: Roles, values: Indices) -> str:
    headings, label_columns = columns.headings, [each.at for each in roles.labels]
    if len(values) > 1 and (pair := headings.corner_pair(label_columns)):
        return pair.partition("/")[0]
    is_taken = (
        len(values) > 1
        and headings.main is not None
        and headings.corner_names_columns(values, label_columns)
    )
    is_number = column.name[:1].isdigit() and without_numbers(column.name) == "#"
    return "row" if is_taken or is_number or not column.name else column.name


def _distinct(name: str, taken: set[str]) -> str:
    bare, unit = name_and_unit(name)
    tried = (bare if count == 1 else f"{bare} {count}" for count in range(1, len(taken) + 2))
    free = next(each for each in tried if each not in taken)
    taken.add(free)
    return name if free == bare else f"{free} ({unit})" if unit else free


def _with_distinct_names(rows: list[Line], taken: set[str]) -> list[Line]:
    renamed = {
        line.mode: _distinct(line.name, taken)
        for line in rows
        if line.role == LABELS and [r.mode for r in rows].count(line.mode) == 1
    }
    lines = []
    for line in rows:
        if line.role == LABELS:
            lines.append(replace(line, name=renamed.get(line.mode) or _distinct(line.name, taken)))
        else:
            lines.append(replace(line, of=name_and_unit(renamed.get(line.of, line.of))[0]))
    return lines


def _as_numbers(frame: Frame, line: Line, values: Indices) -> Line:
    """Keep only the numbers of headings that begin with the file's own name."""
    codes = heading_codes(frame.grid, line.at, frame.shift)[
        values[0] - (line.fill and values[0] > 0) :
    ]
    texts = frame.grid.texts(np.unique(codes[codes != 0]))
    stem = own_name(frame.grid).rpartition("/")[2]
    are_own = (
        len(stem) > 1 and len(texts) > 1 and all(text.startswith(f"{stem}_") for text in texts)
    )
    if (
        not are_own
        or len(set(map(last_number, texts))) < len(texts)
        or len(set(map(without_numbers, texts))) > 1
    ):
        return line
    word = without_numbers(texts[0].removeprefix(stem)).partition("#")[0].strip("_ ")
    return replace(line, number=True, name=word if word.isalpha() else line.name)


def _with_blocks(
    frame: Frame, headings: Headings, starts: Indices, proposal: Proposal
) -> Iterator[Proposal]:
    """Read blocks as a mode. If their titles have no order, they may be different quantities."""
    grid, layout = frame.grid, proposal.layout
    taken = {line.mode for line in (*layout.rows, *layout.columns)}
    cell = block_finding.title_cell(frame, starts)
    if cell is None:
        blocks = Line(int(starts[0]), LABELS, _distinct("block", taken))
        yield proposal._replace(layout=replace(layout, blocks=blocks))
        return
    titles = [grid.text(cell[0] + start - starts[0], cell[1]) for start in starts.tolist()]
    if cell[0] == starts[0]:  # the corner is a title, and so names no column
        unnamed = (
            replace(c, heading="", name="row" if c.role == LABELS else c.name)
            if c.at == cell[1]
            else c
            for c in layout.columns
        )
        layout = replace(layout, columns=tuple(unnamed))
    numbers = list(map(last_number, titles))
    is_series = has_order(titles)
    has_numbers = (
        is_series
        and len(set(numbers)) == len(titles)
        and len(set(map(without_numbers, titles))) == 1
    )
    has_numbers &= (
        without_numbers(titles[0]).count("#") == 1
        and ordered_labels(numbers).labels.dtype.kind != "U"
    )
    word = without_numbers(titles[0]).partition("#")[0].strip(" :=_(") if has_numbers else ""
    word = word or (grid.text(cell[0], cell[1] - 1).strip(" :=") if cell[1] > frame.left else "")
    blocks = Line(
        cell[0], LABELS, _distinct(shortened(word, 40) or "block", taken), number=bool(has_numbers)
    )
    layout = replace(layout, blocks=blocks, title_column=cell[1])
    if is_series:
        yield proposal._replace(layout=layout)
        return
    doubt = (
        proposal.doubt
        or f"Its blocks, {some_of(titles, 4)}, could be different quantities, or one mode."
    )
    for title in titles[:_MOST_BLOCKS_OFFERED]:
        yield Proposal(replace(layout, block=title), doubt)
    yield Proposal(layout, doubt)
