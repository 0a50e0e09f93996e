"""What the columns of a table hold."""

from collections.abc import Sequence

import numpy as np

from tnviz._support.properties import cached_property
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import shortened
from tnviz.io.tables.cells import factorised, filled, has_one_each
from tnviz.io.tables.labels import is_monotone, spelling, without_numbers
from tnviz.io.tables.numbers import Kind, Marks, Vocabulary
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.headings import Headings
from tnviz.io.tables.proposals.sequences import is_even, is_well

COLUMNS_JUDGED = 40
_CELLS_SAMPLED = 2000


class Column:
    """One column's cells in the rows of data.

    Attributes:
        fill: its empty cells look like those under a merged label.
    """

    def __init__(self, headings: Headings, rows: Indices, position: int, fill: bool) -> None:
        self.position = position
        self.fill = fill
        self.heading = headings.texts[position]
        self.name = headings.names[position]
        self.is_numeric = bool(headings.frame.is_numeric[position])
        self._headings = headings
        self._frame = headings.frame
        self._rows = rows

    @property
    def title(self) -> str:
        """What a question calls it."""
        return shortened(self.heading, 30) or self._frame.grid.column(self.position)

    @cached_property
    def cells(self) -> Indices:
        codes = self._frame.grid.cells(self._rows, self.position)
        return filled(codes) if self.fill else codes

    @cached_property
    def _factorised(self) -> tuple[Indices, Indices]:
        codes, distinct = factorised(self.cells)
        numbers = self._frame.numbers[distinct]
        is_whole = numbers % 1 == 0
        if not self.is_numeric or len(np.unique(numbers[is_whole])) == is_whole.sum():
            return codes, distinct
        # 250 and 250.0 are one label.
        merged = factorised(np.where(is_whole, numbers, np.arange(len(numbers)) + 0.5))[0]
        return merged[codes], distinct[np.unique(merged, return_index=True)[1]]

    @property
    def codes(self) -> Indices:
        """Each row's text, numbered from 0."""
        return self._factorised[0]

    @property
    def count(self) -> int:
        """How many distinct texts it has."""
        return len(self._factorised[1])

    @cached_property
    def numbers(self) -> Floats:
        return self._frame.numbers[self.cells]

    @cached_property
    def is_known(self) -> Marks:
        kinds = self._frame.grid.words.kinds[self.cells]
        return kinds > Kind.ERROR if self.is_numeric else kinds != Kind.EMPTY

    @cached_property
    def has_cells(self) -> bool:
        return bool(self.is_known.any())

    @property
    def has_words(self) -> bool:
        """Whether it holds names, and not only marks such as NaN."""
        if self.is_numeric:
            return False
        return bool((self._frame.grid.words.kinds[self.cells] > Kind.ERROR).any())

    @cached_property
    def is_whole(self) -> bool:
        if not self.is_numeric or self.is_continuous:
            return False
        return not (np.nan_to_num(self._frame.numbers[self._factorised[1]]) % 1).any()

    @cached_property
    def is_continuous(self) -> bool:
        """Whether a long column's fractions hardly ever recur. A sample tells, which is quick."""
        if len(self.cells) < 10 * _CELLS_SAMPLED:
            return False
        sample = np.random.default_rng(0).choice(self.cells, _CELLS_SAMPLED, replace=False)
        fractions = sample[self._frame.numbers[sample] % 1 > 0]
        return len(np.unique(fractions)) > 0.97 * _CELLS_SAMPLED

    @cached_property
    def is_unique(self) -> bool:
        return self.count == len(self.cells)

    @cached_property
    def is_balanced(self) -> bool:
        """Whether its texts recur, and about equally often, as the levels of a design do."""
        counts = np.bincount(self.codes)
        return self.count > 1 and counts.min() > 1 and counts.min() >= 0.5 * counts.max()

    @cached_property
    def is_consecutive(self) -> bool:
        """Whether it holds each whole number of a range once."""
        if not (self.is_whole and self.is_unique):
            return False
        return bool(np.ptp(self.numbers) == len(self.cells) - 1)

    @property
    def is_summary(self) -> bool:
        return words.names_a_spread(self.heading) or words.names_a_total(self.heading)

    @cached_property
    def sums_up_repeats(self) -> bool:
        """Whether it is a spread, or is headed like "Ct Mean" beside a column headed "Ct"."""
        name, _, ending = self.heading.lower().replace("_", " ").rpartition(" ")
        if name and ending == "mean":
            return name in map(str.lower, self._headings.texts)
        return words.names_a_spread(self.heading)

    def follows(self, codes: Indices) -> bool:
        """Tell whether it has one text for each of these codes, leaving its empty cells aside."""
        if self.count > codes.max() + 2 or 2 * np.count_nonzero(self.is_known) < len(codes):
            return False
        return has_one_each(codes[self.is_known], self.codes[self.is_known])

    def describes(self, codes: Indices) -> bool:
        """Tell whether it follows these codes, at least if two spellings count as one."""
        if self.follows(codes):
            return True
        if self.count > 2 * (codes.max() + 1) or not self.is_known.all():
            return False
        texts = self._frame.grid.texts(self._factorised[1])
        spellings = factorised(np.array(list(map(spelling, texts)), object))[0]
        return has_one_each(codes, spellings[self.codes])


class Columns:
    """The columns of a table.

    Attributes:
        all: those that have a heading or a cell.
        series: those whose headings form a series, as wavelengths or wells do. They hold values.
        beside: remarks or another table, outside this one.
    """

    def __init__(self, headings: Headings, rows: Indices, width: int) -> None:
        self.headings = headings
        self.frame = headings.frame
        self.rows = rows
        self.all: list[Column] = []
        self.beside: list[Column] = []
        codes = self.frame.grid.codes
        shares_filled = (codes[rows[:: len(rows) // 5000 + 1]] != 0).mean(axis=0)
        fill = headings.main is not None
        for position, share in enumerate(shares_filled):
            is_within = self.frame.left <= position < width
            if not share and not (is_within and headings.texts[position]):
                continue
            # Merged cells and pivot tables name a group of rows only in its first.
            fill = fill and position < width - 2 and self._is_sparse(position)
            column = Column(headings, rows, position, fill)
            is_remark = not (column.heading or column.is_numeric or fill) and share < 0.5
            if is_within and not is_remark:
                self.all.append(column)
            else:
                self.beside.append(column)
        numbered = self._headed_by_numbers()
        self.is_series_of_numbers = bool(numbered)
        self.series = numbered or self._headed_by_wells()

    def _is_sparse(self, position: int) -> bool:
        is_filled = self.frame.grid.codes[self.rows[:2000], position] != 0
        return bool(is_filled[0] and is_filled.mean() <= 0.5)

    def _headed_by_numbers(self) -> list[Column]:
        start = 0 if self._has_labels_last() else 1
        headed = [column for column in self.all[start:] if column.heading]
        if len(headed) < 2:
            return []
        kinds = Vocabulary.of_list([column.heading for column in headed]).kinds
        series = [
            column
            for column, kind in zip(headed, kinds, strict=True)
            if kind == Kind.NUMBER or (kind == Kind.QUANTITY and _could_hold_values(column))
        ]
        if len(series) < 2:
            return []
        from_first = len(headed) - headed.index(series[0])
        return series if 2 * len(series) > from_first else []

    def _has_labels_last(self) -> bool:
        """Tell whether the last column labels the rows, and the first is like those after it."""
        if len(self.all) < 3:
            return False
        first, second, *_, last = self.all
        if not (first.is_numeric and first.heading and last.is_known.mean() > 0.75):
            return False
        if last.is_numeric:
            return self._is_only_axis(last)
        has_unit = Vocabulary.of_list([first.heading]).kinds[0] == Kind.QUANTITY
        is_like_second = without_numbers(first.heading) == without_numbers(second.heading)
        return last.is_unique and is_like_second and (has_unit or not is_monotone(first.numbers))

    def _is_only_axis(self, column: Column) -> bool:
        """Tell whether a column is named like an axis and is ordered, and the first is no label."""
        if self._is_named_as_labels(self.all[0]) or self.all[0].is_consecutive:
            return False
        headings = [self.frame.heading_texts(row)[column.position] for row in self.frame.headings]
        return any(map(words.names_an_axis, headings)) and is_even(column.numbers[column.is_known])

    def _is_named_as_labels(self, column: Column) -> bool:
        heading = column.heading
        return self.headings.main is not None and (
            not heading
            or words.names_a_covariate(heading)
            or words.names_samples(heading)
            or words.names_an_axis(heading)
        )

    def _headed_by_wells(self) -> list[Column]:
        wells = [column for column in self.all if is_well(column.heading)]
        begins_table = bool(wells) and wells[0] is self.all[0]
        if begins_table and (len(wells) == len(self.all) or not wells[0].is_numeric):
            wells = wells[1:]  # the corner is named like a well
        return wells if len({column.heading for column in wells}) > 2 else []

    @cached_property
    def counters(self) -> list[Column]:
        """The columns that only number the rows."""
        counters = []
        for number, column in enumerate(self.all[:COLUMNS_JUDGED]):
            is_named = self.headings.main is not None and words.names_a_counter(column.heading)
            if column in self.series or (number > 1 and not is_named):
                continue
            if not (column.is_whole and column.is_unique):
                continue
            is_from_start = column.is_consecutive and column.numbers.min() in (0, 1)
            labels_a_matrix = self.all[number + 1 : number + 2] == self.series[:1] != []
            could_be_axis = column.heading.lower() == "x" or labels_a_matrix
            if is_from_start or (is_named and not could_be_axis):
                counters.append(column)
        return counters

    def row_labels(self, excluded: Sequence[Column]) -> Column | None:
        """Find a column with a label for each row, as a matrix has."""
        leading = [
            column
            for column in self.all[:COLUMNS_JUDGED]
            if column not in excluded and column not in self.series
        ]
        names = [
            column for column in leading if not column.is_numeric and self._is_varied(column, 0.7)
        ]
        if leading and leading[-1] is self.all[-1] and self._has_labels_last():
            return leading[-1]
        if leading and self._are_numeric_labels(leading[0], bool(names)):
            return leading[0]
        return min(names, key=_unlikeliness_as_labels, default=None)

    def _is_varied(self, column: Column, share: float) -> bool:
        """Tell whether a column is nearly full, with distinct texts in this share of its rows."""
        return column.count > share * len(self.rows) and column.is_known.mean() > 0.9

    def _are_numeric_labels(self, column: Column, has_names: bool) -> bool:
        if not column.is_numeric or not self._is_varied(column, 0.9):
            return False
        is_headed = self.headings.main is not None
        is_named = self._is_named_as_labels(column)
        if column is self.all[0] and (self.series or is_named):
            return True
        if has_names:
            return False
        if column is self.all[0] and is_monotone(column.numbers[np.isfinite(column.numbers)]):
            return True
        # Beside a counter, numbers that happen to rise are not enough.
        return is_headed and (is_named or bool(self.series) or is_even(column.numbers))


def _could_hold_values(column: Column) -> bool:
    return column.is_numeric or not column.has_cells or bool(np.isfinite(column.numbers).any())


def _unlikeliness_as_labels(column: Column) -> tuple[bool, bool]:
    names_samples = words.names_samples(column.heading) or "sample" in column.heading.lower()
    return not column.is_unique, not names_samples
