import re
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.app.visiting import click, figure_text, go_to, prose, visit
from tnviz.app.navigation import PAGES
from tnviz.course.lessons import course

# Worked out by hand. A lesson's name and its controls' are in links, so they stay.
PROMISED = {
    "tensors": (6, "part mode order entry"),
    "tensorisation": (15, "kind"),
    "unfolding": (6, "mode order matrix entry"),
    "outer": (1998, "a b c step entry"),
    "colours": (-0.5, "sample red5 green5 blue5 blend"),
    "cpd": (2928, "terms"),
    "ll1": (2040, "rank"),
    "tucker": (2969, "method rank colours"),
    "diagrams": (60, "network bond"),
    "parts": (0.639 - 0.356 - 0.257 - 0.098, "face row column"),
    "sums": (90, "stage x y core"),
    "judging": (100, "classifier split"),
}


def words(text):
    return len(re.findall(r"\w[\w'-]*", re.sub(r"\$.*?\$", "x", text, flags=re.S)))


@pytest.mark.parametrize("name", course())
def test_a_lesson_is_short(name):
    lesson = course()[name]
    assert words(f"{lesson.text} {lesson.try_this} {lesson.question().prompt}") <= 200


@pytest.mark.parametrize("name", PROMISED)
def test_the_answer_is_right_and_the_controls_keep_their_names(name, offered):
    answer, controls = PROMISED[name]
    question = course()[name].question()
    assert question.answer == pytest.approx(answer, abs=question.tolerance)
    visit("learn", lesson=name)
    assert offered[-1].settings.keys() >= set(controls.split())


@pytest.mark.parametrize("name", course())
def test_the_link_names_a_pages_parameters_and_any_setting_gives_a_figure(name, offered):
    page = visit("learn", lesson=name)
    (link,) = (each.proto for each in page.get("page_link"))
    (target,) = (entry for entry in PAGES if entry.name == link.page)
    assert {key for key, _ in parse_qsl(link.query_string)} <= set(target.link_keys.split())

    keys = [f"{name}.{key}" for key in offered[-1].settings]
    for value in (-999, 999, "nonsense"):
        other = visit("learn", lesson=name, **dict.fromkeys(keys, value))
        assert figure_text(other) or "needs 1 to 4 numbers" in prose(other)


@pytest.mark.parametrize(
    ("name", "page", "shown"),
    [("ll1", "common", r"error is (0\.\d+)"), ("tucker", "compare", r"([\d,]+) numbers, error")],
)
def test_a_link_opens_on_the_lessons_own_numbers(name, page, shown):
    lesson = visit("learn", lesson=name, **{f"{name}.rank": 5})
    link = dict(parse_qsl(lesson.get("page_link")[0].proto.query_string))
    number = re.search(shown, figure_text(lesson))[1]
    assert number in prose(go_to(lesson, page, **link)) + figure_text(lesson)


def test_a_reply_is_checked_and_only_then_explained():
    page = visit("learn", lesson="outer")
    for reply, expected in (("many", "Type one number"), ("1999", "Not yet")):
        page.text_input(key="reply-outer").set_value(reply)
        assert expected in click(page, "Check").warning[0].value
        assert not page.success
    assert "The answer is 1,998" in click(page, "Show the answer").info[0].value
    page.text_input(key="reply-outer").set_value("1,998")
    assert "3 × 6 × 111" in click(page, "Check").success[0].value


def test_the_last_lessons_lead_goes_as_it_says(offered):
    gains = []
    for setting in ({}, {"judging.classifier": "rbf-svm"}, {"judging.split": "objects"}):
        visit("learn", lesson="judging", **setting)
        (row,) = offered[-1].rows()
        gains.append(row["accuracy_sum"] - row["accuracy_raw"])
    assert gains[0] > 5 > 0 > max(gains[1:])


def test_the_teachers_plan_has_every_lesson_in_order():
    guide = (Path(__file__).parents[2] / "docs/teaching.md").read_text("utf-8")
    assert re.findall(r"lesson=(\w+)", guide) == list(course())
