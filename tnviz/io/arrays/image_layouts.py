"""The ways in which an array can hold images."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.validation import one_of, whole_number
from tnviz._support.wording import shape_text
from tnviz.io import limits

ORDERS = {"C": "row-major", "F": "column-major"}
_CHANNELS = (1, 3, 4)
_MAX_ROUGHNESS_RATIO = 1.5
# The limits of the image shapes that are guessed.
_MIN_SIDE = 4
_MAX_ASPECT = 2


class ImageLayout(NamedTuple):
    """A way to read images: each slice along `sample_axis`, in `order`, into `image_shape`.

    That shape is (height, width), (height, width, channels) or (channels, height, width).
    Without a sample axis the whole array is one image. Only a flattened image has an order.
    """

    sample_axis: int | None
    image_shape: tuple[int, ...]
    order: str | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self._asdict().items() if value is not None}

    def count(self, shape: Sequence[int]) -> int:
        return 1 if self.sample_axis is None else shape[self.sample_axis]

    def images(self, values: NDArray[Any], chosen: slice = slice(None)) -> NDArray[Any]:
        """Extract the images as (n, height, width, channels), without any alpha channel."""
        axis, shape, order = self
        stacked = values[None] if axis is None else np.moveaxis(values, axis, 0)
        samples = stacked[chosen]
        images = samples.reshape(len(samples), *shape, order="F" if order == "F" else "C")
        if len(shape) == 2:
            return images[..., None]
        if shape[2] not in _CHANNELS:
            images = np.moveaxis(images, 1, 3)
        return images[..., :3]

    def __str__(self) -> str:
        if self.sample_axis is None:
            return f"one image of {shape_text(self.image_shape)}"
        order = f", {ORDERS[self.order]}" if self.order else ""
        return f"{shape_text(self.image_shape)} along axis {self.sample_axis}{order}"


def layouts(
    values: NDArray[Any],
    count: int | None = None,
    sample_axis: int | None = None,
    image_shape: Sequence[int] | None = None,
    order: str | None = None,
    *,
    usual_order: str = "C",
) -> list[ImageLayout]:
    """List the layouts that agree with the arguments, with the smoothest pictures first.

    `count` is the number of labels. A transposed picture is as smooth, so `usual_order` wins ties.
    """
    axes: list[int | None] = [None, *(axis for axis, size in enumerate(values.shape) if size > 1)]
    if sample_axis is not None:
        last = values.ndim - 1
        axes = [
            whole_number("sample_axis", sample_axis, minimum=-last - 1, maximum=last) % values.ndim
        ]
    asked = None if image_shape is None else _checked_shape(image_shape)
    orders = list(ORDERS) if order is None else [one_of("order", order, ORDERS)]
    possible = [
        layout
        for axis in axes
        for layout in _layouts_along(values.shape, axis, asked, orders)
        if count in (None, layout.count(values.shape))
        and (layout.order or not order or not _is_matrix(values.shape))
    ]
    few_enough = [layout for layout in possible if layout.count(values.shape) <= limits.MAX_IMAGES]
    possible = few_enough or possible
    return sorted(
        possible, key=lambda layout: (_roughness(layout, values), layout.order != usual_order)
    )


def default_layout(possible: Sequence[ImageLayout], values: NDArray[Any]) -> ImageLayout | None:
    """Pick the only layout, or the only conventional one unless another is much smoother."""
    if len(possible) == 1:
        return possible[0]
    conventional = [other for other in possible if _is_conventional(other, values.shape)]
    if len(conventional) != 1:
        return None
    (layout,) = conventional
    others = (other for other in possible if len(other.image_shape) == len(layout.image_shape))
    smoothest = min(_roughness(other, values) for other in others)
    return layout if _roughness(layout, values) <= _MAX_ROUGHNESS_RATIO * smoothest else None


def _is_conventional(layout: ImageLayout, shape: Sequence[int]) -> bool:
    axis, sides, order = layout
    if order or _is_matrix(shape):
        return False
    if len(sides) == 3:
        if axis is None:
            return sides[2] == 3
        return axis == 0 or (axis == len(shape) - 1 and sides[2] in _CHANNELS)
    if len(shape) == 4 and 1 in shape:  # the axis of length 1 is the channels, which fixes the rest
        return (axis, shape.index(1)) in ((0, 3), (0, 1), (3, 2))
    is_few = layout.count(shape) in _CHANNELS  # so they may be the channels of one image
    return sides[0] == sides[1] and not is_few


def _is_matrix(shape: Sequence[int]) -> bool:
    return sum(size > 1 for size in shape) == 2


def _layouts_along(
    shape: Sequence[int], axis: int | None, asked: tuple[int, ...] | None, orders: Sequence[str]
) -> Iterator[ImageLayout]:
    rest = tuple(size for other, size in enumerate(shape) if other != axis and size > 1)
    if len(rest) != 1:
        is_asked = not asked or tuple(size for size in asked if size > 1) == rest
        if _is_image_shape(rest) and is_asked:
            yield ImageLayout(axis, rest)
        return
    for sides in [asked] if asked else _image_shapes(rest[0]):
        if math.prod(sides) == rest[0]:
            is_planar = len(sides) == 3 and sides[2] not in _CHANNELS
            usable = (order for order in orders if asked or order == "C" or not is_planar)
            yield from (ImageLayout(axis, sides, order) for order in usable)


def _image_shapes(length: int) -> Iterator[tuple[int, ...]]:
    for channels in (1, 3):
        pixels, left = divmod(length, channels)
        min_height = max(math.ceil(math.sqrt(pixels / _MAX_ASPECT)), _MIN_SIDE)
        for height in range(min_height, math.isqrt(pixels * _MAX_ASPECT) + 1):
            sides = height, pixels // height
            if not left and pixels % height == 0 and sides[1] >= _MIN_SIDE:
                yield from [sides] if channels == 1 else [(*sides, 3), (3, *sides)]


def _is_image_shape(shape: Sequence[int]) -> bool:
    return len(shape) == 2 or (len(shape) == 3 and (shape[2] in _CHANNELS or shape[0] == 3))


def _checked_shape(image_shape: Sequence[int]) -> tuple[int, ...]:
    sides = list(image_shape) if np.ndim(image_shape) == 1 else []
    if not _is_image_shape(sides):
        wanted = "(height, width), (height, width, 3) or (3, height, width)"
        raise InputError(f"image_shape is {image_shape!r}, but must be {wanted}.")
    return tuple(whole_number(f"image_shape[{index}]", side) for index, side in enumerate(sides))


def _roughness(layout: ImageLayout, values: NDArray[Any]) -> float:
    """Measure how much neighbouring pixels differ, in a few of the images."""
    step = math.ceil(layout.count(values.shape) / 6)
    images = layout.images(values, slice(step // 2, None, step))[:, :256, :256].astype(float)
    with np.errstate(all="ignore"):
        steps = [np.abs(np.diff(images, axis=axis)).sum() / images.size for axis in (1, 2)]
        # Unrelated channels would look as smooth as true colours do.
        colour_steps = np.abs(np.diff(np.diff(images, axis=3), axis=2)).sum() / images.size
        roughness = (sum(steps) + colour_steps) / (images.std() or 1)
    return round(float(np.nan_to_num(roughness)), 6)
