"""The sensible ways to deal a table's columns into labels, values and descriptors."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.wording import and_list, shortened, some_of
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.columns import Column, Columns, Key, combined, key_of
from tnviz.io.tables.proposals.frame import is_even, is_monotone

NO_KEY = "No columns tell all its rows apart, so it is not clear which are labels."
_DENSE, _FULL = 0.5, 0.9  # shares of all combinations of labels
_MOST_COMPARED = 40  # columns of values, beyond which all are taken for measurements
_FEWEST_ROWS = 8  # below which columns of numbers form a key by chance


@dataclass(frozen=True)
class Roles:
    """One reading of the columns.

    Attributes:
        descriptors: the label column that each one describes.
        doubt: why it is not clearly right, or "".
        duplicates: what the layout does with labels that recur.
    """

    labels: tuple[Column, ...]
    values: tuple[Column, ...]
    descriptors: dict[Column, Column] = field(default_factory=dict)
    doubt: str = ""
    duplicates: str = "refuse"


def proposed_roles(
    columns: Columns,
    modes: Sequence[str],
    value: Sequence[str],
    constant: Sequence[int] = (),
) -> list[Roles]:
    """List the readings, the likeliest first.

    Args:
        modes, value: the user's own choice of label columns and of values, by their headings.
        constant: the columns that are the same in all of several tables.
    """
    values = [named_column(columns, "value", name) for name in value]
    headings = [column.heading for column in columns.all]
    labels = [named_column(columns, "modes", name) for name in modes if name in headings]
    for column in set(labels) & set(values):
        raise InputError(f"{column.heading!r} cannot be both a mode and the values.")
    if labels and not columns.series and key_of(labels).distinct < len(columns.rows):
        # Only a mode of the tables or of the columns has no heading. Any other name is a slip.
        for name in modes[1:] if constant else modes:
            named_column(columns, "modes", name)
    if labels:
        choices = [Roles(tuple(labels), ())]
    else:
        choices = list(_label_choices(columns, values, constant))
    found = [each for choice in choices for each in _completed(columns, choice, values, constant)]
    if labels:  # the user has said which columns are labels
        found = [replace(each, doubt="") for each in found[:1]] + found[1:]
    return found


def named_column(columns: Columns, argument: str, name: object) -> Column:
    found = [column for column in columns.all if column.heading == name]
    if len(found) != 1:
        listed = some_of([repr(column.heading) for column in columns.all], 12)
        has = "two such columns" if found else f"only {listed}"
        raise InputError(f"{argument} names {name!r}, but {columns.frame.grid.name} has {has}.")
    return found[0]


def _title(column: Column) -> str:
    return shortened(column.heading, 30) or f"column {column.at + 1}"


def _label_choices(
    columns: Columns, values: Sequence[Column], constant: Sequence[int]
) -> Iterator[Roles]:
    """Yield the columns that could label the rows. The first's doubt decides whether to ask."""
    rows, counters = len(columns.rows), columns.counters
    # A lone column of numbers holds the values, even if they count from 1.
    if not values and all(c in counters or not c.is_numeric for c in columns.all):
        counters = counters[:-1] if len(counters) > 1 or len(columns.all) > 2 else counters
    excluded = [*values, *counters]
    keys, single = columns.keys(excluded), columns.row_labels(excluded)
    # Numbers with gaps count rows only if something else names them. Otherwise they are labels.
    if counters and not counters[0].is_consecutive and (single is None or single.is_numeric):
        single = counters[0] if not keys or not counters[0].heading else single
    dense = [key for key in keys if key.density >= _DENSE and _is_credible(columns, key, single)]
    if dense:
        yield from _key_choices(dense)
        if single:
            yield Roles((single,), ())
        return

    is_headless = columns.headings.main is None
    if stacked := _stacked_scans(columns, excluded):
        yield Roles((stacked,), (), duplicates="number")
        return
    if is_headless and all(column.is_numeric for column in columns.all):
        yield from _headless_choices(columns, constant)
        return
    design = columns.design(excluded)
    sparse = [key for key in keys if any(c.is_balanced for c in key.columns)]
    sparse = sorted(sparse, key=lambda key: -key.distinct)[:2]
    if single and (single.is_unique or len(design) < 2):
        if _could_be_measured(columns, single):
            doubt = f"{_title(single)} could label the rows, or be a measurement."
            yield Roles((single,), (), doubt=doubt)
            yield Roles((), ())
        else:
            yield from _with_replicates(columns, single, [] if constant else design, excluded)
        return

    numbered = Roles(tuple(counters[:1]), ())
    has_several_values = (
        sum(c.is_numeric and c not in excluded and c not in design for c in columns.all)
        + len(values)
        > 1
    )
    has_numeric_levels = any(column.is_numeric for column in design)
    if (
        has_several_values
        and len(design) < 2
        and not sparse
        and not has_numeric_levels
        and (counters or not design)
    ):
        yield numbered
        return
    doubt = NO_KEY
    if len(design) > 1 and key_of(design).distinct > 0.5 * rows:
        are_names = not any(column.is_numeric for column in design)
        yield Roles(tuple(design), (), doubt="" if are_names and not has_several_values else doubt)
    for key in sparse:
        yield Roles(key.columns, (), doubt="Most combinations of its labels have no value.")
    if design:
        yield Roles(
            tuple(design), (), doubt=doubt if has_several_values or has_numeric_levels else ""
        )
    yield replace(numbered, doubt=doubt)


def _with_replicates(
    columns: Columns, single: Column, design: list[Column], excluded: Sequence[Column]
) -> Iterator[Roles]:
    """Label the rows by one column. If that leaves one value each, offer the design instead."""
    measured = [c for c in columns.all if c.is_numeric and c not in (single, *design, *excluded)]
    measured = [c for c in measured if not c.sums_up_repeats]
    if len(design) > 1 and len(measured) == 1 and key_of(design).density >= _FULL:
        doubt = f"The rows that differ only in {_title(single)} could be repeats."
        yield Roles(tuple(design), (), doubt=doubt, duplicates="number")
        yield Roles(tuple(design), (), doubt=doubt, duplicates="mean")
    yield Roles((single,), ())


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
        return key.density >= _FULL and len(columns.rows) >= _FEWEST_ROWS
    if single is not None and single.is_unique:
        return key.density >= _FULL and all(column.is_balanced for column in numeric)
    return True


def _key_choices(keys: Sequence[Key]) -> Iterator[Roles]:
    best, rivals = keys[0], list[Key]()
    for key in keys[1:]:
        is_as_good = key.density >= 0.9 * best.density and key.distinct >= best.distinct
        if (
            is_as_good
            and not _is_made_of(key, best)
            and not any(_is_made_of(key, r) for r in rivals)
        ):
            rivals.append(key)
    doubt = ""
    if rivals:
        doubt = "Several sets of columns could label its rows."
    elif best.density < _FULL and any(
        c.is_numeric and not c.is_whole and not c.is_balanced and np.bincount(c.codes).min() < 2
        for c in best.columns
    ):
        doubt = "One of its label columns could be a measurement."
    for key in (best, *rivals[:2]):
        yield Roles(key.columns, (), doubt=doubt)


def _is_made_of(key: Key, other: Key) -> bool:
    """Tell whether each column of a key is one of another's, or describes one."""
    return all(any(c is o or c.follows(o.codes) for o in other.columns) for c in key.columns)


def _stacked_scans(columns: Columns, excluded: Sequence[Column]) -> Column | None:
    """Find a first column of ordered numbers that begins again and again."""
    first = next((column for column in columns.all if column not in excluded), None)
    if first is None or not first.is_numeric or first.count < 3 or len(first.cells) % first.count:
        return None
    scans = first.cells.reshape(-1, first.count)
    is_repeated = len(scans) > 1 and (scans == scans[0]).all()
    has_names = any(not column.is_numeric for column in columns.all)
    return (
        first
        if is_repeated and not has_names and is_monotone(first.numbers[: first.count])
        else None
    )


def _headless_choices(columns: Columns, constant: Sequence[int]) -> Iterator[Roles]:
    first = columns.all[0]
    is_axis = is_monotone(first.numbers) and (is_even(first.numbers) or len(first.cells) > 4)
    if not is_axis:
        yield Roles((), ())
    elif first.at in constant or first in columns.counters:
        yield Roles((first,), ())
    else:
        doubt = "It has no headings, and its first column could be labels or values."
        readings = [Roles((first,), (), doubt=doubt), Roles((), (), doubt=doubt)]
        yield from readings if is_even(first.numbers) else readings[::-1]


def _completed(
    columns: Columns, choice: Roles, values: Sequence[Column], constant: Sequence[int]
) -> Iterator[Roles]:
    """Settle the other columns, for these labels. Yield each sensible choice of values."""
    labels = choice.labels
    is_bare = not labels and columns.headings.main is None
    others = [c for c in columns.all if c not in labels and c not in values]
    numeric = [
        c for c in others if c.is_numeric or c in columns.series or is_bare or not c.is_known.any()
    ]
    if not is_bare and any(c not in columns.counters for c in (*numeric, *values)):
        others = [c for c in others if c not in columns.counters]
        numeric = [c for c in numeric if c not in columns.counters]

    def reading(chosen: Sequence[Column], doubt: str = "") -> Roles:
        rest = [c for c in others if c not in chosen and c.is_known.any()]
        described = {c: label for c in rest for label in labels[::-1] if c.follows(label.codes)}
        described = {
            c: label
            for c, label in described.items()
            if c.count > 1 and c.name and not (c.is_numeric and _is_summary(c))
        }
        in_order = tuple(sorted(chosen, key=lambda column: column.at))
        return replace(choice, values=in_order, descriptors=described, doubt=choice.doubt or doubt)

    if values or is_bare:
        yield reading(values or numeric)
        return
    sure, unsure, why = _value_columns(columns, labels, numeric, constant)
    if not sure and not unsure:
        return
    if not unsure or not sure:
        yield reading(sure or unsure)
        return
    doubt = f"{and_list(map(_title, unsure[:6]))} could be among the values, or {why}."
    yield reading(sure, doubt)
    yield reading([*sure, *unsure], doubt)


def _value_columns(
    columns: Columns, labels: Sequence[Column], numeric: list[Column], constant: Sequence[int]
) -> tuple[list[Column], list[Column], str]:
    """Split the columns of numbers into sure values and possible ones. Say what else those are."""
    if columns.series:
        first, last = columns.series[0].at, columns.series[-1].at
        unheaded = [c for c in numeric if not c.heading and c.at >= first - 1]
        inner = [c for c in numeric if first <= c.at <= last or c in unheaded]
        outer = [c for c in numeric if c not in inner and not _is_summary(c) and c.is_known.any()]
        if columns.is_series_of_numbers:
            return inner, [], ""
        outer = [c for c in outer if not words.names_a_covariate(c.heading)]
        return (
            inner,
            [c for c in outer if len(labels) < 2 or not _is_determined(c, labels)],
            "describe the rows",
        )

    is_long = len(labels) > 1 or any(label.count < 0.7 * len(columns.rows) for label in labels)
    kept = [c for c in numeric if not c.sums_up_repeats] or numeric
    if is_long and len(kept) > 1:
        varying = [c for c in kept if c.is_known.any() and not _is_determined(c, labels)]
        # A constant or empty column among the measurements is one of them.
        kept = [
            c
            for c in kept
            if c in varying
            or (varying and c.at > varying[0].at and c.count == 1 and len(varying) > 1)
        ] or kept[-1:]
    elif any(c.at not in constant for c in kept):
        kept = [c for c in kept if c.at not in constant or c.count == 1]
    kept = [c for c in kept if c.is_known.any() or (c.heading and kept[0].at < c.at)]
    unsure = list[Column]()
    if len(kept) > 2 and (totals := [c for c in kept if words.names_a_total(c.heading)]):
        parts = [c for c in kept if c not in totals]
        if parts:
            kept, unsure = parts, [c for c in totals if not _sums_up(c, parts)]
    if len(kept) < 2 or unsure:
        return kept, unsure, "sum up the others"

    named = [c for c in kept if words.names_the_values(c.heading) or words.names_a_total(c.heading)]
    if is_long and len(named) == 1:
        others = [c for c in kept if c not in named and c.heading.lower() != "n"]
        return named, [c for c in others if not _is_bookkeeping(c, labels)], "only go with them"
    if is_long and (measured := [c for c in kept if not _is_bookkeeping(c, labels)]):
        kept = measured
    last_name = max(
        (c.at for c in columns.all if not c.is_numeric and c.is_known.any() and c.at < kept[-1].at),
        default=-1,
    )
    # A covariate stands before the measurements, or among the columns of names.
    leading = list(
        itertools.takewhile(lambda c: words.names_a_covariate(c.heading) or c.at < last_name, kept)
    )
    trailing = list(itertools.takewhile(lambda c: words.names_a_covariate(c.heading), kept[::-1]))
    unsure = [
        c for c in kept if c in leading or c in trailing or (c.is_consecutive and len(c.cells) > 5)
    ]
    odd = _unlike_the_rest(kept) or _nearly_determined(kept, labels)
    unsure = [c for c in kept if c in unsure or c in odd]
    if constant:  # it changes from table to table, as a measurement does
        unsure = [c for c in unsure if c in odd or words.names_a_covariate(c.heading)]
    return [c for c in kept if c not in unsure], unsure, "describe the rows"


def _unlike_the_rest(columns: list[Column]) -> list[Column]:
    """List the first columns, if only those after them share a last word, such as "area"."""
    endings = [column.heading.rpartition(" ")[2] for column in columns]
    first = endings.index(endings[-1])
    is_shared = len(set(endings[first:])) == 1 and endings[-1].isalpha()
    return columns[:first] if is_shared and len(columns) - first > max(first, 3) else []


def _nearly_determined(columns: list[Column], labels: Sequence[Column]) -> list[Column]:
    """List the columns that one label all but settles, as a peak does its retention time."""
    if len(labels) < 2 or len(columns) > _MOST_COMPARED:
        return []
    found = [c for c in columns if any(_share_within(c, label) < 0.002 for label in labels)]
    return found if len(found) < len(columns) else []


def _share_within(column: Column, label: Column) -> float:
    """Give the share of a column's variance that lies within the groups of a label."""
    is_finite = np.isfinite(column.numbers)
    numbers, groups = column.numbers[is_finite], label.codes[is_finite]
    if len(numbers) < 3 * label.count or not numbers.var():
        return 1
    means = np.bincount(groups, numbers) / np.maximum(np.bincount(groups), 1)
    return float(np.var(numbers - means[groups]) / numbers.var())


def _is_summary(column: Column) -> bool:
    return words.names_a_spread(column.heading) or words.names_a_total(column.heading)


def _is_determined(column: Column, labels: Sequence[Column]) -> bool:
    """Tell whether fewer than all the labels settle a column, as mouse and day do a weight."""
    if column.is_continuous and all(label.count < 10_000 for label in labels) and len(labels) < 3:
        return False
    if column.count == 1:
        return True
    if len(labels) == 1:
        return column.follows(labels[0].codes)
    rows = len(column.cells)
    for fewer in itertools.combinations(labels, len(labels) - 1):
        could_follow = column.count <= 1 + np.prod([label.count for label in fewer], dtype=float)
        if could_follow and column.follows(codes := combined(fewer)):
            known = codes[column.is_known]
            if len(np.unique(known)) <= 0.75 * min(len(known), rows):
                return True
    return False


def _is_bookkeeping(column: Column, labels: Sequence[Column]) -> bool:
    """Tell a number that was handed out, such as a photograph's: a small one among the labels."""
    is_among_labels = labels[0].at < column.at < labels[-1].at
    return is_among_labels and column.is_whole and (column.is_balanced or column.is_consecutive)


def _sums_up(total: Column, parts: Sequence[Column]) -> bool:
    numbers = np.column_stack([column.numbers for column in parts])
    sums, counts = np.nansum(numbers, axis=1), np.isfinite(numbers).sum(axis=1)
    given = np.nan_to_num(total.numbers)
    close = 0.02 * np.abs(given).max()
    return any(np.abs(each - given).max() <= close for each in (sums, sums / np.maximum(counts, 1)))
