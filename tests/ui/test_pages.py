"""Every page without a browser. tests/browser covers the clicks and the pictures."""

import re
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

import tnviz
from tests.support import as_tgz, as_zip, mock_eth80, serving
from tests.ui.visiting import NONSENSE, boards, click, markup, prose, visit
from tnviz.data import eth80, eth80_views
from tnviz.experiments.classifiers import Learner
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.reproduction import stored
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial, evaluate
from tnviz.memo import forget_all
from tnviz.ui.navigation import PAGES
from tnviz.ui.pages.classify.settings import link_to

QUICK = {"features": "none", "repeats": 1}


@pytest.fixture
def no_eth80_left_behind():
    yield
    forget_all()


@pytest.mark.parametrize("data", ["orl", "shapes"])
@pytest.mark.parametrize(
    ("page", "link", "expected"),
    [
        ("data", {}, "images × height × width × channels"),
        ("common", {"terms": 1, "rank": 1}, "sums L = 1 such"),
        ("common", {"terms": 1, "rank": 24}, "sums L = 24 such"),
        ("common", {"terms": 40, "rank": 1, "method": "cpd"}, "Both have R = 40"),
        ("common", {"terms": "x", "seed": "inf", "image": "-", "group": "?"}, "Both have R = 3"),
        ("common", {"terms": -5, "rank": 99, "seed": 10**30}, "sums L = 24 such"),
        ("fusion", {"r1": 1, "r2": 1, "r3": 1, "images": 2}, "**2 × 2 × 2**"),
        ("fusion", {"r1": 32, "r2": 1, "r3": 1, "images": 6}, "**192 × 6 × 6**"),
        ("classify", {"features": "stacking", "repeats": 1, "train": 10}, "Click one"),
        ("classify", {**QUICK, "cell": "99-0", "image": 10**9, "inspect": "x"}, "Click one"),
        ("classify", {**QUICK, "features": "pca,,x", "components": 999, "train": 10}, "Click one"),
        ("classify", {**QUICK, "classifier": "rbf-svm", "gamma": "nan", "train": 99}, "Click one"),
        ("classify", {**QUICK, "view": "rank"}, "These features have no rank"),
        ("classify", {**QUICK, "view": "rank", "features": "stacking", "r1": 9}, "Each point"),
        ("classify", {**QUICK, "view": "perturb", "noise": "-inf"}, "At this strength: Raw"),
        ("papers", {"splits": 0, "seed": "x"}, "Stored output of `tnviz reproduce orl"),
    ],
)
def test_extreme_and_senseless_links_give_a_page(data, page, link, expected):
    assert expected in prose(visit(page, data=data, **link))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_nonsense_in_every_parameter_gives_a_picture(page):
    for value in NONSENSE[:-1]:
        link = dict.fromkeys([*page.link_keys.split(), "unheard-of"], value)
        assert markup(visit(page.name, **link | (QUICK if page.name == "classify" else {})))


def test_the_common_page_shows_the_error_that_the_package_gives(orl):
    faces = np.moveaxis(orl.images[60:70, :, :, 0], 0, -1)
    fit = tnviz.ll1(faces, 2, 5, nonnegative_weights=True, ridge=1e-3)
    page = visit("common", group="s7", terms=2, rank=5)
    assert f"LL1 leaves **{fit.error:.3f}**" in prose(page)


def test_the_classify_page_shows_the_accuracy_that_the_package_gives(shapes):
    def accuracy(features, split):
        return evaluate(shapes, Trial(features, Learner("1-nn"), split)).accuracy

    splits = [Split(0.5, by_object=True, seed=3, repeat=repeat) for repeat in range(2)]
    expected = [
        f"{np.mean([accuracy(features, split) for split in splits]):.1f}%"
        for features in (Features("sum", (4, 3, 2)), Features("raw"))
    ]
    link = {"classifier": "1-nn", "split": "objects", "train": 50, "seed": 3}
    page = visit("classify", data="shapes", features="sum", r1=4, r3=2, repeats=2, **link)
    assert re.findall(r"\d+\.\d%", boards(page)) == expected


@pytest.mark.parametrize("row", PAPERS["orl"].tuned.rows)
def test_a_link_from_the_papers_page_opens_on_the_same_trial(row):
    table = PAPERS["orl"].tuned
    trial = table[row, table.columns[0]].trial
    page = visit("classify", **dict(parse_qsl(urlsplit(link_to("orl", trial)).query)), repeats=2)
    assert f"|{row}|{np.mean(stored('orl').accuracies[trial][:2]):.1f}%|" in boards(page)


def test_the_papers_page_needs_no_eth80_until_it_is_rerun():
    page = visit("papers", data="eth80")
    assert "tnviz reproduce eth80 --repeats 50 --seed 0" in prose(page)
    assert boards(page).count("|published ") == 12
    assert page.button[0].click().run().title[0].value == "Get ETH-80"


def test_a_classifier_that_cannot_work_gets_a_sentence():
    link = {"features": "stacking", "classifier": "qd", "train": 10}
    page = visit("classify", **link)
    assert "needs at least 2 training images in each class" in prose(page)
    assert not boards(page)


@pytest.mark.usefixtures("no_eth80_left_behind")
class TestGettingEth80:
    def test_a_failed_download_says_what_to_do(self):
        page = visit("data", data="eth80")
        page.button[0].click().run()
        assert "upload it in the app, or set TNVIZ_ETH80" in prose(page)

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

    def test_an_upload_is_for_its_sender_alone(self):
        page = visit("data", data="eth80")
        files = mock_eth80(classes=2, objects=2, views=3, masks=False)
        page.file_uploader[0].upload("mine.tgz", as_tgz(files)).run()
        assert "12 images of 4 objects in 2 classes" in prose(page)
        assert "have no mask and keep their whole frame" in prose(page)
        assert visit("data", data="eth80").title[0].value == "Get ETH-80"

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
