"""A first look at a set of images."""

import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from tnviz._support.cache import cached
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import image_stack, instance_of, one_of, whole_number
from tnviz._support.wording import counted, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members, evenly_spaced
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Group, Picture, Previews, Text
from tnviz.plot.spec.layout import bold, button, column, panel, row, tile

_MOST_ON_A_CARD, _THUMBNAIL_SIDE, _PREVIEW_PIXELS = 20, 64, 4_000_000
_CARDS, _TILES, _VIEWS = 60, 100, 500  # to a page


def gallery(data: Dataset, class_name: str | None = None, *, page: int = 1) -> Figure:
    """Show a card for each class, or the images of one class, by object if the set has objects."""
    room = page_size(instance_of("data", data, Dataset), class_name)
    page = whole_number("page", page)
    shown, classes = slice((page - 1) * room, page * room), class_members(data.labels)
    if class_name is None:
        cards = []
        for label, members in list(enumerate(classes))[shown]:
            name, count = data.class_names[label], Text(counted(len(members), "image"))
            sample = Picture(
                mosaic(data.pictures[evenly_spaced(members, _MOST_ON_A_CARD)], 5), 215, ""
            )
            card = column("", sample, row("card-title", bold(name), count), align="start")
            cards.append(button(label, f"Open class {name}", card))
        return Group(4, cards, "cards", align="start")
    every = classes[data.class_names.index(one_of("class_name", class_name, data.class_names))]
    members = every[shown]
    if data.groups is None:
        named = ((data.pictures[at], data.image_names[at]) for at in members)
        tiles = [tile(Picture(image, 168, name), name) for image, name in named]
        return Group(5, tiles, "sheet", align="start")
    rows, objects = [], np.unique(data.groups[every])
    # All objects get the same columns, so that their views line up and have one size.
    counts = np.unique(data.groups[members], return_counts=True)[1]
    columns = min(int(counts.max(initial=1)), 21)
    for group in np.unique(data.groups[members]):
        views = data.pictures[members[data.groups[members] == group]]
        name = f"Object {np.searchsorted(objects, group) + 1}, {counted(len(views), 'view')}"
        picture = Picture(mosaic(views, columns), min(82 * columns, 1014), name)
        rows.append(replace(panel(name, picture), align="start"))
    return column("stack", *rows)


def page_size(data: Dataset, class_name: str | None) -> int:
    return _CARDS if class_name is None else _TILES if data.groups is None else _VIEWS


def mosaic(images: Floats, columns: int, side: int = _THUMBNAIL_SIDE, gap: int = 1) -> Floats:
    """Set thumbnails in rows, with NaN between them."""
    tiles = []
    for image in np.rint(255 * images).astype(np.uint8):
        thumbnail = Image.fromarray(image[..., 0] if image.shape[2] == 1 else image)
        thumbnail.thumbnail((side, side))
        tiles.append(np.atleast_3d(np.asarray(thumbnail)))
    rows, (height, width, channels) = math.ceil(len(tiles) / columns), tiles[0].shape
    sheet = np.full((rows * columns, height + gap, width + gap, channels), np.nan, np.float32)
    sheet[: len(tiles), :height, :width] = np.divide(tiles, 255, dtype=np.float32)
    sheet = sheet.reshape(rows, columns, *sheet.shape[1:]).swapaxes(1, 2)
    return sheet.reshape(rows * (height + gap), -1, channels)[: -gap or None, : -gap or None]


@cached
def previews(data: Dataset) -> Previews:
    columns = math.ceil(math.sqrt(len(data)))
    side = min(_THUMBNAIL_SIDE, math.isqrt(_PREVIEW_PIXELS // len(data)))
    sheet = np.rint(255 * np.nan_to_num(mosaic(data.pictures, columns, side, gap=0))).astype(
        np.uint8
    )
    file, (height, width, channels) = io.BytesIO(), data.pictures.shape[1:]
    Image.fromarray(sheet[..., 0] if channels == 1 else sheet).save(file, "JPEG", quality=88)
    return Previews(file.getvalue(), columns, math.ceil(len(data) / columns), height / width)


def fitted_images(images: Any, shape: Sequence[int]) -> Floats:
    """Check that images suit a transformer that was fitted to images of this shape."""
    stack = image_stack(images)
    if stack.shape[1:] != tuple(shape):
        found = shape_text(stack.shape[1:])
        raise InputError(f"The image is {found}, but the transformer's are {shape_text(shape)}.")
    return stack


def positions(name: str, values: Iterable[object], count: int) -> list[int]:
    """Check that the values index `count` items."""
    return [whole_number(f"each of {name}", each, least=0, most=count - 1) for each in values]
