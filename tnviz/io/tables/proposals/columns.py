"""What the columns of a table hold, and which of them tell its rows apart."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz.io.tables.cells import has_one_each
from tnviz.io.tables.labels import LONGEST_PARSED, WELL
from tnviz.io.tables.numbers import Kind, Vocabulary
from tnviz.io.tables.placement import filled
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.frame import is_even, is_monotone
from tnviz.io.tables.proposals.headings import Headings

_MOST_CANDIDATES, _LARGEST_KEY, _COLUMNS_JUDGED = 12, 6, 40
_CELLS_SAMPLED = 2000
SPARSEST = 0.1  # the share of all combinations of labels that a key must have


class Column:
    """One column's cells in the rows of data.

    Attributes:
        fill: its empty cells look like those under a merged label.
    """

    def __init__(self, columns: "Columns", at: int, fill: bool) -> None:
        self.at, self.fill, self._columns = at, fill, columns
        self.heading, self.name = columns.headings.texts[at], columns.headings.names[at]
        self.is_numeric = bool(columns.frame.is_numeric[at])

    @cached_property
    def cells(self) -> Indices:
        codes = self._columns.frame.grid.codes[:, self.at][self._columns.rows]
        return filled(codes) if self.fill else codes

    @cached_property
    def _factorised(self) -> tuple[Indices, Indices]:
        factorise = late_import("pandas").factorize
        codes, distinct = factorise(self.cells)
        numbers = self._columns.frame.numbers[distinct]
        is_whole = numbers % 1 == 0
        if not self.is_numeric or len(np.unique(numbers[is_whole])) == is_whole.sum():
            return codes, distinct
        # 250 and 250.0 are one label.
        merged = factorise(np.where(is_whole, numbers, np.arange(len(numbers)) + 0.5))[0]
        return merged[codes], distinct[np.unique(merged, return_index=True)[1]]

    @property
    def codes(self) -> Indices:
        """Each row's text, numbered from 0."""
        return self._factorised[0]

    @property
    def distinct(self) -> Indices:
        return self._factorised[1]

    @property
    def count(self) -> int:
        return len(self.distinct)

    @property
    def texts(self) -> list[str]:
        return self._columns.frame.grid.texts(self.distinct)

    @cached_property
    def numbers(self) -> Floats:
        return self._columns.frame.numbers[self.cells]

    @cached_property
    def is_known(self) -> np.ndarray:
        kinds = self._columns.frame.grid.words.kinds[self.cells]
        return kinds > Kind.ERROR if self.is_numeric else kinds != Kind.EMPTY

    @cached_property
    def is_whole(self) -> bool:
        if self.is_continuous:
            return False
        numbers = self._columns.frame.numbers[self.distinct]
        return self.is_numeric and not (np.nan_to_num(numbers) % 1).any()

    @cached_property
    def is_continuous(self) -> bool:
        """Whether a long column's fractions hardly ever recur. A sample tells, which is quick."""
        if len(self.cells) < 10 * _CELLS_SAMPLED:
            return False
        sample = np.random.default_rng(0).choice(self.cells, _CELLS_SAMPLED, replace=False)
        fractions = sample[self._columns.frame.numbers[sample] % 1 > 0]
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

    @cached_property
    def sums_up_repeats(self) -> bool:
        """Whether it is a spread, or is headed like "Ct Mean" beside a column headed "Ct"."""
        name, _, ending = self.heading.lower().replace("_", " ").rpartition(" ")
        is_mean = ending == "mean" and name in map(str.lower, self._columns.headings.texts)
        return (is_mean and bool(name)) or words.names_a_spread(self.heading)

    def follows(self, codes: Indices) -> bool:
        """Tell whether it has one text for each of these codes, leaving its empty cells aside."""
        known, own = codes[self.is_known], self.codes[self.is_known]
        if self.count > codes.max() + 2 or 2 * len(known) < len(codes):
            return False
        return has_one_each(known, own)


@dataclass(frozen=True)
class Key:
    """Columns that together label the rows.

    Attributes:
        distinct: how many combinations of their labels occur.
    """

    columns: tuple[Column, ...]
    distinct: int

    @property
    def density(self) -> float:
        """The share of all combinations of their labels that occur."""
        levels = (column.count - (not column.is_known.all()) for column in self.columns)
        return min(self.distinct / math.prod(levels), 1)


def combined(columns: Sequence[Column]) -> Indices:
    """Number the combinations of these columns' texts. The numbers may have gaps."""
    codes = columns[0].codes
    for column in columns[1:]:
        codes = codes * column.count + column.codes
        if codes.max() > 20 * len(codes):
            codes = late_import("pandas").factorize(codes)[0]
    return codes


def key_of(columns: Sequence[Column]) -> Key:
    return Key(tuple(columns), int(np.count_nonzero(np.bincount(combined(columns)))))


class Columns:
    """The columns of a table.

    Attributes:
        all: those that have a heading or a cell.
        series: those whose headings form a series, as wavelengths or wells do. They hold values.
        beside: remarks or another table, right of this one.
    """

    def __init__(self, headings: Headings, rows: Indices, width: int) -> None:
        self.headings, self.frame, self.rows = headings, headings.frame, rows
        grid = self.frame.grid
        sample = grid.codes[rows[:: len(rows) // 5000 + 1]] != 0
        shares, self.all = sample.mean(axis=0), list[Column]()
        is_leading = headings.main is not None
        for at in range(grid.shape[1]):
            if shares[at] or (headings.texts[at] and self.frame.left <= at < width):
                # Merged cells and pivot tables name a group of rows only in its first.
                is_sparse = (
                    bool(grid.codes[rows[0], at])
                    and grid.codes[rows[:2000], at].astype(bool).mean() <= 0.5
                )
                is_leading &= is_sparse and at < width - 2
                self.all.append(Column(self, at, bool(is_leading)))
        is_outside = [
            c.at >= width
            or c.at < self.frame.left
            or (not c.heading and not c.is_numeric and shares[c.at] < 0.5 and not c.fill)
            for c in self.all
        ]
        self.beside = [c for c, outside in zip(self.all, is_outside, strict=True) if outside]
        self.all = [c for c, outside in zip(self.all, is_outside, strict=True) if not outside]
        self.series, self.is_series_of_numbers = self._series()

    def _series(self) -> tuple[list[Column], bool]:
        others = [column for column in self.all[1:] if column.heading]
        if len(others) < 2:
            return [], False
        kinds = Vocabulary.of_list([column.heading for column in others]).kinds
        headed = [
            c for c, kind in zip(others, kinds, strict=True) if kind in (Kind.NUMBER, Kind.QUANTITY)
        ]
        headed = [
            c
            for c in headed
            if c.is_numeric
            or not c.is_known.any()
            or Vocabulary.of_list([c.heading]).kinds[0] == Kind.NUMBER
        ]
        if len(headed) > 1 and 2 * len(headed) > sum(c.at >= headed[0].at for c in others):
            return headed, True
        wells = [c for c in self.all if WELL.fullmatch(c.heading[:LONGEST_PARSED])]
        if wells[:1] == self.all[:1] and (len(wells) == len(self.all) or not wells[0].is_numeric):
            wells = wells[1:]  # the corner is named like a well
        return (wells, False) if len({column.heading for column in wells}) > 2 else ([], False)

    @cached_property
    def counters(self) -> list[Column]:
        """The columns that only number the rows."""
        found = []
        for position, column in enumerate(self.all[:_COLUMNS_JUDGED]):
            if column in self.series or not column.is_numeric:
                continue
            is_named = self.headings.main is not None and words.names_a_counter(column.heading)
            if position > 1 and not is_named:
                continue
            if not (column.is_whole and column.is_unique):
                continue
            is_from_start = column.is_consecutive and column.numbers.min() in (0, 1)
            could_be_axis = column.heading.lower() == "x" or self._labels_a_matrix(column)
            if is_from_start or (is_named and not could_be_axis):
                found.append(column)
        return found

    def _labels_a_matrix(self, column: Column) -> bool:
        return bool(self.series) and self.all.index(column) + 1 == self.all.index(self.series[0])

    def candidates(self, excluded: Sequence[Column]) -> list[Column]:
        """List the columns that could be one of several modes, the likeliest first."""
        found = []
        before_series = [
            c for c in self.all if not self.series or c.at < self.series[0].at or not c.is_numeric
        ]
        for column in before_series[:_COLUMNS_JUDGED]:
            if column in excluded or column in self.series or column.sums_up_repeats:
                continue
            if column.is_numeric and (
                words.names_the_values(column.heading) or self._is_varied(column)
            ):
                continue
            gaps = np.count_nonzero(~column.is_known)
            if 1 < column.count < len(self.rows) and gaps <= max(0.02 * len(self.rows), 1):
                found.append(column)
        found.sort(
            key=lambda c: (c.is_numeric and not c.is_balanced, c.is_numeric and not c.is_whole)
        )
        return sorted(found[:_MOST_CANDIDATES], key=lambda column: column.at)

    def _is_varied(self, column: Column) -> bool:
        """Tell whether a column has too many different numbers to label a mode."""
        return column.is_continuous or column.count > 0.67 * len(self.rows)

    def keys(self, excluded: Sequence[Column]) -> list[Key]:
        """Find the sets of two or more columns that tell nearly all rows apart, densest first."""
        candidates, rows, found = self.candidates(excluded), len(self.rows), list[Key]()
        numeric = {c for c in self.all if c.is_numeric and c not in excluded}
        for size in range(2, _LARGEST_KEY + 1):
            for columns in itertools.combinations(candidates, size):
                combinations = math.prod(column.count for column in columns)
                best = max((key.density for key in found if key.distinct == rows), default=SPARSEST)
                if not 0.75 * rows <= combinations <= rows / (0.9 * best):
                    continue
                has_values = bool(numeric - set(columns)) or any(
                    c not in self.counters for c in excluded
                )
                if not has_values or any(
                    set(key.columns) < set(columns) and key.distinct == rows for key in found
                ):
                    continue
                key = key_of(columns)
                if key.distinct >= 0.9 * rows or (key.density == 1 and key.distinct >= rows - 2):
                    found.append(key)
        return sorted(found, key=self._preference)

    def _preference(self, key: Key) -> tuple[object, ...]:
        """Rank keys by density, then by few repeats, few modes, and few columns of numbers."""
        measured = sum(
            c.is_numeric
            + (c.is_numeric and not c.is_whole)
            + words.names_a_covariate(c.heading) * 0.1
            for c in key.columns
        )
        return (
            -round(key.density * key.distinct / len(self.rows), 2),
            -key.distinct,
            len(key.columns),
            measured,
        )

    def design(self, excluded: Sequence[Column]) -> list[Column]:
        """List the columns that look like a design's factors, and that no other determines."""
        levels = [
            c
            for c in self.candidates(excluded)
            if not c.is_numeric or (c.is_balanced and 3 * c.count <= len(self.rows))
        ]
        kept = list[Column]()
        for column in sorted(levels, key=lambda c: (-c.count, c.is_numeric)):
            if not any(column.follows(other.codes) for other in kept):
                kept.append(column)
        return sorted(kept, key=lambda column: column.at)

    def row_labels(self, excluded: Sequence[Column]) -> Column | None:
        """Find a column with a label for each row, as a matrix has."""
        leading = [
            c for c in self.all[:_COLUMNS_JUDGED] if c not in excluded and c not in self.series
        ]
        names = [
            c
            for c in leading
            if not c.is_numeric and c.is_known.mean() > 0.9 and c.count > 0.7 * len(self.rows)
        ]
        first = leading[0] if leading else None
        if (
            first
            and first.is_numeric
            and first.count > 0.9 * len(self.rows)
            and first.is_known.mean() > 0.9
        ):
            is_headed = self.headings.main is not None
            is_named = is_headed and (
                not first.heading
                or words.names_a_covariate(first.heading)
                or words.names_samples(first.heading)
            )
            is_axis = is_monotone(first.numbers[np.isfinite(first.numbers)]) and not names
            if first is self.all[0] and (self.series or is_named or is_axis):
                return first
            # Beside a counter, numbers that happen to rise are not enough.
            if is_headed and not names and (is_named or self.series or is_even(first.numbers)):
                return first
        names.sort(
            key=lambda c: (
                not c.is_unique,
                not words.names_samples(c.heading) and "sample" not in c.heading.lower(),
            )
        )
        return names[0] if names else None
