import re
from functools import partial
from itertools import cycle, islice
from urllib.parse import parse_qsl

import pytest

import tnviz
from tests.app.visiting import click, figure_text, markup, prose, shown, visit
from tests.plot.reading import screen_charts
from tnviz.app.pages.compare import advice, side_by_side
from tnviz.data.tensors import planted
from tnviz.decompositions.methods import METHODS
from tnviz.plot.spec.kinds import Text

TENSORS = [
    {"tensor": "image"},
    {"tensor": "image", "data": "shapes", "image": 10**9},
    {"tensor": "group", "data": "shapes", "budget": 500},
    {"tensor": "planted", "planted": 1, "noise": 0},
    {"tensor": "il2", "at": "99,-1"},
]


def test_the_columns_show_what_the_package_gives():
    x = planted(2, 0.3, seed=5).values
    ranks = {"cpd": 3, "ll1": "2,2", "tucker": "2,3,2", "tt": "2,1", "svd": 1}
    text = figure_text(
        visit("compare", tensor="planted", planted=2, noise=30, seed=5, budget=500, **ranks)
    )
    fits = tnviz.cpd(x, 3), tnviz.ll1(x, 2, 2), tnviz.tucker(x, (2, 3, 2))
    for fit in (*fits, tnviz.tensor_train(x, (2, 1))):
        count = fit.n_parameters
        assert f"|{fit.error:.3f}|{count:,}|{x.size / count:.0f}×|" in text


def test_a_method_that_does_not_apply_says_so_and_the_rest_go_on():
    page = visit("compare", tensor="il2", budget=200)
    assert "LL1 needs order 3. This tensor has order 4." in prose(page)
    assert re.findall(r'data-method="(\w+)', markup(page)) == ["cpd", "tucker", "tt", "svd"]
    assert "|632, over budget|" in figure_text(page)
    assert "Missing entries (192)" in prose(page)


def test_the_visitor_chooses_the_methods_and_their_order():
    page = visit("compare", tensor="planted", methods="ring,cpd", ring="2,1,2")
    assert re.findall(r'data-method="(\w+)', markup(page)) == ["ring", "cpd"]
    assert (
        f"|{tnviz.tensor_ring(tnviz.planted_tensor(4, 0.2), (2, 1, 2)).error:.3f}|"
        in figure_text(page)
    )
    assert "Choose a method" in visit("compare", tensor="planted", methods="none").info[0].value


@pytest.mark.parametrize(
    ("link", "coloured"), [({"column": 20}, [6]), ({"columns": 6}, range(1, 7))]
)
def test_any_terms_can_be_in_colour(link, coloured):
    figure = shown(visit("compare", tensor="planted", view="inside", cpd=6, **link))
    for chart in screen_charts(figure["The factor vectors"]):
        names = [each["name"] for each in chart["data"] if each["name"] != "the others"]
        assert names == [f"term {n}" for n in coloured]


@pytest.mark.parametrize("number", range(len(TENSORS)))
def test_every_method_can_be_looked_into_or_says_why_not(number):
    views = islice(cycle(["rising", "replay", "inside"]), number, None)  # each method meets each
    for name, view in zip(METHODS, views, strict=False):
        page = visit("compare", view=view, fit=name, column=99, **TENSORS[number])
        assert bool(figure_text(page)) != bool(page.info)


@pytest.mark.parametrize("link", TENSORS)
def test_every_tensor_gets_advice(link, monkeypatch):
    monkeypatch.setattr(advice, "advise", partial(advice.advise, highest=3))  # for speed
    text = prose(visit("compare", view="advice", **link))
    assert ("Suggested CPD rank" in text) != ("No clear rank" in text)


def test_senseless_ranks_in_a_link_are_mended():
    link = {"cpd": "x", "ll1": "999,999", "tucker": "9,1,1", "tt": "1,2,3", "budget": "nan"}
    page = visit("compare", tensor="planted", view="inside", fit="tucker", frame="-", **link)
    assert "Lowered to (1, 1, 1)" in prose(page)
    assert "Ranks set by hand, ignoring the budget: LL1, Tucker." in prose(page)


def test_diverging_terms_get_a_warning_and_the_penalty_removes_it():
    page = visit("compare", tensor="il2", view="inside", cpd=4)
    assert "Terms diverge and cancel" in prose(page)
    next(button for button in page.button if button.label == "Add the penalty").click().run()
    assert "Terms diverge and cancel" not in prose(page)


@pytest.mark.parametrize(("noise", "is_found"), [(20, True), (400, False)])
def test_enough_noise_hides_the_planted_rank_as_the_teachers_plan_says(noise, is_found):
    page = visit("compare", tensor="planted", planted=6, view="advice", noise=noise)
    assert ("Suggested CPD rank: 6" in prose(page)) == is_found


@pytest.mark.parametrize("data", ["orl", "shapes"])
def test_the_first_view_has_no_warning_and_nothing_over_budget(data):
    page = visit("compare", data=data)
    assert "warning" not in prose(page)
    assert "over budget" not in figure_text(page)


@pytest.mark.parametrize(
    ("link", "is_on"),
    [
        ({}, True),
        ({"budget": 300}, True),
        ({"penalty": "off"}, False),
        ({"tensor": "image"}, False),
    ],
)
def test_the_penalty_is_on_for_a_group_unless_the_link_turns_it_off(link, is_on, offered):
    assert visit("compare", view="inside", cpd=2, **link).toggle[0].value == is_on
    assert offered[-1].settings["ridge"] == (1e-3 if is_on else 0)


@pytest.mark.parametrize("method", ["tucker", "tt"])
@pytest.mark.parametrize("rank", [3, 16, 48])
def test_the_link_of_lesson_8_has_room_for_the_students_fit(method, rank):
    lesson = visit("learn", lesson="tucker", **{"tucker.method": method, "tucker.rank": rank})
    count = int(re.search(r"([\d,]+) numbers, error", figure_text(lesson))[1].replace(",", ""))
    link = dict(parse_qsl(lesson.get("page_link")[0].proto.query_string))
    assert visit("compare", view="inside", fit=method, **link).select_slider[0].value >= count


def test_a_suggested_rank_goes_with_its_planted_rank():
    page = click(visit("compare", tensor="planted", view="advice"), "Use rank 4")
    assert "Ranks set by hand" in prose(page)
    page.slider(key="control-planted").set_value(2).run()
    assert "Ranks set by hand" not in prose(page)


def test_a_slow_fit_is_shown_after_a_few_sweeps_and_then_finished(monkeypatch):
    shown, show = [], side_by_side.show_figure
    monkeypatch.setattr(side_by_side, "show_figure", lambda *a, **k: shown.append(show(*a, **k)))
    visit("compare", methods="cpd", cpd=29, seed=77)
    early, final = ([text.text for text in each.find(Text)][-4:] for each in shown[:2])
    assert early[-1] == "still fitting…"
    assert final[-1].endswith("s")
    assert float(final[0]) < float(early[0])
