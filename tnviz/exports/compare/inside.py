"""One fit, taken apart."""

from collections.abc import Mapping

import numpy as np

from tnviz.checks import Floats
from tnviz.comparison.fits import Point, Result
from tnviz.comparison.inside import Diagonal, core_of, mode_vectors, term_pictures
from tnviz.data.tensors import NamedTensor
from tnviz.exports.code import block, script
from tnviz.exports.compare.shared import (
    Subject,
    call_code,
    factors_of,
    point_row,
)
from tnviz.exports.takeaway import Takeaway
from tnviz.figures.compare.columns import fit_diagram
from tnviz.figures.images import shared_limit
from tnviz.figures.palette import SUMMANDS, method_colour
from tnviz.figures.sheets import Chart, Charts, Pictures, Scale, Series, Tile

_MOST_TILES, _VECTORS = 24, 4


def of_fit(subject: Subject, result: Result, first_column: int) -> Takeaway:
    tensor, fit, choice = subject.plane.tensor, result.fit, result.choice

    def terms() -> list[tuple[Floats, float]]:
        return term_pictures(tensor, fit, subject.plane.selection)

    def pictures() -> Pictures:
        scale, numbered = Scale.signed("Each term, scaled", 1), enumerate(terms(), start=1)
        tiles = [Tile(p, f"Term {at}\nnorm {share:.3f}", scale) for at, (p, share) in numbered]
        return Pictures.wrapped(
            tiles[:_MOST_TILES], 8, subject.plane.directions, subject.plane.aspect
        )

    code = f"""
        fit = {call_code(choice)}
        norms = fit.strengths / np.sqrt(np.nansum(np.square(x, dtype=float)))
        print("norms of the terms", *(f"{{norm:.3f}}" for norm in norms))
    """
    return Takeaway(
        {
            "The terms": pictures,
            "The factor vectors": lambda: _vectors(mode_vectors(tensor, fit), first_column),
            "The core": lambda: _core(tensor, result),
            "The network": fit_diagram(result),
        },
        lambda: factors_of(result),
        "This fit's factors and core",
        lambda: ({"term": at, "norm": share} for at, (_, share) in enumerate(terms(), start=1)),
        script(subject.making, block(code)),
        point_row(Point(choice, fit.n_parameters, fit.error)),
    )


def _core(tensor: NamedTensor, result: Result) -> Pictures | Charts:
    core = core_of(tensor, result.fit)
    if isinstance(core, Diagonal):
        places, colour = np.arange(len(core.values)) + 1, method_colour(result.choice.method)
        bars = Series("", places, core.values, colour, "bars")
        return Charts([Chart("Place on the diagonal", "Value", [bars])])
    matrices = [matrix for slices in core for matrix in slices.matrices.values()]
    least = 1e-3 * max(np.abs(matrix).max() for matrix in matrices)
    scale = Scale.signed("Entries", shared_limit(*matrices, least=least, clipped=0.03))
    rows = [[Tile(m[..., None], name, scale) for name, m in s.matrices.items()] for s in core]
    return Pictures(rows, note=" ".join(f"{slices.title}." for slices in core))


def _vectors(vectors: Mapping[str, Floats], first: int) -> Charts:
    panels = [
        Chart(
            mode.capitalize(),
            "Entry",
            [
                Series(f"column {first + at}", np.arange(len(column)) + 1, column, SUMMANDS[at])
                for at, column in enumerate(matrix.T[first - 1 :][:_VECTORS])
            ],
        )
        for mode, matrix in vectors.items()
    ]
    return Charts(panels, 2 if len(panels) == 4 else 3)
