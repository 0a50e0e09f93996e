"""Lets long work report its progress, without a callback in every signature."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tnviz._support.imports import late_import

Listener = Callable[[str, float | None], object]
Item = TypeVar("Item")

_listener: ContextVar[Listener | None] = ContextVar("tnviz_progress", default=None)


def report(activity: str, share_done: float | None = None) -> None:
    """Report progress to the current listener, if any. It may raise to abandon the work."""
    listener = _listener.get()
    if listener:
        listener(activity, share_done)


def steps(items: Sequence[Item], activity: str) -> Iterator[Item]:
    """Yield the items, and report each. With no listener, slow work gets a bar on the terminal."""
    if not _listener.get():
        yield from late_import("tqdm").tqdm(items, activity, leave=False, delay=1, unit="rank")
        return
    for done, item in enumerate(items):
        report(activity, done / len(items))
        yield item


@contextmanager
def listening(listener: Listener, *, alone: bool = False) -> Iterator[None]:
    """Send this thread's reports to `listener` for the length of the block.

    Any earlier listener gets them too, unless `alone`.
    """
    earlier = None if alone else _listener.get()

    def tell_both(activity: str, share_done: float | None) -> None:
        if earlier:
            earlier(activity, share_done)
        listener(activity, share_done)

    token = _listener.set(tell_both)
    try:
        yield
    finally:
        _listener.reset(token)
