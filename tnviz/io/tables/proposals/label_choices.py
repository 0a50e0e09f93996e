"""The sensible choices of the columns that label a table's rows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tnviz.io.tables.labels import is_monotone
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.columns import Column, Columns
from tnviz.io.tables.proposals.keys import Key, combined, design_columns, find_keys, key_of
from tnviz.io.tables.proposals.sequences import is_even

NO_KEY = (
    "No set of columns identifies each row uniquely, so it is not clear which columns are labels."
)
# Shares of all combinations of labels.
_DENSE = 0.5
_FULL = 0.9
_MIN_ROWS = 8  # below which columns of numbers form a key by chance


class LabelChoice(NamedTuple):
    """Columns that could label the rows.

    Attributes:
        doubt: why they are not clearly right, or "".
        duplicates: what the layout does with labels that recur.
    """

    labels: tuple[Column, ...]
    doubt: str = ""
    duplicates: str = "refuse"


def label_choices(
    columns: Columns, values: Sequence[Column], constant: Sequence[int]
) -> Iterator[LabelChoice]:
    """Yield the choices, the likeliest first. The first's doubt decides whether to ask."""
    counters = columns.counters
    # A lone column of numbers holds the values, even if they count from 1.
    has_only_counters = all(column in counters or not column.is_numeric for column in columns.all)
    if not values and has_only_counters and (len(counters) > 1 or len(columns.all) > 2):
        counters = counters[:-1]
    excluded = [*values, *counters]
    keys = find_keys(columns, excluded)
    single = columns.row_labels(excluded)
    # Numbers with gaps count rows only if something else names them. Otherwise they are labels.
    has_gaps = bool(counters) and not counters[0].is_consecutive
    if has_gaps and (single is None or single.is_numeric) and not (keys and counters[0].heading):
        single = counters[0]

    dense = [key for key in keys if key.density >= _DENSE and _is_credible(columns, key, single)]
    if dense:
        yield from _among_keys(dense)
        if single:
            yield LabelChoice((single,))
    elif stacked := _stacked_scans(columns, excluded):
        yield stacked
        if stacked.doubt:
            yield LabelChoice(())
    elif columns.headings.main is None and all(column.is_numeric for column in columns.all):
        yield from _without_headings(columns, constant)
    else:
        design = design_columns(columns, excluded)
        if single and (single.is_unique or len(design) < 2):
            yield from _by_one_column(columns, single, [] if constant else design, excluded)
        else:
            yield from _without_key(columns, keys, design, counters, values)


def _without_key(
    columns: Columns,
    keys: Sequence[Key],
    design: Sequence[Column],
    counters: Sequence[Column],
    values: Sequence[Column],
) -> Iterator[LabelChoice]:
    """Offer the design's factors, keys with many gaps, or rows that are only counted."""
    sparse = [key for key in keys if any(column.is_balanced for column in key.columns)]
    sparse.sort(key=lambda key: -key.distinct)
    numeric = {column for column in columns.all if column.is_numeric}
    measured = (numeric - {*counters, *design}) | set(values)
    has_numeric_levels = any(column.is_numeric for column in design)
    counted = tuple(counters[:1])

    are_samples_numbered = bool(counters) and words.names_samples(counters[0].heading)
    has_factors = len(design) > 1 or bool(design and not counters)
    has_factors |= has_numeric_levels and not are_samples_numbered
    if len(measured) > 1 and not has_factors and not sparse:
        yield LabelChoice(counted)
        return
    is_design_sure = len(measured) < 2 and not has_numeric_levels
    by_design = LabelChoice(tuple(design), "" if is_design_sure else NO_KEY)
    if len(design) > 1 and key_of(design).distinct > 0.5 * len(columns.rows):
        yield by_design
    for key in sparse[:2]:
        yield LabelChoice(
            key.columns,
            "Most combinations of the table's labels have no value, so most entries would be "
            "missing.",
        )
    if design:
        yield by_design
    yield LabelChoice(counted, NO_KEY)


def _by_one_column(
    columns: Columns, single: Column, design: list[Column], excluded: Sequence[Column]
) -> Iterator[LabelChoice]:
    """Label the rows by one column. If that leaves one value each, offer the design instead."""
    if _could_be_measured(columns, single):
        yield LabelChoice((single,), f"{single.title} could label the rows, or be a measurement.")
        yield LabelChoice(())
        return
    measured = [
        column
        for column in columns.all
        if column.is_numeric
        and column not in (single, *design, *excluded)
        and not column.sums_up_repeats
    ]
    if len(design) > 1 and len(measured) > 1:  # a setting is the same for all repeats
        groups = combined(design)
        measured = [column for column in measured if not column.follows(groups)]
    if len(design) > 1 and len(measured) == 1 and key_of(design).density >= _FULL:
        doubt = f"The rows that differ only in {single.title} could be repeated measurements."
        yield LabelChoice(tuple(design), doubt, duplicates="number")
        yield LabelChoice(tuple(design), doubt, duplicates="mean")
    yield LabelChoice((single,))


def _could_be_measured(columns: Columns, column: Column) -> bool:
    """Tell whether a first column is a few uneven fractions, which may be in order by chance."""
    if columns.series or column is not columns.all[0] or not column.is_numeric:
        return False
    if not column.heading or words.names_a_covariate(column.heading):
        return False
    return len(column.cells) < 6 and not column.is_whole and not is_even(column.numbers)


def _is_credible(columns: Columns, key: Key, single: Column | None) -> bool:
    """Tell a key from a few small measurements that happen to combine like one."""
    numeric = [column for column in key.columns if column.is_numeric]
    has_other_reading = single is not None or columns.headings.main is None
    if len(numeric) == len(key.columns) and has_other_reading:
        return key.density >= _FULL and len(columns.rows) >= _MIN_ROWS
    if single is not None and single.is_unique:
        return key.density >= _FULL and all(column.is_balanced for column in numeric)
    return True


def _among_keys(keys: Sequence[Key]) -> Iterator[LabelChoice]:
    """Offer the best key, and up to two that are as good and made of other columns."""
    best = keys[0]
    offered = [best]
    for key in keys[1:]:
        is_as_good = key.density >= 0.9 * best.density and key.distinct >= best.distinct
        if is_as_good and not any(_is_made_of(key, other) for other in offered):
            offered.append(key)
    doubt = ""
    if len(offered) > 1:
        doubt = "Several sets of columns could label the table's rows."
    elif best.density < _FULL and any(map(_looks_measured, best.columns)):
        doubt = "One of the columns taken as labels could hold measurements instead."
    for key in offered[:3]:
        yield LabelChoice(key.columns, doubt)


def _looks_measured(column: Column) -> bool:
    """Tell whether a column holds fractions, some of which occur only once."""
    return column.is_numeric and not column.is_whole and np.bincount(column.codes).min() < 2


def _is_made_of(key: Key, other: Key) -> bool:
    """Tell whether each column of a key is one of another's, or describes one."""
    return all(
        any(column is source or column.follows(source.codes) for source in other.columns)
        for column in key.columns
    )


def _stacked_scans(columns: Columns, excluded: Sequence[Column]) -> LabelChoice | None:
    """Find a first column of ordered numbers that begins again and again."""
    first = next((column for column in columns.all if column not in excluded), None)
    if first is None or not all(column.is_numeric for column in columns.all):
        return None
    numbers = first.numbers[np.isfinite(first.numbers)]
    length = len(np.unique(numbers))
    if length < 3 or len(first.cells) < 2 * length - 1:
        return None
    scan = numbers[:length]
    is_regular = len(first.cells) % length == 0 and len(numbers) == len(first.cells)
    if is_regular and is_monotone(scan) and (numbers.reshape(-1, length) == scan).all():
        return LabelChoice((first,), duplicates="number")
    # Each step goes to the next label, unless a scan begins or a line is lost.
    steps = np.diff(np.searchsorted(np.unique(numbers), numbers))
    n_regular = max(np.count_nonzero(steps == 1), np.count_nonzero(steps == -1))
    if length > 3 and n_regular >= 0.9 * (len(numbers) - len(numbers) / length) - 1:
        doubt = (
            f"{first.title} could hold the coordinates of scans that differ in length, or "
            "measured values."
        )
        return LabelChoice((first,), doubt, duplicates="number")
    return None


def _without_headings(columns: Columns, constant: Sequence[int]) -> list[LabelChoice]:
    first = columns.all[0]
    is_axis = is_monotone(first.numbers) and (is_even(first.numbers) or len(first.cells) > 4)
    if not is_axis:
        return [LabelChoice(())]
    if first.position in constant or first in columns.counters:
        return [LabelChoice((first,))]
    doubt = "The table has no headings, so its first column could be labels or values."
    choices = [LabelChoice((first,), doubt), LabelChoice((), doubt)]
    return choices if is_even(first.numbers) else choices[::-1]
