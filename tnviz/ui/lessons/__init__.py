"""The lessons of /learn. A module named like `l04_outer.py` that has a `LESSON` is one.

Its number gives its place in the course, and the rest of its name its link.
"""

import pkgutil
import re
from functools import cache

from tnviz.imports import late_import
from tnviz.ui.lessons.kit import Lesson


@cache
def course() -> dict[str, Lesson]:
    names = sorted(module.name for module in pkgutil.iter_modules(__path__))
    matches = filter(None, (re.fullmatch(r"l\d+_(\w+)", name) for name in names))
    return {match[1]: late_import(f"{__name__}.{match[0]}").LESSON for match in matches}
