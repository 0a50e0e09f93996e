"""A whole set as points that can be zoomed into and pointed at."""

from collections.abc import Iterable
from html import escape

import numpy as np
import plotly.graph_objects as go

from tnviz.checks import Floats
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members
from tnviz.figures.palette import CLASSES, GREY

# Five symbols and eight colours give 40 classes a mark each.
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")


def scatter_chart(dataset: Dataset, points: Floats, shares: Floats, chosen: int) -> go.Figure:
    """Every image on the features' two principal axes, with an arrow to the chosen one."""
    image_names = np.array(_literal(dataset.image_names))
    classes = zip(_literal(dataset.class_names), class_members(dataset.labels), strict=True)
    traces = [
        {
            "x": points[members, 0],
            "y": points[members, 1],
            "name": name,
            "text": image_names[members],
            "hovertemplate": "%{text}<extra></extra>",
            "mode": "markers",
            "marker": {
                "color": CLASSES[label % len(CLASSES)],
                "symbol": _SYMBOLS[label % len(_SYMBOLS)],
                "size": 5 if len(dataset) > 1000 else 8,
                "opacity": 0.8,
            },
        }
        for label, (name, members) in enumerate(classes)
    ]
    x_title, y_title = (
        f"Principal axis {number} ({share:.0%} of the variance)"
        for number, share in enumerate(shares, start=1)
    )
    x, y = points[chosen].tolist()
    arrow = {"arrowhead": 2, "arrowwidth": 2.5, "arrowcolor": GREY, "ax": -50, "ay": -90}
    label = {"bgcolor": GREY, "font": {"color": "black", "size": 13}, "borderpad": 3}
    layout = {
        "height": 520,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "xaxis": {"title": x_title},
        "yaxis": {"title": y_title, "zeroline": False},
        "legend": {"orientation": "h", "y": 1.01, "yanchor": "bottom", "itemsizing": "constant"},
        "annotations": [{"x": x, "y": y, "text": image_names[chosen], **arrow, **label}],
    }
    return go.Figure(traces, layout)


def _literal(names: Iterable[str]) -> list[str]:
    """Names that plotly will not read as its own markup."""
    return [escape(name, quote=False) for name in names]
