"""From /data."""

import numpy as np

from tnviz.checks import Indices
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members, spread_over
from tnviz.data.tensors import NamedTensor
from tnviz.exports.code import block, script
from tnviz.exports.takeaway import Arrays, Rows, Takeaway
from tnviz.figures.gallery import tensor_planes
from tnviz.figures.sheets import Pictures, Scale, Tile

_MOST_TILES = 40


def named_images(dataset: Dataset, members: Indices) -> Arrays:
    return {
        "labels": np.array(dataset.class_names)[dataset.labels[members]],
        "image_names": np.array(dataset.image_names)[members],
    }


def of_images(dataset: Dataset, loading: str, label: int | None) -> Takeaway:
    """`label` is the class on show, if one is."""
    classes, names = class_members(dataset.labels), dataset.class_names

    def gallery() -> Pictures:
        if label is not None:
            shown = spread_over(classes[label], _MOST_TILES)
            return Pictures.wrapped(
                [Tile(dataset.images[i], dataset.image_names[i]) for i in shown]
            )
        each = max(_MOST_TILES // len(classes), 1)
        shown = np.concatenate([spread_over(c, each) for c in classes[:_MOST_TILES]])
        tiles = [Tile(dataset.images[at], names[dataset.labels[at]]) for at in shown]
        return Pictures.wrapped(tiles, 10)

    def arrays() -> Arrays:
        objects = {} if dataset.groups is None else {"objects": dataset.groups}
        every = np.arange(len(dataset))
        return {"images": dataset.images, **named_images(dataset, every), **objects}

    def rows() -> Rows:
        for index, (name, at) in enumerate(zip(dataset.image_names, dataset.labels, strict=True)):
            objects = {} if dataset.groups is None else {"object": dataset.groups[index]}
            yield {"index": index, "image": name, "class": names[at], **objects}

    counting = """
        print(data.images.shape, *data.notes, sep="\\n")
        for name, count in zip(data.class_names, np.bincount(data.labels)):
            print(f"{name}: {count} images")
    """
    code = script(f"data = {loading}", block(counting))
    return Takeaway({"The gallery": gallery}, arrays, "The images and their labels", rows, code)


def of_tensor(tensor: NamedTensor, loading: str) -> Takeaway:
    def slices() -> Pictures:
        planes = tensor_planes(tensor)
        scale = Scale("Values", *planes[0].limits)
        tiles = [Tile(tensor.picture(plane.values), plane.name, scale) for plane in planes]
        return Pictures.wrapped(tiles, 6, planes[0].directions, planes[0].aspect)

    facts = """
        print(x.shape, f"with {np.isnan(x).sum():,} missing entries")
        print(f"from {np.nanmin(x):.4g} to {np.nanmax(x):.4g}")
    """
    row = {"shape": tensor.shape, "missing": tensor.gaps}
    return Takeaway(
        {"Slices": slices},
        lambda: {"X": tensor.values},
        "The tensor",
        lambda: [row | dict(zip(("lowest", "highest"), tensor.extremes, strict=True))],
        script(f"x = {loading}", block(facts)),
    )
