"""Every page without a browser. tests/browser covers the clicks and the pictures."""

import numpy as np
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import tnviz
from tests.support import as_tgz, mock_eth80
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, evaluate, fit_features


def visit(page, **link):
    script = f"from tnviz.ui.navigation import PAGES\n[p.show() for p in PAGES if p.name=={page!r}]"
    app = AppTest.from_string(script, default_timeout=120)
    app.query_params.update({name: str(value) for name, value in link.items()})
    app.run()
    assert not app.exception
    return app


def prose(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption, *app.text])


@pytest.fixture
def nothing_cached():
    st.cache_resource.clear()


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("data", ["ORL", "Shapes"])
@pytest.mark.parametrize(
    ("page", "link", "expected"),
    [
        ("data", {}, "images × height × width × channels"),
        ("common", {"terms": 1, "rank": 1}, "sums L = 1 such"),
        ("common", {"terms": 1, "rank": 24}, "sums L = 24 such"),
        ("common", {"terms": 40, "rank": 1, "method": "CPD"}, "Both have R = 40"),
        ("common", {"terms": "x", "rank": 99, "image": "-", "group": "?"}, "Both have R = 3"),
        ("fusion", {"r1": 1, "r2": 1, "r3": 1, "images": 2}, "**2 × 2 × 2**"),
        ("fusion", {"r1": 32, "r2": 1, "r3": 1, "images": 6}, "**192 × 6 × 6**"),
        ("classify", {"features": "Tensor stacking", "repeats": 1, "train": "10%"}, "Raw pixels"),
    ],
)
def test_extreme_and_senseless_links_give_a_page(data, page, link, expected):
    assert expected in prose(visit(page, data=data, **link))


def test_the_common_page_shows_the_error_that_the_package_gives(orl):
    faces = np.moveaxis(orl.images[60:70, :, :, 0], 0, -1)
    fit = tnviz.ll1(faces, 2, 5, nonnegative_weights=True, ridge=1e-3)
    page = visit("common", group="Class s7", terms=2, rank=5)
    assert f"LL1 leaves **{fit.error:.3f}**" in prose(page)


def test_the_classify_page_shows_the_accuracy_that_the_package_gives(shapes):
    def accuracy(features, split):
        return evaluate(shapes, fit_features(shapes, features, split), "1-nn", split).accuracy

    splits = [Split(0.5, by_object=True, seed=3, repeat=repeat) for repeat in range(2)]
    expected = [
        f"{np.mean([accuracy(features, split) for split in splits]):.1f}%"
        for features in (Features("sum", (4, 3, 2)), Features("raw"))
    ]
    link = {"classifier": "Nearest neighbour", "split": "Objects", "train": "50%", "seed": 3}
    page = visit("classify", data="Shapes", r1=4, r3=2, repeats=2, **link)
    assert [metric.value for metric in page.metric[:2]] == expected


def test_a_classifier_that_cannot_work_gets_a_sentence():
    link = {"features": "Tensor stacking", "classifier": "Quadratic discriminant", "train": "10%"}
    assert "needs at least 2 training images in each class" in prose(visit("classify", **link))


def test_the_labels_that_links_hold_stay_as_they_are():
    pages = [visit("classify", data="Shapes", repeats=1), visit("common")]
    menus = [menu for page in pages for menu in [*page.selectbox, *page.segmented_control]]
    offered = {menu.key: set(menu.options) for menu in menus}
    for key, labels in {
        "data": "ORL|ETH-80|Shapes",
        "method": "CPD|LL1",
        "group": "One of each class|Class s1",
        "features": "CPD individual|LL1 individual|Sum of networks|Tensor stacking",
        "classifier": "Linear SVM|RBF SVM|RBF SVM, fixed width|Nearest neighbour|3 neighbours|"
        "10 cosine neighbours|Quadratic discriminant|Neural net|Random forest",
        "split": "Images|Objects",
        "train": "10%|20%|30%|40%|50%|60%|70%|75%|80%|90%",
    }.items():
        assert offered[key] >= set(labels.split("|"))


@pytest.mark.usefixtures("nothing_cached")
class TestGettingEth80:
    def test_a_failed_download_says_what_to_do(self):
        page = visit("data", data="ETH-80")
        page.button[0].click().run()
        assert "upload it in the app, or set TNVIZ_ETH80" in prose(page)

    def test_an_upload_is_for_its_sender_alone(self):
        page = visit("data", data="ETH-80")
        files = mock_eth80(classes=2, objects=2, views=3, masks=False)
        page.file_uploader[0].upload("mine.tgz", as_tgz(files)).run()
        assert "12 images of 4 objects in 2 classes" in prose(page)
        assert "have no mask and keep their whole frame" in prose(page)
        assert visit("data", data="ETH-80").title[0].value == "Get ETH-80"

    def test_a_bad_upload_is_named_literally(self):
        page = visit("data", data="ETH-80")
        page.file_uploader[0].upload("__init__.zip", b"not an archive").run()
        assert page.text[0].value.startswith("__init__.zip cannot be read")

    def test_a_wrong_path_in_the_environment_is_named(self, monkeypatch):
        monkeypatch.setenv("TNVIZ_ETH80", "no/such/folder")
        assert "TNVIZ_ETH80 is 'no/such/folder'" in prose(visit("fusion", data="ETH-80"))
