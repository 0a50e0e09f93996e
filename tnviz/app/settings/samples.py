"""The choice of samples for the papers' methods: a set of images, or a prepared tensor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

import tnviz
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached_in_memory
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.saving.sources import dataset_variable
from tnviz.app.settings import datasets, left_out, left_out_groups, preparation
from tnviz.app.settings.datasets import MEASURED_DATA
from tnviz.app.settings.kinds import Menu, Multiselect, declared_in
from tnviz.app.settings.made_for import MADE_FOR_SETTING
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets.display import show_notes
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.bundled import BUNDLED
from tnviz.data.dataset import Dataset
from tnviz.data.modes import Mode, Modes
from tnviz.data.sample_roles import likely_class, likely_group, likely_sample_modes
from tnviz.data.samples import Samples
from tnviz.data.tensors import NamedTensor, longest_modes
from tnviz.scripts.calls import Call, Expression, Variable

_NOTHING = ""
_OF_ONE_SET = ("cell", "image", "first", "group")
_FIRST_EXAMPLE = "signals"

_IMAGE_SETS = {name: label for name, label in datasets.DATA.options.items() if name != OWN}
DATA = replace(
    datasets.DATA,
    help=(
        "ORL: grey faces. ETH-80: colour photographs of objects. Shapes: synthetic, in colour. "
        "Tensors: built-in samples that are not images. Yours: tables, pictures or arrays that "
        "you upload."
    ),
    options={**_IMAGE_SETS, MEASURED_DATA: "Tensors", OWN: datasets.DATA.options[OWN]},
)
TENSOR = Menu(
    "tensor",
    "Tensor",
    "The built-in samples, with `data=measured`.",
    options={name: BUNDLED[name].label for name in (_FIRST_EXAMPLE, *preparation.EXAMPLES)},
    default=_FIRST_EXAMPLE,
    clears=(*url_state.TENSOR_KEYS, *_OF_ONE_SET),
    resets_zoom=True,
)
SAMPLE_MODES = Multiselect(
    "samples",
    "A sample is one",
    "If you choose several modes, each combination of their labels (such as one subject on one "
    "day) is a sample. The labels of any chosen mode can then serve as the classes, or as the "
    "groups that are held out together.",
    clears=("classes", "groups", *_OF_ONE_SET),
    resets_zoom=True,
    values_doc="modes from 1, with commas",
    default_doc="the mode of samples, and any that is named like a class",
)
CLASSES = Menu(
    "classes",
    "Class",
    "Choose which descriptor (a fact recorded for each sample) gives the samples' classes.",
    clears=_OF_ONE_SET,
    resets_zoom=True,
    values_doc="a descriptor's name",
    default_doc="one named like a class, or the coarsest",
)
GROUPS = Menu(
    "groups",
    "Hold out by",
    "Samples with the same value of this descriptor (such as the same subject) are either all "
    "used for training or all used for testing.",
    clears=_OF_ONE_SET,
    values_doc="a descriptor's name, or empty",
    default_doc="one named like a subject",
)
SETTINGS = (
    DATA,
    TENSOR,
    SAMPLE_MODES,
    CLASSES,
    *declared_in(left_out, preparation),
    MADE_FOR_SETTING,
)


@dataclass(frozen=True)
class SampleSet:
    """The visitor's samples, with the steps of a script that make them.

    Attributes:
        x: the labelled tensor behind samples that are no images.
        scaling: the centring and scaling that each split must still learn, by the modes' names.
        settings: name such a tensor in a saved file.
    """

    data: Variable[Any]
    x: Variable[NamedTensor] | None = None
    scaling: Mapping[str, str] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)

    @property
    def samples(self) -> Samples:
        return self.data.value

    @property
    def images(self) -> Dataset | None:
        """The samples, if they are images."""
        return self.samples if isinstance(self.samples, Dataset) else None

    def one(self, position: int) -> Expression[Any]:
        """Record one sample's values."""
        return self.data.attribute("images" if self.images else "values").item(position)

    def some(self, positions: Variable[list[int]]) -> Expression[Any]:
        """Record some samples, as a transformer takes them."""
        if self.images:
            return self.data.attribute("images").item(positions)
        return self.data.method("take", positions)

    def all(self) -> Expression[Any]:
        """Record all samples, as a transformer takes them."""
        return self.data.attribute("images") if self.images else self.data

    def show_downloads(self, downloads: Downloads) -> None:
        if self.images:
            datasets.show_downloads_of(self.images, downloads)
        else:
            download_menus.show_downloads(downloads.with_settings(**self.settings))


def choose_samples(clears: Sequence[str] = (), *, will_split: bool = False) -> SampleSet:
    """Show the choice in the sidebar, and load the samples.

    Args:
        clears: the settings that a change of the set forgets.
        will_split: ask for groups too, and leave centring and scaling to each split.
    """
    with st.sidebar:
        name = replace(DATA, clears=clears).show()
        kind = TENSOR.show() if name == MEASURED_DATA else name
    has_own_tensor = name == OWN and not isinstance(require_upload().content, Dataset)
    if name != MEASURED_DATA and not has_own_tensor:
        return SampleSet(dataset_variable(datasets.named_dataset(name)))
    prepared = preparation.prepare(kind)
    with st.sidebar:
        return _choose_roles(kind, prepared, will_split=will_split)


def _choose_roles(kind: str, prepared: Prepared, *, will_split: bool) -> SampleSet:
    x = prepared.unscaled if will_split else prepared.x
    modes = x.value.modes
    roles_place = st.container()
    # It opens where the visitor must act, or should check which modes were merged.
    is_plain = len(likely_sample_modes(modes)) == 1 and modes[modes.number(None)].descriptors
    fold = st.expander("Prepare the samples", expanded=not is_plain)
    with fold:
        merged = _choose_sample_modes(modes)
        _offer_preparation(kind, prepared)
    if merged != [modes[modes.number(None)].name]:
        merging = Call(tnviz.merge_modes, x, merged)
        x = Variable(x.name, merging, value=_merged(x.value, merged))
    mode = x.value.modes[x.value.modes.number(None)]

    with roles_place:
        classes = _choose_classes(mode, is_optional=not will_split)
        groups = _choose_groups(mode, classes) if will_split else None
    if prepared.steps:
        preparation.show_steps(prepared)
    samples = _samples(x.value, classes, groups)
    show_notes(samples.notes, key="notes-on-samples")

    scaling = _scaling_of_splits(prepared, merged, mode) if will_split else {}
    data = Variable("samples", Call(tnviz.Samples, x, classes, groups), value=samples)
    roles = {"samples": mode.name, "classes": classes or "", "groups": groups or ""}
    return SampleSet(data, x, scaling, prepared.settings | roles)


def _scaling_of_splits(prepared: Prepared, merged: list[str], samples: Mode) -> dict[str, str]:
    """Give the centring and scaling that a split can learn, and say where that differs."""
    scaling = dict(prepared.scaling)
    if len(merged) == 1:
        return scaling
    notes = []
    if scaling.get("centre") in merged:
        notes.append(
            "On this page, the data is centred across all samples, not across mode "
            f"{scaling['centre']}."
        )
        scaling["centre"] = samples.name
    if scaling.get("scale") in merged:
        notes.append(
            f"This page skips the scaling within mode {scaling.pop('scale')}, since a test "
            "sample's scale would then depend on other test samples."
        )
    show_notes(notes, key="notes-on-scaling")
    return scaling


def _choose_sample_modes(modes: Modes) -> list[str]:
    """Ask which modes make a sample, and give their names."""
    options = preparation.numbered_modes(modes)
    likely = [str(number + 1) for number in likely_sample_modes(modes)]
    chosen = replace(SAMPLE_MODES, options=options, default=likely, placeholder="Choose").show()
    if not 0 < len(chosen) < len(modes):
        st.caption(
            ":material/info: Choose some of the modes, but not all. Until then, the default modes "
            "are used."
        )
        chosen = likely
    return [options[number] for number in sorted(chosen)]


def _choose_classes(mode: Mode, *, is_optional: bool) -> str | None:
    if not mode.descriptors:
        return None
    options = {name: name for name in mode.descriptors}
    default = next(iter(options))
    if is_optional:
        options[_NOTHING] = "No classes"
        default = _NOTHING
    return replace(CLASSES, options=options, default=likely_class(mode) or default).show() or None


def _choose_groups(mode: Mode, classes: str | None) -> str | None:
    others = {name: name for name in mode.descriptors if name != classes}
    if not others:
        return None
    options = {_NOTHING: "Single samples, at random", **others}
    default = likely_group(mode, classes) or _NOTHING
    return replace(GROUPS, options=options, default=default).show() or None


def _offer_preparation(kind: str, prepared: Prepared) -> None:
    left_out_groups.choose_groups(prepared.original.modes)
    if st.button("Mask, centre or scale", icon=":material/science:", width="stretch"):
        url_state.write_for("analyse", "view", "prepare")
        datasets.open_page_on("analyse", kind)
    if prepared.tensor.credit:
        st.caption(f"Data: {prepared.tensor.credit}")


@cached_in_memory
def _merged(tensor: NamedTensor, names: list[str]) -> NamedTensor:
    result = tnviz.merge_modes(tensor, names)
    modes = Modes.of(result)
    return replace(tensor, values=result.values, modes=modes, plane=longest_modes(modes))


@cached_in_memory
def _samples(tensor: NamedTensor, classes: str | None, groups: str | None) -> Samples:
    return Samples(tensor, classes, groups).snapshot()
