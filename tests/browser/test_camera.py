import pytest
from playwright.sync_api import expect

from tests.browser.driving import figure_in, settle

_COUNT_STREAMS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.streams = [];
navigator.mediaDevices.getUserMedia = (wish) => open(wish).then((s) => (streams.push(s), s));
"""
_LIVE = "streams.filter((stream) => stream.active).length"


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def test_a_picture_is_taken_framed_classified_and_split(app, page):
    page.add_init_script(_COUNT_STREAMS)
    page.goto(f"{app}/classify?view=own&repeats=2&features=pca")
    expect(page.get_by_text("goes to the computer that runs this app")).to_be_visible()
    assert page.evaluate("streams.length") == 0
    press(page, "Use the camera")
    press(page, "Take the picture")
    figure = figure_in(page, "new-image")
    expect(figure).to_contain_text("far from everything")
    assert page.evaluate(_LIVE) == 0
    settle(page)
    picture = figure.get_by_alt_text("Your picture")
    whole = picture.get_attribute("src")
    page.get_by_role("slider", name="Size of the frame").fill("0.4")
    expect(picture).not_to_have_attribute("src", whole)
    framed = picture.get_attribute("src")
    page.reload()
    expect(picture).to_have_attribute("src", framed)
    page.goto(f"{app}/common")
    expect(figure_in(page, "own-parts-figure")).to_contain_text("yours")


def test_a_set_made_with_the_camera_is_classified(app, page):
    page.add_init_script(_COUNT_STREAMS)
    page.goto(f"{app}/classify?data=own&repeats=2")
    press(page, "Make a small set")
    press(page, "Use the camera")
    for number, name in enumerate(["<b>cup", "pen"], 1):
        page.get_by_label(f"Class {number}:").fill(name)
        page.get_by_label(f"Class {number}:").press("Enter")
        page.get_by_role("radio", name=f"{number}: {name}").click()
        for _ in range(3):
            press(page, f"Take a picture of {name}")
        expect(page.get_by_label(f"Class {number}: 3 pictures")).to_be_visible()
    press(page, "Use this set")
    expect(page.get_by_text("on 4 images alone")).to_be_visible()
    page.wait_for_function(f"{_LIVE} === 0")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("delete Navigator.prototype.mediaDevices", "needs HTTPS"),
        (
            "navigator.mediaDevices.getUserMedia = () => Promise.reject({name: 'NotAllowedError'})",
            "not allowed",
        ),
    ],
)
def test_without_a_camera_it_says_why_and_offers_the_upload(app, page, script, message):
    page.add_init_script(script)
    page.goto(f"{app}/classify?view=own&repeats=1&features=none")
    page.get_by_role("button", name="Use the camera").click(force=True)
    expect(page.locator(".camera .remark")).to_contain_text(message)
    expect(page.get_by_text("Upload a photograph")).to_be_visible()
