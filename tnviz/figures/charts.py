"""What all the plotly charts share. They set no text or ground colour, so any theme fits."""

from collections.abc import Iterable
from html import escape

import plotly.graph_objects as go


def chart(height: int, x_title: str, y_title: str) -> go.Figure:
    return go.Figure(
        layout={
            "height": height,
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "xaxis": {"title": x_title, "automargin": True},
            "yaxis": {"title": y_title, "automargin": True},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        }
    )


def literal(names: Iterable[str]) -> list[str]:
    """Names that plotly will not read as its own markup."""
    return [escape(name, quote=False) for name in names]


def class_axes(figure: go.Figure, positions: Iterable[float], names: Iterable[str]) -> None:
    """Square axes that start at the top left and name the classes, or every few if many."""
    ticks = list(zip(positions, literal(names), strict=True))
    values, texts = zip(*ticks[:: -(-len(ticks) // 14)], strict=True)
    shared = {"tickvals": values, "ticktext": texts, "showgrid": False, "zeroline": False}
    figure.update_xaxes(constrain="domain", **shared)
    figure.update_yaxes(constrain="domain", scaleanchor="x", autorange="reversed", **shared)
