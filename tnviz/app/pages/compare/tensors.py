"""The choice of a tensor, and of the plane of it that the pictures show."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz._support.wording import capitalised, shape_text
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.widgets import controls, preparation
from tnviz.app.widgets.datasets import choose_dataset, loading_code
from tnviz.app.widgets.display import escaped
from tnviz.app.widgets.groups import choose_group, group_members
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.built_in import bundled
from tnviz.data.bundled import BUNDLED
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import NamedTensor, planted, stacked_images
from tnviz.decompositions.methods import METHODS
from tnviz.plot.planes import Plane
from tnviz.scripts import lines as scripts

_IMAGE_KINDS = {"image": "One image", "group": "A group of images", "set": "A whole set"}
_KINDS = _IMAGE_KINDS | {"planted": "A planted tensor"} | {k: v[0] for k, v in BUNDLED.items()}
_KINDS[OWN] = "Your own tensor"
# What suits one tensor means nothing for the next.
_TENSOR_KEYS = (*METHODS, "budget", "at", "frame")
_KIND_KEYS = (*_TENSOR_KEYS, "penalty", *url_state.TENSOR_KEYS)

_planted = cached(planted)


@cached
def _stacked(dataset: Dataset, members: tuple[int, ...]) -> NamedTensor:
    return stacked_images(dataset.images[list(members)], dataset.credit)


class SelectedTensor(NamedTuple):
    """
    Attributes:
        making: the code that makes the tensor `x`.
        settings: name it in a saved file.
        extent: how much of a set it holds, if that is only a part.
    """

    tensor: NamedTensor
    making: str
    settings: dict[str, object]
    image_names: Sequence[str] = ()
    extent: str = ""

    @property
    def whole(self) -> str:
        """Name the data that an error is taken over."""
        return self.extent or "the whole tensor"


def choose_tensor(first: DeltaGenerator, later: DeltaGenerator) -> tuple[SelectedTensor, Plane]:
    """Ask for a tensor and its plane. The main controls go in `first`, and the rest in `later`."""
    with first:
        kind = controls.menu("tensor", "Tensor", _KINDS, "group", clears=_KIND_KEYS)
    if kind == OWN:
        chosen = _uploaded(first, later)
    elif kind == "planted":
        chosen = _choose_planted(first, later)
    elif kind in BUNDLED:
        making = scripts.PHOTO if kind == "photo" else f"x = tnviz.load_bundled({kind!r})"
        chosen = SelectedTensor(bundled(kind), making, {})
        if kind in preparation.EXAMPLES:
            chosen = _prepared(kind, first) or chosen
    else:
        chosen = _choose_images(choose_dataset(_TENSOR_KEYS, first), loading_code(), kind, later)
    preparation.check_size(chosen.tensor.values.size, "The Python package goes further.")
    with later:
        plane = _choose_plane(chosen.tensor, chosen.image_names)
    settings = {"tensor": kind, **chosen.settings, "shape": chosen.tensor.shape}
    return chosen._replace(settings=settings), plane


def _uploaded(first: DeltaGenerator, later: DeltaGenerator) -> SelectedTensor:
    upload = require_upload()
    if isinstance(upload.content, Dataset):
        return _choose_images(upload.content, upload.code, "set", later)
    settings = {"data": upload.source.name, **upload.choices}
    chosen = _prepared(OWN, first) or SelectedTensor(upload.content, f"x = {upload.code}", settings)
    with later:
        return chosen._replace(tensor=_turned(chosen.tensor))


def _prepared(kind: str, place: DeltaGenerator) -> SelectedTensor | None:
    """Give the tensor as it was prepared on /analyse, if it was."""
    if not (prepared := preparation.prepare(kind)).steps:
        return None
    with place:
        st.caption("Prepared on the Analyse page:")
        preparation.show_steps(prepared)
    return SelectedTensor(prepared.tensor, prepared.code(), prepared.settings)


def _choose_planted(first: DeltaGenerator, later: DeltaGenerator) -> SelectedTensor:
    with first:
        meaning = "The number of outer products in it."
        rank = controls.slider("planted", "Planted rank", 4, 1, 8, meaning, clears=[*METHODS])
        noise = controls.slider("noise", "Noise (%)", 20, 0, 400, "Of the signal's norm.", 5) / 100
    with later:
        seed = controls.seed("Plants another tensor.")
    settings: dict[str, object] = {"planted_rank": rank, "noise": noise, "seed": seed}
    making = f"x = tnviz.planted_tensor(rank={rank}, noise={noise}, seed={seed})"
    return SelectedTensor(_planted(rank, noise, seed), making, settings)


def _choose_images(
    dataset: Dataset, loading: str, kind: str, place: DeltaGenerator
) -> SelectedTensor:
    with place:
        members = _members(dataset, kind)
    preparation.check_size(
        len(members) * math.prod(dataset.image_shape),
        "Choose a group, or a smaller working size on the Data page.",
    )
    tensor = _stacked(dataset, tuple(members))
    return SelectedTensor(
        tensor,
        scripts.stacking(loading, None if kind == "set" else members),
        {"data": dataset.name, "images": "all" if kind == "set" else repr(members)},
        [dataset.image_names[member] for member in members],
        f"{len(members):,} of the set's {len(dataset):,} images" * (len(members) < len(dataset)),
    )


def _turned(tensor: NamedTensor) -> NamedTensor:
    """Let the visitor choose the two modes that pictures show."""
    pairs = {f"{a + 1},{b + 1}": (a, b) for a, b in combinations(range(len(tensor.shape)), 2)}
    if len(pairs) == 1:
        return tensor
    labels = {
        name: f"{capitalised(tensor.modes[a].name)} and {tensor.modes[b].name}: "
        + shape_text([tensor.shape[a], tensor.shape[b]])
        for name, (a, b) in pairs.items()
    }
    default = next(name for name, pair in pairs.items() if pair == tensor.plane)
    chosen = controls.menu("plane", "Pictures show", labels, default, clears=["at"])
    return tensor if chosen == default else _along(tensor, pairs[chosen])


@cached
def _along(tensor: NamedTensor, plane: tuple[int, int]) -> NamedTensor:
    return replace(tensor, plane=plane)


def _choose_plane(tensor: NamedTensor, image_names: Sequence[str]) -> Plane:
    modes = [tensor.modes[mode].name for mode in tensor.other_modes]
    limits = [tensor.shape[mode] for mode in tensor.other_modes]
    counts = controls.numbers("at", limits) or [at + 1 for at in tensor.default_position]
    controls.sliders(
        "at", [f"{escaped(capitalised(mode))} shown" for mode in modes], counts, limits
    )
    if tensor.credit:
        st.caption(f"Data: {tensor.credit}")
    place = tuple(count - 1 for count in counts)
    if image_names:
        return Plane(tensor, place, image_names[place[0] if place else 0])
    return Plane.at(tensor, place)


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
