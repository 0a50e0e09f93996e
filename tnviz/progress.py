"""Lets long work report its progress, without a callback in every signature."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float | None], object]

_listener: ContextVar[Listener | None] = ContextVar("tnviz_progress", default=None)


def report(activity: str, share_done: float | None = None) -> None:
    """Report progress to the current listener, if any. It may raise to abandon the work."""
    if listener := _listener.get():
        listener(activity, share_done)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to `listener` for the length of the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
