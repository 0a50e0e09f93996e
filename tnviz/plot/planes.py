"""One plane of a tensor as a picture, and models of it on the same scale."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz._support.validation import real_array, whole_number
from tnviz._support.wording import capitalised
from tnviz.data.modes import Mode, ModeKey, Modes
from tnviz.data.sampling import evenly_spaced
from tnviz.data.tensors import NamedTensor, longest_modes
from tnviz.decompositions.base.fit import Fit
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, ColourBar, Picture, Scale
from tnviz.plot.spec.layout import column, row, tile

_MAX_ASPECT = 1.4
_MAX_SLICES = 12
_SMALLEST_PICTURE = 16


@dataclass(frozen=True)
class Plane:
    """The plane of a tensor that pictures show, from `tnviz.plot.plane`.

    Attributes
    ----------
    tensor : NamedTensor
        The whole tensor.
    position : tuple of int
        Where the plane lies along each of the other modes, from 0.
    name : str
        What figures call it.
    values : ndarray
        Its entries, with shape (down, across, channels).
    scale : Scale
        The colour scale of its pictures.

    Examples
    --------
    >>> plane = tnviz.plot.plane(tnviz.planted_tensor(rank=3), at=[4])
    >>> plane.position, plane.values.shape
    ((4,), (40, 36, 1))
    """

    tensor: NamedTensor
    position: tuple[int, ...]
    name: str

    @classmethod
    def at(cls, tensor: NamedTensor, position: Sequence[int]) -> "Plane":
        modes = (tensor.modes[mode] for mode in tensor.other_modes)
        return cls(tensor, tuple(position), ", ".join(map(Mode.slice_name, modes, position)))

    @property
    def fingerprint(self) -> Hashable:
        return self.tensor.fingerprint, self.position, self.name

    @property
    def directions(self) -> str:
        """A sentence on which mode runs which way, unless the plane is an image."""
        if self.tensor.is_image:
            return ""
        down, across = (self.tensor.modes[mode].extent for mode in self.tensor.plane[:2])
        return f"{capitalised(down)} runs down and {across} across."

    @cached_property
    def values(self) -> Floats:
        """(down, across, channels)."""
        return self.tensor.picture(self.tensor.values[self.tensor.selection(self.position)])

    @cached_property
    def scale(self) -> Scale:
        return PIXELS if self.tensor.is_image else _scale_of(self.values[~np.isnan(self.values)])

    @property
    def aspect(self) -> float:
        """Height over width. Only an image's proportions mean anything, so others are evened."""
        aspect = len(self.values) / self.values.shape[1]
        if self.tensor.is_image:
            return aspect
        return min(max(aspect, 1 / _MAX_ASPECT), _MAX_ASPECT)

    def of_fit(self, fit: Fit) -> Floats:
        """Give the fit's values on this plane."""
        self.tensor.modes.check_same(fit.modes)
        return self.tensor.picture(fit.part(self.tensor.selection(self.position)))

    def picture(
        self, values: Floats, room: tuple[int, int], alt: str, scale: Scale | None = None
    ) -> Picture:
        """Show values of this plane's shape within `room`, which is across and down."""
        width = max(min(room[0], int(room[1] / self.aspect)), 1)
        return Picture(values, width, alt, scale or self.scale, self.aspect, marks_missing=True)

    def residual_scale(self, models: Iterable[Floats]) -> Scale:
        residuals = (self.values - model for model in models)
        return Scale.shared(*residuals, min_limit=0.02 * self.scale.high)

    def colour_bar(self, scale: Scale | None = None) -> ColourBar:
        return ColourBar(scale or self.scale, self.values.shape[2])


def plane(
    x: ArrayLike | Plane,
    *,
    modes: Sequence[str] | None = None,
    axes: tuple[ModeKey, ModeKey] | None = None,
    at: Sequence[int] | None = None,
    name: str = "",
) -> Plane:
    """Choose the plane of a tensor that pictures show.

    Pass the result in place of `x` to `compare`, `residual`, `terms`, `rising_rank`, `replay`,
    `slices` or `singular_values`.

    Parameters
    ----------
    x : array_like or xarray.DataArray
        A tensor of order 2 or more.
    modes : sequence of str, optional
        A name for each mode. If they begin with "height" and "width", `x` holds images in which 0
        is black and 1 is white. If "colour" comes next, they are colour images.
    axes : pair of str or int, optional
        The modes that run down and across. By default they are the first two, unless one of them
        has fewer than 16 entries. The two longest are then used. For a labelled tensor they are the
        two longest, other than the mode of samples.
    at : sequence of int, optional
        The position along each other mode, from 0. By default it is the plane with the largest
        norm, or the first image.
    name : str, optional
        What figures call the plane. By default it is named by its position.

    Returns
    -------
    Plane
        The tensor together with that choice.

    Examples
    --------
    >>> stack = tnviz.load_orl().images[::40, :, :, 0].transpose(1, 2, 0)
    >>> plane = tnviz.plot.plane(stack, modes=["height", "width", "face"], at=[4])
    >>> plane.name
    'face 5'
    >>> figure = tnviz.plot.residual(plane, tnviz.tucker(stack, 8))
    """
    if isinstance(x, Plane):
        return x
    values = real_array("x", x)
    if values.ndim < 2:
        raise InputError(f"x has order {values.ndim}, but must have order 2 or more.")
    named = Modes.of(x).renamed(modes)
    is_image = named.names[:2] == ("height", "width") and axes in (None, (0, 1))
    if is_image:
        shown: tuple[int, ...] = (0, 1, 2) if named.names[2:3] == ("colour",) else (0, 1)
    else:
        shown = _shown_modes(named, axes)
    tensor = NamedTensor(values, named, shown, 1, is_image)
    others = tensor.other_modes
    position = tensor.default_position if at is None else at
    if np.shape(position) != (len(others),):
        raise InputError(
            f"at is {at!r}, but must be a list of length {len(others)}. Give one position for "
            "each mode that is not on the picture's axes."
        )
    for index, mode in zip(position, others, strict=True):
        whole_number(
            f"at, along {named[mode].name},", index, minimum=0, maximum=named[mode].size - 1
        )
    chosen = Plane.at(tensor, position)
    return replace(chosen, name=name or chosen.name)


def _shown_modes(modes: Modes, axes: tuple[ModeKey, ModeKey] | None) -> tuple[int, ...]:
    """Find the two modes of a plane that is no image."""
    if axes is not None:
        numbers = modes.numbers(axes, "each of axes")
        if len(numbers) != 2:
            raise InputError(f"axes is {axes!r}, but must hold two different modes.")
        return tuple(numbers)
    if modes.are_labelled or min(modes.shape[:2]) < _SMALLEST_PICTURE:
        return longest_modes(modes)
    return 0, 1


def slices(x: ArrayLike | Plane) -> Figure:
    """Show up to twelve evenly spaced planes of a tensor as pictures.

    Parameters
    ----------
    x : array_like or Plane
        The tensor, or a `plane` of it that chooses which modes run down and across.

    Returns
    -------
    Figure
        All the pictures share one colour scale. Each is named by its position.

    Examples
    --------
    >>> figure = tnviz.plot.slices(tnviz.planted_tensor(rank=3))
    """
    tensor = plane(x).tensor
    sizes = [tensor.shape[mode] for mode in tensor.other_modes]
    numbers = evenly_spaced(np.arange(math.prod(sizes)), _MAX_SLICES)
    positions = [list(map(int, np.unravel_index(number, sizes))) for number in numbers]
    planes = [Plane.at(tensor, position) for position in positions]
    scale = PIXELS if tensor.is_image else _scale_of(np.array(tensor.extremes))
    room = (480, 380) if len(planes) == 1 else (158, 190)
    tiles = []
    for shown in planes:
        picture = shown.picture(shown.values, room, f"Slice {shown.name}", scale)
        tiles.append(tile(picture, "", shown.name))
    return column("stack planes", row("tiles", *tiles), planes[0].colour_bar(scale))


def _scale_of(known: Floats) -> Scale:
    """Run from black to white, or take the signed colours if both signs matter."""
    if not known.any():
        return PIXELS
    low = float(known.min())
    high = float(known.max())
    if low < -0.1 * high:
        return Scale.signed(Scale.shared(known, min_limit=0).high or -low)
    return Scale(low if low < high else 0, high)
