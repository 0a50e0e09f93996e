"""What /data adds for an upload: a tensor's slices, and the ways to read it again."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.wording import shape_text, shortened, some_of
from tnviz.app.pages.data.downloads import of_tensor
from tnviz.app.saving import download_menus
from tnviz.app.saving.sources import upload_loading
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import link_to_analyses, show_upload_buttons
from tnviz.app.widgets.display import escaped, heading, literal, section, show_error, show_notes
from tnviz.app.widgets.uploads import upload
from tnviz.app.widgets.uploads.upload import Upload
from tnviz.data.dataset import Dataset
from tnviz.data.pixel_scale import EIGHT_BITS, PixelScale
from tnviz.data.tensors import NamedTensor
from tnviz.io.limits import SIZES
from tnviz.io.pictures import scaling
from tnviz.plot.planes import Plane
from tnviz.scripts.calls import Call, Variable

_WANTED = "own reading wanted"
_PROPOSED = -1  # among the levels of folders


def show_tensor(loaded: Upload, tensor: NamedTensor) -> None:
    name, variable = literal(loaded.source.name), loaded.choices.get("variable")
    gaps = "No entry is missing."
    if tensor.n_missing:
        share = tensor.n_missing / math.prod(tensor.shape)
        gaps = f"Missing entries: **{tensor.n_missing:,}** ({share:.1%}). The fits leave them out."
    low, high = tensor.extremes
    heading(
        "Your tensor",
        f"{f'{literal(variable)} in ' if variable else ''}{name} is "
        f"**{shape_text(tensor.shape)}**, "
        f"with values from {low:.4g} to {high:.4g}. {gaps}",
    )
    show_notes([*loaded.notes, *filter(None, [tensor.empty_slices])])
    link_to_analyses()
    plane = Plane.at(tensor, tensor.default_position)
    section(
        "Slices",
        escaped(plane.directions) + " Missing entries are hatched." * bool(tensor.n_missing),
    )
    x = Variable("x", upload_loading(loaded), value=tensor)
    shown = Variable("plane", Call(plot.plane, x, axes=tensor.plane), value=plane)
    show_figure("slices", "Slices", Call(plot.slices, shown))
    download_menus.show_downloads(
        of_tensor(tensor).with_settings(data=loaded.source.name, **loaded.choices)
    )


def read_again_if_asked(loaded: Upload) -> None:
    """Not in the control's callback, where no progress can be shown."""
    if (wanted := st.session_state.pop(_WANTED, None)) is None:
        return
    try:
        scaling.checked_range(wanted.get("value_range"))
        if wanted.pop("as_tensor", False):
            upload.load_picture_as_tensor(loaded.source)
        else:
            upload.load_images(loaded.source, loaded.source.arrays(), **loaded.choices | wanted)
    except InputError as error:
        with st.sidebar:
            show_error(error)
    else:
        st.rerun()


def choose_class_level(loaded: Upload) -> None:
    """Offer the levels of folders that could name the classes, if there are any."""
    if not (folders := loaded.folders):
        return
    options = {
        level: _level_text(level, names)
        for level, names in enumerate(folders.levels, start=1)
        if len(names) > 1 or level == folders.level
    }
    if not options:
        return
    options[0] = "None: all the images form one class"
    current, proposed = loaded.choices.get("class_level"), folders.proposed_level
    if proposed and folders.proposed_classes != folders.levels[proposed - 1]:
        options = {_PROPOSED: _level_text(proposed, folders.proposed_classes), **options}
        options[proposed] = _level_text(proposed, folders.levels[proposed - 1], ", every folder")
        current = _PROPOSED if current is None else current
    key = "own class_level"
    st.session_state[key] = folders.level if current is None else current

    def ask() -> None:
        level = st.session_state[key]
        is_proposal = level == (_PROPOSED if _PROPOSED in options else proposed)
        _ask(class_level=None if is_proposal else level)

    label = "The folders that name the classes"
    st.selectbox(
        label, list(options), format_func=options.__getitem__, key=key, on_change=ask, width=520
    )


def _level_text(level: int, names: Sequence[str], remark: str = "") -> str:
    return f"Level {level}{remark}: {some_of([shortened(name, 24) for name in names], 5)}"


def offer_to_brighten(dataset: Dataset) -> None:
    """Show a button that makes the brightest value white, if the images are dark."""
    if scaling.is_dark(dataset.images):
        scale = dataset.scale
        white = scale.stored(float(dataset.images.max()))
        white = math.ceil(round(white, 1)) if scale.type_max else white
        st.button(
            f"Brighten them: make {scaling.value_text(white)} white",
            type="primary",
            icon=":material/brightness_6:",
            on_click=partial(_ask, value_range=(scale.black, white)),
        )


def show_controls(loaded: Upload) -> None:
    source, is_images = loaded.source, isinstance(loaded.content, Dataset)
    with st.sidebar:
        if isinstance(loaded.content, Dataset):
            _choose_size(loaded, max(loaded.content.image_shape[:2]))
            _choose_value_range(loaded, loaded.content.scale)
        if source.is_one_file and not source.holds_arrays and not source.holds_tables:
            label = "Read it as a tensor" if is_images else "Read it as images"
            action = partial(_ask, as_tensor=is_images)
            st.button(label, icon=":material/tune:", width="stretch", on_click=action)
        show_upload_buttons(loaded)
        st.button(
            "Forget my upload", icon=":material/delete:", width="stretch", on_click=upload.forget
        )


def _choose_size(loaded: Upload, side: int) -> None:
    current = loaded.choices.get("size") or side
    st.select_slider(
        "Working size (pixels)",
        sorted({*SIZES, current}),
        help="The longest side. Larger images are reduced to it, and every page is faster on small "
        "ones.",
        **_asking("size", current),
    )
    if current > side:
        st.caption(f"These images have {side} pixels a side, and are not enlarged.")


def _choose_value_range(loaded: Upload, scale: PixelScale) -> None:
    """Offer other values for black and white, unless the pictures are ordinary 8-bit ones."""
    if scale == EIGHT_BITS:
        return
    ends = {"Black at": scale.black, "White at": scale.white}

    def ask() -> None:
        black, white = (st.session_state[f"own {label}"] for label in ends)
        _ask(value_range=(black, white))

    for column, (label, value) in zip(st.columns(2), ends.items(), strict=True):
        st.session_state[f"own {label}"] = float(value)
        meaning = "A value as the files store it. Values beyond it are clipped."
        column.number_input(label, format="%g", key=f"own {label}", help=meaning, on_change=ask)
    if loaded.choices.get("value_range"):
        st.button("Use the usual range", type="tertiary", on_click=partial(_ask, value_range=None))


def _asking(choice: str, current: int) -> dict[str, Any]:
    """The arguments of a control that shows `current`, and asks for a reading with its value."""
    key = f"own {choice}"
    st.session_state[key] = current
    return {"key": key, "on_change": lambda: _ask(**{choice: st.session_state[key]})}


def _ask(**wanted: object) -> None:
    st.session_state[_WANTED] = wanted
