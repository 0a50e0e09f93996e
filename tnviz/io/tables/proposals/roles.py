"""The sensible ways to deal a table's columns into labels, values and descriptors."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tnviz._support.errors import InputError
from tnviz._support.wording import and_list, some_of
from tnviz.data.sample_roles import names_a_class
from tnviz.io.tables.proposals.columns import Column, Columns
from tnviz.io.tables.proposals.keys import combined, key_of
from tnviz.io.tables.proposals.label_choices import LabelChoice, label_choices
from tnviz.io.tables.proposals.value_choices import value_choice


class Given(NamedTuple):
    """What is known of the columns beforehand.

    Attributes:
        modes, value: the user's own choice of label columns and of values, by their headings.
        constant: for several tables, -1 and the positions of the columns that all have alike.
    """

    modes: Sequence[str] = ()
    value: Sequence[str] = ()
    constant: Sequence[int] = ()

    @property
    def modes_in_table(self) -> Sequence[str]:
        """The modes without the first, if that is the mode of several tables."""
        return self.modes[1:] if self.constant else self.modes


@dataclass(frozen=True)
class Roles:
    """One reading of the columns.

    Attributes:
        descriptors: the label column that each one describes.
        doubt: why it is not clearly right, or "".
        duplicates: what the layout does with labels that recur.
        merged: the label columns whose combinations are the samples.
        of_merged: the columns that describe those combinations.
    """

    labels: tuple[Column, ...]
    values: tuple[Column, ...]
    descriptors: dict[Column, Column] = field(default_factory=dict)
    doubt: str = ""
    duplicates: str = "refuse"
    merged: tuple[Column, ...] = ()
    of_merged: tuple[Column, ...] = ()


def proposed_roles(columns: Columns, given: Given) -> list[Roles]:
    """List the readings, the likeliest first."""
    values = [named_column(columns, "value", name) for name in given.value]
    headings = {column.heading for column in columns.all}
    labels = [named_column(columns, "modes", name) for name in given.modes if name in headings]
    if not labels:
        choices = label_choices(columns, values, given.constant)
        plain = [
            roles for choice in choices for roles in _completed(columns, choice, values, given)
        ]
        return _with_merged_samples(columns, plain)

    for column in labels:
        if column in values:
            raise InputError(f"{column.heading!r} cannot be both a mode and the values.")
    if not columns.series and key_of(labels).distinct < len(columns.rows):
        # Only a mode of the tables or of the columns has no heading. Any other name is a slip.
        for name in given.modes_in_table:
            named_column(columns, "modes", name)
    readings = list(_completed(columns, LabelChoice(tuple(labels)), values, given))
    # The user has said which columns are labels, so the first reading needs no question.
    return [replace(roles, doubt="") for roles in readings[:1]] + readings[1:]


def _with_merged_samples(columns: Columns, readings: list[Roles]) -> list[Roles]:
    """Ask about a column of classes that the first reading would leave out.

    Where each subject's trials count from 1, only both labels together tell a trial's class.
    """
    if not readings or len(readings[0].labels) + (len(readings[0].values) > 1) < 3:
        return readings
    first = readings[0]
    used = {*first.labels, *first.values, *first.descriptors}
    unused = [column for column in columns.all if column not in used and column.count > 1]
    for classes in (column for column in unused if names_a_class(column.heading)):
        for pair in itertools.combinations(first.labels, 2):
            codes = combined(pair)
            if classes.describes(codes):
                names = and_list(column.title for column in pair)
                doubt = (
                    first.doubt
                    or f"{classes.title} could hold the classes, but it depends on both {names}."
                )
                following = tuple(
                    column for column in unused if column.name and column.describes(codes)
                )
                merged = replace(first, doubt=doubt, merged=pair, of_merged=following)
                return [merged, replace(first, doubt=doubt), *readings[1:]]
    return readings


def named_column(columns: Columns, argument: str, name: object) -> Column:
    """Find the one column with this heading, which the user gave as `argument`."""
    matching = [column for column in columns.all if column.heading == name]
    if len(matching) != 1:
        listed = some_of([repr(column.heading) for column in columns.all], 12)
        has = "two such columns" if matching else f"only {listed}"
        raise InputError(f"{argument} names {name!r}, but {columns.frame.grid.name} has {has}.")
    return matching[0]


def _completed(
    columns: Columns, choice: LabelChoice, values: Sequence[Column], given: Given
) -> Iterator[Roles]:
    """Settle the other columns, for these labels. Yield each sensible choice of values."""
    others = [column for column in columns.all if column not in (*choice.labels, *values)]
    if not choice.labels and columns.headings.main is None:  # a bare matrix
        yield _roles(choice, values or others, others)
        return
    numeric = [
        column
        for column in others
        if column.is_numeric or column in columns.series or not column.has_cells
    ]
    if any(column not in columns.counters for column in (*numeric, *values)):
        others = [column for column in others if column not in columns.counters]
        numeric = [column for column in numeric if column not in columns.counters]
    if values:
        yield _roles(choice, values, others)
        return

    sure, unsure, alternative = value_choice(columns, choice.labels, numeric, given.constant)
    if sure and unsure:
        titles = and_list(column.title for column in unsure[:6])
        doubt = (
            choice.doubt
            or f"{titles} could be part of the tensor's values, or could {alternative}."
        )
        choice = choice._replace(doubt=doubt)
        yield _roles(choice, sure, others)
    if sure or unsure:
        yield _roles(choice, [*sure, *unsure], others)


def _roles(choice: LabelChoice, values: Sequence[Column], others: Sequence[Column]) -> Roles:
    """Make a reading, in which each other column describes the first label that it follows."""
    descriptors = {}
    taken = set(values)
    for column in others:
        if column in taken or not column.name or not column.has_cells or column.count < 2:
            continue
        if column.is_numeric and column.is_summary:
            continue
        followed = next((label for label in choice.labels if column.describes(label.codes)), None)
        if followed:
            descriptors[column] = followed
    in_order = tuple(sorted(values, key=lambda column: column.position))
    return Roles(choice.labels, in_order, descriptors, choice.doubt, choice.duplicates)
