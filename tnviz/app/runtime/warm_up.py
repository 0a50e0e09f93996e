"""Does work before a visitor asks for it: a little at every start, and all of it on request."""

import time
from collections.abc import Callable, Mapping
from functools import partial

from tnviz._support.errors import InputError
from tnviz._support.imports import importing, late_import
from tnviz._support.paths import cache_folder
from tnviz.app.main import ignore_warnings_that_pages_show
from tnviz.app.runtime import budgets, internals
from tnviz.app.runtime.threads import one_thread_each

_SECONDS_FOR_THE_FIRST_VISIT = 5
_SECONDS_FOR_A_VIEW = 3600
_IN_THE_TEACHERS_PLAN = [("compare", {"tensor": "planted", "planted": "6", "view": "advice"})]
_VISIT = """
import streamlit as st
from tnviz.app.navigation import PAGES
next(page for page in PAGES if page.name == st.session_state["visited"]).show()
"""

View = tuple[str, Mapping[str, str]]  # a page's name, and its link's parameters


def at_start() -> None:
    """Compute the front page, and later load the libraries and data that would stall a visitor."""
    with importing:
        from tnviz.app.pages.home.example import example
        from tnviz.app.runtime.cache import serving
        from tnviz.app.widgets.components import rendered

    with serving():
        rendered(example().figure)
    time.sleep(_SECONDS_FOR_THE_FIRST_VISIT)
    for page in late_import("tnviz.app.navigation").PAGES:
        page.module()
    built_in = late_import("tnviz.app.runtime.built_in")
    with serving():
        built_in.shapes()
        built_in.bundled("serology")


def opening_views() -> list[View]:
    """List the view that each page and each lesson opens on."""
    from tnviz.app.navigation import PAGES
    from tnviz.course.lessons import course

    pages: list[View] = [(page.name, {}) for page in PAGES]
    return pages + [("learn", {"lesson": name}) for name in course()]


def in_full(on_progress: Callable[[str, float], object]) -> None:
    """Fill the disk cache with every opening view, and every lesson at the export's settings.

    Args:
        on_progress: gets the name of each job as it begins, and the share of them that is done.
    """
    from tnviz.app.runtime import disk_cache
    from tnviz.course.lessons import course

    if not budgets.disk_bytes():
        raise InputError("TNVIZ_DISK_MB is 0, so no result could be kept. Unset it, or raise it.")
    if not disk_cache.is_writable():
        raise InputError(f"{cache_folder()} cannot be written. Set TNVIZ_CACHE to another folder.")
    one_thread_each()  # as in the server, so that the results round alike
    ignore_warnings_that_pages_show()
    internals.silence_warnings_without_a_server()
    views = [*opening_views(), *_IN_THE_TEACHERS_PLAN]
    jobs = [(f"/{page}", partial(_visit, page, link)) for page, link in views]
    jobs += [(lesson.title, partial(_try_every_setting, name)) for name, lesson in course().items()]
    for done, (name, job) in enumerate(jobs):
        on_progress(name, done / len(jobs))
        job()


def _visit(page: str, link: Mapping[str, str]) -> None:
    from streamlit.testing.v1 import AppTest

    from tnviz.app.runtime.disk_cache import storing_quick_results

    visitor = AppTest.from_string(_VISIT, default_timeout=_SECONDS_FOR_A_VIEW)
    visitor.session_state["visited"] = page
    visitor.query_params.update(link)
    with storing_quick_results():  # since many quick results add up to a slow first visit
        visitor.run()
    if visitor.exception:
        raise RuntimeError(f"/{page} failed: {visitor.exception[0].message}")


def _try_every_setting(lesson: str) -> None:
    from tnviz.app.runtime.cache import serving
    from tnviz.app.runtime.shared_materials import MATERIALS
    from tnviz.course.lessons import course
    from tnviz.site.states import Pieces, every_state

    with serving():
        every_state(course()[lesson], MATERIALS, Pieces(), describe=lambda _view: None)
