"""One plane of a tensor as a picture, and models of it on the same scale."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tnviz.checks import Floats
from tnviz.data.tensors import NamedTensor
from tnviz.figures.boards import img, legend, signed_legend
from tnviz.figures.images import plain, shared_limit, signed
from tnviz.figures.markup import Markup, number_text
from tnviz.figures.palette import GREYS

_MOST_ASPECT = 1.4


@dataclass(frozen=True)
class Plane:
    """`place` is its position along the tensor's other modes.

    Its scale comes from its own values, unless it `spans_tensor`.
    """

    tensor: NamedTensor
    place: tuple[int, ...]
    name: str
    spans_tensor: bool = False

    @classmethod
    def at(cls, tensor: NamedTensor, place: Sequence[int], spans_tensor: bool = False) -> "Plane":
        modes = (tensor.modes[mode] for mode in tensor.other_modes)
        name = ", ".join(
            f"{mode}{' at' * mode[-1].isdigit()} {at + 1}"
            for mode, at in zip(modes, place, strict=True)
        )
        return cls(tensor, tuple(place), name, spans_tensor)

    @property
    def fingerprint(self) -> Hashable:
        return self.tensor.fingerprint, self.place, self.name, self.spans_tensor

    @property
    def directions(self) -> str:
        down, across = (self.tensor.modes[mode] for mode in self.tensor.plane[:2])
        return "" if self.tensor.is_image else f"{down.capitalize()} runs down and {across} across."

    @property
    def selection(self) -> Sequence[slice]:
        return self.tensor.selection(self.place)

    @cached_property
    def values(self) -> Floats:
        return self.tensor.values[tuple(self.selection)]

    @cached_property
    def limits(self) -> tuple[float, float]:
        """From black to white, or from −limit to +limit if both signs matter."""
        known = self.values[~np.isnan(self.values)]
        known = np.array(self.tensor.extremes) if self.spans_tensor else known
        if self.tensor.is_image or not known.any():
            return 0, 1
        low, high = float(known.min()), float(known.max())
        if low < -0.1 * high:
            limit = shared_limit(known, least=0) or -low
            return -limit, limit
        return (low if low < high else 0), high

    def picture(self, part: Floats, width: int, alt: str) -> Markup:
        (low, high), image = self.limits, self.tensor.picture(part)
        shaded = signed(image, high) if low == -high else plain((image - low) / (high - low))
        return img(shaded, width, alt, self.aspect)

    def legend(self) -> Markup:
        low, high = self.limits
        if low == -high:
            return signed_legend(high)
        return legend(GREYS, *(number_text(float(f"{end:.3g}"), "z,g") for end in (low, high)))

    def residual_limit(self, parts: Iterable[Floats]) -> float:
        """One scale for the residuals of all these models."""
        residuals = (self.values - part for part in parts)
        return shared_limit(*residuals, least=0.02 * self.limits[1])

    def residual(self, part: Floats, limit: float, width: int, alt: str) -> Markup:
        return img(signed(self.tensor.picture(self.values - part), limit), width, alt, self.aspect)

    def residual_legend(self, limit: float) -> Markup:
        return signed_legend(limit, self.tensor.picture(self.values).shape[2])

    @property
    def aspect(self) -> float:
        """Height over width. Only an image's proportions mean anything, so others are evened."""
        height, width, _ = self.tensor.picture(self.values).shape
        most = math.inf if self.tensor.is_image else _MOST_ASPECT
        return min(max(height / width, 1 / most), most)

    def width_within(self, across: int, down: int) -> int:
        return max(min(across, int(down / self.aspect)), 1)
