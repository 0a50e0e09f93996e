"""The errors that ask how a table is meant."""

from collections.abc import Mapping

from tnviz._support.errors import InputError, OpenChoice

BY_LAYOUT = "Choose with layout=tnviz.table_layouts(path)[n]."


class NoTable(InputError):
    """A file or a sheet holds no block of numbers."""


class Question(OpenChoice):
    """Some cells have no plain reading, and one field of the layout would settle them.

    Attributes:
        field: that field's name.
        answers: each of its sensible values, with a sentence on what it does.
    """

    def __init__(
        self, cause: str, field: str, answers: Mapping[str, str], advice: str | None = None
    ) -> None:
        listed = "".join(f"\n  {at}: {each}" for at, each in enumerate(answers.values()))
        super().__init__(
            cause, advice or f"Mend the file, or choose a reading:{listed}\n{BY_LAYOUT}"
        )
        self.field, self.answers = field, answers

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.args[0], self.field, self.answers, self.args[1])
