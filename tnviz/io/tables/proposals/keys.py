"""Finds the sets of columns that together tell a table's rows apart."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tnviz._support.types import Indices
from tnviz.io.tables.cells import factorised
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.columns import COLUMNS_JUDGED, Column, Columns

_MAX_CANDIDATES = 12
_MAX_KEY_SIZE = 6
_MIN_DENSITY = 0.1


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
        levels = (
            column.count if column.is_known.all() else column.count - 1 for column in self.columns
        )
        return min(self.distinct / math.prod(levels), 1)


def combined(columns: Sequence[Column]) -> Indices:
    """Number the combinations of these columns' texts. The numbers may have gaps."""
    codes = columns[0].codes
    size = columns[0].count
    for column in columns[1:]:
        codes = codes * column.count + column.codes
        size *= column.count
        if size > 20 * len(codes):
            codes, distinct = factorised(codes)
            size = len(distinct)
    return codes


def key_of(columns: Sequence[Column]) -> Key:
    codes = combined(columns)
    occurs = np.zeros(codes.max() + 1, bool)
    occurs[codes] = True
    return Key(tuple(columns), int(np.count_nonzero(occurs)))


def find_keys(columns: Columns, excluded: Sequence[Column]) -> list[Key]:
    """Find the sets of two or more columns that tell nearly all rows apart, densest first."""
    n_rows = len(columns.rows)
    candidates = _candidates(columns, excluded)
    numeric = {column for column in columns.all if column.is_numeric and column not in excluded}
    has_given_values = any(column not in columns.counters for column in excluded)
    keys: list[Key] = []
    for size in range(2, _MAX_KEY_SIZE + 1):
        for chosen in itertools.combinations(candidates, size):
            exact = [key for key in keys if key.distinct == n_rows]
            best_density = max((key.density for key in exact), default=_MIN_DENSITY)
            n_combinations = math.prod(column.count for column in chosen)
            if not 0.75 * n_rows <= n_combinations <= n_rows / (0.9 * best_density):
                continue
            leaves_values = has_given_values or bool(numeric - set(chosen))
            has_needless_column = any(set(key.columns) < set(chosen) for key in exact)
            if not leaves_values or has_needless_column:
                continue
            key = key_of(chosen)
            if key.distinct >= 0.9 * n_rows or (key.density == 1 and key.distinct >= n_rows - 2):
                keys.append(key)
    return sorted(keys, key=lambda key: _preference(key, n_rows))


def _preference(key: Key, n_rows: int) -> tuple[float, ...]:
    """Rank keys by density, then by few repeats, few modes, and few columns of numbers."""
    numeric = [column for column in key.columns if column.is_numeric]
    fractional = [column for column in numeric if not column.is_whole]
    covariates = [column for column in key.columns if words.names_a_covariate(column.heading)]
    return (
        -round(key.density * key.distinct / n_rows, 2),
        -key.distinct,
        len(key.columns),
        len(numeric) + len(fractional),
        len(covariates),
    )


def design_columns(columns: Columns, excluded: Sequence[Column]) -> list[Column]:
    """List the columns that look like a design's factors, and that no other determines."""
    factors = [
        column
        for column in _candidates(columns, excluded)
        if not column.is_numeric or (column.is_balanced and 3 * column.count <= len(columns.rows))
    ]
    factors.sort(key=lambda column: (-column.count, column.is_numeric))
    kept: list[Column] = []
    for column in factors:
        if not any(column.follows(other.codes) for other in kept):
            kept.append(column)
    crossed = [part for column in kept for part in _crossed_factors(column, factors)]
    return sorted(set(crossed), key=lambda column: column.position)


def _crossed_factors(column: Column, factors: Sequence[Column]) -> Sequence[Column]:
    """Give two factors if a column only names their combinations, and otherwise that column."""
    parts = [other for other in factors if other is not column and other.follows(column.codes)]
    for pair in itertools.combinations(parts, 2):
        key = key_of(pair)
        if key.distinct == column.count and key.density == 1:
            return pair
    return [column]


def _candidates(columns: Columns, excluded: Sequence[Column]) -> list[Column]:
    """List the columns that could be one of several modes."""
    first_value = columns.series[0].position if columns.series else math.inf
    judged = [
        column for column in columns.all if column.position < first_value or not column.is_numeric
    ]
    candidates = [
        column
        for column in judged[:COLUMNS_JUDGED]
        if column not in excluded and column not in columns.series and _could_be_mode(column)
    ]
    if len(candidates) > _MAX_CANDIDATES:
        candidates.sort(key=_unlikeliness)
    return sorted(candidates[:_MAX_CANDIDATES], key=lambda column: column.position)


def _unlikeliness(column: Column) -> tuple[bool, bool]:
    if not column.is_numeric:
        return False, False
    return not column.is_balanced, not column.is_whole


def _could_be_mode(column: Column) -> bool:
    n_rows = len(column.cells)
    if column.sums_up_repeats:
        return False
    if column.is_numeric:
        if words.names_the_values(column.heading) or column.is_continuous:
            return False
        if column.count > 0.67 * n_rows:
            return False
    n_gaps = int(np.count_nonzero(~column.is_known))
    return 1 < column.count < n_rows and n_gaps <= max(0.02 * n_rows, 1)
