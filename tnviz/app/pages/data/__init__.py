"""/data: a set's images by class, or a tensor's slices; and the way in for a visitor's own."""

import streamlit as st

from tnviz.app.pages.data import images, own
from tnviz.app.runtime import url_state
from tnviz.app.widgets.datasets import choose_name, named_dataset
from tnviz.app.widgets.uploads import intake, upload
from tnviz.data.tensors import NamedTensor


def show() -> None:
    name = choose_name(clears=["page"])
    if name != upload.OWN:
        images.show(named_dataset(name))
        st.sidebar.button(
            "Open your own data", icon=":material/upload:", width="stretch", on_click=_open_own
        )
        return
    loaded = intake.require_upload(may_replace=True)
    own.read_again_if_asked(loaded)
    if isinstance(loaded.content, NamedTensor):
        own.show_tensor(loaded, loaded.content)
    else:
        images.show(loaded.content, loaded)
    own.show_controls(loaded)


def _open_own() -> None:
    url_state.write("data", upload.OWN)
    upload.ask_to_replace()
