"""What a lesson is made of."""

import re
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tnviz.exports.takeaway import Arrays, Figures
from tnviz.figures import palette
from tnviz.figures.markup import Markup
from tnviz.ui import address, controls

_COLOURS = {
    name: getattr(palette, name.upper())
    for name in ("blue", "orange", "green", "pink", "violet", "rust", "grey")
}


class Link(NamedTuple):
    """A page of the app, with the parameters that set its view."""

    page: str
    label: str
    parameters: Mapping[str, object]


class Question(NamedTuple):
    """A reply within `tolerance` of the computed `answer` is right. A wrong one gets the `hint`."""

    prompt: str
    answer: float
    explanation: str
    hint: str
    tolerance: float = 1e-9


@dataclass(frozen=True)
class Scene:
    """What a lesson shows at its current settings.

    Attributes:
        formula: LaTeX, in which `\\blue{i}` and the like take the palette's colours.
        results: the numbers on show, by name, for the CSV. `code` prints them.
        figures: for print.
    """

    formula: str
    figure: Markup
    link: Link
    code: str
    results: Mapping[str, object]
    arrays: Arrays
    figures: Figures
    picked: int | None = None
    on_pick: Callable[[int], None] = lambda _value: None


class Knobs:
    """A lesson's controls. Each is kept in the link as `lesson.name`."""

    def __init__(self, lesson: str) -> None:
        self._lesson = lesson
        self.settings: dict[str, object] = {}

    def switch(self, name: str, label: str, options: Mapping[str, str], default: str) -> str:
        value = controls.switch(self._key(name), label, options, default, width="content")
        self.settings[name] = value
        return value

    def slider(self, name: str, label: str, default: int, least: int, most: int) -> int:
        self.settings[name] = value = controls.slider(
            self._key(name), label, default, least, most, None
        )
        return value

    def stepped(self, name: str, label: str, steps: Sequence[float], default: float) -> float:
        self.settings[name] = value = controls.stepped(self._key(name), label, steps, default, None)
        return value

    def typed(self, name: str, label: str, default: str) -> str:
        self.settings[name] = value = controls.typed(self._key(name), label, default, None)
        return value

    def kept(self, name: str, offered: Sequence[float], default: float) -> float:
        """What a control that is out of view was left at."""
        return offered[controls.picked(self._key(name), offered, offered.index(default))]

    def picked(self, name: str, count: int, default: int) -> int:
        """What a click on the figure chose, from 0."""
        self.settings[name] = value = controls.picked(
            self._key(name), range(count), default % count
        )
        return value

    def set(self, name: str, value: object) -> None:
        address.write(self._key(name), value)

    def _key(self, name: str) -> str:
        return f"{self._lesson}.{name}"


@dataclass(frozen=True)
class Lesson:
    """The texts are Markdown with `$LaTeX$`, and have at most 200 words together."""

    title: str
    short_title: str
    text: str
    try_this: str
    scene: Callable[[Knobs], Scene]
    question: Callable[[], Question]


def in_colour(text: str) -> str:
    """Unindented, and with the palette's colours in its LaTeX."""
    names = "|".join(_COLOURS)
    plain = textwrap.dedent(text).strip()
    return re.sub(rf"\\({names})\{{", lambda m: rf"\textcolor{{{_COLOURS[m[1]]}}}{{", plain)
