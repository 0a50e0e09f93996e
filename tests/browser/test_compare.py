import re

from playwright.sync_api import expect

from tests.browser.driving import changing, figure_in, open_page, settle


def test_the_budget_and_a_key_on_the_chart_choose_the_ranks(app, page):
    page.goto(f"{app}/compare?tensor=planted&planted=3")
    column = figure_in(page, "columns").locator("[data-method=cpd]")
    with changing(picture=column.locator("img").first, number=column.locator(".heading")):
        page.get_by_role("slider", name="Parameter budget").press("ArrowRight")
    expect(page.get_by_text("Tried every budget")).to_be_visible()
    figure_in(page, "frontier").get_by_role("button", name=re.compile("^CPD, rank 9:")).press(
        "Enter"
    )
    expect(column.locator(".heading")).to_contain_text("rank 9")
    page.wait_for_url("**cpd=9*")
    page.reload()
    expect(column.locator(".heading")).to_contain_text("rank 9")


def test_the_scrubbers_send_nothing_to_the_server(app, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    for view, first in (("rising", "rank 1"), ("replay", "sweep 1 of")):
        page.goto(f"{app}/compare?tensor=planted&view={view}")
        film = figure_in(page, "animation")
        frame = film.locator(".equation[data-step]:visible")
        expect(frame).to_have_count(1)
        before, picture = len(sent), frame.locator("img").first.get_attribute("src")
        film.get_by_role("slider").press("Home")
        expect(frame).to_contain_text(first)
        expect(frame.locator("img").first).not_to_have_attribute("src", picture)
        expect(film.locator("g[data-step] path:visible")).to_have_count(1)
        expect(page).to_have_url(re.compile("frame=1"))
        assert len(sent) == before > 0


def test_a_scrubber_pauses_and_keeps_its_place_when_other_controls_move(app, page):
    page.goto(f"{app}/compare?view=rising&budget=5000&frame=1")
    film = figure_in(page, "animation")
    width = film.locator(".play").bounding_box()["width"]
    film.get_by_role("button", name="Play").click()
    expect(page).not_to_have_url(re.compile("frame=1$"))
    assert film.locator(".play").bounding_box()["width"] == width
    film.get_by_role("button", name="Pause").click()
    step, frame = (
        film.get_by_role("slider").get_attribute("aria-valuetext"),
        film.locator(".equation[data-step]:visible"),
    )
    assert int(step) < 20
    with changing(picture=frame.locator("img").first, number=film.locator("figure").first):
        page.get_by_role("slider", name="Image shown").press("ArrowRight")
    page.get_by_role("button", name="Show the code").click()
    expect(page.get_by_test_id("stCode")).to_be_visible()
    expect(frame).to_contain_text(f"rank {step}")
    expect(page).to_have_url(re.compile(f"frame={step}&.*at=2$"))


def test_a_film_that_is_playing_stops_for_another_control_or_page(app, page):
    page.goto(f"{app}/compare?view=rising&budget=5000&frame=1")
    film = figure_in(page, "animation")
    film.get_by_role("button", name="Play").click()
    picture = film.locator(".equation[data-step]:visible img").first
    with changing(picture=picture, number=film.locator("figure").first):
        page.get_by_role("slider", name="Image shown").press("ArrowRight")
    settle(page)
    step = film.get_by_role("slider").get_attribute("aria-valuetext")
    expect(page).to_have_url(re.compile(f"frame={step}&.*at=2$"))

    film.get_by_role("button", name="Play").click()
    expect(page).not_to_have_url(re.compile(f"frame={step}$"))
    open_page(page, "Networks")
    expect(figure_in(page, "check")).to_be_visible()
    settle(page)
    assert page.url == f"{app}/networks"


def test_the_suggested_rank_can_be_taken(app, page):
    page.goto(f"{app}/compare?tensor=planted&planted=5&budget=200&view=advice")
    page.get_by_role("button", name="Use rank 5").click()
    expect(figure_in(page, "columns").locator("[data-method=cpd] .heading")).to_contain_text(
        "rank 5"
    )


def test_the_methods_control_shows_all_six_without_scrolling(app, page):
    page.goto(f"{app}/compare?tensor=planted&methods=cpd,ll1,tucker,tt,svd,ring")
    control = page.get_by_test_id("stMultiSelect")
    expect(control.get_by_text("Tensor ring", exact=True)).to_be_in_viewport(ratio=1)
