"""/data: a set's images by class, or a tensor's slices; and the way in for a visitor's own."""

import streamlit as st

from tnviz.app.pages.data import images, rereading, tensor
from tnviz.app.pages.data.settings import CLASS, PAGE
from tnviz.app.settings.datasets import DATA, choose_name, named_dataset
from tnviz.app.widgets.uploads import intake, upload
from tnviz.data.tensors import NamedTensor

SETTINGS = (DATA, CLASS, PAGE)


def show() -> None:
    name = choose_name(clears=[PAGE.name])
    if name != upload.OWN:
        images.show(named_dataset(name))
        st.sidebar.button(
            "Open your own data", icon=":material/upload:", width="stretch", on_click=_open_own
        )
        return
    loaded = intake.require_upload(may_replace=True)
    rereading.read_again_if_asked(loaded)
    if isinstance(loaded.content, NamedTensor):
        tensor.show(loaded.content, loaded)
    else:
        images.show(loaded.content, loaded)
    rereading.show_controls(loaded)


def _open_own() -> None:
    DATA.write(upload.OWN)
    upload.ask_to_replace()
