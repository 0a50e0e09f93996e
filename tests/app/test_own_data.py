import gc
import io
import json
import time

import numpy as np
import pytest
import tifffile
from cachetools import TTLCache

from tests.app.visiting import click, figure_text, go_to, prose, upload, visit
from tests.support import as_zip, npz, png
from tnviz.app.runtime import cache, disk_cache, kept_uploads
from tnviz.io.arrays.image_layouts import ImageLayout

RNG = np.random.default_rng(0)
NAME = "![i](u)*__init__*"


def pictures(sizes, shape=(6, 5)):
    return {
        f"{NAME}{label}/{number}.png": png(RNG.integers(0, 255, shape))
        for label, size in enumerate(sizes)
        for number in range(size)
    }


def with_own(files):
    return upload(visit("data", data="own"), files)


@pytest.mark.parametrize("page", ["data", "compare", "common", "fusion", "classify"])
def test_a_link_asks_for_the_file_again(page):
    assert "the file must be uploaded again" in prose(visit(page, data="own"))


def test_a_links_settings_apply_after_the_upload_which_no_one_else_sees():
    page = upload(visit("common", data="own", terms=2), {"a.zip": as_zip(pictures([3] * 5))})
    assert "Both methods have R = 2" in prose(page)
    assert not figure_text(visit("common", data="own", terms=2))


def test_an_uploads_results_stay_off_the_disk_and_leave_memory_with_it(empty_cache, disk_cache_on):
    page = with_own(pictures([4] * 3, (24, 20)))
    for name in ("common", "fusion", "compare", "classify", "analyse"):
        go_to(page, name, data="own", repeats=1)
    assert len(cache.RESULTS) > 20
    assert len(disk_cache._current_store()) == 0

    del page
    kept_uploads._recent.clear()
    # The server repeats its clean-up too, since a run's thread can outlive the run.
    for _ in range(20):
        gc.collect()
        kept_uploads.release_expired()
        if not cache.RESULTS:
            break
        time.sleep(0.25)
    assert len(cache.RESULTS) == 0
    visit("common", data="shapes")
    assert len(disk_cache._current_store()) > 0


def test_a_bad_upload_names_its_cause_and_loses_nothing():
    page = click(with_own(pictures([2, 2])), "Open other data")
    upload(page, {"/etc/passwd.npy": b"junk"})
    assert (
        page.text[0].value == "/etc/passwd.npy has the wrong file extension: it is not a .npy file."
    )
    assert "4 images in 2 classes" in prose(click(page, "Keep the loaded data"))


@pytest.mark.parametrize(
    ("sizes", "shape", "verdict"),
    [
        ([1], (1, 1), "has 1 class"),
        ([7], (1, 40, 3), "has 1 class"),
        ([1, 9], (6, 5), "needs at least 2"),
        ([1, 5, 5], (6, 5), "leaves out 1 class with a single image"),
        ([2] * 130, (4, 4), "Click one"),
    ],
)
def test_odd_collections_give_every_page(sizes, shape, verdict):
    page = with_own({"a.zip": as_zip(pictures(sizes, shape))})
    for name, link in [
        ("common", {}),
        ("fusion", {}),
        ("networks", {"fill": "images"}),
        ("compare", {"view": "inside"}),
    ]:
        assert figure_text(go_to(page, name, data="own", **link))
        assert "did not work" not in prose(page)
    link = {"features": "none", "repeats": 1, "classifier": "1-nn"}
    assert verdict in prose(go_to(page, "classify", data="own", **link))


def test_a_class_of_one_image_is_named_at_once_and_is_no_default_group():
    page = with_own({"a.zip": as_zip(pictures([1, 6, 1]))})
    assert "leaves out 2 classes with a single image" in prose(page)
    assert "A group of 6" in prose(go_to(page, "common", data="own"))


def test_names_reach_markdown_only_as_code():
    page = with_own({f"{NAME}.zip": as_zip(pictures([4, 4]) | {f"{NAME}.txt": b"1"})})
    for name, link in [
        ("data", {"class": f"{NAME}0"}),
        ("classify", {"repeats": 1}),
        ("compare", {"view": "inside"}),
        ("common", {}),
        ("fusion", {}),
    ]:
        go_to(page, "home" if name == "data" else name, data="own", **link)
        go_to(page, name, data="own", **link)
        for element in [*page.markdown, *page.caption, *page.title, *page.header]:
            assert NAME not in element.value.replace(f"` {NAME}", "")
        assert NAME in figure_text(page) + prose(page)


@pytest.mark.parametrize("shape", [(3, 400), (3, 2, 4, 2, 3, 2)])
def test_a_tensor_of_any_order_is_taken_by_every_page_that_needs_no_images(shape):
    x = RNG.standard_normal(shape)
    x.flat[:7] = np.nan
    page = with_own({"x.npz": npz(x=x)})
    assert "Missing entries: **7**" in prose(page)
    assert "Basis 1" in figure_text(go_to(page, "common"))
    assert "Block 1 comes from" in figure_text(go_to(page, "fusion"))
    assert go_to(page, "networks").title[-1].value == "This view needs images"
    assert "Missing entries (7)" in prose(go_to(page, "compare"))
    assert "Tucker" in figure_text(page)


def test_the_visitor_chooses_among_variables():
    page = with_own({"x.npz": npz(a=RNG.standard_normal((3, 4)), b=RNG.standard_normal((5, 6, 7)))})
    page.selectbox[0].set_value("b").run()
    assert "**5 × 6 × 7**" in prose(click(page, "Use this tensor"))


def test_an_array_that_may_be_measurements_is_asked_about_and_a_part_is_named(offered):
    x = RNG.random((100, 20, 20))
    page = with_own({"x.npz": npz(X=x, y=[0, 1] * 50)})
    assert page.title[0].value == "How should it be read?"
    page.button_group[0].set_value("A tensor").run()
    assert "**100 × 20 × 20**" in prose(click(page, "Use this tensor"))

    page = with_own({"x.npz": npz(X=x)})
    page.session_state["kept uploads"].items["own draft"].picked = ImageLayout(0, (20, 20), None)
    text = prose(go_to(page.run(), "compare", data="own", budget=100))
    assert "This tensor is **40 of the set's 100 images**" in text
    assert "whole tensor" not in text


def test_the_visitor_chooses_the_level_of_the_classes(offered):
    folders = ("pets/dogs/rex", "pets/dogs/fido", "pets/cats")
    page = with_own({"a.zip": as_zip({f"{each}/1.png": png(np.eye(4)) for each in folders})})
    (levels,) = page.main.selectbox
    assert levels.options[:2] == ["Level 2: cats and dogs", "Level 3: fido and rex"]
    levels.set_value(3).run()
    assert "|fido|" in figure_text(page)
    assert "outside the class folders: pets/cats/1.png" in prose(page)
    assert "class_level=3" in offered[-1].script().text()


def test_a_tiff_with_holes_is_a_tensor_whose_empty_slice_is_named(offered):
    x = RNG.random((5, 6, 7)).astype(np.float32)
    x[2] = np.nan
    tifffile.imwrite(file := io.BytesIO(), x)
    page = with_own({"a.tif": file.getvalue()})
    assert "**6 × 7 × 5**" in prose(page)
    assert "These slices are wholly missing: mode 3 at 3." in prose(page)
    assert "These slices are wholly missing: mode 3 at 3." in prose(
        go_to(page, "compare", tensor="own", view="inside")
    )
    assert "mode 3 at 3" in offered[-1].settings["warning"]


def test_a_closed_tabs_upload_is_kept_for_the_stated_time_within_the_stated_memory(monkeypatch):
    def left_behind():
        page = with_own({"x.npz": npz(x=RNG.standard_normal((10, 10, 10)))})
        (address,) = (
            e.proto for e in page.get("bidi_component") if e.proto.component_name == "address"
        )
        return json.loads(address.json)["uploads"]

    def kept(keys):
        gc.collect()
        return [key in kept_uploads._in_use for key in keys]

    clock, usual = [0], kept_uploads._recent
    recent = TTLCache(40_000, usual.ttl, lambda: clock[0], usual.getsizeof)  # room for two
    monkeypatch.setattr(kept_uploads, "_recent", recent)
    keys = [left_behind() for _ in range(3)]
    visit("data")  # the test runner holds on to its last session
    assert kept(keys) == [False, True, True]
    recent.expire(60 * kept_uploads.MINUTES - 1)
    assert kept(keys) == [False, True, True]
    recent.expire(60 * kept_uploads.MINUTES + 1)
    assert kept(keys) == [False] * 3
