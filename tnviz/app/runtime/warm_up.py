"""Fills the disk cache with every page's opening view and every lesson, from a process of its own.

That process has the lowest priority, so it works only while the server is idle.
"""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

from tnviz._support.disk_cache import budget_in_bytes

_SECONDS_BEFORE = 10  # for the server's own start
_PATIENCE = 3600  # seconds for one page, on a server that is seldom idle
_IN_THE_TEACHERS_PLAN = {"tensor": "planted", "planted": "6", "view": "advice"}
_VISIT = """
import streamlit as st
from tnviz.app.navigation import PAGES
PAGES[st.session_state["number"]].show()
"""


def start() -> None:
    """Start it in a while, unless the disk cache is switched off."""
    if budget_in_bytes():
        timer = threading.Timer(_SECONDS_BEFORE, _run_process)
        timer.daemon = True
        timer.start()


def _run_process() -> None:
    # It must import this very package, and nothing from the working folder.
    folders = filter(None, [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[3])])
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(folders), "PYTHONIOENCODING": "utf-8"},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),  # Windows has no os.nice
    ) as process:
        assert process.stderr
        last_words = process.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
        if process.wait():
            print(
                f"  Views will be computed when first visited, because of: {last_words}", flush=True
            )
        else:
            print("  Every lesson and opening view is ready.", flush=True)


def opening_views() -> list[tuple[int, dict[str, str]]]:
    """List each view by its page's place in the menu, and its link's parameters."""
    from tnviz.app.navigation import PAGES
    from tnviz.course.lessons import course

    learn = [page.name for page in PAGES].index("learn")
    return [(at, {}) for at in range(len(PAGES))] + [(learn, {"lesson": n}) for n in course()]


def visit_all() -> None:
    from streamlit.testing.v1 import AppTest

    from tnviz._support.cache import serving
    from tnviz.app.navigation import PAGES
    from tnviz.app.runtime.threads import one_thread_each
    from tnviz.course.lessons import course
    from tnviz.site.states import Pieces, every_state

    one_thread_each()
    compare = [page.name for page in PAGES].index("compare")
    for number, link in [*opening_views(), (compare, _IN_THE_TEACHERS_PLAN)]:
        visitor = AppTest.from_string(_VISIT, default_timeout=_PATIENCE)
        visitor.session_state["number"] = number
        visitor.query_params.update(link)
        visitor.run()
    with serving():
        for lesson in course().values():
            every_state(lesson, Pieces(), id)


def end_with_the_server() -> None:
    """End this process when its input closes, as it does however the server ends."""
    # Ctrl+C reaches every process of the terminal, and this one would report it as a failure.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # On Windows, importing NumPy or SciPy hangs while a thread reads the standard input
    # (github.com/numpy/numpy/issues/24290). So the pipe moves to a descriptor of its own.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait_for_the_end() -> None:
        os.read(pipe, 1)
        os._exit(0)

    threading.Thread(target=wait_for_the_end, daemon=True).start()


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(19)
    end_with_the_server()
    visit_all()
