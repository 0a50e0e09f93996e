"""Which of a table's columns of numbers hold its values, once the labels are chosen."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tnviz.io.tables.labels import without_numbers
from tnviz.io.tables.numbers import Kind, Vocabulary
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.columns import Column, Columns
from tnviz.io.tables.proposals.keys import combined
from tnviz.io.tables.proposals.sequences import is_even

_MAX_COMPARED = 40  # columns of values, beyond which all are taken for measurements
_MIN_FAMILY = 4  # columns with headings of one form
_MAX_FLAG_VALUES = 3
_MIN_ROWS_FOR_FLAGS = 7


class ValueChoice(NamedTuple):
    """The columns that hold values, those that may, and what else those could do."""

    sure: list[Column]
    unsure: list[Column]
    alternative: str = "describe the rows"


def value_choice(
    columns: Columns, labels: Sequence[Column], numeric: list[Column], constant: Sequence[int]
) -> ValueChoice:
    """Choose among the `numeric` columns. The `constant` ones are the same in several tables."""
    if columns.series:
        return _around_series(columns, labels, numeric)
    is_long = len(labels) > 1 or any(label.count < 0.7 * len(columns.rows) for label in labels)
    kept = _without_spreads(numeric)
    if is_long and len(kept) > 1:
        kept = _varying(kept, labels)
    elif any(column.position not in constant for column in kept):
        kept = [column for column in kept if column.position not in constant or column.count == 1]
    # An empty column counts only if it has a heading, and is not the first.
    kept = [column for column in kept if column.has_cells or (column.heading and column != kept[0])]

    totals = [column for column in kept if words.names_a_total(column.heading)]
    if len(kept) > 2 and 0 < len(totals) < len(kept):
        kept = _without(kept, totals)
        unsure = [total for total in totals if not _sums_up(total, kept)]
        if unsure:
            return ValueChoice(kept, unsure, "be a total of the other columns")
    if len(kept) < 2:
        return ValueChoice(kept, [])

    if is_long:
        measured = [column for column in kept if not _is_bookkeeping(column, labels)]
        named = [column for column in kept if _is_named_as_values(column)]
        if len(named) == 1:
            others = [column for column in _without(measured, named) if not _is_count(column)]
            return ValueChoice(named, others, "be extra information about the measurements")
        kept = measured or kept
    unsure = _possible_covariates(columns, kept, labels, bool(constant))
    return ValueChoice(_without(kept, unsure), unsure)


def _without(columns: Sequence[Column], others: Sequence[Column]) -> list[Column]:
    excluded = set(others)
    return [column for column in columns if column not in excluded]


def _is_named_as_values(column: Column) -> bool:
    return words.names_the_values(column.heading) or words.names_a_total(column.heading)


def _is_count(column: Column) -> bool:
    return column.heading.lower() == "n"


def _around_series(
    columns: Columns, labels: Sequence[Column], numeric: list[Column]
) -> ValueChoice:
    """Take the columns from the first to the last of a series, and judge those outside it."""
    first = columns.series[0].position
    last = columns.series[-1].position
    inner = [
        column
        for column in numeric
        if first <= column.position <= last or (not column.heading and column.position >= first - 1)
    ]
    outer = [
        column for column in _without(numeric, inner) if column.has_cells and not column.is_summary
    ]
    if columns.is_series_of_numbers:
        beside = [column for column in outer if column.position in (first - 1, last + 1)]
        return ValueChoice(inner, [column for column in beside if _has_faulty_number(column)])
    unsure = [
        column
        for column in outer
        if not words.names_a_covariate(column.heading)
        and (len(labels) < 2 or not _is_determined(column, labels))
    ]
    return ValueChoice(inner, unsure)


def _has_faulty_number(column: Column) -> bool:
    """Tell whether a heading could be a number that went wrong, such as "#REF!" or "ca. 250"."""
    kind = Vocabulary.of_list([column.heading]).kinds[0]
    is_infinite = column.heading.lower().lstrip("+-") in ("inf", "infinity")
    ends_in_number = without_numbers(column.heading).endswith(" #")
    return kind in (Kind.MISSING, Kind.ERROR) or is_infinite or ends_in_number


def _without_spreads(numeric: list[Column]) -> list[Column]:
    """Leave out SD and the like. Where each group has a mean, leave out all other statistics."""
    means = [column for column in numeric if words.names_a_mean(column.heading)]
    if len(means) > 1 and all(words.names_a_statistic(column.heading) for column in numeric):
        return means
    return [column for column in numeric if not column.sums_up_repeats] or numeric


def _varying(columns: list[Column], labels: Sequence[Column]) -> list[Column]:
    """Keep the columns that need all the labels. A constant one among them is one of them."""
    varying = [
        column for column in columns if column.has_cells and not _is_determined(column, labels)
    ]
    if len(varying) < 2:
        return varying or columns[-1:]
    return [
        column
        for column in columns
        if column in varying or (column.count == 1 and column.position > varying[0].position)
    ]


def _possible_covariates(
    columns: Columns, kept: list[Column], labels: Sequence[Column], has_other_tables: bool
) -> list[Column]:
    """List the columns that could be known beforehand, or be bookkeeping."""
    names = [column.position for column in columns.all if column.has_words]
    last_name = max((name for name in names if name < kept[-1].position), default=-1)
    flags = _flags(kept)

    def is_named(column: Column) -> bool:
        return words.names_a_covariate(column.heading)

    def is_suspect(column: Column) -> bool:
        is_axis = words.names_an_axis(column.heading) and is_even(column.numbers[column.is_known])
        return is_named(column) or is_axis or column in flags

    # A covariate stands before or after the measurements, or among the columns of names.
    leading: list[Column] = []
    for column in kept:
        is_further_annotation = leading and words.names_an_annotation(column.heading)
        if not (is_suspect(column) or column.position < last_name or is_further_annotation):
            break
        leading.append(column)
    trailing = itertools.takewhile(
        lambda column: is_suspect(column) or words.names_a_tally(column.heading), kept[::-1]
    )
    counting = [column for column in kept if column.is_consecutive and len(column.cells) > 5]
    possible = {*leading, *trailing, *counting}
    if has_other_tables:  # it changes from table to table, as a measurement does
        possible = set(filter(is_named, possible))
    possible.update(_before_family(kept, bool(leading)) or _nearly_determined(kept, labels))
    return [column for column in kept if column in possible]


def _flags(columns: Sequence[Column]) -> list[Column]:
    """List the columns that hold one number or a few whole ones, if the others vary freely."""
    if len(columns) > _MAX_COMPARED or len(columns[0].cells) < _MIN_ROWS_FOR_FLAGS:
        return []
    judged = [column for column in columns if column.has_cells and not column.is_continuous]
    flags = [
        column
        for column in judged
        if column.count == 1 or (column.count <= _MAX_FLAG_VALUES and column.is_whole)
    ]
    others = _without(columns, flags)
    vary_freely = any(other.is_continuous or other.count > 2 * _MAX_FLAG_VALUES for other in others)
    return flags if vary_freely and len(flags) <= len(others) else []


def _before_family(columns: list[Column], has_covariates: bool) -> list[Column]:
    """List the first columns, if only those after them have headings of one form.

    That is a shared last word, such as "area". A shared form, as of s1 and s2, counts only after
    annotations, since "blank" or "TNF" may stand before such a family and still be one of it.
    """
    endings = [column.heading.rpartition(" ")[2] for column in columns]
    count = _count_before_family(endings)
    if count and endings[-1].isalpha():
        return columns[:count]
    count = _count_before_family([without_numbers(column.heading) for column in columns])
    if has_covariates or any(words.names_an_annotation(c.heading) for c in columns[:count]):
        return columns[:count]
    return []


def _count_before_family(forms: list[str]) -> int:
    count = forms.index(forms[-1])
    family = forms[count:]
    is_family = len(set(family)) == 1 and len(family) >= max(count + 1, _MIN_FAMILY)
    return count if is_family else 0


def _nearly_determined(columns: list[Column], labels: Sequence[Column]) -> list[Column]:
    """List the columns that one label all but settles, as a peak does its retention time."""
    if len(labels) < 2 or len(columns) > _MAX_COMPARED:
        return []
    settled = [
        column
        for column in columns
        if any(_share_within(column, label) < 0.002 for label in labels)
    ]
    return settled if len(settled) < len(columns) else []


def _share_within(column: Column, label: Column) -> float:
    """Give the share of a column's variance that lies within the groups of a label."""
    if len(column.cells) < 3 * label.count:
        return 1
    is_finite = np.isfinite(column.numbers)
    numbers = column.numbers[is_finite]
    groups = label.codes[is_finite]
    if len(numbers) < 3 * label.count or not numbers.var():
        return 1
    means = np.bincount(groups, numbers) / np.maximum(np.bincount(groups), 1)
    return float(np.var(numbers - means[groups]) / numbers.var())


def _is_determined(column: Column, labels: Sequence[Column]) -> bool:
    """Tell whether fewer than all the labels settle a column, as mouse and day do a weight."""
    if column.is_continuous and len(labels) < 3 and all(label.count < 10_000 for label in labels):
        return False
    if column.count == 1:
        return True
    if len(labels) == 1:
        return column.follows(labels[0].codes)
    for fewer in itertools.combinations(labels, len(labels) - 1):
        if column.count > 1 + math.prod(label.count for label in fewer):
            continue
        codes = combined(fewer)
        known = codes[column.is_known]
        if column.follows(codes) and len(np.unique(known)) <= 0.75 * len(known):
            return True
    return False


def _is_bookkeeping(column: Column, labels: Sequence[Column]) -> bool:
    """Tell a number that was handed out, such as a photograph's: a small one among the labels."""
    is_among_labels = labels[0].position < column.position < labels[-1].position
    return is_among_labels and column.is_whole and (column.is_balanced or column.is_consecutive)


def _sums_up(total: Column, parts: Sequence[Column]) -> bool:
    """Tell whether a column is about the sum or the mean of others."""
    numbers = np.column_stack([column.numbers for column in parts])
    sums = np.nansum(numbers, axis=1)
    means = sums / np.maximum(np.isfinite(numbers).sum(axis=1), 1)
    given = np.nan_to_num(total.numbers)
    tolerance = 0.02 * np.abs(given).max()
    return any(np.abs(expected - given).max() <= tolerance for expected in (sums, means))
