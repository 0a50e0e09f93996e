"""What the views' takeaways have in common."""

from collections.abc import Mapping
from typing import NamedTuple

from tnviz.checks import Floats
from tnviz.comparison.fits import Choice, Point, Result
from tnviz.comparison.methods import METHODS
from tnviz.decompositions.flattened import FlatFit
from tnviz.decompositions.tucker import TuckerFit
from tnviz.exports.takeaway import Arrays, Flattened
from tnviz.figures.compare.plane import Plane
from tnviz.figures.sheets import PIXELS, Pictures, Scale, Tile

ERROR_AXIS = "Relative error"


class Subject(NamedTuple):
    """`making` is the code that makes the tensor `x`, and `settings` name it in a saved file.

    `extent` says how much of a set it holds, if that is only a part.
    """

    plane: Plane
    making: str
    settings: dict[str, object]
    extent: str = ""

    @property
    def whole(self) -> str:
        """What an error is taken over."""
        return f"{self.extent}" if self.extent else "the whole tensor"


def call_code(choice: Choice, *more: str, variable: str = "") -> str:
    """With `variable`, the call takes its ranks from the tuple of that name."""
    each = [f"{variable}[{at}]" if variable else rank for at, rank in enumerate(choice.ranks)]
    call = METHODS[choice.method].call.format(*each, ranks=variable or choice.ranks)
    return ", ".join([call[:-1], *[f"ridge={choice.ridge}"] * bool(choice.ridge), *more]) + ")"


def point_row(point: Point) -> dict[str, object]:
    method, ranks, ridge = point.choice
    fit = {"parameters": point.parameters, "error": point.error}
    return {"method": METHODS[method].label, "ranks": ranks, "ridge": ridge, **fit}


def factors_of(result: Result) -> Arrays:
    fit, name = result.fit, result.choice.method
    factors: dict[str, object] = {
        f"{name}_factor_{at}": each for at, each in enumerate(fit.factors, start=1)
    }
    if isinstance(fit, FlatFit):
        factors[f"{name}_factor_1"] = Flattened(fit.factors[0], 0, fit.shape[:-1])
    core = {f"{name}_core": fit.core} if isinstance(fit, TuckerFit) else {}
    return {**factors, **core, f"{name}_ranks": result.choice.ranks}


def fit_pictures(plane: Plane, parts: Mapping[str, Floats]) -> Pictures:
    picture = plane.tensor.picture
    values = PIXELS if plane.tensor.is_image else Scale("Values", *plane.limits)
    residuals = Scale.signed("Residuals", plane.residual_limit(parts.values()))
    original = Tile(picture(plane.values), f"Original\n{plane.name}", values)
    above = [Tile(picture(part), title, values) for title, part in parts.items()]
    below = [Tile(picture(plane.values - part), "", residuals) for part in parts.values()]
    return Pictures(
        [[*above, original], below], ["Fit", "Residual"], plane.directions, plane.aspect
    )
