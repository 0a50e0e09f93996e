"""Small charts with one point to look at."""

from collections.abc import Mapping, Sequence

import numpy as np

from tnviz.checks import Floats
from tnviz.figures.axes import Axes, Axis, key
from tnviz.figures.markup import Markup, div

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_UNITS = ("bytes", "kB", "MB", "GB", "TB", "PB", "EB")


def power_text(exponent: int) -> str:
    return f"10{str(exponent).translate(_RAISED)}"


def bytes_text(count: int) -> str:
    unit = min((len(str(count)) - 1) // 3, len(_UNITS) - 1)
    return f"{count / 1000**unit:,.3g} {_UNITS[unit]}"


def marked_curves(
    x_title: str,
    y: Axis,
    curves: Mapping[str, tuple[Sequence[float], str]],
    marked: int,
    width: int,
    height: int,
) -> Markup:
    """Named values and colours over 1, 2, 3, ..., with a dot on each at `marked`."""
    count = max(len(values) for values, _ in curves.values())
    axes = Axes(Axis.counting(x_title, count), y, width, height)
    styles = {name: {"stroke": colour, "stroke_width": 2.5} for name, (_, colour) in curves.items()}
    marks = []
    for name, (values, colour) in curves.items():
        marks.append(axes.line(range(1, count + 1), values, **styles[name]))
        marks.append(
            axes.dot(marked, values[marked - 1], f"{values[marked - 1]:.3g}", r=6, fill=colour)
        )
    return div("stack", key(styles), axes.draw(f"{y.title} against {x_title}", *marks))


def powers_axis(title: str, highest: int) -> Axis:
    ticks = {10.0**exponent: power_text(exponent) for exponent in range(0, highest + 1, 4)}
    return Axis(title, 1, 10.0**highest, ticks, is_log=True)


def vector_chart(vector: Floats, title: str, colour: str) -> Markup:
    y = Axis.spanning("", np.append(vector, 0), 2)
    axes = Axes(Axis.counting(title, len(vector), 4), y, 150, 80)
    line = axes.line(range(1, len(vector) + 1), vector, stroke=colour, stroke_width=2.2)
    return axes.draw(f"The vector along the {title.lower()}", line)
