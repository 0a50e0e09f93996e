"""A tab's uploads, kept in memory so that they survive a reload or a dropped connection.

Either of those starts a new session. The tab then claims its uploads with a random key, which
it holds in the browser's session storage and which is never part of a link.
"""

import ctypes
import gc
import secrets
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import TTLCache
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from tnviz._support.cache import Private, continue_for, forget_ended

MINUTES, MEGABYTES = 60, 2000  # time kept after the last use; memory for all tabs together
_SESSION_KEY, _OWNER_KEY = "kept uploads", "owner of results"


class Sized(Protocol):
    @property
    def nbytes(self) -> int: ...


@dataclass(frozen=True, eq=False)
class _Uploads:
    """A tab's uploads. They are immutable, so a duplicated tab cannot change the other's."""

    items: Mapping[str, Sized]
    results: Private
    key: str = field(default_factory=secrets.token_urlsafe)

    @property
    def nbytes(self) -> int:
        return sum(item.nbytes for item in self.items.values())


_recent: TTLCache[str, _Uploads] = TTLCache(
    MEGABYTES * 10**6, 60 * MINUTES, getsizeof=lambda uploads: uploads.nbytes
)
# An open tab's session holds its uploads anyway, however old or large they are.
_in_use: WeakValueDictionary[str, _Uploads] = WeakValueDictionary()
# The sessions with something of their own, by id: their state, and when they were last connected.
_sessions: dict[str, tuple[Any, float]] = {}
_lock = threading.Lock()


def owner() -> Private | None:
    """Give what marks this tab's results as private, if it has ever sent anything of its own."""
    return st.session_state.get(_OWNER_KEY)


def keep_work_private() -> Private:
    """Keep this tab's results off the disk from now on. Call it before using what it has sent."""
    if not (results := owner()):
        _own(results := Private())
    continue_for(results)
    return results


def get(name: str) -> Any:
    uploads = st.session_state.get(_SESSION_KEY)
    return uploads and uploads.items.get(name)


def put(name: str, item: Sized | None) -> None:
    """Keep the item for this tab, or forget it if it is None."""
    if get(name) is item:
        return
    earlier = st.session_state.get(_SESSION_KEY) or _Uploads({}, keep_work_private())
    items = {key: each for key, each in {**earlier.items, name: item}.items() if each is not None}
    with _lock:
        _recent.pop(earlier.key, None)
    if not items:  # so that what was computed from them is forgotten too
        _own(Private())
    st.session_state[_SESSION_KEY] = _Uploads(items, keep_work_private())
    renew()


def renew() -> str | None:
    """Restart the expiry time of this tab's uploads, and give their key if there are any."""
    if not (uploads := st.session_state.get(_SESSION_KEY)):
        return None
    with _lock:
        _in_use[uploads.key] = uploads
        if 0 < uploads.nbytes <= _recent.maxsize:
            _recent[uploads.key] = uploads
    return uploads.key


def claim(key: str) -> None:
    """Give a new session the uploads that its tab made earlier, if they are still kept."""
    with _lock:
        uploads = _in_use.get(key)
    if uploads and _SESSION_KEY not in st.session_state:
        _own(uploads.results)
        st.session_state[_SESSION_KEY] = uploads


def _own(results: Private) -> None:
    st.session_state[_OWNER_KEY] = results
    if st.context.headers and (run := get_script_run_ctx()):  # in a real server
        with _lock:
            _sessions[run.session_id] = run.session_state._state, time.monotonic()


def release_expired() -> None:
    """Drop the expired uploads, which an idle TTLCache would not do, and then their results."""
    with _lock:
        has_ended = bool(_recent.expire())
        for session_id in list(_sessions):
            has_ended |= _empty_if_closed(session_id)
    if has_ended:
        gc.collect()
    if forget_ended():
        gc.collect()
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)  # glibc would otherwise keep the freed pages


def _empty_if_closed(session_id: str) -> bool:
    """Empty a session that can no longer reconnect. Streamlit keeps it until others come."""
    runtime = Runtime.instance()
    state, seen = _sessions[session_id]
    if runtime.is_active_session(session_id):
        _sessions[session_id] = state, time.monotonic()
    elif time.monotonic() - seen > st.get_option("server.disconnectedSessionTTL"):
        del _sessions[session_id]
        runtime.uploaded_file_mgr.remove_session_files(session_id)
        runtime.media_file_mgr.clear_session_refs(session_id)
        state.__init__()  # its clear() keeps the widgets' callbacks
    return session_id not in _sessions
