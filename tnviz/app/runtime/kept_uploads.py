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

from tnviz.app.runtime.cache import Private, continue_for, forget_ended
from tnviz.app.runtime.internals import Session, current_session

MINUTES = 60  # the time that they are kept after their last use
MEGABYTES = 2000  # for all tabs together
_SESSION_KEY = "kept uploads"
_OWNER_KEY = "owner of results"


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
# The sessions with something of their own, by id, and when they were last connected.
_sessions: dict[str, tuple[Session, float]] = {}
_lock = threading.Lock()


def owner() -> Private | None:
    """Give what marks this tab's results as private, if it has ever sent anything of its own."""
    return st.session_state.get(_OWNER_KEY)


def keep_work_private() -> Private:
    """Keep this tab's results off the disk from now on. Call it before using what it has sent."""
    results = owner()
    if results is None:
        results = Private()
        _own(results)
    continue_for(results)
    return results


def get(name: str) -> Any:
    uploads = st.session_state.get(_SESSION_KEY)
    return uploads.items.get(name) if uploads else None


def put(name: str, item: Sized | None) -> None:
    """Keep the item for this tab, or forget it if it is None."""
    if get(name) is item:
        return
    earlier = st.session_state.get(_SESSION_KEY) or _Uploads({}, keep_work_private())
    items = dict(earlier.items)
    if item is None:
        del items[name]
    else:
        items[name] = item
    with _lock:
        _recent.pop(earlier.key, None)
    if not items:  # so that what was computed from them is forgotten too
        _own(Private())
    st.session_state[_SESSION_KEY] = _Uploads(items, keep_work_private())
    renew()


def renew() -> str | None:
    """Restart the expiry time of this tab's uploads, and give their key if there are any."""
    uploads = st.session_state.get(_SESSION_KEY)
    if not uploads:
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
    if st.context.headers:  # in a real server
        session = current_session()
        with _lock:
            _sessions[session.id] = session, time.monotonic()


def release_expired() -> None:
    """Drop the expired uploads, which an idle TTLCache would not do, and then their results."""
    with _lock:
        has_ended = bool(_recent.expire())
        for session_id in list(_sessions):
            has_ended |= _empty_if_closed(session_id)
    if has_ended:
        gc.collect()  # which ends the owners that only a cycle of references holds
    had_results = forget_ended()
    if had_results:
        gc.collect()
    if has_ended or had_results:
        _return_freed_pages()


def _return_freed_pages() -> None:
    """Give freed memory back to the system, which glibc does only when it is asked."""
    if sys.platform == "linux":
        libc = ctypes.CDLL(None)
        if hasattr(libc, "malloc_trim"):
            libc.malloc_trim(0)


def _empty_if_closed(session_id: str) -> bool:
    """Empty a session that can no longer reconnect. Tell whether this one was such."""
    session, last_seen = _sessions[session_id]
    if session.is_connected():
        _sessions[session_id] = session, time.monotonic()
    elif time.monotonic() - last_seen > st.get_option("server.disconnectedSessionTTL"):
        del _sessions[session_id]
        session.empty()
    return session_id not in _sessions
