import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.app.visiting import click, figure_text, prose, visit
from tests.plot.reading import screen_text
from tnviz.app.navigation import PAGES
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.course.lesson import LessonControls
from tnviz.course.lessons import course

# Worked out apart from the lessons' code.
ANSWERS = {
    "tensors": 6,
    "tensorisation": 15,
    "unfolding": 6,
    "outer": 1998,
    "colours": -0.5,
    "cpd": 2928,
    "ll1": 2040,
    "tucker": 2969,
    "diagrams": 60,
    "parts": 0.639 - 0.356 - 0.257 - 0.098,
    "sums": 90,
    "judging": 100,
    "unique": 2,
    "missing": 720 / 240,
    "order": 2 * 30 * 4 + 20 * 2 * 4,
    "filling": 100 * 10 + 100 * 10 + 3 * 3 + 10 * 10 * 3,
}


def words(text):
    return len(re.findall(r"\w[\w'-]*", re.sub(r"\$.*?\$", "x", text, flags=re.S)))


@pytest.mark.parametrize("name", course())
def test_a_lesson_is_short_and_each_option_has_its_own_explanation(name):
    lesson = course()[name]
    assert words(f"{lesson.text} {lesson.try_this}") <= 180
    for choice in (lesson.prediction, lesson.idea):
        assert len(set(choice.options.values())) == 3
    assert not re.search(
        r"[$\\]", repr([lesson.prediction, lesson.question(MATERIALS), lesson.idea])
    )


@pytest.mark.parametrize("name", course())
def test_the_answer_is_right(name):
    assert course()[name].question(MATERIALS).answer == pytest.approx(ANSWERS[name], abs=1e-9)


@pytest.mark.parametrize("name", course())
def test_the_link_names_a_pages_parameters_and_any_setting_gives_a_figure(name, offered):
    page = visit("learn", lesson=name)
    (link,) = (element.proto for element in page.get("page_link"))
    (target,) = (entry for entry in PAGES if entry.name == link.page)
    assert {key for key, _ in parse_qsl(link.query_string)} <= set(target.link_parameters())

    keys = [f"{name}.{key}" for key in offered[-1].settings]
    for value in (-999, 999, "nonsense"):
        other = visit("learn", lesson=name, **dict.fromkeys(keys, value))
        assert figure_text(other) or "needs 1 to 4 numbers" in prose(other)


def results(name, **settings):
    return course()[name].view(LessonControls(settings), MATERIALS).results


def test_a_blend_spoils_the_cpd_but_not_the_matrix_and_a_swap_spoils_neither():
    start, blend, end = (results("unique", angle=angle) for angle in (0, 45, 90))
    assert blend["error_as_matrix"] == pytest.approx(start["error_as_matrix"])
    assert blend["error_as_cpd"] > 10 * start["error_as_cpd"]
    assert start["error_as_cpd"] == pytest.approx(end["error_as_cpd"], 1e-3)


@pytest.mark.parametrize("share", [20, 80])
def test_the_hidden_error_finds_the_planted_rank_while_the_known_one_falls(share):
    errors = {rank: results("missing", hidden=share, rank=rank) for rank in range(1, 9)}
    assert min(errors, key=lambda rank: errors[rank]["error_hidden"]) == 3
    known = [row["error_known"] for row in errors.values()]
    assert known == sorted(known, reverse=True)


def test_with_one_column_the_other_order_is_cheaper():
    assert results("order", size=1, first="left")["multiplications"] == 5050
    assert results("order", size=1, first="right")["multiplications"] == 1500


def test_the_lessons_agree_with_one_another_and_with_their_controls():
    both = (
        f"{results('ll1', rank=1)['error']:.3f}",
        f"{results('cpd', terms=3)['error_together']:.3f}",
    )
    assert re.search(
        "may not be negative.*{}.*{}".format(*both), figure_text(visit("learn", lesson="ll1"))
    )
    assert "once in 231 million" in course()["judging"].question(MATERIALS).explanation
    page = visit("learn", lesson="tucker", **{"tucker.rank": 1})
    assert [each.label for each in page.slider] == ["Rank in space"]
    assert "only one colour" in figure_text(page)
    assert (
        "all 1"
        not in visit("learn", lesson="cpd", **{"cpd.terms": 1}).get("page_link")[0].proto.label
    )


def test_picking_the_longest_option_is_no_better_than_chance():
    ideas = [list(lesson.idea.options) for lesson in course().values()]
    assert sum(max(options, key=len) == options[0] for options in ideas) <= len(ideas) / 3


def test_reset_brings_back_the_starting_vectors_even_after_a_mistake():
    page = visit("learn", lesson="outer", **{"outer.c": "x"})
    assert click(page, "Reset").text_input[2].value == "1, 10, 100"


def test_homework_keeps_to_its_lessons():
    assert visit("learn", homework="ll1,x,cpd", lesson="outer").title[0].value.startswith("6.")


def test_the_judging_lessons_lead_goes_as_it_says(offered):
    gains = []
    for setting in ({}, {"judging.classifier": "rbf-svm"}, {"judging.split": "objects"}):
        page = visit("learn", lesson="judging", **setting)
        assert ("may be luck" in figure_text(page)) == ("judging.classifier" in setting)
        (row,) = offered[-1].rows()
        gains.append(row["accuracy_sum"] - row["accuracy_raw"])
    assert gains[0] > 5 > 0 > max(gains[1:])


def test_the_edges_gain_is_clear_and_larger_than_any_methods():
    view = course()["tensorisation"].view(LessonControls({"kind": "edges"}), MATERIALS)
    *of_edges, of_pixels = view.results.values()
    assert min(of_edges) - of_pixels > 10 * (max(of_edges) - min(of_edges))
    assert "with 95% confidence" in screen_text(view.figure)


def test_the_teachers_plan_has_every_lesson_in_order():
    guide = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
    assert re.findall(r"lesson=(\w+)", guide) == list(course())


def test_the_highest_rank_spoils_the_fill_and_smoothness_mends_it():
    def hidden_error(rank, penalty):
        return results("filling", rank=rank, penalty=penalty)["error_hidden"]

    assert hidden_error(48, "none") > 1.5 * hidden_error(4, "none")
    assert hidden_error(48, "smooth") < 0.7 * hidden_error(4, "none")
