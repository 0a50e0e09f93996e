import numpy as np
import pytest

from tests.support import as_zip, npz, png
from tests.ui.visiting import boards, click, go_to, prose, upload, visit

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
    assert "Both have R = 2" in prose(page)
    assert not boards(visit("common", data="own", terms=2))


def test_a_bad_upload_names_its_cause_and_loses_nothing():
    page = click(with_own(pictures([2, 2])), "Open other data")
    upload(page, {"/etc/passwd.npy": b"junk"})
    assert page.text[0].value == "/etc/passwd.npy is wrongly named: it is not a .npy file."
    assert "4 images in 2 classes" in prose(click(page, "Keep the loaded data"))


@pytest.mark.parametrize(
    ("sizes", "shape", "verdict"),
    [
        ([1], (1, 1), "has 1 class"),
        ([7], (1, 40, 3), "has 1 class"),
        ([1, 9], (6, 5), "needs at least 2"),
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
        assert boards(go_to(page, name, data="own", **link))
        assert "did not work" not in prose(page)
    link = {"features": "none", "repeats": 1, "classifier": "1-nn"}
    assert verdict in prose(go_to(page, "classify", data="own", **link))


def test_a_class_of_one_image_is_named_at_once_and_is_no_default_group():
    page = with_own({"a.zip": as_zip(pictures([1, 6, 1]))})
    assert "has 1 image, as does 1 more. Classification needs" in prose(page)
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
        assert NAME in boards(page) + prose(page)


@pytest.mark.parametrize("shape", [(3, 400), (3, 2, 4, 2, 3, 2)])
def test_a_tensor_is_compared_and_other_pages_say_that_they_need_images(shape):
    x = RNG.standard_normal(shape)
    x.flat[:7] = np.nan
    page = with_own({"x.npz": npz(x=x)})
    assert "Missing entries: **7**" in prose(page)
    assert go_to(page, "common").title[0].value == "This view needs images"
    assert "7 entries are missing" in prose(go_to(page, "compare"))
    assert "Tucker" in boards(page)


def test_the_visitor_chooses_among_variables():
    page = with_own({"x.npz": npz(a=RNG.standard_normal((3, 4)), b=RNG.standard_normal((5, 6, 7)))})
    page.selectbox[0].set_value("b").run()
    assert "**5 × 6 × 7**" in prose(click(page, "Use this tensor"))
