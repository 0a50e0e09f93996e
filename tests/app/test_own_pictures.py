"""Uploaded pictures: their scale, their folders, and the one picture that joins a set."""

import numpy as np
import pytest
from PIL import Image

from tests.app.visiting import click, go_to, prose, upload, visit
from tests.support import as_zip, encoded, png

RAMP = np.linspace(0, 1, 30).reshape(6, 5)


def deep(highest):
    return encoded(Image.fromarray(np.rint(RAMP * highest).astype(np.uint16)), "PNG")


def test_dark_images_are_brightened_on_request_and_so_is_the_visitors_picture(offered):
    page = upload(visit("data", data="own"), {f"{n}.png": deep(1000 * n) for n in (1, 2, 3, 4)})
    assert "The images are dark" in prose(page)
    click(page, "Brighten them: make 4,000 white")
    assert offered[-1].arrays()["images"].max() == pytest.approx(1)
    assert "value_range=(0, 4000)" in offered[-1].script().text()

    page.session_state["own-parts"] = True
    go_to(page, "common", data="own")
    page.session_state["own-parts"] = True
    upload(page, {"me.png": deep(2000)})
    assert offered[-1].arrays()["own_image"].max() == pytest.approx(0.5)

    go_to(page, "data", data="own").number_input[0].set_value(5000).run()
    assert "must be finite and above the value for black" in prose(page)
    assert "The images are dark" in prose(click(page, "Use the usual range"))


def test_the_proposed_classes_can_be_left_and_taken_again(offered):
    pictures = {f"{name}/1.png": png(255 * RAMP) for name in ("cats", "dogs", "unsorted")}
    page = upload(visit("data", data="own"), {"a.zip": as_zip(pictures)})
    assert page.main.selectbox[0].options[:2] == [
        "Level 1: cats and dogs",
        "Level 1, every folder: cats, dogs and unsorted",
    ]
    assert "3 images in 3 classes" in prose(page.main.selectbox[0].set_value(1).run())
    assert "2 images in 2 classes" in prose(page.main.selectbox[0].set_value(-1).run())
    assert "class_level" not in offered[-1].script().text()


def test_skipped_files_are_named_on_the_page_that_took_the_upload():
    files = {"a.png": png(255 * RAMP), "b.png": png(99 * RAMP), "c.heic": b"heic"}
    page = upload(visit("common", data="own"), files)
    assert "Skipped: c.heic is HEIC" in page.sidebar.text[0].value


def test_an_uploads_error_lasts_until_the_picture_or_the_page_changes():
    link = {"view": "own", "repeats": 1, "features": "none"}
    archive = {"photos.zip": as_zip({"a.png": png(RAMP)})}
    page = upload(visit("classify", **link), archive)
    assert "photos.zip is a collection of files" in prose(page.run())
    assert "photos.zip" not in prose(upload(page, {"me.png": png(255 * RAMP)}))
    assert "photos.zip" in prose(upload(page, archive))
    assert "photos.zip" not in prose(go_to(page, "common"))


def test_a_new_set_names_every_file_that_it_skips():
    page = click(visit("data", data="own"), "Make a small set with the camera")
    bad = {f"bad {n}.png": b"junk" for n in range(5)}
    upload(page, bad | {f"good {n}.png": png(255 * RAMP) for n in range(42)})
    assert page.text_input[0].label == "Class 1: 40 pictures"
    assert [name for name in [*bad, "good 40.png", "good 41.png"] if name not in prose(page)] == []
