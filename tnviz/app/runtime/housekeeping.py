"""Frees the memory of expired uploads and of fetched downloads, from a thread of its own."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from tnviz.app.runtime import internals, kept_uploads

SECONDS_BETWEEN_ROUNDS = 30
_log = logging.getLogger(__name__)


def start() -> None:
    # A file that is made on a click belongs to no session, so the second removal deletes it.
    # Streamlit removes files after every run of any visitor, which can be before the browser has
    # asked for this one. With one removal a round, it lasts for a whole round at least.
    remove_unused_files = internals.take_over_file_removal()
    tasks = [kept_uploads.release_expired, remove_unused_files]
    threading.Thread(target=repeat, args=(tasks,), daemon=True).start()


def repeat(tasks: Sequence[Callable[[], None]]) -> None:
    """Run the tasks once a round, for ever. One that fails is logged, and tried again."""
    while True:
        time.sleep(SECONDS_BETWEEN_ROUNDS)
        for task in tasks:
            try:
                task()
            except Exception:
                _log.exception("tnviz could not free some memory, and will try again.")
