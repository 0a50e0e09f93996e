"""Each lesson's link opens the data, the settings and the numbers that the lesson shows.

Where no page can hold a lesson's own data, the link's label names what it opens instead.
"""

import re
from html import unescape
from urllib.parse import parse_qsl

import numpy as np
import pytest

import tnviz
from tests.app.visiting import figure_text, go_to, markup, prose, visit
from tests.plot.reading import elements, pixels
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.course.examples import face_tensor
from tnviz.course.lesson import LessonControls
from tnviz.course.lessons import course


class View:
    """What a page shows and offers for saving, at one moment."""

    def __init__(self, app, downloads):
        self.text = unescape(f"{figure_text(app)} {prose(app)}")
        self.images = [each for each in elements(markup(app)) if each["tag"] == "img"]
        self.downloads, self.settings = downloads, downloads.settings

    def picture(self, alt):
        """The first picture whose description begins so."""
        source = next(each["src"] for each in self.images if each["alt"].startswith(alt))
        return pixels(source)

    @property
    def arrays(self):
        return self.downloads.arrays()

    @property
    def rows(self):
        return list(self.downloads.rows())


def assert_same(ours, theirs):
    assert np.abs(ours - theirs).max() <= 1  # a level of rounding


def assert_repeats(lesson, page, pattern):
    """Whatever the pattern finds in the lesson stands on the page too."""
    found = re.findall(pattern, lesson.text)
    assert found
    assert [each for each in found if each not in page.text] == []


def tensors(lesson, page, label):
    assert "order 4" in label
    assert page.arrays["images"].ndim == 4


def tensorisation(lesson, page, label):
    kind = lesson.settings["kind"]
    if kind == "edges":
        same_scores(lesson, page)
    elif kind == "colour":
        assert_same(lesson.picture("A photograph"), page.picture("The original"))
    elif kind == "clip":
        assert "larger stack of stars, in colour" in label
        assert (page.settings["data"], page.settings["shape"]) == ("Shapes", (40, 40, 3, 40))
        assert "star" in page.text
    else:
        assert "a real experiment of order 4" in label
        assert len(page.settings["shape"]) == 4


def same_scores(lesson, page):
    assert_repeats(lesson, page, r"\|[A-Z][\w ]+\|\d+\.\d%\|")
    assert_repeats(lesson, page, r"([+−][\d.]+(?: ± [\d.]+)?) points")
    gain, margin = re.search(r"[+−]([\d.]+)(?: ± ([\d.]+))? points", lesson.text).groups()
    is_clear = margin is not None and float(gain) > float(margin)
    assert ("95% confidence" in lesson.text) == is_clear
    assert ("may be luck" in lesson.text) != is_clear


def unfolding(lesson, page, label):
    assert (page.settings["tensor"], page.settings["method"]) == ("photo", "Tucker")
    assert np.array_equal(lesson.arrays["X"], tnviz.load_bundled("photo"))


def outer(lesson, page, label):
    assert "a larger outer product" in label
    assert page.settings["ranks"] == (1,)
    assert page.settings["error"] < 1e-6


def colours(lesson, page, label):
    assert "colour images" in label
    assert page.arrays["cpd_bases"].shape[::3] == lesson.arrays["bases"].shape


def cpd(lesson, page, label):
    assert page.settings["shape"] == face_tensor(MATERIALS).shape
    assert_same(lesson.picture("The face"), page.picture("The original"))
    assert page.rows[-1]["ranks"] == (lesson.settings["terms"],)
    assert_repeats(lesson, page, r"With the terms refitted together: (0\.\d+)")


def ll1(lesson, page, label):
    assert np.array_equal(page.arrays["ll1_bases"], lesson.arrays["bases"])
    assert_same(lesson.picture("The common part"), page.picture("Its common part"))
    assert_repeats(lesson, page, r"the error is (0\.\d+)")


def tucker(lesson, page, label):
    for name, values in lesson.arrays.items():
        assert np.array_equal(page.arrays[name], values)
    assert_repeats(lesson, page, r"([\d,]+) numbers, error")
    assert_repeats(lesson, page, r"error (0\.\d+)")


def diagrams(lesson, page, label):
    cores = {f"core_{name}": core.shape for name, core in lesson.arrays.items() if name != "X"}
    assert {name: page.arrays[name].shape for name in cores} == cores
    assert page.settings["network"] == re.search('"(.*?)"', lesson.text.replace("|", ""))[1]


def parts(lesson, page, label):
    assert np.array_equal(page.arrays["ll1_bases"], lesson.arrays["bases"])
    assert_same(lesson.picture("The common part"), page.picture("Its common part"))
    cosines = re.search(r"(\S+) for their faces, and (\S+) for", lesson.text).groups()
    assert tuple(re.findall(r"between classes \|(.*?)\|", page.text)) == cosines


def sums(lesson, page, label):
    arrays, prefix = page.arrays, ""
    if lesson.settings["stage"] == "images":
        prefix = "sum_"
        first, second = (each["alt"] for each in page.images[:4:2])
        assert_same(lesson.picture("Image X"), page.picture(first))
        assert_same(lesson.picture("Image Y"), page.picture(second))
        assert arrays["height_basis"].shape == (40, lesson.settings["rank"])
        assert_repeats(lesson, page, r"= (\d+) features?")
    else:
        assert_repeats(lesson, page, r"\|\w of Z\|.*?\|")
    for name, values in lesson.arrays.items():
        assert np.array_equal(arrays[prefix + name], values)


def judging(lesson, page, label):
    same_scores(lesson, page)


def unique(lesson, page, label):
    assert "real fluorescence" in label
    assert {"emission", "excitation"} <= set(re.findall(r"\w+", page.text.lower()))


def missing(lesson, page, label):
    assert "rank for real data with missing entries" in label
    assert np.isnan(tnviz.load_bundled(page.settings["tensor"])).any()
    assert "held-out entries" in page.text


def order(lesson, page, label):
    steps = [row["multiplications"] for row in page.rows]
    assert steps == lesson.arrays["multiplications"]
    assert_repeats(lesson, page, r"= ([\d,]+) multiplications")


def filling(lesson, page, label):
    assert "five models" in label
    assert np.array_equal(page.arrays["damaged"], lesson.arrays["X"], equal_nan=True)
    assert page.rows[-1]["true_error"] == lesson.rows[0]["error_interpolation"]


# Each lesson's check, and settings at which its links differ. Every mode is among them.
CHECKS = {
    tensors: [{}],
    tensorisation: [{"kind": each} for each in ("colour", "clip", "trials", "subjects", "edges")],
    unfolding: [{}],
    outer: [{}],
    colours: [{}],
    cpd: [{}, {"terms": 1}],
    ll1: [{}, {"rank": 1}],
    tucker: [{}, {"rank": 1}, {"method": "tt"}, {"method": "tt", "rank": 1, "colours": 2}],
    diagrams: [{"network": n, "bond": 3} for n in ("dot", "product", "cpd", "tucker", "train")],
    parts: [{"face": face} for face in range(1, 6)],
    sums: [
        {},
        {"stage": "tucker", "x": 4, "y": 4, "core": 1},
        {"stage": "images"},
        {"stage": "images", "rank": 1},
    ],
    judging: [
        {},
        {"classifier": "rbf-svm", "split": "objects"},
    ],
    unique: [{}],
    missing: [{}],
    order: [{}, {"first": "right", "size": 1}],
    filling: [{"hidden": 50}, {"penalty": "smooth"}],
}
CASES = [
    pytest.param(check, settings, id="-".join([check.__name__, *map(str, settings.values())]))
    for check, cases in CHECKS.items()
    for settings in cases
]


@pytest.mark.parametrize(("check", "settings"), CASES)
def test_a_link_opens_what_its_lesson_shows(check, settings, offered):
    name = check.__name__
    app = visit("learn", lesson=name, **{f"{name}.{key}": each for key, each in settings.items()})
    lesson, link = View(app, offered[-1]), app.get("page_link")[0].proto
    assert {key: str(lesson.settings[key]) for key in settings} == {
        key: str(each) for key, each in settings.items()
    }
    go_to(app, link.page, **dict(parse_qsl(link.query_string)))
    check(lesson, View(app, offered[-1]), link.label)


class Switches(LessonControls):
    """Notes the options of each switch, which are a lesson's modes."""

    def __init__(self):
        super().__init__({})
        self.options = {}

    def switch(self, name, label, options, default):
        self.options[name] = list(options)
        return super().switch(name, label, options, default)


def test_no_lesson_and_no_mode_with_a_link_of_its_own_is_left_out():
    assert [check.__name__ for check in CHECKS] == list(course())
    for lesson, cases in zip(course().values(), CHECKS.values(), strict=True):
        lesson.view(switches := Switches(), MATERIALS)
        links = [lesson.view(LessonControls(settings), MATERIALS).link for settings in cases]
        for name, options in switches.options.items():
            tried = {str(settings.get(name, switches.settings[name])) for settings in cases}
            for option in set(options) - tried:
                assert lesson.view(LessonControls({name: option}), MATERIALS).link in links, (
                    name,
                    option,
                )
