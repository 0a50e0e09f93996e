"""The methods side by side, a column to each."""

import math
from collections.abc import Mapping

from tnviz.checks import shape_text
from tnviz.comparison.fits import Result
from tnviz.comparison.methods import METHODS
from tnviz.figures.compare.plane import Plane
from tnviz.figures.diagrams.build import SMALL, network_diagram
from tnviz.figures.diagrams.layout import row_layout
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.diagrams.svg import inline_svg
from tnviz.figures.markup import Markup, div, tag
from tnviz.figures.palette import method_colour

_FACTS = ("Error", "Parameters", "Compression", "Time")


def error_text(error: float) -> str:
    return "below 1e-6" if error < 1e-6 else f"{error:.3f}" if error >= 0.01 else f"{error:.2g}"


def ranks_text(ranks: tuple[int, ...]) -> str:
    return f"rank {ranks[0]}" if len(ranks) == 1 else f"({', '.join(map(str, ranks))})"


def fit_diagram(result: Result) -> Diagram:
    network, (method, ranks, _) = result.fit.to_network(), result.choice
    description = f"The network of {METHODS[method].label}, {ranks_text(ranks)}"
    layout = row_layout(network.topology)
    return network_diagram(network, layout, [method_colour(method)], SMALL, description)


def columns_board(plane: Plane, results: Mapping[str, Result | str], budget: int) -> Markup:
    """A method without a result has a sentence that says why."""
    fitted = {name: each for name, each in results.items() if isinstance(each, Result)}
    parts = {name: each.fit.part(plane.selection) for name, each in fitted.items()}
    limit = plane.residual_limit(parts.values() or [plane.values])
    width, shape = plane.width_within(144, 150), plane.tensor.shape
    columns = [
        div(
            "column original",
            div("heading", tag("b", "Original"), tag("span", plane.name)),
            div("remark", tag("b", shape_text(shape)), " × ".join(plane.tensor.modes)),
            plane.picture(plane.values, width, f"The original, {plane.name}"),
            div("ramps", "Values", plane.legend(), "Residuals", plane.residual_legend(limit)),
            div("facts", *(tag("span", fact) for fact in _FACTS)),
        )
    ]
    within = [each.fit.error for each in fitted.values() if each.fit.n_parameters <= budget]
    lowest = error_text(min(within)) if within else ""
    for name, result in results.items():
        label, colour = METHODS[name].label, method_colour(name)
        if isinstance(result, str):
            content = [div("heading", tag("b", label)), div("excuse", result)]
        else:
            ranks = ranks_text(result.choice.ranks)
            content = [
                div("heading", tag("b", label), tag("span", ranks)),
                div("diagram", inline_svg(fit_diagram(result))),
                plane.picture(parts[name], width, f"Rebuilt by {label}"),
                plane.residual(parts[name], limit, width, f"The residual of {label}"),
                _facts(result, math.prod(shape), budget, lowest),
            ]
        columns.append(div("column", *content, style=f"--colour: {colour}", data_method=name))
    return div("side-by-side", *columns)


def _facts(result: Result, entries: int, budget: int, lowest: str) -> Markup:
    error, count, seconds = error_text(result.fit.error), result.fit.n_parameters, result.seconds
    facts = (
        error,
        f"{count:,}" if count <= budget else f"{count:,}, over budget",
        f"{entries / count:,.{0 if entries >= 10 * count else 1}f}×",
        f"{math.ceil(1000 * seconds)} ms" if seconds < 1 else f"{seconds:.1f} s",
    )
    cells = (tag("span", fact, title=name) for fact, name in zip(facts, _FACTS, strict=True))
    return div("facts lowest" if error == lowest and count <= budget else "facts", *cells)
