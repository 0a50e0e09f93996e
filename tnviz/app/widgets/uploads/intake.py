"""The screen where a visitor uploads files."""

from functools import partial
from typing import NoReturn

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.runtime import kept_uploads
from tnviz.app.widgets.display import heading, literal, show_error
from tnviz.app.widgets.uploads import new_set, questions, saved_model, upload
from tnviz.app.widgets.uploads.table_options import apart_from_layout
from tnviz.app.widgets.uploads.upload import DRAFT, Upload
from tnviz.app.widgets.uploads.uploaders import take_files
from tnviz.io import limits
from tnviz.io.loading import LabelledReader
from tnviz.io.pictures.picture_files import FORMAT_NAMES
from tnviz.io.source import File, Source
from tnviz.io.tables.cells import ENDINGS
from tnviz.io.tables.layout import Layout

_PROBLEM = "own problem"


def require_upload(*, may_replace: bool = False) -> Upload:
    """Give the visitor's upload. If there is none, or they want another, ask and stop the page."""
    if may_replace and (st.session_state.get(upload.IS_REPLACING) or kept_uploads.get(DRAFT)):
        ask_for_files()
    return upload.loaded() or ask_for_files()


def ask_for_files() -> NoReturn:
    if draft := kept_uploads.get(DRAFT):
        questions.ask(draft)
        st.stop()
    new = kept_uploads.get(new_set.KEPT)
    if new and new.is_open:
        new_set.show(new)
        st.stop()
    earlier = upload.loaded()
    lead = (
        "Only the browser tab that sent an upload can see it. The upload survives a reload or a "
        f"lost connection of up to {kept_uploads.MINUTES} minutes. If a link brought you here, "
        "**the file must be uploaded again**; the settings in the link then apply to that file."
    )
    if earlier:
        lead = f"{literal(earlier.source.name)} stays loaded until other data has been read."
    heading("Open your own data", lead)
    with st.empty():  # which clears an old error at once, and keeps the fields in their places
        if problem := st.session_state.pop(_PROBLEM, None):
            show_error(problem)
    status = st.container()
    files = _file_uploaders()
    if earlier:
        back = ":material/arrow_back:"
        st.button("Keep the loaded data", icon=back, on_click=upload.stop_replacing)
    if files:
        with status:
            try:
                if saved_model.holds_model(files):
                    _open_model(files)
                else:
                    _load_or_ask(*apart_from_layout(files))
            except InputError as error:
                st.session_state[_PROBLEM] = InputError(str(error))  # a traceback holds arrays
        st.rerun()
    st.stop()


def _file_uploaders() -> list[File]:
    left, right = st.columns(2)
    with left.card("Files", icon=":material/upload_file:", height="stretch"):
        label = "Tables, pictures, an archive of either, or one file of arrays"
        files = take_files("own-files", label)
        endings = ", ".join(f"`{ending}`" for ending in ENDINGS)
        st.caption(
            f"**Tables:** {endings}; in long or wide format, or one matrix per sample. You can "
            "add a saved layout.  \n"
            f"**Arrays** of order 2 to {limits.MAX_ORDER}: `.mat`, `.npy`, `.npz`, NetCDF, HDF5, "
            "or an ENVI cube with its `.hdr`; as a tensor or as images.  \n"
            f"**Pictures:** {FORMAT_NAMES}, loose or in a "
            "zip or tar. Several frames or bands are read as a stack."
        )
    with right.card("A folder", icon=":material/drive_folder_upload:", height="stretch"):
        label = "With a table for each sample, or a folder of pictures for each class"
        folder = take_files("own-folder", label, many="directory")
        st.caption(
            "A browser sends a folder file by file, so a zip is much faster for more than a few "
            "hundred pictures."
        )
    making = (
        "Go on with the set that you made"
        if kept_uploads.get(new_set.KEPT)
        else "Make a small set with the camera"
    )
    st.button(
        making, icon=":material/photo_camera:", on_click=partial(new_set.change, is_open=True)
    )
    st.caption(
        f"Up to {limits.MAX_IMAGES:,} images of {limits.MAX_PIXELS // 10**6} megapixels each, or "
        f"{limits.MAX_VALUES // 10**6} million entries."
    )
    return files or folder


def _open_model(files: list[File]) -> None:
    if st.session_state["page"] != "analyse":
        raise InputError("That is a saved model. On the Analyse page, click Open a saved model.")
    upload.stop_replacing()
    saved_model.ask_for_model()
    saved_model.keep(files)


def _load_or_ask(source: Source, layout: Layout | None) -> None:
    reader = LabelledReader(source)
    if reader.arrays or source.holds_tables:
        questions.start(reader, layout)
        return
    try:
        upload.load_images(source, None)
    except InputError:
        if not source.is_one_file:
            raise
        upload.load_picture_as_tensor(source)  # a tensor may have missing values, unlike images
