"""The lessons of the course. A module named like `l04_outer.py` that has a `LESSON` is one.

Its number gives its place in the course, and the rest of its name its link.
"""

import pkgutil
import re
from collections.abc import Mapping
from functools import cache

from tnviz._support.imports import late_import
from tnviz._support.validation import one_of
from tnviz.course.lesson import Lesson, LessonControls
from tnviz.course.materials import Materials
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.layout import column


@cache
def course() -> dict[str, Lesson]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    matches = filter(None, (re.fullmatch(r"l\d+_(\w+)", name) for name in names))
    return {match[1]: late_import(f"{__name__}.{match[0]}").LESSON for match in matches}


def lesson_figure(name: str, settings: Mapping[str, object]) -> Figure:
    controls = LessonControls(settings)
    lesson = course()[one_of("name", name, course())]
    view = lesson.view(controls, Materials())
    for key in settings:
        one_of("A setting's name", key, controls.settings)
    return column("lesson", view.figure)
