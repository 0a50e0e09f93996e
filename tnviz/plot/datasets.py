"""A first look at a set of images."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import image_stack, instance_of, one_of, whole_number
from tnviz._support.wording import counted, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members, evenly_spaced
from tnviz.plot.render.png import as_image, as_jpeg
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Group, Picture, Previews, Text
from tnviz.plot.spec.layout import bold, button, column, panel, row, tile

_MAX_ON_A_CARD = 20
_MAX_VIEWS_IN_A_ROW = 21
_THUMBNAIL_SIDE = 64
_PREVIEW_PIXELS = 4_000_000
_CARDS_PER_PAGE = 60
_TILES_PER_PAGE = 100
_VIEWS_PER_PAGE = 500


def gallery(data: Dataset, class_name: str | None = None, *, page: int = 1) -> Figure:
    """Show the classes of a set of images, or the images of one class.

    Parameters
    ----------
    data : Dataset
        The set.
    class_name : str, optional
        The class to show. By default the figure has a card for each class.
    page : int, default 1
        A page holds 60 cards or 100 images. If the set has objects, it holds 500 images.

    Returns
    -------
    Figure
        A card shows up to 20 images of its class. If the set has objects, a class is shown as a
        strip of views for each object.

    Examples
    --------
    >>> faces = tnviz.load_orl().take(range(30))
    >>> figure = tnviz.plot.gallery(faces, "s2")
    """
    size = page_size(instance_of("data", data, Dataset), class_name)
    page = whole_number("page", page)
    shown = slice((page - 1) * size, page * size)
    classes = class_members(data.labels)
    if class_name is None:
        cards = [_card(data, label, classes[label]) for label in range(len(classes))[shown]]
        return Group(4, cards, "cards", align="start")
    one_of("class_name", class_name, data.class_names)
    members = classes[data.class_names.index(class_name)]
    if data.groups is not None:
        return _by_object(data, data.groups, members, members[shown])
    tiles = []
    for index in members[shown]:
        name = data.image_names[index]
        tiles.append(tile(Picture(data.pictures[index], 168, name), name))
    return Group(5, tiles, "sheet", align="start")


def page_size(data: Dataset, class_name: str | None) -> int:
    """Count the classes, or the images of one class, that a page of the gallery holds."""
    if class_name is None:
        return _CARDS_PER_PAGE
    return _TILES_PER_PAGE if data.groups is None else _VIEWS_PER_PAGE


def _card(data: Dataset, label: int, members: Indices) -> Figure:
    name = data.class_names[label]
    sample = data.pictures[evenly_spaced(members, _MAX_ON_A_CARD)]
    title = row("card-title", bold(name), Text(counted(len(members), "image")))
    card = column("", Picture(mosaic(sample, 5), 215, ""), title, align="start")
    return button(label, f"Open class {name}", card)


def _by_object(data: Dataset, groups: Indices, members: Indices, shown: Indices) -> Figure:
    """Show a strip of views for each object. Objects are numbered among all of the class."""
    all_objects = np.unique(groups[members])
    objects, counts = np.unique(groups[shown], return_counts=True)
    # All objects get the same columns, so that their views line up and have one size.
    columns = min(int(counts.max(initial=1)), _MAX_VIEWS_IN_A_ROW)
    rows = []
    for group in objects:
        views = data.pictures[shown[groups[shown] == group]]
        name = f"Object {np.searchsorted(all_objects, group) + 1}, {counted(len(views), 'view')}"
        picture = Picture(mosaic(views, columns), min(82 * columns, 1014), name)
        rows.append(replace(panel(name, picture), align="start"))
    return column("stack", *rows)


def mosaic(images: Floats, columns: int, side: int = _THUMBNAIL_SIDE, gap: int = 1) -> Floats:
    """Set thumbnails in rows, with NaN between them."""
    tiles = []
    for image in images:
        thumbnail = as_image(image)
        thumbnail.thumbnail((side, side))
        tiles.append(np.atleast_3d(np.asarray(thumbnail)))
    rows = math.ceil(len(tiles) / columns)
    height, width, channels = tiles[0].shape
    cells = np.full((rows * columns, height + gap, width + gap, channels), np.nan, np.float32)
    cells[: len(tiles), :height, :width] = np.divide(tiles, 255, dtype=np.float32)
    cells = cells.reshape(rows, columns, *cells.shape[1:]).swapaxes(1, 2)
    sheet = cells.reshape(rows * (height + gap), columns * (width + gap), channels)
    return sheet[: sheet.shape[0] - gap, : sheet.shape[1] - gap]


def previews(data: Dataset) -> Previews:
    """Make the thumbnails that a chart shows on hover."""
    columns = math.ceil(math.sqrt(len(data)))
    rows = math.ceil(len(data) / columns)
    side = min(_THUMBNAIL_SIDE, math.isqrt(_PREVIEW_PIXELS // len(data)))
    sheet = np.nan_to_num(mosaic(data.pictures, columns, side, gap=0))
    _, height, width, _ = data.pictures.shape
    return Previews(as_jpeg(sheet, quality=88), columns, rows, height / width)


def fitted_images(images: Any, shape: Sequence[int]) -> Floats:
    """Check that images suit a classifier that was trained on images of this shape."""
    stack = image_stack(images)
    if stack.shape[1:] != tuple(shape):
        given = shape_text(stack.shape[1:])
        raise InputError(
            f"The image is {given}, but the transformer was fitted to images of "
            f"{shape_text(shape)}."
        )
    return stack


def one_sample(sample: Any) -> Any:
    """Make a stack of one sample, which keeps its labels if it has any."""
    return sample.expand_dims("the sample") if hasattr(sample, "expand_dims") else [sample]


def positions(name: str, values: Iterable[object], count: int) -> list[int]:
    """Check that the values index `count` items."""
    return [
        whole_number(f"each of {name}", value, minimum=0, maximum=count - 1) for value in values
    ]
