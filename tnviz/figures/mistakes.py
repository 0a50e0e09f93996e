"""From the confusion matrix down to one image and what its classifier saw."""

from collections.abc import Mapping, Sequence

import numpy as np

from tnviz.checks import Floats, Indices, counted
from tnviz.data.dataset import Dataset
from tnviz.experiments.explanation import (
    Confusion,
    Explanation,
    Neighbours,
    Sighting,
    telling_cells,
)
from tnviz.features.catalogue import FEATURES
from tnviz.figures.axes import Axes, key
from tnviz.figures.boards import choice, equation, img, panel, signed_legend, tile
from tnviz.figures.features_style import swatch
from tnviz.figures.images import plain, shared_limit, signed
from tnviz.figures.markup import Markup, div, drawn, tag
from tnviz.figures.palette import BLUE, RUST

_SIDE = 320
_MOST_CLASSES_WITH_COUNTS = 12


def cell_number(cell: Confusion, classes: int) -> int:
    """What a click on the cell picks. `divmod` by `classes` undoes it."""
    return cell.true * classes + cell.predicted


@drawn
def confusion_chart(confusion: Indices, class_names: Sequence[str]) -> Markup:
    """Mistakes have their own scale, so that few show."""
    count = len(confusion)
    axes = Axes.of_classes(("Predicted class", "True class"), class_names, [1] * count, _SIDE)
    is_right = np.eye(count, dtype=bool)
    most = {True: confusion[is_right].max(), False: confusion[~is_right].max()}
    colours = {True: BLUE, False: RUST}
    marks = []
    for cell in telling_cells(confusion):  # the keyboard meets the commonest mistake first
        (true, predicted), images, right = cell, confusion[cell], bool(is_right[cell])
        marks.append(
            axes.box(
                (predicted, predicted + 1),
                (true, true + 1),
                f"{class_names[true]} taken for {class_names[predicted]}: {images:,}",
                fill=colours[right],
                fill_opacity=0.25 + 0.55 * images / most[right],
                data_pick=cell_number(cell, count),
                role="button",
                tabindex=0,
            )
        )
        if count <= _MOST_CLASSES_WITH_COUNTS:
            x, y = axes.at(predicted + 0.5, true + 0.5)
            marks.append(tag("text", str(images), x=x, y=y, class_="count"))
    legend = {
        f"{word}, up to {most[right]:,}" if most[right] else word: {
            "stroke": colours[right],
            "stroke_width": 9,
            "opacity": 0.8,
        }
        for word, right in (("right", True), ("wrong", False))
    }
    chart = axes.draw("The confusion matrix", *marks, ruled=False, role="group")
    return div("stack confusion", key(legend), chart)


def sightings_board(dataset: Dataset, sightings: Sequence[Sighting]) -> Markup:
    """A button for each image of a cell, over how often it fell there."""
    buttons = (
        choice(
            each.image,
            f"{dataset.image_names[each.image]}: in {each.times} of {counted(each.tested, 'test')}",
            img(plain(dataset.images[each.image]), 44, ""),
            tag("span", f"{each.times}/{each.tested}"),
        )
        for each in sightings
    )
    return div("thumbnails sightings", *buttons)


def explanation_board(dataset: Dataset, explanation: Explanation, kind: str) -> Markup:
    """An image as what its features keep and drop, over its neighbours in both spaces."""
    image, true = dataset.images[explanation.image], dataset.labels[explanation.image]
    kept, dropped = explanation.kept, image - explanation.kept
    is_remainder = FEATURES[kind].is_remainder
    limit = shared_limit(kept if is_remainder else dropped)
    pictures = (
        (signed(kept, limit), plain(dropped))
        if is_remainder
        else (plain(kept), signed(dropped, limit))
    )
    name = dataset.image_names[explanation.image]
    parts = equation(
        tile(img(plain(image), 92, f"Image {name}"), "Test image", name),
        "=",
        tile(img(pictures[0], 92, "What its features keep"), "Kept", "by its features"),
        "+",
        tile(img(pictures[1], 92, "What its features drop"), "Dropped", "by them"),
    )
    verdict = div(
        "verdict",
        tag("span", f"True class: {dataset.class_names[true]}"),
        tag("span", "Prediction"),
        _judged(dataset.class_names[explanation.predicted], explanation.predicted == true),
        tag("span", f"Scale of the {'kept' if is_remainder else 'dropped'} part"),
        signed_legend(limit, image.shape[2]),
    )
    spaces = {"pixel": explanation.in_pixels, "feature": explanation.in_features}
    neighbours = (
        panel(f"Nearest in {space} space", _neighbours(dataset, found, true))
        for space, found in spaces.items()
    )
    return div("stack", div("explained", parts, verdict), div("spaces", *neighbours))


def verdicts_board(
    dataset: Dataset, images: Floats, true: Indices, predicted: Mapping[str, Indices | None]
) -> Markup:
    """Test images in a row, over whether each kind of features got them right."""
    names = dataset.class_names
    pictures = (
        tag("th", img(plain(image), 52, f"A {names[label]}"))
        for image, label in zip(images, true, strict=True)
    )
    rows = (
        tag(
            "tr",
            tag("th", div("name", swatch(kind), FEATURES[kind].label)),
            *(
                tag(
                    "td", "…" if labels is None else _judged(names[labels[at]], labels[at] == label)
                )
                for at, label in enumerate(true)
            ),
        )
        for kind, labels in predicted.items()
    )
    return tag("table", tag("tr", tag("th"), *pictures), *rows, class_="verdicts")


def _neighbours(dataset: Dataset, found: Neighbours, true: int) -> Markup:
    tiles = (
        tile(
            img(plain(dataset.images[image]), 60, f"Image {dataset.image_names[image]}"),
            _judged(dataset.class_names[dataset.labels[image]], dataset.labels[image] == true),
            f"{distance:#.3g}",
        )
        for image, distance in zip(*found, strict=True)
    )
    return div("neighbours", *tiles)


def _judged(class_name: str, is_right: bool) -> Markup:
    mark, style = ("✓", "judged") if is_right else ("✗", "judged wrong")
    return div(style, f"{mark} {class_name}", title=class_name)
