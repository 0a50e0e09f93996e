"""How each kind of features looks: its method's colour, and a dash for its output."""

from collections.abc import Iterable

from tnviz.features.catalogue import FEATURES
from tnviz.figures.axes import key, line_sample
from tnviz.figures.markup import Markup
from tnviz.figures.palette import method_colour

_DASHES = {"common": "7 3", "weights": "2.5 2.5"}


def colour_of(kind: str) -> str:
    return method_colour(FEATURES[kind].method)


def line_style(kind: str) -> dict[str, object]:
    dashes = _DASHES.get(FEATURES[kind].output or "")
    return {"stroke": colour_of(kind), "stroke_width": 2.5, "stroke_dasharray": dashes}


def variant_of(kind: str) -> int:
    """Which of a printed chart's dashes and markers it takes."""
    output = FEATURES[kind].output
    return list(_DASHES).index(output) + 1 if output in _DASHES else 0


def swatch(kind: str) -> Markup:
    return line_sample(line_style(kind) | {"stroke_width": 4})


def features_key(kinds: Iterable[str]) -> Markup:
    return key({FEATURES[kind].label: line_style(kind) for kind in kinds})
