"""Every control at both ends on every built-in set, and nonsense in every link parameter.

It takes too long for `make test`. Run it with `make extremes`.
"""

import inspect
import warnings
from itertools import islice
from time import perf_counter

import pytest
import streamlit as st

from tests.app.visiting import NONSENSE, markup, prose, visit
from tnviz._support.errors import InputError
from tnviz.app.navigation import PAGES
from tnviz.app.pages import classify
from tnviz.app.runtime import waiting
from tnviz.app.widgets import controls, eth80_setup
from tnviz.course.lessons import course
from tnviz.data.bundled import BUNDLED
from tnviz.networks.examples import DRAWINGS, TOPOLOGIES

SETS = [{"data": name} for name in ("orl", "shapes", "eth80")]
STARTS = {
    "learn": [{"lesson": name} for name in course()],
    "data": SETS,
    "analyse": [{"tensor": name} for name in ("serology", "il2")],
    "draw": [{"network": einsum, "sizes": sizes} for _, _, (einsum, sizes, _) in DRAWINGS.values()],
    "common": SETS,
    "fusion": SETS,
    "networks": [{"topology": n} for n in TOPOLOGIES] + [s | {"fill": "images"} for s in SETS],
    "classify": [each | {"features": "ll1,sum,pca", "repeats": 1} for each in SETS],
    "papers": [{"data": "orl"}, {"data": "eth80"}],
    "compare": [each | {"tensor": kind} for each in SETS for kind in ("image", "group", "set")]
    + [{"tensor": kind} for kind in ("planted", *BUNDLED)],
}
IN_STARTS = {"data", "tensor", "lesson", "topology", "fill"}
PATIENCE = 15  # seconds, after which a visit is given up with a warning
JOBS = 4  # of a page that fills in live: one for each row

# From a control's arguments to the values that a link would hold.
ENDS = {
    "slider": lambda least, most, **_: [least, most],
    "sliders": lambda limits, **_: [",".join(map(str, e)) for e in ([1] * len(limits), limits)],
    "select_slider": lambda steps, **_: [steps[0], steps[-1]],
    "seed": lambda **_: [controls.MOST_SEED],
    "toggle": lambda **_: ["on"],
    "switch": lambda options, **_: list(options),
    "menu": lambda options, **_: list(options)[:: 1 if len(options) < 15 else len(options) - 1],
    "multiselect": lambda options, **_: [controls.NONE, ",".join(options)],
    "text_input": lambda **_: NONSENSE,
}


@pytest.fixture
def ends(monkeypatch):
    """Fills with the ends of each control that a page shows."""
    found = {}
    for name, ends_of in ENDS.items():
        control = getattr(controls, name)

        def recording(*args, control=control, ends_of=ends_of, **kwargs):
            given = inspect.signature(control).bind(*args, **kwargs).arguments
            found.setdefault(given.get("key", "seed"), ends_of(**given))
            return control(*args, **kwargs)

        monkeypatch.setattr(controls, name, recording)
    return found


@pytest.fixture(autouse=True)
def _bounded_work(monkeypatch, eth80):
    def run_a_few(pending, failure, **__):
        if "has run" not in st.session_state:
            st.session_state["has run"] = True
            for job in islice(pending, JOBS):
                job()
            st.rerun()

    def give_up(*_):
        if perf_counter() - st.session_state.setdefault("began", perf_counter()) > PATIENCE:
            raise InputError("Given up.")

    monkeypatch.setattr(classify, "run_next", run_a_few)
    monkeypatch.setattr(waiting, "_stop_if_outdated", give_up)
    monkeypatch.setattr(eth80_setup, "_installed", lambda _given: eth80)


def check(page, link):
    print(page, link)  # shown on a failure
    app = visit(page, **link)
    has_editor = any(each.proto.component_name == "editor" for each in app.get("bidi_component"))
    has_files = link.get("view") == "save" and app.get("download_button")
    asks_for_a_file = link.get("picture") == "own" and app.file_uploader
    assert markup(app) or has_editor or has_files or asks_for_a_file or app.text or app.info
    if "Given up." in prose(app):
        warnings.warn(f"Still at work after {PATIENCE} s: {page} {link}", stacklevel=1)


@pytest.mark.parametrize(
    ("page", "start"), [(page, link) for page in STARTS for link in STARTS[page]], ids=str
)
def test_both_ends_of_every_control(page, start, ends):
    def explore(link):
        known = set(ends)
        check(page, link)
        for key in [key for key in ends if key not in known | IN_STARTS]:
            for value in ends[key]:
                explore(link | {key: value})  # a view or a method may bring further controls

    explore(start)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_nonsense_in_each_parameter(page):
    start = {"classify": {"repeats": 1}, "compare": {"tensor": "planted"}}.get(page.name, {})
    needs = {"einsum": {"topology": "own"}, "frame": {"view": "rising"}, "vary": {"view": "rank"}}
    for key in page.link_keys.split():
        for value in NONSENSE:
            check(page.name, start | needs.get(key, {}) | {key: value})
