"""What follows from a setting's declaration, and the declarations of the pages."""

from collections import Counter
from dataclasses import replace
from fnmatch import filter as matching
from types import SimpleNamespace

import pytest

from docs.extensions.link_parameters import section_for
from tests.app.visiting import visit
from tnviz.app.navigation import PAGES
from tnviz.app.runtime import url_state
from tnviz.app.settings.kinds import (
    Menu,
    Multiselect,
    Setting,
    Slider,
    Sliders,
    Steps,
    TextField,
    Toggle,
    declared_in,
    keywords,
)

NAMING = ("name", "Label", "Help.")
OPTIONS = {"a": "A", "b": "B"}
SLIDER = Slider(*NAMING, default=3, minimum=2, maximum=9)
SLIDERS = Sliders(*NAMING, default=(2, 2), limits=(4, 6))
STEPS = Steps(*NAMING, default=10, steps=(1, 10, 100))
MENU = Menu(*NAMING, default="a", options=OPTIONS)
MULTISELECT = Multiselect(*NAMING, default=["a"], options=OPTIONS)
TOGGLE = Toggle(*NAMING, default=True)
TEXT = TextField(*NAMING, default="usual")


@pytest.fixture
def link(monkeypatch):
    """The link's parameters, without a page."""
    parameters = {}
    state = {"chosen": parameters, "link_keys": ["*"]}
    monkeypatch.setattr(url_state, "st", SimpleNamespace(session_state=state))
    return parameters


@pytest.mark.parametrize(
    ("setting", "values"),
    [
        (SLIDER, {None: 3, "5": 5, "-1": 2, "99": 9, "x": 3, "": 3, "9" * 5000: 3}),
        (replace(SLIDER, default=20), {None: 9}),
        (SLIDERS, {None: (2, 2), "3,5": (3, 5), "0,99": (1, 6), "3": (2, 2), "3,x": (2, 2)}),
        (STEPS, {None: 10, "60": 100, "-inf": 1, "inf": 100, "nan": 10, "x": 10}),
        (MENU, {None: "a", "b": "b", "B": "a"}),
        (MULTISELECT, {None: ["a"], "b,x,a,b": ["b", "a"], "none": [], "x": ["a"]}),
        (TOGGLE, {None: True, "off": False, "on": True, "x": True}),
        (TEXT, {None: "usual", "": "", "<b>": "<b>"}),
    ],
)
def test_a_links_text_is_taken_clipped_or_ignored(setting, values, link):
    for text, value in values.items():
        url_state.update({setting.name: text})
        assert setting.read() == value, text
        setting.write(value)
        assert setting.read() == value


def test_a_choice_forgets_what_depends_on_it_and_a_write_does_not(link):
    setting = Setting(*NAMING, clears=["other"])
    link["other"] = "1"
    setting.write(2)
    assert link == {"name": "2", "other": "1"}
    setting.choose(3)
    assert link == {"name": "3"}
    assert setting.picked([5, 3]) == 1
    assert setting.picked([5, 4], default=-1) == -1


def test_keywords_have_the_librarys_names_and_units(link):
    noise = Slider("percent", "Noise", "Help.", default=20, per_cent=True, keyword="noise")
    link["name"] = "99"
    assert keywords(SLIDER, noise) == {"name": 9, "noise": 0.2}


def test_a_modules_settings_are_found_once_and_in_order():
    module = SimpleNamespace(A=MENU, B=(SLIDER, MENU), C={"key": TOGGLE}, D=OPTIONS, E=Slider)
    assert declared_in(module, module) == (MENU, SLIDER, TOGGLE)


def test_one_of_several_sliders_changes_only_its_own_number():
    page = visit("networks", topology="chain", x="2,3", part="A")
    page.session_state["bond-by-bond"] = True
    page.run().slider(key="control-x-1-4").set_value(1).run()
    assert page.session_state["chosen"]["x"] == "2,1"
    page.selectbox(key="control-topology").set_value("ring").run()
    assert page.session_state["chosen"] == {"topology": "ring"}


@pytest.mark.parametrize("entry", PAGES, ids=lambda entry: entry.name)
def test_each_setting_of_a_page_is_declared_once_and_explained(entry):
    names = entry.link_parameters()
    assert len(names) == len(set(names))
    for setting in entry.settings():
        assert all([setting.help, *setting.describe()]), setting.name
        assert "``" not in " ".join(setting.describe()), setting.name


def test_every_name_that_is_forgotten_is_declared():
    settings = [setting for entry in PAGES for setting in entry.settings()]
    forgotten = {name for setting in settings for name in setting.clears}
    names = [setting.name for setting in settings]
    for pattern in [*forgotten, *url_state.TENSOR_KEYS]:
        assert matching(names, pattern), pattern


def test_a_name_that_several_pages_use_is_shared_on_purpose_or_kept_apart():
    counts = Counter(name for entry in PAGES for name in entry.link_parameters())
    shared = {"data", "seed", "group", "image", "terms", "rank", "r1", "r2", "r3"}
    shared |= {"r4", "r5", "samples", "classes"}
    shared |= {"tensor", "channels", *url_state.PREPARATION_KEYS, *url_state.PER_PAGE_KEYS}
    assert {name for name, count in counts.items() if count > 1} == shared


@pytest.mark.parametrize("entry", PAGES, ids=lambda entry: entry.name)
def test_the_manual_has_each_link_parameter_of_a_page_once(entry):
    rows = [line for line in section_for(entry).splitlines() if line.startswith("| `")]
    names = [name.strip("` ") for row in rows for name in row.split("|")[1].split(",")]
    assert sorted(names) == sorted(entry.link_parameters())
