"""What a lesson is made of."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from tnviz._support import palette
from tnviz._support.errors import InputError
from tnviz.course.materials import Materials
from tnviz.plot.spec.figure import Figure
from tnviz.scripts.calls import Step, Variable

Value = TypeVar("Value")
Number = TypeVar("Number", int, float)
_MAX_LISTED = 6
_COLOURS = {
    name: getattr(palette, name.upper())
    for name in ("blue", "orange", "green", "pink", "violet", "rust", "grey")
}


class Link(NamedTuple):
    """A page of the app, with the parameters that set its view."""

    page: str
    label: str
    parameters: Mapping[str, object]


class Pick(NamedTuple):
    """The setting that a click on a figure gives its value to.

    With a `width`, the value is a pixel of a picture that wide, and sets `row` and `column` from 1.
    """

    name: str = ""
    width: int = 0

    def settings(self, value: int) -> dict[str, int]:
        if not self.width:
            return {self.name: value}
        return {"row": value // self.width + 1, "column": value % self.width + 1}


class Choice(NamedTuple):
    """A question whose options each have an explanation. The right one is written first."""

    prompt: str
    options: Mapping[str, str]


class Question(NamedTuple):
    """Only the exact `answer` is right, so it has few digits. A wrong reply gets the `hint`."""

    prompt: str
    answer: float
    explanation: str
    hint: str
    is_per_cent: bool = False


@dataclass(frozen=True)
class LessonView:
    """What a lesson shows at its current settings.

    Attributes:
        formula: LaTeX, in which `\\blue{i}` and the like take the palette's colours.
        steps: those of the lesson's script, which prints the `results`.
        results: the numbers on show, by name, for the CSV.
        picked: the value of the figure's marked button.
    """

    formula: str
    figure: Figure
    link: Link
    steps: Sequence[Step | Variable[Any]]
    results: Mapping[str, object]
    arrays: Mapping[str, Any]
    picked: int | None = None
    pick: Pick | None = None


class LessonControls:
    """Gives a lesson its settings from a dict. The app's subclass shows widgets instead.

    Attributes:
        settings: every value that the lesson has read. `changed` has those off their defaults.
    """

    def __init__(self, given: Mapping[str, object]) -> None:
        self._given = given
        self.settings: dict[str, object] = {}
        self.changed: dict[str, object] = {}

    def switch(self, name: str, label: str, options: Mapping[str, str], default: str) -> str:
        return self.hidden(name, list(options), default)

    def slider(self, name: str, label: str, default: int, minimum: int, maximum: int) -> int:
        return self.select_slider(name, label, range(minimum, maximum + 1), default)

    def select_slider(
        self, name: str, label: str, steps: Sequence[Number], default: Number
    ) -> Number:
        return self.hidden(name, steps, default)

    def text_input(self, name: str, label: str, default: str) -> str:
        return self._record(name, str(self._given.get(name, default)), default)

    def picked(self, name: str, count: int, default: int) -> int:
        """Read what a click on the figure chose, from 0."""
        return self.hidden(name, range(count), default % count)

    def hidden(self, name: str, offered: Sequence[Value], default: Value) -> Value:
        """Read a setting that has no control on show."""
        wanted = self._given.get(name, default)
        for value in offered:
            if wanted in (value, str(value)) or str(wanted) == value:
                return self._record(name, value, default)
        if len(offered) > _MAX_LISTED:
            allowed = f"from {offered[0]} to {offered[-1]}"
        else:
            allowed = f"in {list(offered)}"
        raise InputError(f"{name} is {wanted!r}, but must be {allowed}.")

    def _record(self, name: str, value: Value, default: Value) -> Value:
        self.settings[name] = value
        if value != default:
            self.changed[name] = value
        return value


@dataclass(frozen=True)
class Lesson:
    """`text` and `try_this` are Markdown with `$LaTeX$`, of at most 180 words together.

    Attributes:
        prediction: is asked before the figure is touched, and `try_this` then settles it.
        question, idea: one to compute, and one whose wrong options are misconceptions. All three
            are plain text.
        offline: the few values that the exported course offers, for each control that is free text
            or has too many. They must allow `try_this`.
    """

    title: str
    short_title: str
    text: str
    try_this: str
    view: Callable[[LessonControls, Materials], LessonView]
    prediction: Choice
    question: Callable[[Materials], Question]
    idea: Choice
    offline: Mapping[str, Sequence[Any]] = field(default_factory=dict)


def in_colour(text: str) -> str:
    """Unindent the text, and put the palette's colours in its LaTeX."""
    names = "|".join(_COLOURS)
    plain = textwrap.dedent(text).strip()

    def coloured(command: re.Match[str]) -> str:
        return rf"\textcolor{{{_COLOURS[command[1]]}}}{{"

    return re.sub(rf"\\({names})\{{", coloured, plain)
