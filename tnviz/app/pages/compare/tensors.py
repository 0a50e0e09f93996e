"""The choice of a tensor, and of the plane of it that the pictures show."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import streamlit as st

import tnviz
from tnviz._support.wording import capitalised, shape_text
from tnviz.app.pages.compare import settings
from tnviz.app.runtime.built_in import bundled
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.internals import Container
from tnviz.app.saving.sources import dataset_variable, upload_loading
from tnviz.app.settings import preparation
from tnviz.app.settings.datasets import choose_dataset
from tnviz.app.settings.groups import choose_group, group_members
from tnviz.app.settings.kinds import keywords
from tnviz.app.widgets.display import escaped
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.bundled import BUNDLED
from tnviz.data.dataset import Dataset
from tnviz.data.tensors import NamedTensor, planted, stacked_images
from tnviz.plot.planes import Plane
from tnviz.scripts import steps
from tnviz.scripts.calls import Call, Variable

_planted = cached(planted)


@cached
def _stacked(dataset: Dataset, members: tuple[int, ...]) -> NamedTensor:
    return stacked_images(dataset.images[list(members)], dataset.credit)


@cached
def _with_plane(tensor: NamedTensor, plane: tuple[int, int]) -> NamedTensor:
    return replace(tensor, plane=plane)


class SelectedTensor(NamedTuple):
    """The visitor's tensor, and where it came from.

    Attributes:
        x: the tensor, with the steps of a script that make it.
        settings: name it in a saved file.
        extent: how much of a set it holds, if that is only a part.
    """

    x: Variable[NamedTensor]
    settings: dict[str, object]
    image_names: Sequence[str] = ()
    extent: str = ""

    @property
    def whole(self) -> str:
        """Name the data that an error is taken over."""
        return self.extent or "the whole tensor"


def choose_tensor(first: Container, later: Container) -> tuple[SelectedTensor, NamedTensor]:
    """Ask for a tensor, and give it also with the two modes that the pictures are to show.

    The main controls go in `first`, and the rest in `later`.
    """
    with first:
        kind = settings.TENSOR.show()
    if kind == OWN:
        chosen = _uploaded(first, later)
    elif kind == "planted":
        chosen = _choose_planted(first, later)
    elif kind in BUNDLED:
        chosen = _bundled(kind, first)
    else:
        dataset = choose_dataset(settings.FOR_ONE_TENSOR, first)
        chosen = _choose_images(dataset_variable(dataset), kind, later)
    tensor = chosen.x.value
    preparation.check_size(tensor.values.size, "For larger tensors, use tnviz from Python.")
    with later:
        if kind == OWN and not chosen.image_names:
            tensor = _choose_plane(tensor)
    saved = {"tensor": kind, **chosen.settings, "shape": tensor.shape}
    return chosen._replace(settings=saved), tensor


def _bundled(kind: str, place: Container) -> SelectedTensor:
    if kind in preparation.EXAMPLES and (prepared := _prepared(kind, place)):
        return prepared
    loading = steps.photo() if kind == "photo" else Call(tnviz.load_bundled, kind)
    return SelectedTensor(Variable("x", loading, value=bundled(kind)), {})


def _uploaded(first: Container, later: Container) -> SelectedTensor:
    upload = require_upload()
    if isinstance(upload.content, Dataset):
        data = Variable("data", upload_loading(upload), value=upload.content)
        return _choose_images(data, "set", later)
    if prepared := _prepared(OWN, first):
        return prepared
    x = Variable("x", upload_loading(upload), value=upload.content)
    return SelectedTensor(x, {"data": upload.source.name, **upload.choices})


def _prepared(kind: str, place: Container) -> SelectedTensor | None:
    """Give the tensor as it was prepared on /analyse, if it was."""
    prepared = preparation.prepare(kind)
    if not prepared.steps:
        return None
    with place:
        st.caption("Prepared on the Analyse page:")
        preparation.show_steps(prepared)
    return SelectedTensor(prepared.x, prepared.settings)


def _choose_planted(first: Container, later: Container) -> SelectedTensor:
    with first:
        settings.PLANTED_RANK.show()
        settings.NOISE.show()
    with later:
        settings.SEED.show()
    arguments = keywords(settings.PLANTED_RANK, settings.NOISE, settings.SEED)
    x = Variable("x", Call(tnviz.planted_tensor, **arguments), value=_planted(**arguments))
    saved = {"planted_rank": settings.PLANTED_RANK.read()} | keywords(settings.NOISE, settings.SEED)
    return SelectedTensor(x, saved)


def _choose_images(data: Variable[Dataset], kind: str, place: Container) -> SelectedTensor:
    dataset = data.value
    with place:
        members = _choose_members(dataset, kind)
    preparation.check_size(
        len(members) * math.prod(dataset.image_shape),
        "Choose a group, or a smaller working size on the Data page.",
    )
    stacking = steps.stacking(data, None if kind == "set" else members)
    is_part = len(members) < len(dataset)
    return SelectedTensor(
        x=Variable("x", stacking, value=_stacked(dataset, tuple(members))),
        settings={"data": dataset.name, "images": "all" if kind == "set" else repr(members)},
        image_names=[dataset.image_names[member] for member in members],
        extent=f"{len(members):,} of the set's {len(dataset):,} images" if is_part else "",
    )


def _choose_members(dataset: Dataset, kind: str) -> Sequence[int]:
    if kind == "image":
        return [replace(settings.IMAGE, maximum=len(dataset) - 1).show()]
    if kind == "set":
        return range(len(dataset))
    group = choose_group(dataset)
    return group_members(dataset, group, settings.SEED.show()).tolist()


def _choose_plane(tensor: NamedTensor) -> NamedTensor:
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
    chosen = replace(settings.PLANE, options=labels, default=default).show()
    return tensor if chosen == default else _with_plane(tensor, pairs[chosen])


def choose_position(
    tensor: NamedTensor, image_names: Sequence[str], default: Sequence[int]
) -> Plane:
    """Let the visitor move the pictures' plane along the other modes."""
    modes = [tensor.modes[mode] for mode in tensor.other_modes]
    sliders = replace(
        settings.POSITION,
        labels=[f"{escaped(capitalised(mode.name))} shown" for mode in modes],
        limits=[mode.size for mode in modes],
        default=[index + 1 for index in default],
    )
    position = tuple(number - 1 for number in sliders.show())
    if tensor.credit:
        st.caption(f"Data: {tensor.credit}")
    if image_names:
        return Plane(tensor, position, image_names[position[0] if position else 0])
    return Plane.at(tensor, position)
