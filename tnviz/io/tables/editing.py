"""What a click on a column or a row makes of a layout."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.properties import cached_property
from tnviz._support.types import Indices
from tnviz._support.wording import shortened
from tnviz.data.merging import merged_name
from tnviz.io.tables.cells import Codes, Grid, column_letters, has_one_each
from tnviz.io.tables.labels import distinct_name
from tnviz.io.tables.layout import (
    COLUMN,
    DESCRIPTOR,
    IGNORED,
    LABELS,
    ROW,
    VALUES,
    Layout,
    Line,
    Pattern,
)
from tnviz.io.tables.numbers import Kind
from tnviz.io.tables.placement import (
    Part,
    end_of,
    first_word,
    matches,
    place,
    repeats_of,
    row_beginning_with,
)

_LONGEST_NAME = 60
_LONGEST_PATTERN = 30
_LABELS_TRIED = 1000
_SIGNS = "_-.:/|, "


@dataclass(frozen=True)
class Editor:
    """A layout with the grid that is clicked on. Each `with_` method gives a new, valid layout.

    Attributes:
        layout: its positions must be those of this grid, which `Editor.of` sees to.
        is_one_of_several: the grid is one of several files or sheets that are read together.
    """

    layout: Layout
    grid: Grid
    is_one_of_several: bool = False

    @classmethod
    def of(cls, layout: Layout, grid: Grid, is_one_of_several: bool = False) -> "Editor":
        """Move the layout's rows and columns to where this grid has them."""
        parts = cls(replace(layout, group_width=0), grid)._parts
        return cls(_moved_to(layout, parts[0]) if parts else layout, grid, is_one_of_several)

    @cached_property
    def _parts(self) -> list[Part]:
        """The parts of every block, or none if the layout gives no values."""
        try:
            return place(self.grid, replace(self.layout, block="", skipped_blocks=()))
        except InputError:
            return []

    # Columns

    def column(self, column: int) -> Line:
        """Give a column's line. Where columns recur in groups, it is that of the first group."""
        layout = self.layout
        left = min((line.at for line in layout.columns), default=0)
        if layout.group_width and column >= left:
            column = left + (column - left) % layout.group_width
        for line in layout.columns:
            if line.at == column:
                return line
        is_unused = bool(self._parts) and column not in self._parts[0].values
        role = IGNORED if is_unused else layout.other_columns
        return Line(column, role, heading=self.heading(column))

    def with_column_role(self, column: int, role: str) -> Layout:
        old = self.column(column)
        layout = self.layout
        others = [line for line in layout.columns if line.at != old.at]
        name = ""
        if role in (LABELS, DESCRIPTOR):
            is_only_label = role == LABELS and not any(line.role == LABELS for line in others)
            unheaded = ROW if is_only_label else f"column {column_letters(old.at)}"
            name = self._free_name(old.name or self.heading(old.at) or unheaded, old)
        new = Line(old.at, role, name, old.heading, fill=old.fill and bool(name))
        layout = replace(layout, columns=_in_order(*others, new))
        is_unlabelled = not any(line.role == LABELS for line in layout.rows)
        if role == VALUES and is_unlabelled and layout.heading_row is not None:
            edited = replace(self, layout=layout)
            return edited.with_row_role(layout.heading_row, LABELS)
        return self._mended(layout, new)

    def with_column(self, column: int, **changes: Any) -> Layout:
        """Change a column's `of`, `fill` or `split`."""
        new = replace(self.column(column), **changes)
        others = (line for line in self.layout.columns if line.at != new.at)
        return self._mended(replace(self.layout, columns=_in_order(*others, new)))

    def heading(self, column: int) -> str:
        if self.layout.heading_row is None:
            return ""
        return self.grid.text(self.layout.heading_row, column - self.layout.heading_shift)

    # Rows

    def row(self, row: int) -> Line:
        """Give a row's line. A heading of a later block gives that of the first."""
        in_first_block = row - self._offset(row)
        for line in self.layout.rows:
            if line.at == in_first_block:
                return line
        if self._parts:
            has_values = any(row in part.rows for part in self._parts)
        else:
            has_values = row >= self.layout.first_row
        return Line(row, VALUES if has_values else IGNORED)

    def with_row_role(self, row: int, role: str) -> Layout:
        layout = self.layout
        in_first_block = row - self._offset(row)
        if role in (LABELS, DESCRIPTOR):
            return self._with_heading_row(in_first_block, role)
        if in_first_block < layout.first_row:
            if role == VALUES:
                return self.with_first_row(row)
            kept = tuple(line for line in layout.rows if line.at != in_first_block)
            return self._mended(replace(layout, rows=kept))
        if role == IGNORED:
            return replace(layout, skipped_rows=(*layout.skipped_rows, self._pattern(row)))
        layout = replace(layout, skipped_rows=self._patterns_that_spare(row))
        if row >= end_of(self.grid, layout, self._last_start):
            below = row + 1 + np.flatnonzero(~self.grid.is_blank[row + 1 :])
            end = self.ending_word(int(below[0])) if len(below) else ""
            layout = replace(layout, end=end, ends_at_gap=False)
        return layout

    def with_row(self, row: int, **changes: Any) -> Layout:
        """Change a heading row's `of`, `fill` or `split`."""
        new = replace(self.row(row), **changes)
        others = (line for line in self.layout.rows if line.at != new.at)
        return self._mended(replace(self.layout, rows=_in_order(*others, new)))

    def with_first_row(self, row: int) -> Layout:
        """Let the values begin at this row. Headings that do not stand above it become values."""
        layout = self.layout
        first = row - self._offset(row)
        rows = tuple(line for line in layout.rows if line.at < first)
        heading_row = layout.heading_row
        if heading_row is not None and heading_row >= first:
            heading_row = max((line.at for line in rows if line.role == LABELS), default=None)
        patterns = self._patterns_that_spare(row)
        is_past_end = layout.end and row >= row_beginning_with(self.grid, layout.end, first)
        layout = replace(layout, skipped_rows=patterns, end="" if is_past_end else layout.end)
        return self._mended(self._framed(layout, first, heading_row, rows))

    def ending_word(self, row: int) -> str:
        """Give the word by which the table can end above this row, or "" if it cannot."""
        word = first_word(self.grid.first_text(row))
        is_below = row > self._last_start and bool(word)
        is_first = is_below and row_beginning_with(self.grid, word, self._last_start) == row
        return word if is_first else ""

    def with_end(self, row: int) -> Layout:
        """Let the table end above this row."""
        word = self.ending_word(row)
        if not word:
            raise InputError(
                f"The table cannot end at {self.grid.line(row)}. tnviz finds the end of the table "
                "by the first word of that row, so the row must start with a word that no earlier "
                "row starts with. Leave the unwanted rows out one by one instead."
            )
        return replace(self.layout, end=word)

    def _with_heading_row(self, row: int, role: str) -> Layout:
        layout = self.layout
        old = self.row(row)
        others = tuple(line for line in layout.rows if line.at != row)
        heading_row = layout.heading_row
        if not self.grid.is_blank[layout.first_row : row].all():  # so another table begins here
            others = ()
            heading_row = None
            layout = replace(layout, end="")
        is_only_label = role == LABELS and not any(line.role == LABELS for line in others)
        if is_only_label and (heading_row is None or not layout.blocks):
            heading_row = row
        layout = self._framed(layout, max(layout.first_row, row + 1), heading_row, others)

        labels = [line.at for line in layout.columns if line.role == LABELS]
        corner = ""
        if labels and row != heading_row:
            corner = self.grid.text(row, labels[-1] - layout.heading_shift)
        unnamed = COLUMN if is_only_label else f"heading {row + 1}"
        name = replace(self, layout=layout)._free_name(old.name or corner or unnamed)
        # A heading over several columns stands in the first of them.
        is_merged = role == LABELS and not is_only_label and row != heading_row
        new = Line(row, role, name, fill=old.fill)
        if is_merged:
            edited = replace(self, layout=replace(layout, rows=_in_order(*others, new)))
            new = replace(new, fill=edited.has_gaps(new))
        return self._mended(replace(layout, rows=_in_order(*others, new)), new)

    def _framed(
        self, layout: Layout, first_row: int, heading_row: int | None, rows: tuple[Line, ...]
    ) -> Layout:
        """Set the rows above the values. Another row of headings names the columns anew."""
        is_same = heading_row == layout.heading_row
        if layout.blocks and (not is_same or layout.blocks.at >= first_row):
            layout = replace(layout, blocks=None, title_column=None, block="")
        layout = replace(layout, first_row=first_row, heading_row=heading_row, rows=rows)
        if is_same:
            return layout
        layout = replace(layout, heading_shift=0)
        for old in layout.columns:
            editor = replace(self, layout=layout)
            new = replace(old, heading=editor.heading(old.at))
            if old.name and old.name in (old.heading, ROW):
                is_number = self.grid.has_numbers[heading_row or 0, old.at : old.at + 1].any()
                wanted = new.heading if new.heading and not is_number else ROW
                new = replace(new, name=editor._free_name(wanted, old))
            columns = tuple(new if line.at == old.at else line for line in layout.columns)
            layout = replace(layout, columns=columns)
        return layout

    def _pattern(self, row: int) -> Pattern:
        """Name a row by its labels, or by its cells where those do not single it out."""
        texts = self.grid.texts(self.grid.codes[row, :_LONGEST_PATTERN])
        labels = [line.at for line in self.layout.columns if line.role == LABELS]
        if not labels or max(labels) >= len(texts) or not all(texts[label] for label in labels):
            return tuple(texts)
        is_alike = (self.grid.codes[:, labels] == self.grid.codes[row, labels]).all(axis=1)
        if any(np.count_nonzero(is_alike[part.rows]) > 1 for part in self._parts):
            return tuple(texts)
        columns = range(max(labels) + 1)
        return tuple(texts[column] if column in labels else None for column in columns)

    def _patterns_that_spare(self, row: int) -> tuple[Pattern, ...]:
        """Give the layout's patterns of skipped rows, without those that this row matches."""
        rows = np.array([row])
        patterns = self.layout.skipped_rows
        return tuple(pattern for pattern in patterns if not matches(self.grid, rows, pattern)[0])

    # Blocks

    def block_at(self, row: int) -> Part | None:
        """Give the block that a row lies in, counting its title and its headings."""
        layout = self.layout
        if layout.blocks is None or layout.heading_row is None:
            return None
        top = min(layout.heading_row, layout.blocks.at, *(line.at for line in layout.rows))
        above = layout.heading_row - top
        begun = [part for part in self._parts if (part.heading_row or 0) - above <= row]
        return begun[-1] if begun else None

    @property
    def can_have_blocks(self) -> bool:
        """Whether the row of headings recurs."""
        row = self.layout.heading_row
        if row is None or row >= self.grid.shape[0]:
            return False
        return bool(self.layout.blocks) or len(repeats_of(self.grid, row)) > 1

    def with_blocks(self, are_blocks: bool) -> Layout:
        """Let each repeat of the headings begin a block, or read the rows as one table."""
        layout = self.layout
        blocks = None
        if are_blocks and layout.heading_row is not None:
            blocks = Line(layout.heading_row, LABELS, self._free_name("block"))
        return self._mended(replace(layout, blocks=blocks, title_column=None, block=""))

    def with_only_block(self, title: str) -> Layout:
        """Read only the block with this title. With "", all the blocks form a mode."""
        return self._mended(replace(self.layout, block=title, skipped_blocks=()))

    def without_block(self, title: str) -> Layout:
        """Leave out the block with this title. The others form a mode."""
        skipped = (*self.layout.skipped_blocks, title)
        return self._mended(replace(self.layout, block="", skipped_blocks=skipped))

    def _offset(self, row: int) -> int:
        """Give how far the row's block lies below the first."""
        block = self.block_at(row)
        return 0 if block is None else (block.heading_row or 0) - (self.layout.heading_row or 0)

    @property
    def _last_start(self) -> int:
        return self.layout.first_row + self._offset(self.grid.shape[0])

    # Labels and descriptors

    def has_gaps(self, line: Line) -> bool:
        """Tell whether a column or a heading row of the layout lacks a text for some values."""
        return not all(codes.all() for codes in self._codes(line, line in self.layout.rows))

    def splitting_signs(self, line: Line) -> list[str]:
        """List the signs that cut all of a line's labels into equally many parts."""
        by_part = self._codes(line, line in self.layout.rows)
        codes = np.unique(by_part[0][:_LABELS_TRIED]) if by_part else np.zeros(0, np.int32)
        if (self.grid.words.kinds[codes] == Kind.NUMBER).all():
            return []
        texts = self.grid.texts(codes[codes != 0])
        signs = []
        for sign in _SIGNS:
            counts = {text.count(sign) for text in texts}
            if len(counts) == 1 and counts != {0}:
                signs.append(sign)
        return signs

    def describable_modes(self, line: Line) -> list[str]:
        """List the modes that a column or a heading row of the layout could describe."""
        layout = self.layout
        is_row = line in layout.rows
        labels = list(self._labels(is_row))
        modes = [label.mode for label in labels if not label.split]
        if layout.merged and not is_row:
            modes.append(merged_name(layout.merged))
        if not labels and not is_row:
            modes.append(ROW)
        if not labels and is_row and any(len(part.values) > 1 for part in self._parts):
            modes.append(COLUMN)
        if layout.blocks and layout.blocks.role == LABELS and not layout.block:
            modes.append(layout.blocks.mode)
        if self.is_one_of_several and layout.tables.role == LABELS:
            modes.append(layout.tables.mode)
        return modes

    def _followed_mode(self, line: Line) -> str:
        """Find the mode with the fewest labels of which each has one value in this line."""
        layout = self.layout
        is_row = line in self.layout.rows
        judge = self
        if not self._parts and not is_row:  # no column holds values yet, so this one stands in
            others = (other for other in layout.columns if other != line)
            columns = _in_order(*others, replace(line, role=VALUES))
            judge = replace(self, layout=replace(layout, columns=columns))
        own = judge._codes(line, is_row)
        if not own:
            return ""
        lengths = list(map(len, own))
        labels: dict[str, Indices] = {layout.tables.mode: np.zeros(sum(lengths), int)}
        labels[ROW] = labels[COLUMN] = np.concatenate([np.arange(length) for length in lengths])
        if layout.blocks:
            labels[layout.blocks.mode] = np.repeat(np.arange(len(own)), lengths)
        for label in self._labels(is_row):
            labels[label.mode] = np.concatenate(judge._codes(label, is_row))
        if layout.merged and not is_row:
            pairs = np.column_stack([labels[mode] for mode in layout.merged])
            labels[merged_name(layout.merged)] = np.unique(pairs, axis=0, return_inverse=True)[1]
        codes = np.concatenate(own)
        modes = self.describable_modes(line)
        followed = [mode for mode in modes if _determines(labels[mode], codes)]
        return min(followed, key=lambda mode: len(np.unique(labels[mode])), default="")

    def _labels(self, is_row: bool) -> Iterator[Line]:
        lines = self.layout.rows if is_row else self.layout.columns
        return (line for line in lines if line.role == LABELS)

    def _codes(self, line: Line, is_row: bool) -> list[Codes]:
        """Give a line's cells in each part."""
        if is_row:
            number = self.layout.rows.index(line)
            return [part.across(part.headings[number]) for part in self._parts]
        return [part.down(line) for part in self._parts]

    def _mended(self, layout: Layout, new: Line | None = None) -> Layout:
        """Give a mode to each descriptor without one. If it follows none, it is left out.

        A `new` descriptor stays even then, so that reading it says which values disagree.
        """
        layout = _with_free_table_name(layout)
        whole_labels = {
            line.mode for line in layout.columns if line.role == LABELS and not line.split
        }
        if not whole_labels >= set(layout.merged):
            layout = replace(layout, merged=())
        editor = replace(self, layout=layout)

        def mended(line: Line) -> Line:
            if line.role != DESCRIPTOR:
                return line
            modes = editor.describable_modes(line)
            if line.of in modes:
                return line
            mode = editor._followed_mode(line) or (modes[0] if line == new and modes else "")
            return replace(line, of=mode) if mode else Line(line.at, IGNORED, heading=line.heading)

        rows = tuple(line for line in map(mended, layout.rows) if line.role != IGNORED)
        layout = replace(layout, rows=rows, columns=tuple(map(mended, layout.columns)))
        modes = [line.mode for line in (*editor._labels(True), *editor._labels(False))]
        if layout.tables.role == DESCRIPTOR and layout.tables.of not in modes:
            return replace(layout, tables=replace(layout.tables, role=LABELS, of=""))
        return layout

    def _free_name(self, wanted: str, own: Line | None = None) -> str:
        """Number a name if a line other than `own` has it."""
        layout = self.layout
        lines = (*layout.rows, *layout.columns, *filter(None, [layout.blocks]))
        taken = {line.mode for line in lines if line != own}
        return distinct_name(shortened(wanted, _LONGEST_NAME), taken)


def _moved_to(layout: Layout, part: Part) -> Layout:
    """Give the layout with the positions that it has in a grid's first part."""
    offset = (part.heading_row or 0) - (layout.heading_row or 0)
    columns = {line.at: line for line in part.columns}
    for line in layout.columns:
        if line.role != VALUES:
            continue
        headed = [column for column in part.values.tolist() if part.heading(column) == line.heading]
        has_moved = line.heading and headed and line.at not in headed
        position = headed[0] if has_moved else line.at
        columns.setdefault(position, replace(line, at=position))
    if layout.blocks and layout.blocks.at + offset < 0:
        return layout
    return replace(
        layout,
        first_row=layout.first_row + offset,
        heading_row=part.heading_row,
        rows=tuple(part.headings),
        columns=_in_order(*columns.values()),
        blocks=layout.blocks and replace(layout.blocks, at=layout.blocks.at + offset),
    )


def _with_free_table_name(layout: Layout) -> Layout:
    """Rename the mode of the files or sheets, if a column or a row has taken its name."""
    taken = {line.mode for line in (*layout.rows, *layout.columns)}
    if layout.tables.mode not in taken:
        return layout
    return replace(layout, tables=replace(layout.tables, name=distinct_name("table", taken)))


def _in_order(*lines: Line) -> tuple[Line, ...]:
    return tuple(sorted(lines, key=lambda line: line.at))


def _determines(labels: Indices, codes: Codes) -> bool:
    """Tell whether each label goes with one code. An empty cell says nothing."""
    is_filled = codes != 0
    return has_one_each(labels[is_filled], codes[is_filled])
