"""The choice of a tensor, and of the plane of it that the pictures show."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.comparison.methods import METHODS
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import BUNDLED, NamedTensor, planted, stacked_images
from tnviz.figures.compare.plane import Plane
from tnviz.ui import controls
from tnviz.ui.caching import cached
from tnviz.ui.datasets import choose_dataset
from tnviz.ui.groups import choose_group, group_members

_OF_IMAGES = {"image": "One image", "group": "A group of images", "set": "A whole set"}
_KINDS = _OF_IMAGES | {"planted": "A planted tensor"} | {k: v[0] for k, v in BUNDLED.items()}
# What suits one tensor means nothing for the next.
_OF_ONE_TENSOR = (*METHODS, "budget", "at", "frame")

_planted = cached(16)(planted)


@cached(8)
def _stacked(dataset: Dataset, members: tuple[int, ...]) -> NamedTensor:
    return stacked_images(dataset.images[list(members)], dataset.credit)


@cached(len(BUNDLED), "Loading the tensor")
def _bundled(name: str) -> NamedTensor:
    return BUNDLED[name][1]()


def choose_plane(first: DeltaGenerator, later: DeltaGenerator) -> Plane:
    """The controls that matter most go in `first`, and the rest in `later`."""
    with first:
        kind = controls.menu("tensor", "Tensor", _KINDS, "group", clears=_OF_ONE_TENSOR)
        if kind == "planted":
            meaning = "The number of outer products in it."
            rank = controls.slider("planted", "Planted rank", 4, 1, 8, meaning)
            noise = controls.slider("noise", "Noise (%)", 20, 0, 100, "Of the signal's norm.", 5)
    dataset = choose_dataset(_OF_ONE_TENSOR, first) if kind in _OF_IMAGES else None
    with later:
        names: Sequence[str] = ()
        if dataset:
            members = _members(dataset, kind)
            names = [dataset.image_names[member] for member in members]
            tensor = _stacked(dataset, tuple(members))
        elif kind == "planted":
            tensor = _planted(rank, noise / 100, controls.seed("Plants another tensor."))
        else:
            tensor = _bundled(kind)
        modes = [tensor.modes[mode] for mode in tensor.other_modes]
        limits = [tensor.shape[mode] for mode in tensor.other_modes]
        counts = controls.numbers("at", limits) or [at + 1 for at in tensor.telling_place]
        controls.sliders("at", [f"{mode.capitalize()} shown" for mode in modes], counts, limits)
        if tensor.credit:
            st.caption(f"Data: {tensor.credit}")
    place = tuple(count - 1 for count in counts)
    if names:
        return Plane(tensor, place, names[place[0] if place else 0])
    return Plane(tensor, place, ", ".join(f"{m} {at}" for m, at in zip(modes, counts, strict=True)))


def _members(dataset: Dataset, kind: str) -> Sequence[int]:
    if kind == "image":
        return [
            controls.slider(
                "image", "Image index", 0, 0, len(dataset) - 1, "The first in the set is 0."
            )
        ]
    if kind == "set":
        return range(len(dataset))
    group = choose_group(dataset)
    return group_members(dataset, group, controls.seed("Draws other images into it.")).tolist()
