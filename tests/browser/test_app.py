import re
import subprocess
import sys
import sysconfig
import venv

import pytest
from playwright.sync_api import expect

from tests.browser.driving import (
    changing,
    choose_data,
    downloaded,
    figure_in,
    open_page,
    plot_in,
    raise_rank,
    running,
    settle,
)
from tests.support import as_zip, mock_eth80, serving
from tnviz._support.paths import APP_SCRIPT

FIRST_FIGURES = {
    "Learn": "lesson-tensors",
    "Data": "gallery",
    "Analyse": "components",
    "Compare": "columns",
    "Common parts": "split",
    "Networks": "diagrams",
    "Fusion": "own-networks",
    "Classify": "scoreboard",
    "Papers": "published",
}


@pytest.mark.parametrize(
    ("data", "shape", "fused_core", "classify_rank"),
    [
        ("ORL", "400 × 112 × 92 × 1", "16 × 12 × 4", "Terms R"),
        pytest.param(
            "ETH-80", "3,280 × 32 × 32 × 3", "16 × 12 × 12", "Width rank", marks=pytest.mark.slow
        ),
    ],
    ids=["ORL", "ETH-80"],
)
def test_a_rank_changes_the_picture_and_the_number_on_every_page(
    request, app, page, data, shape, fused_core, classify_rank
):
    if data == "ETH-80":
        request.getfixturevalue("eth80_path")
    page.goto(app)
    common = page.locator("img[alt='Its common part']:visible")
    with changing(picture=common, number=page.locator("span:visible", has_text="error 0.")):
        page.get_by_role("slider").press("Home")

    page.get_by_test_id("stPageLink-NavLink").filter(has_text="Data").click()
    choose_data(page, data)
    expect(page.get_by_text(shape)).to_be_visible()
    settle(page)
    page.get_by_role("button", name=re.compile("Open class (s2|car)$")).press("Enter")
    expect(page.get_by_role("heading", name=re.compile("Class (s2|car)"))).to_be_visible()
    expect(figure_in(page, "gallery").locator(":is(.sheet, .stack):focus")).to_be_attached()

    open_page(page, "Common parts")
    error = figure_in(page, "split").get_by_text("error 0.")
    with changing(picture=common, number=error):
        raise_rank(page, "Terms R")
    with changing(picture=common, number=error):
        figure_in(page, "group-images").get_by_role("button").nth(2).click()
    expect(figure_in(page, "comparison").locator(".lead b")).to_have_text(["CPD", "LL1"])
    expect(figure_in(page, "similarity").get_by_text("Mean within classes")).to_have_count(2)

    open_page(page, "Fusion")
    features = figure_in(page, "features-of-one")
    rebuilt = features.get_by_alt_text("The image rebuilt")
    with changing(picture=rebuilt, number=features.get_by_text("error 0.")):
        raise_rank(page, "Height rank")
    expect(figure_in(page, "sum").get_by_text("4 + 4 + 4 + 4")).to_be_visible()
    expect(page.get_by_role("group", name=f"The fused core, {fused_core}")).to_be_visible()
    count = "plot => plot.data.flatMap(({ x }) => x).length - 1"  # less the ring
    assert plot_in(figure_in(page, "scatter")).evaluate(count) == (400 if data == "ORL" else 3280)

    page.goto(f"{app}/classify?data={data.lower().replace('-', '')}&repeats=3&train=20")
    scores, finished = figure_in(page, "scoreboard"), page.get_by_text("Finished 9 trials")
    page.wait_for_function("/Running trial [2-9] of 9/.test(document.body.innerText)")
    expect(finished).to_be_visible()
    expect(scores.get_by_role("button").first.locator(".strip svg > path")).to_have_count(3 + 1)
    accuracy, confusion = scores.locator(".figure b").first, figure_in(page, "confusion")
    before = accuracy.text_content(), confusion.text_content()
    page.get_by_role("slider", name=classify_rank).press("Home")
    expect(confusion).not_to_have_text(before[1])
    expect(finished).to_be_visible()
    expect(accuracy).not_to_have_text(before[0])


def test_the_address_reproduces_the_view(app, page):
    page.goto(f"{app}/common?data=shapes")
    split = figure_in(page, "split")
    raise_rank(page, "Terms R")
    expect(split.get_by_alt_text("Basis 4")).to_be_visible()
    figure_in(page, "group-images").get_by_role("button").nth(5).click()
    expect(split).to_contain_text("drop")
    seen = split.text_content()
    page.wait_for_url("**image=*")
    page.goto(page.url)
    expect(split).to_have_text(seen)


def test_a_links_settings_follow_the_visitor_and_back_takes_one_press(app, page):
    page.goto(f"{app}/common?data=shapes&terms=4")
    expect(page.get_by_alt_text("Basis 4")).to_be_visible()
    open_page(page, "Data")
    expect(page.get_by_role("heading", name="Shapes")).to_be_visible()
    expect(page).to_have_url(f"{app}/data?data=shapes")
    choose_data(page, "ORL")
    expect(page).to_have_url(f"{app}/data?data=orl")
    page.go_back()
    expect(page.get_by_alt_text("Basis 4")).to_be_visible()
    expect(figure_in(page, "split")).to_contain_text("heart")
    expect(page).to_have_url(f"{app}/common?data=shapes&terms=4")


def test_a_choice_outlasts_a_set_that_has_no_use_for_it(app, page):
    page.goto(f"{app}/data?data=shapes&class=star")
    expect(page.get_by_role("heading", name="Class star")).to_be_visible()
    choose_data(page, "ORL")
    expect(page.get_by_role("combobox")).to_have_value("All classes")
    choose_data(page, "Shapes")
    expect(page.get_by_role("combobox")).to_have_value("star")


@pytest.mark.slow
def test_the_installed_wheel_serves_every_page_with_its_faces_and_theme(page, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=APP_SCRIPT.parent, check=True)
    # A fresh environment that borrows the dependencies. The clone is not among them, since the
    # .pth files of a folder that a .pth file adds are not read.
    venv.create(fresh := tmp_path / "fresh")
    (packages,) = fresh.glob("lib/*/site-packages")
    install = [sys.executable, "-m", "pip", "--python", fresh, "install", "--no-deps", "--no-index"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    with running([fresh / "bin/tnviz"], tmp_path, PYTHONPATH="") as app:
        page.goto(f"{app}")
        expect(page.get_by_alt_text("Image s4/5").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("color", "rgb(29, 36, 51)")
        for title, key in FIRST_FIGURES.items():
            open_page(page, title)
            expect(figure_in(page, key)).to_be_visible()
        expect(
            figure_in(page, "published").get_by_text("published 94.7", exact=True)
        ).to_be_visible()
        open_page(page, "Draw")
        expect(page.get_by_role("button", name="core A")).to_be_visible()
        page.goto(f"{app}/compare?tensor=planted&view=inside")
        expect(plot_in(figure_in(page, "vectors")).locator(".js-line").first).to_be_attached()


def test_the_scrubber_needs_no_server_and_keeps_its_place_in_the_address(app, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(app)
    expect(page.get_by_text("L = 20", exact=True)).to_be_visible()
    sent.clear()
    page.get_by_role("slider").press("ArrowLeft")
    expect(page.get_by_text("L = 14", exact=True)).to_be_visible()
    assert sent == []
    page.reload()
    expect(page.get_by_text("L = 14", exact=True)).to_be_visible()

    page.get_by_role("slider").press("ArrowLeft")
    figure_in(page, "story").get_by_role("button").nth(2).click()
    page.get_by_role("button", name="Save").click()
    saved = downloaded(page, "SVG").decode()
    assert re.findall(r">(s\d+)/", saved) == ["s14"]
    assert figure_in(page, "story").locator("span:visible", has_text="error").inner_text() in saved
    expect(page).to_have_url(f"{app}/?step=10&item=13")


@pytest.mark.slow
def test_one_click_downloads_eth80_and_a_later_start_has_it(page, tmp_path):
    with serving({"/second": as_zip(mock_eth80(8, 10, 1))}) as (server, asked):
        sources = (f"{server}/first", f"{server}/second")
        # One view of each object counts as whole here. tests/data downloads all 41.
        launcher = (
            "import tnviz.data.eth80 as e, tnviz.data.eth80_views as v, tnviz.cli as c; "
            f"e.SOURCES = {sources}; v.VIEWS_PER_OBJECT, v.VIEW_COUNT = 1, 80; c.main()"
        )
        with running([sys.executable, "-c", launcher], tmp_path) as app:
            page.goto(f"{app}/data?data=eth80")
            page.get_by_role("button", name="Download ETH-80").click()
            expect(page.get_by_text("80 × 32 × 32 × 3")).to_be_visible()
    assert asked == ["/first", "/second"]
    with running([sys.executable, "-m", "streamlit", "run", APP_SCRIPT], tmp_path) as app:
        page.goto(f"{app}/data?data=eth80")
        expect(page.get_by_text("80 × 32 × 32 × 3")).to_be_visible()


def test_a_grid_is_one_tab_stop_with_arrow_keys_inside(app, page):
    page.goto(f"{app}/common")
    faces = figure_in(page, "group-images")
    expect(figure_in(page, "split")).to_be_visible()
    settle(page)
    stop = faces.locator("button[tabindex='0']")
    stop.press("ArrowLeft")
    expect(stop).to_have_count(1)
    expect(faces.get_by_role("button").last).to_be_focused()
    page.keyboard.press("Enter")
    expect(figure_in(page, "split")).to_contain_text("s40/")


def test_an_upright_tablet_gets_text_of_nine_pixels_or_more(app, page):
    smallest = """figure => Math.min(...[...figure.querySelectorAll("text")].map((text) => {
      const { a, b } = text.getScreenCTM();
      return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b);
    }))"""
    page.set_viewport_size({"width": 820, "height": 1180})
    for link, key in (("networks", "diagrams"), ("fusion", "scatter")):
        page.goto(f"{app}/{link}")
        figure_in(page, key).scroll_into_view_if_needed()
        expect(figure_in(page, key).locator("text").first).to_be_attached()
        assert figure_in(page, key).evaluate(smallest) >= 9
