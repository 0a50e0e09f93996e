"""A first look at data: a set's images by class, a tensor's slices, an array's layouts."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz.checks import counted, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.own.layouts import ORDERS, Layout
from tnviz.data.sampling import class_members, spread_over
from tnviz.data.tensors import NamedTensor
from tnviz.figures.boards import choice, img, tile
from tnviz.figures.compare.plane import Plane
from tnviz.figures.images import mosaic, plain
from tnviz.figures.markup import Markup, div, tag

_MOST_ON_A_CARD = 20
_MOST_PLANES = 12


def class_cards(dataset: Dataset, shown: slice) -> Markup:
    """One button for each class, showing a spread of its images."""
    cards = []
    for label, members in list(enumerate(class_members(dataset.labels)))[shown]:
        name = dataset.class_names[label]
        sample = mosaic(dataset.images[spread_over(members, _MOST_ON_A_CARD)], columns=5)
        heading = div("card-title", tag("b", name), tag("span", counted(len(members), "image")))
        cards.append(choice(label, f"Open class {name}", img(sample, 230, ""), heading))
    return div("cards", *cards)


def class_sheet(dataset: Dataset, label: int, shown: slice) -> Markup:
    """The images of one class, by object if the set has objects."""
    members = np.flatnonzero(dataset.labels == label)[shown]
    if dataset.groups is None:
        named = ((dataset.images[index], dataset.image_names[index]) for index in members)
        return div("sheet", *(tile(img(plain(image), 184, name), name) for image, name in named))
    rows = []
    objects = np.unique(dataset.groups[dataset.labels == label])
    for group in np.unique(dataset.groups[members]):
        number = np.searchsorted(objects, group) + 1
        views = dataset.images[members[dataset.groups[members] == group]]
        name = f"Object {number}, {counted(len(views), 'view')}"
        columns = min(len(views), 21)
        picture = img(mosaic(views, columns), min(82 * columns, 1014), name)
        rows.append(div("panel", div("panel-title", name), picture))
    return div("stack", *rows)


def tensor_planes(tensor: NamedTensor) -> list[Plane]:
    """Evenly spaced ones, on one scale."""
    sizes = [tensor.shape[mode] for mode in tensor.other_modes]
    numbers = spread_over(np.arange(math.prod(sizes)), _MOST_PLANES)
    places = (np.unravel_index(number, sizes) for number in numbers)
    return [Plane.at(tensor, list(map(int, place)), spans_tensor=True) for place in places]


def planes_board(tensor: NamedTensor) -> Markup:
    planes = tensor_planes(tensor)
    width = planes[0].width_within(*((480, 380) if len(planes) == 1 else (158, 190)))
    tiles = (
        tile(each.picture(each.values, width, f"Slice {each.name}"), "", each.name)
        for each in planes
    )
    return div("stack planes", div("tiles", *tiles), planes[0].legend())


def layout_cards(values: NDArray[Any], layouts: Sequence[Layout]) -> Markup:
    """One button for each way to read the array, showing a few of the images that it gives."""
    cards = []
    for position, layout in enumerate(layouts):
        count = layout.count(values.shape)
        images = layout.images(values, slice(None, None, math.ceil(count / 6))).astype(np.float32)
        shades = (images - images.min()) / (np.ptp(images) or 1)
        sample = mosaic(shades, columns=min(len(images), 3))
        axis = "" if layout.sample_axis is None else f"along axis {layout.sample_axis}"
        detail = ", ".join(filter(None, [axis, ORDERS.get(layout.order or "")]))
        title = f"{counted(count, 'image')} of {shape_text(layout.image_shape)}"
        cards.append(
            choice(position, f"{title}, {detail}", tile(img(sample, 230, ""), title, detail))
        )
    return div("cards layouts", *cards)
