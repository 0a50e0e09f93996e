"""An array of images, with its labels, as a `Dataset`."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.wording import counted, shape_text, some_of
from tnviz.data.dataset import Dataset
from tnviz.data.pixel_scale import EIGHT_BITS, PixelScale
from tnviz.io import limits
from tnviz.io.arrays.image_layouts import ImageLayout, default_layout, layouts
from tnviz.io.arrays.variables import ArrayFile
from tnviz.io.names import numbered
from tnviz.io.pictures import scaling
from tnviz.io.pictures.folders import NO_CLASS
from tnviz.io.pictures.frames import check_finite, resized_floats

_MAX_LISTED = 12
_MIN_PIXELS = 16 * 16
_TYPE_MAXIMA = {"uint8": 255, "uint16": 65535}


def dataset_from(
    file: ArrayFile,
    variable: str | None = None,
    labels: str | None = None,
    size: int | None = None,
    value_range: scaling.ValueRange | None = None,
    **given: Any,
) -> Dataset:
    """Read an array as images. `given` fixes parts of the layout; `labels=""` means no classes."""
    key = file.chosen(variable)
    values, notes = file.noted_values(key)
    check_finite(values, file.title(key))
    if labels is None:
        labels = file.default_labels(key)
        if not labels and (unfit := file.named_like_labels(key)):
            notes.append(f"{unfit[0]} does not hold one class for each image, so it was left out.")
        elif not labels and (unnamed := file.label_candidates(key)):
            listed = some_of(unnamed)
            notes.append(f"The images have no classes, but {listed} could serve as class labels.")
    classes = file.labels(key, labels) if labels else None
    is_saved = file.is_saved_set(key)
    if is_saved:
        given["sample_axis"] = given.get("sample_axis") or 0
    if file.variables[key].frame_axes == 1 and all(value is None for value in given.values()):
        given["sample_axis"] = -1
    label_count = len(classes) if classes else None
    possible = layouts(values, label_count, usual_order=file.usual_order, **given)
    layout = default_layout(possible, values)
    if not layout:
        raise _layout_error(file.title(key), values.shape, possible, given, label_count or 0)

    count = layout.count(values.shape)
    limits.check_image_count(count, file.title(key))
    images, scale, scale_notes = _scaled(file, key, layout.images(values), value_range)
    reading = f"{counted(count, 'image')} of {layout}" if count > 1 else str(layout)
    if labels:
        reading += f", with classes from {labels}"
    notes.insert(0, f"Read {file.title(key)} as {reading}.")
    shape = limits.reduced(images.shape[1:], size or limits.MAX_SIZE)
    if shape != images.shape[1:3]:
        notes.append(f"Resized from {shape_text(images.shape[1:3])} to {shape_text(shape)}.")
        images = np.array([resized_floats(image, shape) for image in images]).clip(0, 1)
    if len(layout.image_shape) == 3 and layout.image_shape[2] == 4:
        notes.append("The fourth channel was left out. To keep it, read the array as a tensor.")
    class_names, positions = numbered(classes or [NO_CLASS] * count)
    names = [f"#{number + 1}" for number in range(count)]
    objects = None
    if is_saved and layout.sample_axis == 0:
        names = file.entries("image_names") or names
        objects = file.entries("objects")
    return Dataset(
        name=file.name,
        images=images,
        labels=positions,
        class_names=class_names,
        image_names=tuple(names),
        groups=numbered(objects)[1] if objects and labels == "labels" else None,
        notes=(*notes, *scale_notes, *scaling.darkness_notes(images, scale)),
        scale=scale,
    )


def _scaled(
    file: ArrayFile, key: str, stored: NDArray[Any], value_range: scaling.ValueRange | None
) -> scaling.Scaled:
    own = PixelScale.of_type(_TYPE_MAXIMA.get(stored.dtype.name))
    if own.type_max and stored.max() == 1:  # NumPy and MATLAB keep binary images in such types
        own = PixelScale.of_type(1)
    shades = np.array(stored, np.float32, order="C")
    check_finite(shades, file.title(key))  # a double can be too large for a float32
    shades /= own.white
    if file.is_saved_set(key) and not own.type_max and 0 <= shades.min() <= shades.max() <= 1:
        own = PixelScale.from_settings(file.settings) or EIGHT_BITS
    return scaling.scaled(shades, own, value_range)


def plausible_layouts(file: ArrayFile, key: str, values: NDArray[Any]) -> list[ImageLayout]:
    """List the array's layouts if it looks like images, or none if like measurements."""
    if not np.isfinite(values).all():
        return []
    labels = file.default_labels(key)
    if file.variables[key].modes and not labels and values.dtype != np.uint8:
        return []  # as images, it would lose the labels of its modes
    count = len(file.labels(key, labels)) if labels else None
    possible = layouts(values, count, usual_order=file.usual_order)
    some = values.flat[:: max(values.size // 10_000, 1)].astype(float)
    are_levels = some.min() >= 0 and (some.max() <= 1 or (some % 1 == 0).all())
    is_large_enough = any(
        math.prod(sorted(layout.image_shape)[-2:]) >= _MIN_PIXELS for layout in possible
    )
    return possible if labels or (are_levels and is_large_enough) else []


def are_surely_images(file: ArrayFile, key: str, values: NDArray[Any]) -> bool:
    """Tell whether the array clearly holds images, and has only one likely layout."""
    if file.is_saved_set(key):
        return True
    if file.variables[key].modes:
        return False
    layout = default_layout(plausible_layouts(file, key, values), values)
    if not layout or values.dtype != np.uint8:
        return False
    if file.variables[key].frame_axes and layout.sample_axis != values.ndim - 1:
        return False
    return len(layout.image_shape) == 3 or file.default_labels(key) is not None


def _layout_error(
    title: str,
    shape: Sequence[int],
    possible: list[ImageLayout],
    given: dict[str, Any],
    labels: int,
) -> InputError:
    title = f"{title} is {shape_text(shape)}"
    if not possible:
        terms = [_arguments_text(given), f"{labels:,} labels" if labels else ""]
        terms_text = f" with {' and '.join(filter(None, terms))}" if any(terms) else ""
        return InputError(
            f"{title}, which cannot be read as images{terms_text}. If each row or column is a "
            "flattened image, give an image_shape whose sizes multiply to the length of that row "
            "or column. Otherwise, read the array as a tensor."
        )
    lines = [f"{title}, which can be read as images in several ways. Choose one:"]
    lines += [f"  {_arguments_text(layout.arguments)}" for layout in possible[:_MAX_LISTED]]
    if len(possible) > _MAX_LISTED:
        lines.append(f"  and {len(possible) - _MAX_LISTED} more")
    if any(layout.order for layout in possible):
        lines.append('MATLAB flattens in order "F", and NumPy in "C".')
    return InputError("\n".join(lines))


def _arguments_text(arguments: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value is not None)
