"""Every page without a browser. tests/browser covers the clicks and the pictures."""

import io
import re
from html import unescape
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
import streamlit as st

import tnviz
from tests.app.visiting import NONSENSE, click, figure_text, go_to, markup, prose, shown, visit
from tests.support import as_tgz, as_zip, mock_eth80, serving
from tnviz.app.navigation import PAGES
from tnviz.app.pages.classify.settings import link_to
from tnviz.app.runtime.url_state import PER_PAGE_KEYS
from tnviz.data import eth80, eth80_views
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.reproduction import stored
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import Features, Trial, run_trial

QUICK = {"features": "none", "repeats": 1, "train": 10, "classifier": "1-nn"}


@pytest.fixture
def no_eth80_left_behind(empty_cache):
    yield
    empty_cache()


@pytest.mark.parametrize(
    ("page", "link", "expected"),
    [
        ("data", {}, "images × height × width × channels"),
        ("common", {"data": "orl", "terms": -5, "rank": 99, "seed": 10**30}, "sums L = 24 such"),
        ("common", {"terms": 40, "rank": 1, "method": "cpd"}, "Both methods have R = 40"),
        ("fusion", {"data": "orl", "r1": 1, "r2": 1, "r3": 1, "images": 2}, "**2 × 2 × 2**"),
        ("fusion", {"r1": 32, "r2": 1, "r3": 1, "images": 6}, "**192 × 6 × 6**"),
        ("classify", {**QUICK, "cell": "99-0", "image": 10**9, "inspect": "x"}, "Click one"),
        ("classify", {**QUICK, "features": "pca,,x", "components": 999}, "Click one"),
        ("classify", {**QUICK, "classifier": "rbf-svm", "gamma": "nan", "train": 99}, "Click one"),
        ("classify", {**QUICK, "view": "rank"}, "These features have no rank"),
        ("classify", {**QUICK, "view": "rank", "features": "stacking", "r1": 9}, "Each point"),
        ("classify", {**QUICK, "view": "perturb", "noise": "-inf"}, "At this strength: Raw"),
        ("papers", {"splits": 0, "seed": "x"}, "Stored output of `tnviz reproduce orl"),
    ],
)
def test_extreme_and_senseless_links_give_a_page(page, link, expected):
    assert expected in prose(visit(page, **{"data": "shapes", **link}))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_nonsense_in_every_parameter_gives_a_picture(page, offered):
    quick = {"classify": QUICK, "compare": {"tensor": "planted", "methods": "svd"}}
    for value in NONSENSE[:3]:
        link = dict.fromkeys([*page.link_parameters(), "unheard-of"], value)
        offered.clear()
        app = visit(page.name, **link | quick.get(page.name, {}))
        if link.get("network") == "":  # the link of an empty canvas, which has nothing to save
            assert app.get("bidi_component")[-1].proto.component_name == "editor"
        else:
            assert shown(app)
            assert offered


def test_the_common_page_shows_the_error_that_the_package_gives(orl):
    faces = np.moveaxis(orl.images[60:70, :, :, 0], 0, -1)
    fit = tnviz.ll1(faces, 2, 5, nonnegative_weights=True, ridge=1e-3)
    page = visit("common", group="s7", terms=2, rank=5)
    assert f"the error of LL1 is **{fit.error:.3f}**" in prose(page)


def test_the_classify_page_shows_the_accuracy_that_the_package_gives(shapes):
    def accuracy(features, split):
        return run_trial(
            TrialSteps(), shapes, Trial(features, ClassifierSpec("1-nn"), split)
        ).accuracy

    splits = [Split(0.5, by_object=True, seed=3, repeat=repeat) for repeat in range(2)]
    expected = [
        f"{np.mean([accuracy(features, split) for split in splits]):.1f}%"
        for features in (Features("sum", (4, 3, 2)), Features("raw"))
    ]
    link = {"classifier": "1-nn", "split": "objects", "train": 50, "seed": 3}
    page = visit("classify", data="shapes", features="sum", r1=4, r3=2, repeats=2, **link)
    assert re.findall(r"\|(\d+\.\d%)", figure_text(page)) == expected


@pytest.mark.parametrize("row", PAPERS["orl"].tuned.rows)
def test_a_link_from_the_papers_page_opens_on_the_same_trial(row):
    table = PAPERS["orl"].tuned
    trial = table[row, table.columns[0]].trial
    page = visit("classify", **dict(parse_qsl(urlsplit(link_to("orl", trial, 1)).query)))
    assert f"|{row}|{stored('orl').accuracies[trial][0]:.1f}%|" in figure_text(page)


def test_a_stored_cell_opens_on_all_its_splits_and_says_how_far_they_are(monkeypatch):
    monkeypatch.setattr("tnviz.app.pages.classify.run_next", lambda *_, **__: None)
    link = unescape(re.search(r'href="classify\?([^"]+)', markup(visit("papers")))[1])
    text = prose(visit("classify", **dict(parse_qsl(link))))
    assert "The Papers page stores 97.6% for Raw pixels on these 100 splits" in text


def test_clean_images_on_the_curve_score_what_the_scoreboard_shows():
    link = {"features": "none", "classifier": "1-nn", "train": 10, "repeats": 2, "noise": 0}
    page = visit("classify", data="shapes", view="perturb", **link)
    (score,) = re.findall(r"\|Raw pixels\|(\d+\.\d%)", figure_text(page))
    assert f"At this strength: Raw pixels **{score}**" in prose(page)


def test_each_page_keeps_its_own_value_of_a_name_that_means_different_things():
    page = visit("compare", tensor="planted", view="inside", at=2, noise=50)
    assert not go_to(page, "networks").session_state["chosen"].keys() & PER_PAGE_KEYS
    assert "shown at ` slice 2 `" in prose(go_to(page, "compare"))


def test_the_papers_page_needs_no_eth80_until_it_is_rerun():
    page = visit("papers", data="eth80")
    assert "tnviz reproduce eth80 --repeats 50 --seed 0" in prose(page)
    assert figure_text(page).count("|published ") == 12
    assert page.button[0].click().run().title[0].value == "Get ETH-80"


def test_a_classifier_that_cannot_work_gets_a_sentence():
    link = {"features": "stacking", "classifier": "qd", "train": 10}
    page = visit("classify", **link)
    assert "needs at least 2 training images in each class" in prose(page)
    assert not figure_text(page)


@pytest.mark.usefixtures("no_eth80_left_behind")
class TestGettingEth80:
    def test_a_failed_download_says_what_to_do(self):
        page = visit("data", data="eth80")
        page.button[0].click().run()
        assert "upload it in the app or set TNVIZ_ETH80" in prose(page)

    def test_a_download_serves_everyone_though_it_cannot_be_cached(self, monkeypatch, tmp_path):
        (tmp_path / "cache").write_text("a file, where the folder should be")
        monkeypatch.setattr(eth80_views, "VIEWS_PER_OBJECT", 1)
        monkeypatch.setattr(eth80_views, "VIEW_COUNT", 80)
        with serving({"/copy": as_zip(mock_eth80(8, 10, 1))}) as (server, asked):
            monkeypatch.setattr(eth80, "SOURCES", [f"{server}/copy"])
            first = click(visit("data", data="eth80"), "Download ETH-80")
            for page in (first, visit("data", data="eth80")):
                assert "80 × 32 × 32 × 3" in prose(page)
        assert asked == ["/copy"]

    @pytest.mark.parametrize(
        ("options", "headers"),
        [
            ({"server.address": "0.0.0.0"}, {}),
            ({"server.allowedHosts": ["localhost", "lab.example.org"]}, {}),
            ({"server.allowedHosts": []}, {}),
            ({"server.enableCORS": False}, {}),
            ({"server.corsAllowedOrigins": ["https://lab.example.org"]}, {}),
            ({"browser.serverAddress": "lab.example.org"}, {}),
            ({}, {"Origin": "https://lab.example.org"}),
            ({}, {"Origin": "http://localhost"}),
            ({}, {"X-Forwarded-For": "192.0.2.1"}),
        ],
    )
    def test_where_others_can_visit_nobody_can_download_and_an_upload_is_for_its_sender_alone(
        self, monkeypatch, offered, options, headers
    ):
        monkeypatch.setattr(type(st.context), "headers", headers)
        usual = st.get_option
        monkeypatch.setattr(st, "get_option", lambda key: options.get(key, usual(key)))
        page = visit("data", data="eth80")
        assert not page.button
        assert page.code[0].value == "tnviz download eth80"
        files = mock_eth80(classes=2, objects=2, views=3, masks=False)
        page.file_uploader[0].upload("mine.tgz", as_tgz(files)).run()
        assert "12 images of 4 objects in 2 classes" in prose(page)
        assert "have no mask (the outline of the object), so they were not cropped" in prose(page)
        assert "tnviz.load_eth80('mine.tgz')" in offered[-1].script().text()
        assert visit("data", data="eth80").title[0].value == "Get ETH-80"

    def test_a_visitor_of_a_shared_server_cannot_remove_its_copy_or_read_its_path(
        self, monkeypatch, empty_cache
    ):
        eth80.eth80_from_upload(io.BytesIO(as_tgz(mock_eth80(2, 2, 3))), "ours.tgz", keep=True)
        monkeypatch.setattr(type(st.context), "headers", {"X-Forwarded-Proto": "http"})
        page = visit("data", data="eth80")
        assert "12 images of 4 objects" in prose(page)
        assert "Forget this copy" not in [button.label for button in page.button]
        empty_cache()
        monkeypatch.setenv("TNVIZ_ETH80", "no/such/folder")
        page = visit("data", data="eth80")
        assert "The server's copy of ETH-80 cannot be read" in prose(page)
        assert "no/such/folder" not in prose(page)

    def test_on_loopback_an_upload_is_there_for_later_starts_and_scripts(
        self, offered, drawn, capsys, empty_cache
    ):
        page = visit("data", data="eth80")
        page.file_uploader[0].upload("mine.tgz", as_tgz(mock_eth80(2, 2, 3))).run()
        empty_cache()
        page = visit("data", data="eth80")
        assert "12 images of 4 objects" in prose(page)
        exec(offered[-1].script().text(), {})
        assert "(12, 32, 32, 3)" in capsys.readouterr().out
        assert len(drawn) == 1
        assert click(page, "Forget this copy").title[0].value == "Get ETH-80"

    @pytest.mark.parametrize(
        ("name", "expected"),
        [
            ("data", "1 image of 1 object in 1 class"),
            ("common", "A group of 1"),
            ("fusion", "**3 × 3 × 3**"),
            ("classify", "has 1 class"),
            ("compare", "Rings mark the fits above"),
        ],
    )
    def test_a_copy_with_one_view_gives_every_page(self, name, expected):
        page = visit(name, data="eth80")
        page.file_uploader[0].upload("one.tgz", as_tgz(mock_eth80(1, 1, 1))).run()
        assert not page.exception
        assert expected in prose(page)

    def test_a_bad_upload_is_named_literally(self):
        page = visit("data", data="eth80")
        page.file_uploader[0].upload("__init__.zip", b"not an archive").run()
        assert page.text[0].value.startswith("__init__.zip cannot be read")

    def test_a_wrong_path_in_the_environment_is_named(self, monkeypatch):
        monkeypatch.setenv("TNVIZ_ETH80", "no/such/folder")
        page = visit("fusion", data="eth80")
        assert "TNVIZ_ETH80 is 'no/such/folder'" in prose(page)
        assert "Correct or unset" in prose(page)
        assert page.button[0].disabled
