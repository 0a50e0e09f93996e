import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driving import figure_in, settle
from tests.support import png

_COUNT_STREAMS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.streams = [];
navigator.mediaDevices.getUserMedia = (wish) => open(wish).then((s) => (streams.push(s), s));
"""
_LIVE = "streams.filter((stream) => stream.active).length"
# A line that can hold messages back or go down, after which the server has lost the session.
_POOR_LINE = """
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    super(url, protocols.slice(0, 2));
    window.socket = this;
    if (window.isDown) this.close();
  }
  send(message) { window.held ? held.push(() => super.send(message)) : super.send(message); }
};
"""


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
    expect(figure).to_contain_text("far from all the training images")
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
    expect(page.get_by_text("on 4 images only")).to_be_visible()
    page.wait_for_function(f"{_LIVE} === 0")


def test_each_shot_reaches_its_class_once_on_a_poor_connection(app, page):
    def expect_counts(*counts):
        expect(page.locator(".camera .sending")).to_be_empty()
        for number, count in enumerate(counts, 1):
            expect(page.get_by_label(f"Class {number}: {count} picture")).to_be_visible()

    def shoot(*numbers):
        for number in numbers:
            page.get_by_role("radio", name=f"{number}: class").click()
            press(page, f"Take a picture of class {number}")

    page.add_init_script(_POOR_LINE)
    page.goto(f"{app}/data?data=own")
    press(page, "Make a small set")
    press(page, "Use the camera")
    page.evaluate("window.held = []")
    shoot(1, 2, 2)
    expect(page.get_by_text("Still sending 3 pictures")).to_be_visible()
    page.evaluate("held.forEach((send) => send()); held = null")
    expect_counts(1, 2)

    page.evaluate("window.isDown = true; socket.close()")
    shoot(1, 1)
    page.evaluate("window.isDown = false")
    expect_counts(3, 2)

    # The second click of a double click, after the next picture has taken the first one's place.
    first = page.get_by_role("button", name="Remove picture 1 of class 1")
    first.click()
    expect_counts(2, 2)
    first.dispatch_event("click", {"detail": 2})
    page.get_by_role("button", name="Remove picture 1 of class 2").click()
    expect_counts(2, 1)


def test_a_tall_photograph_keeps_its_shape_and_shows_the_frame_that_is_classified(
    app, page, tmp_path
):
    (photo := tmp_path / "tall.png").write_bytes(png(np.indices((300, 100)).sum(0) // 2))
    page.goto(f"{app}/classify?view=own&repeats=1&features=none")
    page.locator("input[type=file]").set_input_files(photo)
    classified = figure_in(page, "new-image").get_by_alt_text("Your picture")
    whole = classified.get_attribute("src")
    box = page.locator(".cropping img").bounding_box()
    assert box["height"] == pytest.approx(3 * box["width"], abs=2)

    size = page.get_by_role("slider", name="Size of the frame")
    size.fill("0.4")
    expect(classified).not_to_have_attribute("src", whole)
    settle(page)
    page.get_by_text("Change or forget it").click()
    page.locator("input[type=file]").set_input_files(photo)
    expect(classified).to_have_attribute("src", whole)
    expect(size).to_have_value("1")


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("delete Navigator.prototype.mediaDevices", "only over HTTPS"),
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
