"""The questions and the record of `course/progress.js`, on a few pages of the exported course."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from tests.browser.driving import downloaded
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.course import progress
from tnviz.course.lessons import course
from tnviz.site import pages

HOMEWORK = "?homework=colours"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It lacks the figures' states, which take long and which no question needs."""
    folder, makers = tmp_path_factory.mktemp("questions"), pages.site_files(None)
    for name in ("colours.html", "unfolding.html", "end.html", "tnviz.js", "tnviz.css"):
        (folder / name).write_text(makers[name](), "utf-8")
    return folder


@pytest.fixture
def go(page, folder):
    return lambda name, query="": page.goto(f"{(folder / name).as_uri()}.html{query}")


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def answer(page, text):
    page.get_by_label("Your answer").fill(text)
    page.keyboard.press("Enter")


def handed_in(page, go):
    """The tries, whether the answer was shown, and the points, for each question."""
    go("end", HOMEWORK)
    page.get_by_label("Your name").fill("Zoë")
    text = downloaded(page, "Download my answers").decode("utf-8-sig")
    rows = csv.DictReader(io.StringIO(text))
    return {r["question"]: (r["tries"], r["answer_shown"], r["points"]) for r in rows}


def test_what_is_done_outside_an_open_homework_counts_in_it(page, go):
    go("end", HOMEWORK)
    page.get_by_role("link", name="Leave the homework").click()
    page.get_by_role("link", name="5. Colours").first.click()
    expect(page.get_by_text("counts there too")).to_have_count(2)
    press(page, "Show the answer")
    press(page, "They are orthogonal")
    go("end")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Clear my progress")
    go("colours", HOMEWORK)
    expect(page.get_by_text("the question earns no point")).to_be_visible()
    press(page, "They are one of many sets")
    rows = handed_in(page, go)
    assert (rows["compute"], rows["idea"]) == (("0", "yes", "0"), ("2", "no", "0.5"))


def test_an_answer_shown_before_the_homework_is_named_and_one_shown_after_it_is_not(page, go):
    go("colours")
    press(page, "Show the answer")
    go("colours", HOMEWORK)
    answer(page, "\N{EN DASH}0.5")
    press(page, "They are one of many sets")
    go("colours")
    press(page, "Show the answer")
    rows = handed_in(page, go)
    assert (rows["compute"], rows["idea"]) == (("1", "yes", "1"), ("1", "no", "1"))


def test_a_blank_name_is_refused(page, go):
    go("end", HOMEWORK)
    name, files = page.get_by_label("Your name"), []
    page.on("download", lambda file: files.append(file.suggested_filename))
    for blank in ("", "   ", "\N{ZERO WIDTH SPACE}"):
        name.fill(blank)
        press(page, "Download my answers")
        assert "Type your name" in name.evaluate("field => field.validationMessage")
    name.fill(" 李 ")
    assert '\r\n"李",' in downloaded(page, "Download my answers").decode()
    assert files == ["tnviz-answers-李.csv"]


def test_a_prediction_can_change_until_it_is_checked_and_the_lesson_says_what_is_left(page, go):
    go("colours")
    press(page, "The samples change their colours")
    press(page, "The samples stay")
    answer(page, "-1/2")
    press(page, "They are one of many sets")
    expect(page.get_by_role("status")).to_have_text("To finish this lesson, check your prediction.")
    go("end")
    page.get_by_role("link", name="To do: check your prediction").click()
    press(page, "Check my prediction")
    press(page, "The samples change their colours")
    expect(page.get_by_role("form", name="Predict")).to_contain_text("Right.")
    expect(page.get_by_role("status")).to_contain_text("This lesson is finished")


def test_numbers_are_read_as_people_write_them(page, go):
    go("end")
    expected = {
        "1,998": 1998,
        " 1 998 ": 1998,
        "−0,5": -0.5,
        "\N{EN DASH}0,072": -0.072,
        "\N{EM DASH} 1 / 2": -0.5,
        "-50 %": -0.5,
        **dict.fromkeys(["", "-", "%", "1 5", "1 1/2", "1/0", "1,2,3", "Infinity"]),
    }
    read = page.evaluate("texts => JSON.stringify(texts.map(t => typedNumber(t)))", list(expected))
    assert dict(zip(expected, json.loads(read), strict=True)) == expected


def test_only_the_exact_per_cent_is_right(page, go):
    go("colours")
    page.evaluate(
        """questions => new Progress(document.querySelector("[data-part=check]"),
            { ...page, part: "check", questions })""",
        progress.questions(course()["judging"], MATERIALS),
    )
    for text, verdict in (("101%", "Not 101%."), ("99", "Not 99."), ("100 %", "Right.")):
        answer(page, text)
        expect(page.get_by_role("form", name="Work it out")).to_contain_text(verdict)


def test_a_tensors_underline_has_the_colour_of_the_text_in_the_dark(page, go):
    page.emulate_media(color_scheme="dark")
    go("unfolding")
    expect(page.locator(".equations rect").first).to_have_css("fill", "rgb(232, 235, 241)")
