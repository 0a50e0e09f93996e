"""Charts of bases and of how features lie."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from tnviz.checks import Floats, Indices
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members
from tnviz.figures.charts import chart, class_axes, literal
from tnviz.figures.palette import CLASSES, GREY, SIGNED, method_colour

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")
_DASHES = ("solid", "dash", "dot")
_CHANNEL_NAMES = {1: ("grey",), 3: ("red", "green", "blue")}


def similarity_chart(matrix: Floats, labels: Indices, class_names: Sequence[str]) -> go.Figure:
    """Cosine similarities of images that are sorted by class."""
    figure = chart(400, "Images, by class", "Images, by class").add_heatmap(
        z=matrix.astype(np.float32),
        zmin=-1,
        zmax=1,
        colorscale=SIGNED,
        colorbar={"title": "cosine", "thickness": 10, "len": 0.8},
        hovertemplate="cosine %{z:.2f}<extra></extra>",
    )
    class_axes(figure, [members.mean() for members in class_members(labels)], class_names)
    return figure


def singular_values_chart(values: Floats, kept: int) -> go.Figure:
    figure = chart(180, "Singular vector", "Singular value")
    shown = values[: max(12, kept + 4)]
    numbers = np.arange(1, len(shown) + 1)
    for name, part, colour in (
        ("kept", slice(kept), method_colour("sum")),
        ("dropped", slice(kept, None), GREY),
    ):
        figure.add_bar(x=numbers[part], y=shown[part], name=name, marker_color=colour)
    figure.update_traces(hovertemplate="%{y:.1f}")
    figure.update_xaxes(dtick=1 if len(shown) <= 12 else 5)
    return figure.update_layout(barmode="overlay", showlegend=True)


def basis_chart(basis: Floats, mode_name: str) -> go.Figure:
    """The columns of one mode's basis: the first few in the legend, the rest faint."""
    axis = {"height": "Row, from the top", "width": "Column, from the left"}
    figure = chart(220, axis.get(mode_name, "Channel"), "Entry")
    positions = np.arange(1, len(basis) + 1) if mode_name in axis else _CHANNEL_NAMES[len(basis)]
    for number, column in enumerate(basis.T):
        is_named = number < len(_DASHES)
        line = {"color": method_colour("sum"), "dash": _DASHES[number]} if is_named else {}
        figure.add_scatter(
            x=positions,
            y=column,
            name=f"{number + 1}",
            mode="lines" if mode_name in axis else "lines+markers",
            line=line or {"color": GREY, "width": 1},
            opacity=1 if is_named else 0.3,
            showlegend=is_named,
            hovertemplate="%{y:.3f}",
        )
    return figure.update_layout(legend_title_text="Basis vector")


def scatter_chart(dataset: Dataset, points: Floats, shares: Floats, chosen: int) -> go.Figure:
    """Every image on the features' two principal axes, with an arrow to the chosen one."""
    titles = [f"Principal axis {n} ({s:.0%} of the variance)" for n, s in enumerate(shares, 1)]
    figure = chart(480, *titles)
    image_names = np.array(literal(dataset.image_names))
    for label, (name, members) in enumerate(
        zip(literal(dataset.class_names), class_members(dataset.labels), strict=True)
    ):
        figure.add_scatter(
            x=points[members, 0],
            y=points[members, 1],
            name=name,
            text=image_names[members],
            hovertemplate="%{text}<extra></extra>",
            mode="markers",
            marker={
                "color": CLASSES[label % len(CLASSES)],
                "symbol": _SYMBOLS[label % len(_SYMBOLS)],
                "size": 5 if len(dataset) > 1000 else 8,
                "opacity": 0.8,
            },
        )
    x, y = points[chosen]
    figure.add_annotation(
        x=x, y=y, text=f"<b>{image_names[chosen]}</b>", arrowhead=2, arrowwidth=2, ax=50, ay=-50
    )
    figure.update_layout(
        legend={"orientation": "v", "x": 1, "yanchor": "top", "itemsizing": "constant"}
    )
    return figure
