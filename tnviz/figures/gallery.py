"""A set's images, by class."""

import numpy as np

from tnviz.checks import counted
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members, spread_over
from tnviz.figures.boards import choice, img, tile
from tnviz.figures.images import mosaic, plain
from tnviz.figures.markup import Markup, div, tag

_MOST_ON_A_CARD = 20


def class_cards(dataset: Dataset) -> Markup:
    """One button for each class, showing a spread of its images."""
    cards = []
    for label, members in enumerate(class_members(dataset.labels)):
        name = dataset.class_names[label]
        sample = mosaic(dataset.images[spread_over(members, _MOST_ON_A_CARD)], columns=5)
        heading = div("card-title", tag("b", name), tag("span", counted(len(members), "image")))
        cards.append(choice(label, f"Open class {name}", img(sample, 230, ""), heading))
    return div("cards", *cards)


def class_sheet(dataset: Dataset, label: int) -> Markup:
    """Every image of one class, by object if the set has objects."""
    members = np.flatnonzero(dataset.labels == label)
    if dataset.groups is None:
        named = ((dataset.images[index], dataset.image_names[index]) for index in members)
        return div("sheet", *(tile(img(plain(image), 184, name), name) for image, name in named))
    rows = []
    for number, group in enumerate(np.unique(dataset.groups[members]), start=1):
        views = dataset.images[dataset.groups == group]
        name = f"Object {number}, {counted(len(views), 'view')}"
        columns = min(len(views), 21)
        picture = img(mosaic(views, columns), min(82 * columns, 1014), name)
        rows.append(div("panel", div("panel-title", name), picture))
    return div("stack", *rows)
