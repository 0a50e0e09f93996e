"""Which columns of a table are modes, which describe a mode, and which hold the values."""

import math
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tnviz.checks import Indices, some_of
from tnviz.data.own.tables.block import Block
from tnviz.data.own.tables.numbers import sorted_labels
from tnviz.errors import InputError, OpenChoice
from tnviz.imports import late_import

_VALUE_NAME = re.compile(r"(value|intensity|signal|measurement|response)s?(\W.*)?", re.IGNORECASE)
_SPREAD_NAME = re.compile(
    r"(.*[ _])?(SD|sd|SEM?|sem|[Ss]t\.? ?[Dd](ev)?|[Ee]rr(or)?|[Uu]ncertainty)"
)
_INDEX_NAME = re.compile(r"|unnamed: \d+|index|#|no\.?|nr\.?|row|id|x|\.\.\.1", re.IGNORECASE)


@dataclass(frozen=True)
class Roles:
    """The columns' numbers by their role. `descriptors` gives each one's mode, by its column."""

    modes: list[int]
    values: list[int]
    descriptors: dict[int, int]
    unused: list[int]


class Columns:
    """The columns of a block with a heading."""

    def __init__(self, block: Block) -> None:
        assert block.heading is not None
        self.block, self.rows = block, len(block.cells)
        self.names = [name or f"column {at + 1}" for at, name in enumerate(block.heading)]
        self.codes = [late_import("pandas").factorize(each)[0] for each in block.cells.T]
        self.counts = [int(each.max()) + 1 for each in self.codes]
        self.are_numeric = np.isfinite(block.numbers).sum(axis=0) >= block.is_text.sum(axis=0)

    def roles(self, modes: Sequence[str], value: str | Sequence[str] | None) -> Roles:
        """Settle the roles. Those of `modes` that name a column are taken, as is `value`."""
        wanted = value if isinstance(value, list | tuple) else [] if value is None else [value]
        values = (
            sorted({self.number("value", each) for each in wanted}) or self._values_by_heading()
        )
        chosen = [self.number("modes", name) for name in modes if name in self.names]
        if set(chosen) & set(values):
            raise InputError(f"{self.names[values[0]]!r} cannot be both a mode and the values.")
        every = [at for at in range(len(self.names)) if at not in values]
        rest = [at for at in every if at in chosen or not self._is_index(at)]
        if not (chosen := chosen or self._key(rest, values) or self._key(every, values)):
            raise OpenChoice(
                f"No column of {self.block.name} labels its rows. It has {self._listed}.",
                "Name the label columns with modes=[…].",
            )
        others = [at for at in rest if at not in chosen]
        described = {at: m for at in others for m in chosen[::-1] if self._follows(at, m)}
        if not (values := values or self._values_beside(chosen, others, described)):
            raise OpenChoice(
                f"{self.block.name} has no column of values beside its labels. It has "
                f"{self._listed}.",
                "Name one with value=, and the label columns with modes=[…].",
            )
        others = [at for at in others if at not in values]
        described = {at: m for at, m in described.items() if at in others and self.counts[at] > 1}
        return Roles(chosen, values, described, [at for at in others if at not in described])

    def has_mode_across(self, roles: Roles) -> bool:
        """Tell whether the columns of values surely form a mode, which a user may then name."""
        rows = self._distinct(roles.modes)
        return len(roles.values) > 1 and (rows == self.rows or bool(self._values_by_heading()))

    def _values_beside(
        self, modes: list[int], others: list[int], described: Container[int]
    ) -> list[int]:
        numeric = [at for at in others if self.are_numeric[at]]
        numeric = [at for at in numeric if not _SPREAD_NAME.fullmatch(self.names[at])] or numeric
        if len(modes) == 1:  # then every column follows it
            return numeric
        if len(named := [at for at in numeric if _VALUE_NAME.fullmatch(self.names[at])]) == 1:
            return named
        varying = [at for at in numeric if at not in described]
        constant = [at for at in numeric if varying and at > varying[0] and self.counts[at] == 1]
        return sorted({*varying, *constant})

    def number(self, argument: str, name: object) -> int:
        if self.names.count(name) != 1:  # type: ignore[arg-type]
            found = "two such columns" if name in self.names else f"only {self._listed}"
            raise InputError(f"{argument} names {name!r}, but {self.block.name} has {found}.")
        return self.names.index(str(name))

    @property
    def _listed(self) -> str:
        return some_of(list(map(repr, self.names)), 12)

    def _values_by_heading(self) -> list[int]:
        """List the columns that a number heads, such as a wavelength, if there are several."""
        heading, numbers = self.block.heading or [], self.block.heading_numbers
        headed = [
            at
            for at, text in enumerate(heading)
            if at and (np.isfinite(numbers[at]) or sorted_labels([text]).unit)
        ]
        return headed if len(headed) > 1 else []

    def _is_index(self, at: int) -> bool:
        """Tell whether a column only numbers the rows, as pandas and R add one."""
        heading, numbers = (self.block.heading or [])[at], np.sort(self.block.numbers[:, at])
        if at > 1 or not _INDEX_NAME.fullmatch(heading) or self.counts[at] < self.rows:
            return False
        if numbers[0] in (0, 1) and (np.diff(numbers) == 1).all():
            return True
        # After rows were filtered it has gaps, and then only repeated labels beside it tell.
        is_before_labels = at + 1 < len(self.names) and 2 * self.counts[at + 1] <= self.rows
        is_named = is_before_labels and np.isnan(self.block.heading_numbers[at + 1])
        return bool(not heading and self.are_numeric[at] and is_named)

    def _key(self, columns: list[int], values: list[int]) -> list[int]:
        """Find the columns that together tell the rows apart."""
        numeric = [at for at in columns if self.are_numeric[at]]
        measured = [at for at in numeric if self.counts[at] > 0.67 * self.rows]
        gaps = np.isnan(self.block.numbers).sum(axis=0)
        measured += [at for at in numeric if gaps[at] > max(0.02 * self.rows, 1)]
        named = [at for at in numeric if _VALUE_NAME.fullmatch(self.names[at])]
        measured += [] if values else named or ([] if measured else numeric[-1:])
        key = list[int]()
        combined: Indices = np.zeros(self.rows, np.int64)
        for at in (at for at in columns if at not in measured and self.counts[at] < self.rows):
            if (finer := self._combined(combined, at)).max() > combined.max():
                key, combined = [*key, at], finer
        # A column that another determines but for a few slips, as a sample its day, is no mode.
        for at in sorted(key, key=self.counts.__getitem__):
            others = [each for each in key if each != at]
            is_tied = any(self._distinct([m, at]) <= 1.1 * self.counts[m] + 1 for m in others)
            if is_tied and self._distinct(others) == combined.max() + 1:
                key = others
        is_dense = 2 * (combined.max() + 1) >= math.prod(self.counts[at] for at in key)
        # A matrix has one column with a label for each row.
        unique = [at for at in columns if self.counts[at] == self.rows]
        own = [at for at in unique if at not in numeric or at == (columns[0] if values else 0)]
        is_long = len(key) > 1 and len(values or set(numeric) - set(key)) == 1
        is_long &= not own or not set(key) <= set(numeric) or bool(named)
        return key if is_dense and (is_long or combined.max() + 1 == self.rows) else own[:1] or key

    def _combined(self, codes: Indices, at: int) -> Indices:
        return np.unique(codes * self.counts[at] + self.codes[at], return_inverse=True)[1]

    def _distinct(self, columns: list[int]) -> int:
        """Count the combinations of labels in those columns."""
        return int(reduce(self._combined, columns[1:], self.codes[columns[0]]).max()) + 1

    def _follows(self, at: int, mode: int) -> bool:
        """Tell whether a column has one value for each label of a mode."""
        return self._distinct([mode, at]) == self.counts[mode]
