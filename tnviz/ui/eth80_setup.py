"""Gets ETH-80 for a visitor who has chosen it, by download or upload."""

import streamlit as st

from tnviz.data import eth80
from tnviz.data.dataset import Dataset
from tnviz.errors import InputError
from tnviz.memo import memo
from tnviz.ui.display import heading, mistake
from tnviz.ui.waiting import progress_bar

_UPLOADED = "uploaded ETH-80"


@memo(entries=1)
def _installed() -> Dataset:
    dataset = eth80.eth80_if_present()
    if dataset is None:
        raise LookupError  # unlike None, an exception is not cached
    return dataset


@memo(entries=1)
def _downloaded() -> Dataset:
    """Kept in memory too, since the cache folder may be read-only."""
    return eth80.load_eth80()


def require_eth80() -> Dataset:
    """The set, if it is at hand. If not, the page offers ways to get it and ends there."""
    if _UPLOADED in st.session_state:
        st.sidebar.button("Forget my upload", on_click=st.session_state.pop, args=(_UPLOADED, None))
        return st.session_state[_UPLOADED]
    try:
        return _downloaded.known() or _installed()
    except LookupError:
        _offer()
    except InputError as error:
        _offer(InputError(f"{error} Correct or unset TNVIZ_ETH80, and start the app again."))
    st.stop()


def _offer(problem: InputError | None = None) -> None:
    heading(
        "Get ETH-80",
        "3,280 photographs of 80 objects (Leibe and Schiele, 2003). "
        "They cannot ship with tnviz, so they are fetched once.",
    )
    left, right = st.columns(2)
    with left.card("Download it", icon=":material/download:"):
        st.markdown(
            "From its publisher or, if that fails, from a copy on GitHub (about 300 MB). "
            "It is kept on this computer, and later starts are instant."
        )
        wants_download = st.button("Download ETH-80", type="primary", disabled=problem is not None)
    with right.card("Or give your own copy", icon=":material/folder_open:"):
        archive = st.file_uploader("A zip or tar archive from the publisher or from GitHub")
        st.caption(
            "An upload lasts until you reload or close this tab. For a folder, or to keep a copy, "
            "set the environment variable `TNVIZ_ETH80` to its path and start the app again."
        )
    try:
        if wants_download:
            with progress_bar():
                _downloaded()
            st.rerun()
        if archive:
            with progress_bar():
                st.session_state[_UPLOADED] = eth80.eth80_from_upload(archive, archive.name)
            st.rerun()
    except InputError as error:
        problem = error
    if problem:
        mistake(problem)
