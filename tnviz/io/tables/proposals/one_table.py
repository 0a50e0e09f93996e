"""The sensible layouts of one grid."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.proposals import block_finding, column_groups, extent
from tnviz.io.tables.proposals.block_layouts import with_blocks
from tnviz.io.tables.proposals.columns import Columns
from tnviz.io.tables.proposals.frame import Frame, find_frame
from tnviz.io.tables.proposals.headings import Headings
from tnviz.io.tables.proposals.role_layouts import layout_of
from tnviz.io.tables.proposals.roles import Given, Roles, named_column, proposed_roles
from tnviz.io.tables.questions import NoTable, Proposal, doubted

_MAX_OTHER_TABLES = 3


def proposals_for(frame: Frame, given: Given) -> list[Proposal]:
    """List the layouts of a grid's main table, and then those of its other large ones."""
    grid = frame.grid
    proposals = _with_or_without_comment(frame, given)
    if frame.is_heading_unsure:
        heading = frame.headings[-1]
        rows = np.append(heading, frame.rows)
        headless = replace(frame, rows=rows, headings=[], is_heading_unsure=False)
        proposals += _of_frame(headless, given)
        doubt = f"The numbers on {grid.line(heading)} could be headings or values."
        proposals = doubted(proposals, doubt)
    has_blocks = bool(proposals and proposals[0].layout.blocks)
    if frame.others and not has_blocks:
        for start in frame.others[:_MAX_OTHER_TABLES]:
            with suppress(NoTable):
                proposals += _of_frame(find_frame(grid, start), Given())
        doubt = f"There is a second table, near {grid.line(frame.others[0])}."
        proposals = doubted(proposals, doubt)
    return proposals


def _with_or_without_comment(frame: Frame, given: Given) -> list[Proposal]:
    """List a frame's layouts. Between spaces, a comment's words look like a row of headings."""
    grid = frame.grid
    are_comments = [grid.text(row, 0).startswith("#") for row in frame.headings]
    if grid.lengths is None or grid.separator != " " or not are_comments or not all(are_comments):
        return list(_of_frame(frame, given))
    headless = replace(frame, headings=[], shift=0, width=int(np.median(grid.lengths[frame.rows])))
    proposals = list(_of_frame(headless, given))
    last = frame.headings[-1]
    if np.count_nonzero(grid.codes[last]) + frame.shift != headless.width:
        return proposals
    headed = replace(frame, headings=[last], width=headless.width)
    doubt = f"The words on {grid.line(last)} could be headings or a comment."
    return doubted([*_of_frame(headed, given), *proposals], doubt)


def _of_frame(frame: Frame, given: Given) -> Iterator[Proposal]:
    grid = frame.grid
    headings = Headings.of(frame)
    starts = block_finding.heading_repeats(headings)
    is_joined = len(starts) > 1 and block_finding.are_joined(frame, starts)
    has_blocks = len(starts) > 1 and not is_joined
    rows = frame.rows
    last = block_finding.last_row(frame, starts) if len(starts) > 1 else int(rows[-1])
    if is_joined:
        rows = np.setdiff1d(np.arange(rows[0], last + 1), starts)
        rows = rows[~grid.is_blank[rows]]
    elif has_blocks:
        rows = rows[rows < starts[1]]
    if len(rows) < 2:
        return
    patterns, is_skipped = extent.skipped_rows(frame, rows)
    judged = rows[~is_skipped & extent.are_even(frame, rows)]
    if len(judged) < 2:
        return

    end = extent.ending_word(grid, int(rows[0]), last)
    for columns, roles, width in _column_readings(headings, judged, given):
        if len(roles.values) == 1 and len(roles.labels) > 1 and not has_blocks:
            # In a long table every mode has a heading, so any other name is a slip.
            for name in given.modes_in_table:
                named_column(columns, "modes", name)
        layout = layout_of(columns, roles, width)
        layout = replace(layout, first_row=int(rows[0]), skipped_rows=patterns, end=end)
        if has_blocks:
            layout = replace(layout, first_row=frame.row_after_headings)
            doubt = roles.doubt or block_finding.stray_row(frame, starts)
            yield from with_blocks(frame, starts, Proposal(layout, doubt))
        else:
            yield Proposal(layout, roles.doubt)


def _column_readings(
    headings: Headings, rows: Indices, given: Given
) -> Iterator[tuple[Columns, Roles, int]]:
    """Yield the readings of the columns, each with the width of its groups, or 0 without any."""
    frame = headings.frame
    narrow = column_groups.without_remarks(frame)
    width = column_groups.group_width(narrow, rows)
    if width:
        columns = Columns(replace(headings, frame=narrow), rows, frame.left + width)
        roles = column_groups.group_roles(columns, width)
        yield columns, roles, width
        if not roles.doubt:
            return
    columns = Columns(headings, rows, frame.width)
    for roles in proposed_roles(columns, given):
        yield columns, roles, 0
