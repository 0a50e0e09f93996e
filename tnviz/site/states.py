"""Every state of a lesson's controls, computed beforehand and stored without repeats."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from tnviz.course.lesson import Lesson, LessonControls, LessonView, Number
from tnviz.course.materials import Materials

_TAG = re.compile(r"(<[^>]*>)")


class Pieces:
    """Markup as a table in which each distinct element stands once, since most states are alike.

    An entry is a text, or a list of the numbers of the entries that make it.
    """

    def __init__(self) -> None:
        self._numbers: dict[str | tuple[int, ...], int] = {}

    @property
    def table(self) -> list[str | tuple[int, ...]]:
        return list(self._numbers)

    def number(self, piece: str | tuple[int, ...]) -> int:
        """Give an entry's number, and enter it if it is new."""
        return self._numbers.setdefault(piece, len(self._numbers))

    def add(self, markup: str) -> int:
        """Enter each element of the markup, and give the number of the whole."""
        unclosed: list[list[int]] = [[]]
        for token in filter(None, _TAG.split(markup)):
            is_empty = token.startswith("<img") or token.endswith("/>")
            if token[0] == "<" and token[1] != "/" and not is_empty:
                unclosed.append([])
            unclosed[-1].append(self.number(token))
            if token.startswith("</"):
                element = self.number(tuple(unclosed.pop()))
                unclosed[-1].append(element)
        (whole,) = unclosed
        return self.number(tuple(whole))


class _RecordedControls(LessonControls):
    """Notes each control that a lesson asks for, with the values that the export offers."""

    def __init__(self, given: Mapping[str, object], offline: Mapping[str, Sequence[Any]]) -> None:
        super().__init__(given)
        self._offline = offline
        self.asked: list[dict[str, Any]] = []

    def _ask(
        self, kind: str, name: str, label: str, values: Sequence[Any], default: Any, **more: Any
    ) -> None:
        allowed = self._offline.get(name, values)
        offered = [value for value in values if value in allowed or value == default]
        self.asked.append(
            dict(kind=kind, name=name, label=label, values=offered, default=default, **more)
        )

    def switch(self, name: str, label: str, options: Mapping[str, str], default: str) -> str:
        self._ask("switch", name, label, list(options), default, texts=list(options.values()))
        return super().switch(name, label, options, default)

    def select_slider(
        self, name: str, label: str, steps: Sequence[Number], default: Number
    ) -> Number:
        self._ask("slider", name, label, steps, default)
        return super().select_slider(name, label, steps, default)

    def text_input(self, name: str, label: str, default: str) -> str:
        texts = list(dict.fromkeys([default, *self._offline[name]]))
        self._ask("menu", name, label, texts, default)
        return super().text_input(name, label, default)

    def picked(self, name: str, count: int, default: int) -> int:
        self._ask("picked", name, "", range(count), default % count)
        return super().picked(name, count, default)


def every_state(
    lesson: Lesson, materials: Materials, pieces: Pieces, describe: Callable[[LessonView], object]
) -> list[Any]:
    """Give a tree: a control's number with a branch for each of its values, or else [-1, a view].

    Which controls a lesson has can depend on the values of earlier ones.
    """

    def run(given: dict[str, object]) -> tuple[_RecordedControls, LessonView]:
        controls = _RecordedControls(given, lesson.offline)
        return controls, lesson.view(controls, materials)

    def branch(
        given: dict[str, object], controls: _RecordedControls, view: LessonView
    ) -> list[Any]:
        if len(controls.asked) == len(given):
            return [-1, describe(view)]
        control = controls.asked[len(given)]
        tree: list[Any] = [pieces.number(json.dumps(control))]
        for value in control["values"]:
            chosen = given | {control["name"]: value}
            if value == control["default"]:  # the view at hand has that value already
                tree.append(branch(chosen, controls, view))
            else:
                tree.append(branch(chosen, *run(chosen)))
        return tree

    return branch({}, *run({}))
