"""The sensible ways to read a table's blocks: as one mode, or one of them alone."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz._support.types import Indices
from tnviz._support.wording import shortened, some_of
from tnviz.io.tables.labels import (
    distinct_name,
    has_order,
    last_number,
    ordered_labels,
    without_numbers,
)
from tnviz.io.tables.layout import LABELS, ROW, Layout, Line
from tnviz.io.tables.proposals import block_finding
from tnviz.io.tables.proposals.frame import Frame
from tnviz.io.tables.proposals.sequences import is_well
from tnviz.io.tables.questions import Proposal

_MAX_BLOCKS_OFFERED = 6


def with_blocks(frame: Frame, starts: Indices, proposal: Proposal) -> list[Proposal]:
    """Read blocks as a mode. If their titles have no order, they may be different quantities."""
    grid = frame.grid
    layout, doubt = proposal
    taken = {line.mode for line in (*layout.rows, *layout.columns)}
    cell = block_finding.title_cell(frame, starts)
    if cell is None:
        blocks = Line(int(starts[0]), LABELS, distinct_name("block", taken))
        doubt = doubt or block_finding.misplaced_title(frame, starts)
        return [Proposal(replace(layout, blocks=blocks), doubt)]

    row, column = cell
    titles = [grid.text(row + start - starts[0], column) for start in starts.tolist()]
    if row == starts[0]:
        layout = _without_heading(layout, column)
    is_numbered = _are_numbered(titles)
    name = ""
    if is_numbered:
        name = without_numbers(titles[0]).partition("#")[0].strip(" :=_(")
    if not name and column > frame.left and row != starts[0]:
        name = grid.text(row, column - 1).strip(" :=")
    name = distinct_name(shortened(name, 40) or "block", taken)
    layout = replace(
        layout, blocks=Line(row, LABELS, name, number=is_numbered), title_column=column
    )
    if has_order(titles):
        return [Proposal(layout, doubt)]
    doubt = doubt or (
        f"The table's blocks ({some_of(titles, 4)}) could hold different quantities, or be slices "
        "of one tensor."
    )
    alone = [replace(layout, block=title) for title in titles[:_MAX_BLOCKS_OFFERED]]
    return [Proposal(reading, doubt) for reading in (*alone, layout)]


def _without_heading(layout: Layout, column: int) -> Layout:
    """Forget a column's heading, since that cell holds each block's title."""
    lines = []
    for line in layout.columns:
        if line.at == column:
            line = replace(line, heading="", name=ROW if line.role == LABELS else line.name)
        lines.append(line)
    return replace(layout, columns=tuple(lines))


def _are_numbered(titles: Sequence[str]) -> bool:
    """Tell whether titles differ only in one number, as "Time 10 min" and "Time 20 min" do."""
    forms = set(map(without_numbers, titles))
    if len(forms) > 1 or forms.pop().count("#") != 1 or not has_order(titles):
        return False
    numbers = list(map(last_number, titles))
    if len(set(numbers)) < len(titles):
        return False
    return ordered_labels(numbers).labels.dtype.kind != "U" and not all(map(is_well, titles))
