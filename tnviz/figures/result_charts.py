"""Charts of classification results."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from tnviz.checks import Indices
from tnviz.features.catalogue import FEATURES
from tnviz.figures.charts import chart, class_axes, literal
from tnviz.figures.palette import GREY, RUST, method_colour

_HEIGHT = 390
_MOST_CLASSES_WITH_COUNTS = 12


def accuracy_chart(scores: Mapping[str, Sequence[float]], repeats: int) -> go.Figure:
    """Each kind of features' accuracy in the repeats so far, with its mean as a dashed line."""
    figure = chart(_HEIGHT, "Repeat (a new split each time)", "Test accuracy (%)")
    for (kind, values), symbol in zip(scores.items(), ("circle", "diamond"), strict=False):
        colour = method_colour(kind)
        figure.add_scatter(
            x=np.arange(1, len(values) + 1),
            y=values,
            name=FEATURES[kind].label,
            mode="lines+markers",
            line={"color": colour, "width": 1},
            marker={"symbol": symbol, "size": 9},
            hovertemplate="%{y:.1f}%",
        )
        figure.add_hline(np.mean(values), line={"color": colour, "dash": "dash", "width": 1.5})
    figure.update_xaxes(range=(0.5, repeats + 0.5), dtick=1 if repeats <= 15 else 5)
    return figure.update_layout(hovermode="x unified", showlegend=True)


def confusion_chart(confusion: Indices, class_names: Sequence[str], kind: str) -> go.Figure:
    """Right answers in the features' colour. Mistakes have their own scale, so that few show."""
    figure = chart(_HEIGHT, "Predicted class", "True class")
    names = literal(class_names)
    descriptions = [[f"{true} as {predicted}" for predicted in names] for true in names]
    is_right = np.eye(len(confusion), dtype=bool)
    for title, cells, colour, top in (
        ("right", is_right, method_colour(kind), 1.0),
        ("wrong", ~is_right, RUST, 0.5),
    ):
        counts = np.where(cells & (confusion > 0), confusion, np.nan)
        figure.add_heatmap(
            z=counts,
            zmin=0,
            zmax=max(confusion[cells].max(), 1),
            colorscale=(_faded(colour, 0.12), _faded(colour, 0.9)),
            colorbar={"title": title, "thickness": 10, "len": 0.46, "y": top, "yanchor": "top"},
            customdata=descriptions,
            hovertemplate="%{customdata}: %{z}<extra></extra>",
            hoverongaps=False,
            xgap=1,
            ygap=1,
        )
    if len(confusion) <= _MOST_CLASSES_WITH_COUNTS:
        rows, columns = np.nonzero(confusion)
        figure.add_scatter(
            x=columns, y=rows, text=confusion[rows, columns], mode="text", hoverinfo="skip"
        )
    class_axes(figure, range(len(confusion)), class_names)
    ends = (-0.5, len(confusion) - 0.5)
    frame = {"showline": True, "mirror": True, "linecolor": _faded(GREY, 0.4)}
    figure.update_xaxes(range=ends, **frame)
    return figure.update_yaxes(range=ends[::-1], autorange=False, **frame)


def _faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"
