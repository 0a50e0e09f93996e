"""Gets ETH-80 for a visitor who has chosen it, by download or upload."""

import os
from typing import NamedTuple

import streamlit as st

import tnviz
from tnviz._support.errors import InputError
from tnviz.app.runtime import kept_uploads, url_state
from tnviz.app.runtime.cache import cached_in_memory
from tnviz.app.runtime.exposure import is_private
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets.display import heading, show_error
from tnviz.data import eth80
from tnviz.data.dataset import Dataset
from tnviz.scripts.calls import Call

_UPLOADED = "uploaded ETH-80"


class _Upload(NamedTuple):
    name: str
    dataset: Dataset

    @property
    def nbytes(self) -> int:
        return self.dataset.images.nbytes


@cached_in_memory
def _installed(_given: eth80.GivenCopy | None) -> Dataset:
    dataset = eth80.eth80_if_present()
    if dataset is None:
        raise LookupError  # unlike None, an exception is not cached
    return dataset


@cached_in_memory
def _downloaded() -> Dataset:
    """Download the set, and keep it in memory too, as the cache folder may be read-only."""
    return eth80.load_eth80()


def require_eth80() -> Dataset:
    """Give ETH-80 if it is available. Otherwise show how to get it, and stop the page."""
    if upload := kept_uploads.get(_UPLOADED):
        st.sidebar.button("Forget my upload", on_click=kept_uploads.put, args=(_UPLOADED, None))
        return upload.dataset
    try:
        given = None if os.environ.get("TNVIZ_ETH80") else eth80.given_copy()
        dataset = _downloaded.known() or _installed(given)
        if given and is_private():
            meaning = (
                "Removes this copy from tnviz's cache, so that you can upload or download another."
            )
            st.sidebar.button("Forget this copy", help=meaning, on_click=eth80.forget_given_copy)
        return dataset
    except LookupError:
        _show_setup()
    except InputError as error:
        # The cause quotes a path on the server, which is not for visitors to read.
        cause = str(error) if is_private() else "The server's copy of ETH-80 cannot be read."
        _show_setup(InputError(f"{cause} Correct or unset TNVIZ_ETH80, and start the app again."))
    st.stop()


def eth80_loading() -> Call[Dataset]:
    """Record the call that loads the copy in use. It names the file of an uncached upload."""
    upload = kept_uploads.get(_UPLOADED)
    return Call(tnviz.load_eth80, upload.name) if upload else Call(tnviz.load_eth80)


def _show_setup(problem: InputError | None = None) -> None:
    url_state.wait_for_claim()
    heading(
        "Get ETH-80",
        "3,280 photographs of 80 objects (Leibe and Schiele, 2003). The photographs cannot be "
        "included in tnviz, so you must fetch them once.",
    )
    left, right = st.columns(2)
    with left:
        if is_private():
            wants_download = _offer_download(is_disabled=problem is not None)
        else:
            wants_download = False
            _refer_to_operator()
    with right.card("Or give your own copy", icon=":material/folder_open:"):
        archive = st.file_uploader("A zip or tar archive from the publisher or from GitHub")
        # With a wrong TNVIZ_ETH80, the cache is not consulted.
        keep = is_private() and not problem
        if keep:
            retention = (
                "Your copy is kept on this computer for later use. To use a folder instead, set "
                "the environment variable `TNVIZ_ETH80` to its path and restart the app. You need "
                "to set the variable only once."
            )
        else:
            retention = (
                "Your copy stays with this browser tab, even after a reload, and no one else sees "
                "it."
            )
        st.caption(retention)
    try:
        if wants_download:
            with progress_bar():
                _downloaded()
            st.rerun()
        if archive:
            kept_uploads.keep_work_private()
            with progress_bar():
                dataset = eth80.eth80_from_upload(archive, archive.name, keep=keep)
            if not (keep and eth80.given_copy()):
                kept_uploads.put(_UPLOADED, _Upload(archive.name, dataset))
            st.rerun()
    except InputError as error:
        problem = error
    if problem:
        show_error(problem)


def _offer_download(is_disabled: bool) -> bool:
    with st.card("Download it", icon=":material/download:"):
        st.markdown(
            "ETH-80 comes from its publisher or, if that fails, from GitHub (about 300 MB). The "
            "download is kept on this computer, so later starts are instant."
        )
        reason = (
            "`TNVIZ_ETH80` is set, so the app would ignore a downloaded copy."
            if is_disabled
            else None
        )
        return st.button("Download ETH-80", type="primary", disabled=is_disabled, help=reason)


def _refer_to_operator() -> None:
    with st.card("Ask whoever runs this server", icon=":material/dns:"):
        st.markdown(
            "The server is shared, so only its operator can download ETH-80 for everyone, with "
            "this command:"
        )
        st.code("tnviz download eth80", language=None)
        st.caption("Then reload this page. The server needs no restart.")
