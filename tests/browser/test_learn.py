"""One student goes through the course, and does what each lesson says to try, in both forms."""

import csv
import io
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from tests.app.visiting import figure_text, visit
from tests.browser.driving import changing, downloaded, figure_in, settle
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.course.lessons import course


def choose(page, control, option):
    settle(page)
    page.get_by_role("radiogroup", name=control).get_by_text(option, exact=True).click()


def slide(page, name, *keys):
    for key in keys:
        settle(page)
        page.get_by_role("slider", name=name).press(key)


def tensors(page, figure):
    choose(page, "Pick out", "Slice")
    expect(figure).to_contain_text("X(:, 3, :)")
    settle(page)
    figure.get_by_role("button", name="Entry (1, 1, 1)").locator(".front").click()
    expect(figure).to_contain_text("X(:, 1, :)")
    slide(page, "Order N", *["ArrowRight"] * 3)
    expect(figure).to_contain_text("8 TB")


def tensorisation(page, figure):
    for stack, shape in [
        ("Video clip", "40 × 40 × 6"),
        ("Trials", "6 × 40 × 5:"),
        ("Subjects", "order 4"),
    ]:
        choose(page, "Stack", stack)
        expect(figure).to_contain_text(shape)


def unfolding(page, figure):
    figure.get_by_role("button", name="Entry (3, 1, 1)").locator(".front").hover()
    expect(figure.locator(".grid .pointed")).to_have_text("3")
    with changing(picture=figure.get_by_alt_text("The product"), number=figure):
        choose(page, "Matrix M", "Reverse")
        choose(page, "Mode n", "3")
    expect(figure).to_contain_text("Mode-3 unfolding: 2 × 12")


def outer(page, figure):
    if page.url.startswith("file:"):
        expect(page.get_by_text("The tnviz app has the full set")).to_be_visible()
        page.get_by_role("combobox", name="Vector c").select_option("1, 0, -1")
    else:
        page.get_by_role("textbox", name="Vector c").fill("1, 0, -1")
        page.keyboard.press("Enter")
    expect(figure.locator(".behind .grid")).to_have_text(["123" * 3, "000" * 3, "−1−2−3" * 3])


def colours(page, figure):
    samples = figure.locator("tr").first.inner_html()
    slide(page, "Blend the bases", "End")
    expect(figure).to_contain_text("has 1 negative weight")
    assert figure.locator("tr").first.inner_html() == samples


def cpd(page, figure):
    slide(page, "Terms R", "Home")
    expect(figure).to_contain_text("0 terms")
    with changing(
        picture=figure.get_by_alt_text("The sum so far"), number=figure.locator(".readout")
    ):
        slide(page, "Terms R", "End")


def ll1(page, figure):
    for key, rank in (("Home", "rank 1"), ("End", "rank 20")):
        with changing(picture=figure.get_by_alt_text("The first basis"), number=figure):
            slide(page, "Rank L", key)
        expect(figure).to_contain_text(rank)


def tucker(page, figure):
    slide(page, "Rank in colour", "Home")
    expect(figure).to_contain_text("16 × 16 × 1")
    with changing(picture=figure.get_by_alt_text("The rebuilt photograph"), number=figure):
        slide(page, "Rank in space", "PageDown")


def diagrams(page, figure):
    choose(page, "Network", "Tucker")
    slide(page, "Size of each bond", "End")
    expect(figure).to_contain_text("G has shape 4 × 4 × 4")
    expect(figure).to_contain_text("gives 4 × 5 × 3")


def parts(page, figure):
    face = figure.get_by_alt_text("The face")
    box, before = face.bounding_box(), figure.locator(".readout").text_content()
    face.click(position={"x": box["width"] * 45.5 / 92, "y": box["height"] * 9.5 / 112})
    expect(figure.locator(".readout")).not_to_have_text(before)
    page.wait_for_url(lambda url: re.search(r"parts.row=(9|10|11)\b", url))


def sums(page, figure):
    choose(page, "Add two", "Tucker")
    scene = figure.get_by_role("group", name="The fused core G")
    width = scene.locator(".face.front").first.bounding_box()["width"]
    # Without a transform of its own, Firefox shows a label from behind.
    expect(scene.locator(".wall.back > .axis")).not_to_have_css("transform", "none")
    scene.press("ArrowRight")
    assert scene.locator(".face.front").first.bounding_box()["width"] > width
    choose(page, "Add two", "Images")
    expect(figure).to_contain_text("= 27 features")


def judging(page, figure):
    scores = figure.locator(".scores")
    for control, option in (("setting", "Suited to each"), ("Hold out", "Whole objects")):
        before = scores.text_content()
        choose(page, control, option)
        expect(scores).not_to_have_text(before)
    expect(figure).to_contain_text("Gain: −")


def unique(page, figure):
    slide(page, "Blend", *["ArrowRight"] * 3)
    expect(figure).to_contain_text("Blending the terms leaves the matrix model's error unchanged")


def missing(page, figure):
    slide(page, "Rank R", "ArrowRight", "ArrowRight")
    expect(figure).to_contain_text("rank 3")


def order(page, figure):
    choose(page, "Order", "A(BC)")
    slide(page, "Columns of C", "Home")
    expect(figure).to_contain_text("= 1,500 multiplications")


def filling(page, figure):
    slide(page, "Rank in space", "End")
    choose(page, "Penalty", "Smooth")
    expect(figure).to_contain_text("On the hidden ones: 0.0")


STEPS = (
    *(tensors, tensorisation, unfolding, outer, colours, cpd, ll1, tucker),
    *(diagrams, parts, sums, judging, unique, missing, order, filling),
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "a course"
    subprocess.run([Path(sys.executable).with_name("tnviz"), "site", folder], check=True)
    return folder


def in_app(page, name):
    expect(figure := figure_in(page, f"lesson-{name}")).to_be_visible()
    settle(page)
    return figure


def on_site(page, name):
    page.wait_for_url(re.compile(f"{name}.html"))
    settle(page)
    return page.locator(".work .html-figure")


def walk(page, find):
    """Do every lesson. Give each one's address and text after its "Try this"."""
    assert [step.__name__ for step in STEPS] == list(course())
    seen = {}
    for step, (name, lesson) in zip(STEPS, course().items(), strict=True):
        figure = find(page, name)
        assert step is STEPS[0] or page.locator("h1:focus").count()
        expect(page.get_by_role("link", name="Next")).to_be_in_viewport()
        page.locator("form").get_by_role(
            "button", name=list(lesson.prediction.options)[1], exact=True
        ).click()
        step(page, figure)
        settle(page)
        assert page.locator(".katex-error").count() == 0
        page.wait_for_url(re.compile(rf"[?&]{name}\."))
        page.get_by_role("button", name="was I right?").click()
        answer = lesson.question(MATERIALS).answer
        page.get_by_label("Your answer").fill(f"{answer:,.3f}".replace("-", "−"))
        page.keyboard.press("Enter")
        page.locator("form").get_by_role(
            "button", name=next(iter(lesson.idea.options)), exact=True
        ).click()
        expect(page.get_by_role("link", name=f"{lesson.title}, finished")).to_be_attached()
        page.wait_for_timeout(150)  # for the address
        seen[name] = urlsplit(page.url).query, figure.text_content()
        page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("finished the course, with 48 of 48 points")).to_be_visible()
    return seen


@pytest.mark.slow
def test_the_course_in_the_app(app, page):
    page.goto(f"{app}/learn")
    seen = walk(page, in_app)
    for name in ("filling", "order", "missing"):
        page.go_back()
        expect(in_app(page, name)).to_have_text(seen[name][1])
        expect(page.get_by_role("form", name="Work it out")).to_contain_text("Right.")
    page.go_forward()
    in_app(page, "order")
    page.get_by_role("link", name="Contract this network").click()
    expect(figure_in(page, "costs")).to_contain_text("1,500")
    page.go_back()
    expect(in_app(page, "order")).to_have_text(seen["order"][1])
    page.goto(app)
    page.get_by_role("link", name="See your results").click()
    page.get_by_role("link", name="Draw your own network").click()
    expect(page.get_by_role("textbox", name="Einsum")).to_be_visible()


@pytest.mark.slow
def test_the_exported_course_from_disk_shows_what_the_app_shows(page, site):
    sizes = {each.name: each.stat().st_size for each in site.iterdir()}
    first = [
        size for name, size in sizes.items() if name.startswith(("index", "tensors", "tnviz."))
    ]
    assert sum(sizes.values()) < 60e6
    assert sum(first) < 1.5e6
    page.goto((site / "index.html").as_uri())
    with changing(
        picture=page.locator("img[alt='Its common part']:visible"),
        number=page.locator("span:visible", has_text="error 0."),
    ):
        page.get_by_role("slider").press("Home")
    page.get_by_role("link", name="Start the course").click()
    seen = walk(page, on_site)
    page.get_by_role("link", name="Draw your own network").click()
    expect(page.get_by_role("link", name="Then open")).to_have_attribute(
        "href", "http://localhost:8501/draw"
    )
    page.set_viewport_size({"width": 360, "height": 800})
    for name, (query, text) in seen.items():
        page.goto(f"{(site / name).as_uri()}.html?{query}")
        expect(on_site(page, name)).to_have_text(text)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
    for name, (query, text) in seen.items():
        in_the_app = figure_text(visit("learn", lesson=name, **dict(parse_qsl(query))))
        assert unescape(in_the_app).replace("|", "").split() == text.split()


def test_homework_hides_the_answers_keeps_the_hint_and_gives_a_file(app, page):
    page.goto(f"{app}/learn?lesson=colours")
    page.get_by_role("button", name="Show the answer").first.click()
    expect(page.get_by_text("The answer is −0.5")).to_be_visible()
    page.get_by_role("link", name="Contents").click()
    page.get_by_text("set homework").click()
    for name in ("5 Colours", "9 Diagrams"):
        page.get_by_label(name, exact=True).check()
    page.goto(page.get_by_label("The homework's link").input_value())
    in_app(page, "colours")
    expect(page.get_by_role("button", name="Show the answer")).to_have_count(0)
    page.get_by_label("Your answer").fill("1/2")
    page.keyboard.press("Enter")
    page.reload()
    slide(page, "Blend the bases", "End")
    expect(page.get_by_text("Not 1/2. Yellow and magenta")).to_be_visible()
    page.get_by_label("Your answer").fill("-0,5")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="They are orthogonal").click()
    expect(page.get_by_text("Yellow and cyan share green")).to_be_visible()
    page.goto(app)
    page.get_by_role("link", name="Go on with your homework").click()
    page.get_by_role("link", name="Next").click()
    in_app(page, "diagrams")
    page.get_by_role("link", name="Next").click()
    page.get_by_label("Your name").fill('=Zoë "Z"')
    rows = list(
        csv.DictReader(io.StringIO(downloaded(page, "Download my answers").decode("utf-8-sig")))
    )
    assert [(row["tries"], row["points"]) for row in rows[1:3]] == [("2", "0.5"), ("1", "0")]
    assert [row["answer_shown"] for row in rows[1:3]] == ["yes", "no"]
    assert [rows[-1][each] for each in ("student", "points", "out_of", "format")] == [
        '\'=Zoë "Z"',
        "0.5",
        "6",
        "1",
    ]
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear this homework").click()
    expect(page.get_by_text("with 0 of 6 points")).to_be_visible()
    page.goto(app)
    expect(page.get_by_role("link", name="Go on with lesson 5")).to_be_visible()
