"""Painting holes on /compare, with a mouse, a finger and the keyboard."""

import re

from playwright.sync_api import expect

from tests.browser.driving import figure_in

LINK = "/compare?task=fill&tensor=image&methods=tucker&holes=painted&strokes=none"


def scores(page):
    expect(page.get_by_text("On the hidden entries")).to_be_visible()
    expect(figure_in(page, "fills").locator(".lowest")).to_be_visible()
    return figure_in(page, "fills").locator(".facts").all_text_contents()


def test_strokes_go_into_the_link_and_a_reload_gives_the_same_numbers(app, page):
    page.goto(app + LINK)
    picture = page.locator(".painter")
    expect(picture.locator("img")).to_have_attribute("src", re.compile("^data:"))
    box = picture.bounding_box()
    page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 0.5 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.75 * box["width"], box["y"] + 0.5 * box["height"], steps=5)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"strokes=0\.4\.5[56]\.2[23]\.[\d.]+\.6[89]($|&)"))
    first = scores(page)

    for key in ("ArrowUp",) * 6 + ("Space", "ArrowLeft", "ArrowLeft", "Space"):
        picture.press(key)
    expect(page).to_have_url(re.compile(r"strokes=[\d.]+_0\.4\.3[78]\."))
    expect(figure_in(page, "fills").locator(".facts").nth(2)).not_to_have_text(first[2])
    second = scores(page)
    page.reload()
    assert scores(page) == second
    page.get_by_role("button", name="Undo").click()
    expect(figure_in(page, "fills").locator(".facts")).to_have_text(first)


def test_a_finger_paints_too(app, browser):
    page = browser.new_page(viewport={"width": 390, "height": 800}, has_touch=True)
    page.goto(app + LINK)
    expect(page.locator(".painter img")).to_have_attribute("src", re.compile("^data:"))
    page.locator(".painter").tap()
    expect(page).to_have_url(re.compile(r"strokes=0\.4\.5[56]\.4[56]"))
    assert len(scores(page)) == 3
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.close()
