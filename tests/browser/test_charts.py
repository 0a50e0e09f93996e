"""Plotly's charts, in the app and in a saved file."""

import re
import sys

import pytest
from playwright.sync_api import expect

import tnviz
from tests.browser.driving import figure_in, plot_in, point_at, running, settle
from tnviz._support.paths import APP_SCRIPT

RANGE = "plot => plot._fullLayout.xaxis.range"


def dot(plot, name, at):
    """The place of one point of the last series with that name."""
    return plot.evaluate(
        """(plot, [name, at]) => {
          const { x, y } = plot.data.findLast((trace) => trace.name === name);
          return [x[at], y[at]];
        }""",
        [name, at],
    )


def zoom_in(page, plot):
    whole, box = plot.evaluate(RANGE), plot.bounding_box()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.2 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 0.7 * box["height"], steps=4)
    page.mouse.up()
    page.wait_for_function("plot => !plot.layout.xaxis.autorange", arg=plot.element_handle())
    start, end = zoomed = plot.evaluate(RANGE)
    assert whole[0] < start < end < whole[1]
    return zoomed


def error_chart(app, page, link):
    page.goto(f"{app}/compare?tensor=planted&{link}")
    expect(page.get_by_text("Tried every budget")).to_be_visible()
    settle(page)
    return plot_in(figure_in(page, "frontier"))


def test_a_chart_updates_in_place_and_keeps_its_zoom_and_its_hidden_series(app, page):
    plot = error_chart(app, page, "methods=cpd,tucker&planted=3")
    element, curves = plot.element_handle(), plot.locator(".js-line")
    expect(curves).to_have_count(2)
    name = figure_in(page, "frontier").get_by_role("button", name="Tucker", exact=True)
    name.click()
    expect(curves).to_have_count(1)
    zoomed, ring = zoom_in(page, plot), plot.evaluate("plot => plot.data[0].x[0]")

    page.get_by_role("slider", name="Parameter budget").press("Home")
    page.wait_for_function("([plot, old]) => plot.data[0].x[0] < old", arg=[element, ring])
    assert plot.evaluate("(plot, old) => plot === old", element)
    assert plot.evaluate(RANGE) == zoomed
    expect(curves).to_have_count(1)
    settle(page)
    name.press("Enter")
    expect(curves).to_have_count(2)
    plot.hover()
    plot.get_by_role("button", name="Autoscale").click()
    page.wait_for_function("plot => plot.layout.xaxis.autorange", arg=element)


def test_a_dot_tells_its_fit_and_a_click_goes_to_every_dot_on_the_spot(app, page):
    plot = error_chart(app, page, "methods=cpd,tt&planted=3")
    place = point_at(plot, *dot(plot, "CPD", 1))
    hint = plot.locator(".hovertext")
    expect(hint).to_contain_text(re.compile(r"CPD, rank \d+: error"))
    rank = re.search(r"CPD, rank (\d+)", hint.text_content())[1]
    page.mouse.click(*place)
    expect(page).to_have_url(re.compile(rf"cpd={rank}\b"))

    expect(figure_in(page, "columns").locator("[data-method=cpd]")).to_contain_text(f"rank {rank}")
    settle(page)
    place = point_at(plot_in(figure_in(page, "frontier")), 954, 0.193)
    expect(hint).to_contain_text("CPD, rank 9: error 0.193 with 954")
    expect(hint).to_contain_text("Tensor train, (3, 6): error 0.194 with 948")
    page.mouse.click(*place)
    expect(page).to_have_url(re.compile(r"cpd=9&tt=3(,|%2C)6"))


def assert_narrows_out_of_view(page, plot):
    """A chart that is out of view is not redrawn, and still must not widen a narrowed page."""
    size = page.viewport_size
    page.get_by_role("heading", level=1).scroll_into_view_if_needed()
    page.wait_for_function("plot => !plot.parentElement.isNear", arg=plot.element_handle())
    page.set_viewport_size({"width": 800, "height": 500})
    fits = "main => main.clientWidth <= 800 && main.scrollWidth <= main.clientWidth + 1"
    page.wait_for_function(fits, arg=page.get_by_test_id("stMain").element_handle())
    page.set_viewport_size(size)


def test_the_scatter_shows_the_image_under_the_pointer_narrows_and_turns_in_3d(app, page):
    page.goto(f"{app}/fusion")
    scatter = figure_in(page, "scatter")
    plot, preview = plot_in(scatter), scatter.locator(".preview")
    settle(page)
    expect(preview).to_be_hidden()
    point_at(plot, *dot(plot, "s3", 4))  # another dot partly covers it
    expect(plot.locator(".hovertext")).to_have_text("s3/5")
    expect(preview).to_be_visible()
    # It is the image at 24 of 400, on a sheet of 20 × 20.
    position = preview.evaluate("each => each.style.backgroundPosition")
    assert [round(0.19 * float(each[:-1])) for each in position.split()] == [4, 1]
    sheet = preview.evaluate("each => getComputedStyle(each).backgroundImage")[5:-2]
    assert sheet.startswith(app)
    assert page.request.get(sheet).headers["content-type"] == "image/jpeg"
    page.mouse.move(0, 0)
    expect(preview).to_be_hidden()
    assert_narrows_out_of_view(page, plot)

    page.get_by_role("radio", name="3-D").click()
    expect(page).to_have_url(re.compile("axes=3"))
    expect(plot_in(scatter).locator(".gl-container canvas")).to_be_visible()
    settle(page)
    eye = "plot => plot._fullLayout.scene._scene.getCamera().eye.x"
    before, box = plot.evaluate(eye), plot.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 3, box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()
    turned = f"([plot, old]) => Math.abs(({eye})(plot) - old) > 0.1"
    page.wait_for_function(turned, arg=[plot.element_handle(), before])
    scatter.get_by_role("button", name="s1", exact=True).click()
    page.wait_for_function("plot => !plot.data[0].visible", arg=plot.element_handle())
    assert plot.evaluate(eye) != pytest.approx(before, abs=0.1), "It must stay turned."


def test_saved_html_works_from_a_file_and_asks_for_nothing(page, tmp_path):
    x, asked = tnviz.planted_tensor(3, 0.2), []
    fits = [tnviz.cpd(x, rank) for rank in (1, 2, 3)]
    tnviz.plot.error_vs_size([*fits, tnviz.tucker(x, 2)]).save(chart := tmp_path / "chart.html")
    tnviz.plot.rising_rank(x, fits).save(film := tmp_path / "film.html")
    page.on("request", lambda request: asked.append(request.url))

    page.goto(chart.as_uri())
    plot = plot_in(page)
    point_at(plot, fits[1].n_parameters, fits[1].error)
    expect(plot.locator(".hovertext")).to_contain_text(f"CPD, rank 2: error {fits[1].error:.3f}")
    page.get_by_role("button", name="CPD", exact=True).click()
    expect(plot.locator(".point")).to_have_count(1)
    zoom_in(page, plot)

    page.goto(film.as_uri())
    for key, fit in (("End", fits[2]), ("Home", fits[0])):
        page.get_by_role("slider").press(key)
        expect(page.locator("span:visible", has_text="error")).to_have_text(
            f"error {fit.error:.3f}"
        )
    assert [url for url in asked if not url.startswith("data:")] == [chart.as_uri(), film.as_uri()]


def test_a_chart_shows_as_a_still_until_plotly_draws_it_in_the_same_place(app, page):
    held = []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    with page.expect_request("**/plotly.min.js"):
        page.goto(f"{app}/analyse")
    settle(page)
    chart = page.locator(".chart").nth(1)
    bars = chart.locator(".still path")
    expect(bars).to_be_visible()
    still = bars.bounding_box()
    held[0].continue_()
    expect(bars).to_be_hidden()
    live = chart.locator(".barlayer").bounding_box()
    assert still == pytest.approx(live, abs=8)


def test_a_chart_is_drawn_although_plotly_failed_to_load_at_first(app, page):
    page.route("**/plotly.min.js", lambda route: route.abort(), times=1)
    page.goto(f"{app}/analyse")
    expect(page.locator(".chart .barlayer").first).to_be_visible()


def test_plotly_is_served_below_a_base_path_and_downloaded_only_once(page, tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", str(APP_SCRIPT)]
    with running(command, tmp_path, base_path="/course") as address:
        sizes = []
        for _ in range(2):
            page.goto(f"{address}/analyse")
            expect(page.locator(".chart .barlayer").first).to_be_visible()
            sizes += page.evaluate("""performance.getEntriesByType("resource")
                .filter(({ name }) => name.endsWith("plotly.min.js"))
                .map(({ transferSize }) => transferSize)""")
    assert 1e6 < sizes[0] < 2e6
    assert sizes[1] == 0


def test_a_still_answers_a_hover_as_plotly_does(app, page):
    held = []
    page.route("**/plotly.min.js", lambda route: held.append(route))
    with page.expect_request("**/plotly.min.js"):
        page.goto(f"{app}/classify?data=shapes&repeats=1")
    settle(page)
    figure = figure_in(page, "confusion")
    figure.locator(".still").hover(position={"x": 4, "y": 4})
    hint = figure.locator(".hint").inner_text()
    held[0].continue_()
    expect(figure.locator(".still")).to_be_hidden()
    figure.locator(".nsewdrag").hover(position={"x": 5, "y": 5}, force=True)
    expect(figure.locator(".hovertext")).to_have_text(hint.replace("\n", ""))


def test_after_a_change_the_new_still_shows_first_and_then_the_new_plot(app, page):
    page.goto(f"{app}/fusion?data=shapes")
    settle(page)
    figure = figure_in(page, "scatter")
    plot = plot_in(figure)
    before = plot.evaluate("plot => plot.data[0].x")
    figure.evaluate(
        """figure => new MutationObserver(() => {
          window.stillWasShown ??= figure.querySelector(".still").checkVisibility();
        }).observe(figure, { childList: true })"""
    )
    page.get_by_role("slider", name="Height rank").first.press("ArrowRight")
    page.wait_for_function("window.stillWasShown")
    expect(figure.locator(".still")).to_be_hidden()
    expect(plot).to_be_visible()
    assert plot.evaluate("plot => plot.data[0].x") != before
