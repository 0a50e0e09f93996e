"""The controls of /data that read an upload again in another way."""

import math
from collections.abc import Sequence
from functools import partial

import streamlit as st

from tnviz._support.errors import InputError
from tnviz._support.wording import shortened, some_of
from tnviz.app.settings.datasets import show_upload_buttons
from tnviz.app.widgets.display import show_error
from tnviz.app.widgets.uploads import upload
from tnviz.app.widgets.uploads.upload import Upload
from tnviz.data.dataset import Dataset
from tnviz.data.pixel_scale import EIGHT_BITS, PixelScale
from tnviz.io.limits import SIZES
from tnviz.io.pictures import scaling

_WANTED = "own reading wanted"
_PROPOSED = -1  # among the levels of folders


def read_again_if_asked(loaded: Upload) -> None:
    """Do the reading that a control asked for. Its callback could have shown no progress."""
    wanted = st.session_state.pop(_WANTED, None)
    if wanted is None:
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
    folders = loaded.folders
    if not folders:
        return
    options = {
        level: _level_text(level, names)
        for level, names in enumerate(folders.levels, start=1)
        if len(names) > 1 or level == folders.level
    }
    if not options:
        return
    options[0] = "None: all the images form one class"
    current = loaded.choices.get("class_level")
    proposed = folders.proposed_level
    if proposed and folders.proposed_classes != folders.levels[proposed - 1]:
        options = {_PROPOSED: _level_text(proposed, folders.proposed_classes), **options}
        options[proposed] = _level_text(proposed, folders.levels[proposed - 1], ", every folder")
        if current is None:
            current = _PROPOSED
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
        if scale.type_max:  # the files hold whole numbers
            white = math.ceil(round(white, 1))
        st.button(
            f"Brighten them: make {scaling.value_text(white)} white",
            type="primary",
            icon=":material/brightness_6:",
            on_click=partial(_ask, value_range=(scale.black, white)),
        )


def show_controls(loaded: Upload) -> None:
    source = loaded.source
    is_images = isinstance(loaded.content, Dataset)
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
    key = "own size"
    st.session_state[key] = current
    st.select_slider(
        "Working size (pixels)",
        sorted({*SIZES, current}),
        key=key,
        help=(
            "The length of an image's longest side. Larger images are reduced to this size. Every "
            "page is faster with small images."
        ),
        on_change=lambda: _ask(size=st.session_state[key]),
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
        meaning = (
            "A pixel value, as stored in the files. Values outside the range from black to white "
            "are clipped."
        )
        column.number_input(label, format="%g", key=f"own {label}", help=meaning, on_change=ask)
    if loaded.choices.get("value_range"):
        st.button("Use the usual range", type="tertiary", on_click=partial(_ask, value_range=None))


def _ask(**wanted: object) -> None:
    st.session_state[_WANTED] = wanted
