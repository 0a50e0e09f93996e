"""Everything that the app takes from Streamlit beyond its API reference.

Any release of Streamlit may change these, so `pyproject.toml` allows only the tested ones, and
`tests/app/test_internals.py` checks each of them.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import cli_util, config
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.mutable_expander_container import ExpanderContainer
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.typing import UploadedFile
from streamlit.web import cli
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_websocket

Container = DeltaGenerator
"""The type of `st.container()`, `st.empty()`, `st.sidebar`, a column and a tab."""
Expander = ExpanderContainer
"""The type of `st.expander()`."""

HIDDEN_OPTIONS = {
    # The runs for which the browser keeps a figure, which is then not sent again.
    "global.maxCachedMessageAge": 12,
    # With scikit-learn loaded, a full collection costs more than most reruns.
    "runner.postScriptGC": False,
}

# The names in Streamlit's own markup that our style sheets and scripts select.
TEST_IDS = (
    "stCaptionContainer",
    "stColumn",
    "stFileUploaderDropzone",
    "stFileUploaderDropzoneInstructions",
    "stHorizontalBlock",
    "stLayoutWrapper",
    "stMain",
    "stMainBlockContainer",
    "stMultiSelect",
    "stPopoverBody",
    "stSidebar",
    "stSlider",
    "stStatusWidget",
    "stText",
    "stTextInput",
)
CLASS_NAMES = (
    "stElementContainer",
    "stHorizontalBlock",
    "stMarkdown",
    "stPageLink",
    "stSpinner",
    "stVerticalBlock",
)
ATTRIBUTES = ("data-test-script-state",)


# Configuration


def ignore_config_file(ignored: Path) -> None:
    """Keep Streamlit from reading one of its usual configuration files."""
    usual_files = config.get_config_files

    def other_files(file_name: str) -> list[str]:
        return [file for file in usual_files(file_name) if Path(file).resolve() != ignored]

    config.get_config_files = other_files


def whenever_configured(callback: Callable[[], None]) -> None:
    """Call it at once if Streamlit has read its configuration, and after every later reading."""
    config.on_config_parsed(callback, lock=True)
    config.on_config_parsed(callback, force_connect=True, lock=True)


def is_option_set(name: str) -> bool:
    """Tell whether a file, a flag, a variable or `set_option` has given the option a value."""
    return config.is_manually_set(name)


def set_option(name: str, value: object) -> None:
    """Set any option. `st.set_option` refuses all but a few."""
    config.set_option(name, value, "tnviz")


# The server


def run_server(script: Path, flags: Sequence[str]) -> None:
    """Do what `streamlit run` does, in this process."""
    cli.main(["run", str(script), *flags], prog_name="streamlit")


def open_in_browser() -> None:
    """Open the app's address, which Streamlit does not do for an `st.App`."""
    host = st.get_option("browser.serverAddress")
    if host == "localhost":  # Streamlit's default
        host = server_util.get_display_address(st.get_option("server.address"))
    cli_util.open_browser(server_util.get_url(host))


def is_host_allowed(host_header: str) -> bool:
    """Tell whether Streamlit would accept a connection under this name."""
    return starlette_websocket.is_host_allowed(host_header)


def is_health_check(path: str) -> bool:
    """Tell whether a request's path is the one at which Streamlit answers monitors."""
    return path.rstrip("/").endswith("/_stcore/health")


# Files that the server holds


def serve_bytes(content: bytes, mime_type: str, key: str) -> str:
    """Serve bytes while this session shows them under `key`, and give their relative address."""
    return Runtime.instance().media_file_mgr.add(content, mime_type, key).removeprefix("/")


def take_over_file_removal() -> Callable[[], None]:
    """Stop Streamlit from removing unused files after each run, and give the function that does.

    A file that belongs to no session survives one call of that function, and not a second.
    """
    media = Runtime.instance().media_file_mgr
    remove = media.remove_orphaned_files
    media.remove_orphaned_files = lambda: None  # type: ignore[method-assign]
    return remove


def free_uploaded_files(files: Sequence[UploadedFile]) -> None:
    """Free the server's copies of files that an upload field of this session gave."""
    run = get_script_run_ctx()
    assert run, "Only a page has upload fields."
    for file in files:
        run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]


# Sessions


def silence_warnings_without_a_server() -> None:
    """Keep `AppTest` from warning, for each visit, that its own thread runs no page."""
    logging.getLogger(get_script_run_ctx.__module__).disabled = True


def stop_if_outdated() -> None:
    """End this run by an exception, if its visitor has since moved a control or left."""
    st.session_state.get("page")  # Streamlit checks at every read of the session's state


@dataclass(frozen=True)
class Session:
    """One connection of a tab. Its methods work from any thread, and after the tab has closed."""

    id: str
    _state: Any

    def is_connected(self) -> bool:
        return Runtime.instance().is_active_session(self.id)

    def empty(self) -> None:
        """Drop the session's state and its files. Streamlit keeps them until others connect."""
        runtime = Runtime.instance()
        runtime.uploaded_file_mgr.remove_session_files(self.id)
        runtime.media_file_mgr.clear_session_refs(self.id)
        self._state.__init__()  # its clear() keeps the widgets' callbacks


def current_session() -> Session:
    """Give the session whose page is running in this thread."""
    run = get_script_run_ctx()
    assert run, "Only a page has a session."
    return Session(run.session_id, run.session_state._state)
