"""What /data adds for an upload: a tensor's slices, and the ways to read it again."""

import math

import streamlit as st

from tnviz.checks import shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.own.array_files import is_array_file
from tnviz.data.own.limits import SIZES
from tnviz.data.tensors import NamedTensor
from tnviz.errors import InputError
from tnviz.exports.data import of_tensor
from tnviz.figures.gallery import planes_board, tensor_planes
from tnviz.ui import saving
from tnviz.ui.components import board
from tnviz.ui.display import heading, literal, mistake, section
from tnviz.ui.navigation import page_named
from tnviz.ui.own import questions, upload
from tnviz.ui.own.upload import Upload

_SIZE, _WANTED_SIZE = "own size", "own size wanted"


def show_tensor(loaded: Upload, tensor: NamedTensor) -> None:
    name, variable = literal(loaded.source.name), loaded.choices["variable"]
    gaps = "No entry is missing."
    if tensor.gaps:
        share = tensor.gaps / math.prod(tensor.shape)
        gaps = f"Missing entries: **{tensor.gaps:,}** ({share:.1%}). The fits leave them out."
    low, high = tensor.extremes
    heading(
        "Your tensor",
        f"{f'{literal(variable)} in ' if variable else ''}{name} is "
        f"**{shape_text(tensor.shape)}**, "
        f"with values from {low:.4g} to {high:.4g}. {gaps}",
    )
    st.page_link(
        page_named("compare"),
        label="**Decompose it on the Compare page**",
        icon=":material/arrow_forward:",
    )
    section(
        "Slices",
        tensor_planes(tensor)[0].directions + " Missing entries are hatched." * bool(tensor.gaps),
    )
    board("slices", planes_board(tensor))
    saving.offer(
        of_tensor(tensor, loaded.code).with_settings(data=loaded.source.name, **loaded.choices)
    )


def show_controls(loaded: Upload) -> None:
    with st.sidebar:
        if isinstance(loaded.content, Dataset):
            _choose_size(loaded, max(loaded.content.image_shape[:2]))
        if len(loaded.source.files) == 1 and is_array_file(loaded.source.name):
            st.button(
                "Read it another way",
                icon=":material/tune:",
                width="stretch",
                on_click=questions.reopen,
                args=(loaded.source,),
            )
        st.button(
            "Open other data",
            icon=":material/upload:",
            width="stretch",
            on_click=st.session_state.update,
            args=({upload.IS_REPLACING: True},),
        )
        st.button(
            "Forget my upload", icon=":material/delete:", width="stretch", on_click=upload.forget
        )


def _choose_size(loaded: Upload, side: int) -> None:
    problem = None
    if wanted := st.session_state.pop(_WANTED_SIZE, None):
        try:
            upload.load_images(
                loaded.source, loaded.source.arrays(), **loaded.choices | {"size": wanted}
            )
            st.rerun()
        except InputError as error:
            problem = error
    current = loaded.choices.get("size") or side
    st.session_state[_SIZE] = current
    st.select_slider(
        "Working size (pixels)",
        sorted({*SIZES, current}),
        key=_SIZE,
        on_change=lambda: st.session_state.update({_WANTED_SIZE: st.session_state[_SIZE]}),
        help="The longest side. Larger images are reduced to it, and every page is faster on small "
        "ones.",
    )
    if current > side:
        st.caption(f"These images have {side} pixels a side, and are not enlarged.")
    if problem:
        mistake(problem)
