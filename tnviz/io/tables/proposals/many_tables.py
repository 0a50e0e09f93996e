"""The sensible layouts of several files or sheets: which belong together, and as what."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tnviz._support.progress import report
from tnviz._support.wording import some_of
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.labels import is_time_unit, last_number, without_numbers
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, VALUES, Layout, Line
from tnviz.io.tables.proposals import extent, table_kinds, words
from tnviz.io.tables.proposals.frame import Frame, find_frame
from tnviz.io.tables.proposals.headings import Headings
from tnviz.io.tables.proposals.one_table import proposals_for
from tnviz.io.tables.proposals.roles import Given
from tnviz.io.tables.proposals.table_kinds import signature, size_of
from tnviz.io.tables.questions import NoTable, Proposal, doubted
from tnviz.io.tables.table_names import ends_with, own_name, short_name, table_names

_TABLES_COMPARED = 20
_MAX_KINDS_OFFERED = 3


def proposed(grids: Sequence[Grid], modes: Sequence[str], value: Sequence[str]) -> list[Proposal]:
    """List the layouts of these tables, the likeliest first."""
    main, *other_kinds = table_kinds.kinds_of(_frames(grids))
    given = Given(modes, value)
    proposals = list(_of_kind(main, grids, given))
    if not proposals:
        raise NoTable(f"{main[0].grid.name} has no column of values beside its labels.")

    data = [frame for frame in main if not words.names_a_total(short_name(frame.grid))]
    if 1 < len(data) < len(main):
        summary = next(short_name(frame.grid) for frame in main if frame not in data)
        proposals = [*list(_of_kind(data, grids, given))[:1], *proposals]
        proposals = doubted(
            proposals, f"{summary!r} could be data, or a summary of the other tables."
        )

    # Tables of another form are skipped without asking only if they are much smaller, or describe.
    rivals = [kind for kind in other_kinds if _is_rival(kind, main, proposals[0].layout)]
    if not rivals:
        return proposals
    for kind in rivals[:_MAX_KINDS_OFFERED]:
        proposals += list(_of_kind(kind, grids, Given()))[:1]
    names = some_of([frame.grid.name for frame in rivals[0]])
    return doubted(proposals, f"{main[0].grid.name} is laid out differently from {names}.")


def _frames(grids: Sequence[Grid]) -> list[Frame]:
    frames = []
    refusals = []
    for done, grid in enumerate(grids):
        report("Looking at tables", done / len(grids))
        try:
            frames.append(find_frame(grid))
        except NoTable as error:
            refusals.append(error)
    if not frames:
        raise refusals[0] if refusals else NoTable("The workbook has no visible sheet.")
    return frames


def _is_rival(kind: Sequence[Frame], main: Sequence[Frame], layout: Layout) -> bool:
    """Tell whether tables of another form are large enough to be the data, or one of its files."""
    if size_of(kind) > 0.5 * size_of(main):
        return True
    is_lone = len(kind) == 1 and len(main) > 1
    describes = ends_with(kind[0].grid, layout.describing_tables)
    return is_lone and not describes and size_of(kind) > 0.6 * size_of(main[:1])


def _of_kind(frames: list[Frame], grids: Sequence[Grid], given: Given) -> Iterator[Proposal]:
    """Propose to read these tables. The other grids describe them, or are skipped."""
    model = _model(frames)
    if len(frames) > 1:
        given = given._replace(constant=[-1, *_constant_columns(model, frames)])
    own = {frame.grid for frame in frames}
    members = [grid for grid in grids if grid in own]
    others = [grid for grid in grids if grid not in own]
    for layout, doubt in proposals_for(model, given):
        describing = [grid for grid in others if table_kinds.describes(grid, model, layout)]
        skipped = [grid for grid in others if grid not in describing]
        layout = replace(
            layout,
            skipped_tables=_endings(skipped, [*members, *describing]),
            describing_tables=_endings(describing, [*members, *skipped]),
        )
        if len(frames) > 1:
            layout = replace(layout, tables=_tables_line(members, layout))
            layout = _with_varying_headings(layout, frames)
            layout = _with_varying_ends(layout, frames)
            layout = _without_occasional_remarks(layout, frames)
            divided = _divided_column(frames, layout)
            if divided:
                doubt = doubt or f"The tables have different labels under {divided.mode}."
                line = Line(0, DESCRIPTOR, _noun(members[0]), of=divided.mode)
                yield Proposal(replace(layout, tables=line), doubt)
        yield Proposal(layout, doubt)


def _noun(grid: Grid) -> str:
    return "sheet" if grid.sheet else "file"


def _model(frames: Sequence[Frame]) -> Frame:
    """Choose the table to propose layouts for: the longest with the usual, clear headings."""
    if len(frames) == 1:
        return frames[0]
    usual = signature(frames[0])
    alike = [frame for frame in frames[:_TABLES_COMPARED] if signature(frame) == usual]
    return max(alike, key=lambda frame: (not frame.is_heading_unsure, len(frame.rows)))


def _constant_columns(model: Frame, frames: Sequence[Frame]) -> list[int]:
    """List the first columns that are the same in all the tables, in any order of rows."""

    def labelled_cells(frame: Frame, column: int) -> list[tuple[str, str]]:
        grid = frame.grid
        if column >= grid.shape[1]:
            return []
        codes = grid.codes[frame.rows[:500]]
        labels = grid.texts(codes[:, frame.left])
        return sorted(zip(labels, grid.texts(codes[:, column]), strict=True))

    compared = [frame for frame in frames[:_TABLES_COMPARED] if frame is not model]
    constant = []
    for column in range(model.left, min(model.width, model.left + 30)):
        cells = labelled_cells(model, column)
        if all(labelled_cells(frame, column) == cells for frame in compared):
            constant.append(column)
    return constant


def _endings(grids: Sequence[Grid], others: Sequence[Grid]) -> tuple[str, ...]:
    """Name tables by their shared ending, which suits later exports, or else one by one."""
    backwards = [own_name(grid)[::-1] for grid in grids]
    shared = os.path.commonprefix(backwards)[::-1]  # noqa: RUF071
    if len(grids) > 1 and len(shared) > 2 and not any(ends_with(g, (shared,)) for g in others):
        return (shared,)
    endings = []
    for grid in grids:
        ending = f"/{short_name(grid)}"
        is_ambiguous = any(ends_with(other, (ending,)) for other in others)
        endings.append(f"/{own_name(grid)}" if is_ambiguous else ending)
    return tuple(endings)


def _tables_line(grids: Sequence[Grid], layout: Layout) -> Line:
    """Name the mode of the tables. They are the samples, unless they are times or the rows are."""
    labels = [name.label for name in table_names(grids).values()]
    modes = [line.mode for line in (*layout.columns, *layout.rows) if line.role == LABELS]
    described = {line.of for line in layout.columns if line.role == DESCRIPTOR}
    end_in_time = all(is_time_unit(last_number(label).partition(" ")[2]) for label in labels)
    name_time = all(words.names_time(without_numbers(label).strip("# _")) for label in labels)
    names = [_noun(grids[0]), "table"]
    if end_in_time or name_time:
        names.insert(0, "time")
    elif not any(map(words.is_sample_name, modes)) and not any(map(words.names_samples, described)):
        names.insert(0, "sample")
    return Line(0, LABELS, next((name for name in names if name not in modes), "table"))


def _with_varying_headings(layout: Layout, frames: Sequence[Frame]) -> Layout:
    """Find by position a lone column of values whose heading differs from table to table."""
    if layout.other_columns != IGNORED:
        return layout
    headings = [Headings.of(frame).texts for frame in frames[:_TABLES_COMPARED]]
    lines = []
    for line in layout.columns:
        varies = line.role == VALUES and any(line.heading not in texts for texts in headings)
        lines.append(replace(line, heading="") if varies else line)
    return replace(layout, columns=tuple(lines))


def _with_varying_ends(layout: Layout, frames: Sequence[Frame]) -> Layout:
    """End at the first empty row, if the lines below it begin differently in each table."""
    if layout.blocks:
        return layout
    endings = set()
    for frame in frames:
        grid = frame.grid
        first = int(frame.rows[0])
        last = int(frame.rows[-1])
        is_unbroken = len(frame.rows) == last - first + 1
        if not is_unbroken or not grid.is_blank[last + 1 : last + 2].all():
            return layout
        endings.add(extent.ending_word(grid, first, last))
    return replace(layout, end="", ends_at_gap=True) if endings - {"", layout.end} else layout


def _without_occasional_remarks(layout: Layout, frames: Sequence[Frame]) -> Layout:
    """Leave out the columns of text that only some of the tables have at their end."""
    if layout.heading_row is None or layout.group_width:
        return layout
    narrowest = min(frame.grid.shape[1] for frame in frames)
    remarks: dict[str, Line] = {}
    others = {line.heading for line in layout.columns if line.role == LABELS}
    for frame in frames:
        if frame.grid.shape[1] == narrowest:
            continue
        for column, heading in enumerate(Headings.of(frame).texts):
            numbers = frame.numbers[frame.grid.cells(frame.rows, column)]
            if heading and column >= narrowest and np.isnan(numbers).all():
                remarks[heading] = Line(column, IGNORED, heading=heading)
            else:
                others.add(heading)
    left_out = {line.at: line for heading, line in remarks.items() if heading not in others}
    kept = [line for line in layout.columns if line.at not in left_out]
    return replace(layout, columns=(*kept, *left_out.values()))


def _divided_column(frames: Sequence[Frame], layout: Layout) -> Line | None:
    """Find a label column of which each table has a part of its own."""
    for line in layout.columns:
        if line.role != LABELS or frames[0].is_numeric[line.at : line.at + 1].all():
            continue
        labels = [table_kinds.label_texts(frame, line) for frame in frames[:_TABLES_COMPARED]]
        if len(set().union(*labels)) == sum(map(len, labels)):
            return line
    return None
