"""The errors and the doubts that ask how a table is meant."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from tnviz._support.errors import InputError, OpenChoice
from tnviz.io.tables.layout import Layout

BY_LAYOUT = "Choose with layout=tnviz.table_layouts(path)[n]."


class NoTable(InputError):
    """A file or a sheet holds no block of numbers."""


class VaryingDescriptor(InputError):
    """A descriptor has two values for one label. Its arguments are the cause and its name."""

    @property
    def name(self) -> str:
        return self.args[1]

    def __str__(self) -> str:
        return self.args[0]


class Proposal(NamedTuple):
    """A layout, with the reason why it is not clearly right, if there is one."""

    layout: Layout
    doubt: str = ""


def doubted(proposals: Iterable[Proposal], doubt: str) -> list[Proposal]:
    """Give this doubt to the proposals that have none."""
    return [Proposal(proposal.layout, proposal.doubt or doubt) for proposal in proposals]


class Doubt(NamedTuple):
    """Why a reading is not clearly right, and the layouts to offer, each with a sentence."""

    cause: str
    answers: list[tuple[Layout, str]]


class Question(OpenChoice):
    """Some cells have no plain reading, and one field of the layout would settle them.

    Attributes:
        field: that field's name.
        answers: each of its sensible values, with a sentence on what it does.
        has_argument: an argument of `load_labelled` answers it, as its advice says.
    """

    def __init__(
        self, cause: str, field: str, answers: Mapping[str, str], advice: str | None = None
    ) -> None:
        settings = " or ".join(map(repr, answers))
        super().__init__(
            cause, advice or f"Correct the file, or set the layout's {field} to {settings}."
        )
        self.has_argument = advice is not None
        self.field = field
        self.answers = answers

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        advice = self.args[1] if self.has_argument else None
        return type(self), (self.args[0], self.field, self.answers, advice)
