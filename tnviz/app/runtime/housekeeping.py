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
    chores = [kept_uploads.release_expired, remove_unused_files]
    threading.Thread(target=repeat, args=(chores,), daemon=True).start()


def repeat(chores: Sequence[Callable[[], None]]) -> None:
    """Do the chores once a round, for good. One that fails is logged, and tried again."""
    while True:
        time.sleep(SECONDS_BETWEEN_ROUNDS)
        for chore in chores:
            try:
                chore()
            except Exception:
                _log.exception("tnviz could not free some memory, and will try again.")
