"""The choice of data set, which follows the visitor from page to page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz._support.wording import shape_text
from tnviz.app.navigation import page_named
from tnviz.app.runtime import url_state
from tnviz.app.runtime.built_in import orl, shapes
from tnviz.app.runtime.internals import Container
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.settings.kinds import Switch
from tnviz.app.widgets.display import heading, literal, show_notes
from tnviz.app.widgets.eth80_setup import require_eth80
from tnviz.app.widgets.uploads import questions
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN, Upload, ask_to_replace
from tnviz.data.dataset import Dataset

MEASURED_DATA = "measured"  # in links: a built-in tensor, which `tensor` names
_ARROW = ":material/arrow_forward:"


def _own_images() -> Dataset:
    """Give the visitor's images. If their upload is a tensor, say so and stop the page."""
    upload = require_upload()
    if isinstance(upload.content, Dataset):
        return upload.content
    name = literal(upload.source.name)
    shape = shape_text(upload.content.shape)
    heading("This view needs images", f"{name} is loaded as a tensor of {shape}.")
    link_to_analyses()
    st.page_link(page_named("data"), label="Read it as images, or open other data", icon=_ARROW)
    st.stop()


def link_to_analyses() -> None:
    """Link to the pages that take an uploaded tensor."""
    url_state.write("tensor", OWN)
    with st.container(horizontal=True):
        st.page_link(page_named("analyse"), label="**Find its components on Analyse**", icon=_ARROW)
        st.page_link(page_named("compare"), label="Decompose it on the Compare page", icon=_ARROW)
        st.page_link(page_named("classify"), label="Classify its samples", icon=_ARROW)


def open_page_on(page: str, tensor: str) -> None:
    """Go to a page, with a built-in tensor or the visitor's own as its data."""
    url_state.update({"tensor": tensor, "data": OWN if tensor == OWN else MEASURED_DATA})
    st.switch_page(page_named(page))


def show_upload_buttons(loaded: Upload) -> None:
    """Offer to read the upload in another way, or to replace it."""
    source = loaded.source
    if source.holds_tables or source.holds_arrays:
        st.button(
            "Read it another way",
            icon=":material/tune:",
            width="stretch",
            on_click=partial(questions.reopen, loaded),
            help="Choose other columns, variables or labels, or rename the modes.",
        )
    st.button("Open other data", icon=":material/upload:", width="stretch", on_click=ask_to_replace)


_SETS: dict[str, tuple[str, Callable[[], Dataset]]] = {
    "orl": ("ORL", orl),
    "eth80": ("ETH-80", require_eth80),
    "shapes": ("Shapes", shapes),
    OWN: ("Yours", _own_images),
}
DATA = Switch(
    "data",
    "Data set",
    "ORL: grey faces. ETH-80: colour photographs of objects. Shapes: synthetic, in colour. "
    "Yours: tables, pictures or arrays that you upload.",
    options={name: label for name, (label, _) in _SETS.items()},
    default="orl",
    resets_zoom=True,
)


def choose_name(clears: Sequence[str] = (), place: Container = st.sidebar) -> str:
    """Show the choice, and give the set's name. A change forgets the settings in `clears`."""
    with place:
        return replace(DATA, clears=clears).show()


def choose_dataset(clears: Sequence[str] = (), place: Container = st.sidebar) -> Dataset:
    """Show the choice, and load the set."""
    return named_dataset(choose_name(clears, place))


def named_dataset(name: str) -> Dataset:
    """Load a set, and show its notes in the sidebar."""
    _, load = _SETS[name]
    dataset = load().freeze()
    if dataset.notes and name == OWN:
        has_skipped = any(note.startswith("Skipped") for note in dataset.notes)
        title = "Some files were skipped" if has_skipped else "How your files were read"
        with st.sidebar.expander(title, icon=":material/info:"):
            show_notes(dataset.notes, key="notes-on-files")
    elif dataset.notes:
        st.sidebar.caption(f":material/info: {' '.join(dataset.notes)}")
    return dataset


def show_downloads_of(dataset: Dataset | None, downloads: Downloads) -> None:
    """Show the download menus, with the data set added to the saved settings."""
    if dataset:
        choices = require_upload().choices if DATA.read() == OWN else {}
        given = {name: value for name, value in choices.items() if value is not None}
        settings = {"data": dataset.name, **given, "image_shape": dataset.image_shape}
        settings |= dataset.scale.settings
        downloads = downloads.with_settings(**settings)
    download_menus.show_downloads(downloads)
