"""Every view's script, arrays, table and figures, against what the page shows."""

import csv
import io
import json
import re
from html import unescape

import numpy as np
import pytest
from scipy.io import loadmat
from tnviz.exports import files

import tnviz
from tests.app.visiting import boards, click, go_to, prose, upload, visit
from tests.support import as_zip, distance, npz, png
from tnviz.app.navigation import PAGES
from tnviz.course.lessons import course
from tnviz.data.own.layouts import ImageLayout
from tnviz.experiments import trials
from tnviz.experiments.papers.reproduction import stored

NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?(?:e-\d+)?")
RNG = np.random.default_rng(0)
PICTURES = {
    f"{name}/{number}.png": png(RNG.integers(0, 150, (9, 7, 3)) + 25 * label)
    for label, name in enumerate(["=1+1", "_a$_$b", "<b>é<b>", "007"])
    for number in range(6)
}
UPLOADS = {
    "it's.zip": as_zip(PICTURES),
    "t.npz": npz(
        X=np.where(RNG.random((5, 1, 6, 4)) < 0.1, np.nan, RNG.normal(2, 1, (5, 1, 6, 4)))
    ),
}
IMAGES, TENSOR = {"data": "own"}, {"tensor": "own"}
SWEEP = {**IMAGES, "features": "sum,ll1", "terms": 1, "classifier": "1-nn", "repeats": 2}
VIEWS = {
    "home": ("home", {}),
    "data": ("data", IMAGES),
    "tensor": ("data", {"data": "own", **TENSOR}),
    "columns": ("compare", {**TENSOR, "penalty": "on", "budget": 50}),
    "rising": (
        "compare",
        {**IMAGES, "view": "rising", "fit": "ll1", "tensor": "image", "ll1": "2,3"},
    ),
    "replay": ("compare", {"tensor": "il2", "view": "replay", "fit": "tucker"}),
    "inside": ("compare", {"tensor": "planted", "view": "inside", "fit": "tt", "seed": 2}),
    "advice": ("compare", {**IMAGES, "tensor": "set", "view": "advice"}),
    "common": ("common", {"data": "shapes", "terms": 2, "rank": 4, "seed": 3}),
    "integers": ("networks", {"summands": 3, "x": "2,1,3", "seed": 5, "tol": 0.05}),
    "blend": (
        "networks",
        {**IMAGES, "fill": "images", "topology": "train", "weight-y": -30, "y": 2, "tol": 0.5},
    ),
    "ring": ("networks", {**IMAGES, "fill": "images", "topology": "ring", "copies": "on", "x": 2}),
    "fusion": ("fusion", {**IMAGES, "r1": 2, "r3": 2, "seed": 1}),
    "ranks": ("classify", {**SWEEP, "view": "rank", "vary": "colour", "seed": 4}),
    "spoiled": (
        "classify",
        {**SWEEP, "view": "perturb", "perturb": "shift", "classifier": "rbf-svm", "gamma": 2},
    ),
}
VIEWS |= {name: ("learn", {"lesson": name}) for name in course()}
VIEWS |= {
    f"{name}-{value}": ("learn", {"lesson": name, f"{name}.{key}": value})
    for name, key, value in [
        ("tensorisation", "kind", "clip"),
        ("tensorisation", "kind", "subjects"),
        ("unfolding", "matrix", "shrink"),
        ("tucker", "method", "tt"),
        ("diagrams", "network", "tucker"),
        ("sums", "stage", "images"),
    ]
}


def numbers(text):
    return [each.replace(",", "") for each in NUMBER.findall(text.replace("−", "-"))]


def on_screen(page):
    return numbers(f"{prose(page)} {boards(page)}")


def run(script, capsys):
    assert not re.search(r"tnviz\.\w+\.|from tnviz", script), "It must keep to the public API."
    capsys.readouterr()
    exec(script, {})
    return capsys.readouterr().out


def assert_shown(printed, shown):
    """Each result equals a number on the page, which may have one digit fewer."""
    results = [each for each in numbers(printed) if "." in each or len(each) > 2]
    for result in results:
        digits = len(result.partition(".")[2])
        shorter = f"{float(result):.{max(digits - 1, 3)}f}"
        assert result in shown or shorter in shown, f"{result} is not on the page:\n{printed}"
    return len(results)


@pytest.fixture
def view(request, offered, tmp_path, monkeypatch):
    """A page, and what it offers. Its upload also lies where a script will look for it."""
    name, link = VIEWS[request.param]
    monkeypatch.chdir(tmp_path)
    page = visit(name, **link)
    if "own" in link.values():
        file = "t.npz" if link.get("tensor") == "own" else "it's.zip"
        (tmp_path / file).write_bytes(UPLOADS[file])
        upload(page, {file: UPLOADS[file]})
    return page, offered[-1]


def test_every_page_is_covered():
    assert {name for name, _ in VIEWS.values()} | {"papers"} == {page.name for page in PAGES}


@pytest.mark.parametrize("view", VIEWS, indirect=True)
def test_the_script_prints_what_the_page_shows_and_every_file_opens(request, view, capsys):
    page, takeaway = view
    printed = run(takeaway.script, capsys)
    if request.node.callspec.id == "data":
        assert "(24, 9, 7, 3)" in printed
        assert "007: 6 images" in printed
    elif request.node.callspec.id in ("diagrams", "diagrams-tucker", "sums"):  # small counts alone
        assert set(numbers(printed)) - {"20"} <= set(on_screen(page))
    else:
        assert assert_shown(printed, on_screen(page)) >= 1
    assert "False" not in printed

    in_npz = np.load(io.BytesIO(files.npz_file(takeaway)))
    in_mat = loadmat(io.BytesIO(files.mat_file(takeaway)), squeeze_me=True)
    for name, array in in_npz.items():
        if name not in ("features", "svd_factor_1"):  # flattened, each in its language's order
            np.testing.assert_array_equal(array.squeeze(), in_mat[name])
    rows = list(csv.DictReader(io.StringIO(files.csv_file(takeaway).decode("utf-8-sig"))))
    assert rows[0].keys() >= json.loads(in_npz["settings"].item()).keys() - {"format"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    for title in takeaway.figures:
        if not re.match("The network of", title):  # like others that are drawn
            assert b"</svg>" in files.figure_file(takeaway, title, "svg")


def test_the_papers_script_measures_the_stored_tables(offered, monkeypatch, capsys):
    """Each call must name its cell's trial. tests/experiments recomputes the stored accuracies."""

    def looked_up(_data, trial):
        accuracy = stored("orl").accuracies[trial.repeated(0)][trial.split.repeat]
        is_wrong = np.arange(120) >= round(1.2 * accuracy)
        return trials.Outcome(None, np.zeros(120, int), is_wrong.astype(int), 0, 0)

    page = visit("papers")
    monkeypatch.setattr(trials, "evaluate", looked_up)
    printed = run(offered[-1].script, capsys)
    cells = [cell for table in stored("orl").paper.tables for cell in table.cells]
    shown = map(float, re.findall(r"(\d+\.\d) ±\s\d+\.\d\|", boards(page)))
    means = [float(line.split()[-1]) for line in printed.splitlines()]
    assert means == pytest.approx(list(shown), abs=0.051)
    assert len(files.csv_file(offered[-1]).splitlines()) == 1 + len(cells)
    assert files.figure_file(offered[-1], next(iter(offered[-1].figures)), "pdf")


@pytest.mark.parametrize("view", ["columns"], indirect=True)
def test_saved_factors_rebuild_the_fits_of_the_table(view):
    _, takeaway = view
    x, saved = tnviz.load_tensor("t.npz").squeeze(), np.load(io.BytesIO(files.npz_file(takeaway)))
    errors = {row["method"]: row["error"] for row in takeaway.rows() if "seconds" in row}
    for label, einsum, names in [
        ("CPD", "ir,jr,kr", "cpd_factor_1 cpd_factor_2 cpd_factor_3"),
        ("Tucker", "abc,ia,jb,kc", "tucker_core tucker_factor_1 tucker_factor_2 tucker_factor_3"),
        ("Tensor train", "xia,ajb,bky", "tt_factor_1 tt_factor_2 tt_factor_3"),
    ]:
        model = np.einsum(f"{einsum}->ijk", *(saved[name] for name in names.split()))
        error = np.sqrt(np.nansum((x - model) ** 2) / np.nansum(x**2))
        assert error == pytest.approx(errors[label], abs=1e-4)


def both_files(takeaway):
    """The saved arrays, by the order in which each file's language reshapes."""
    in_npz, in_mat = io.BytesIO(files.npz_file(takeaway)), io.BytesIO(files.mat_file(takeaway))
    return {"C": np.load(in_npz), "F": loadmat(in_mat)}


def test_the_flat_svd_rebuilds_by_each_languages_own_reshape(offered):
    visit("compare", tensor="planted", view="inside", fit="svd", svd=3)
    x = tnviz.planted_tensor(4, 0.2)
    for order, saved in both_files(offered[-1]).items():
        model = (saved["svd_factor_1"] @ saved["svd_factor_2"].T).reshape(x.shape, order=order)
        assert distance(x, model) == pytest.approx(offered[-1].settings["error"])


@pytest.mark.parametrize(("page", "link"), [("fusion", {}), ("classify", {"repeats": 1})])
def test_features_reshape_to_the_same_core_in_each_language(offered, page, link):
    visit(page, data="shapes", r1=4, r2=3, r3=2, **link)
    saved = both_files(offered[-1]).items()
    assert np.array_equal(*(each["features"][5].reshape(4, 3, 2, order=o) for o, each in saved))


def test_the_script_of_a_blend_names_the_cores_as_the_page_does(offered, capsys):
    visit("networks", fill="images", data="shapes", x=2, y=2)
    assert re.findall(r"(\w)\(", run(offered[-1].script, capsys))[:4] == list("GABC")


def test_the_front_page_saves_the_face_on_show(offered):
    shown = boards(visit("home", item=27, step=5))
    title = next(iter(offered[-1].figures))
    original, _, individual = offered[-1].drawing(title).rows[0]
    assert re.fullmatch(r"Face s28/\d+ at L = 5", title)
    assert original.title.split()[1] in title
    assert individual.title.partition("\n")[2] in shown


def test_save_names_a_text_that_has_no_glyph():
    name = "\U00013000"  # a hieroglyph, which none of our fonts has
    pictures = {f"{each}/1.png": png(np.eye(4)) for each in (name, "Ωж")}
    page = upload(visit("data", data="own"), {"a.zip": as_zip(pictures)})
    page.session_state["menu-download"] = True
    assert f"**No font for**] ` {name} `. PNG and PDF" in prose(page.run())


@pytest.mark.parametrize("view", ["data"], indirect=True)
@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_saved_images_open_again(view, tmp_path, suffix):
    (path := tmp_path / f"saved.{suffix}").write_bytes(getattr(files, f"{suffix}_file")(view[1]))
    before, after = tnviz.load_dataset("it's.zip"), tnviz.load_dataset(path)
    assert np.array_equal(before.images, after.images)
    assert (before.class_names, before.labels.tolist()) == (
        after.class_names,
        after.labels.tolist(),
    )


@pytest.mark.parametrize("view", ["data"], indirect=True)
def test_names_stay_text_in_printed_figures(view, offered):
    go_to(view[0], "fusion")
    drawing = unescape(files.figure_file(offered[-1], "The whole set", "svg").decode())
    for name in ("=1+1", "_a$_$b", "<b>é<b>", "007"):
        assert f">{name}</text>" in drawing


def test_a_script_repeats_the_choices_of_reading(offered, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.npz").write_bytes(content := npz(X=RNG.integers(0, 256, (3, 40, 40))))
    page = upload(visit("data", data="own"), {"a.npz": content})
    page.session_state["kept uploads"].items["own draft"].picked = ImageLayout(0, (40, 40), None)
    page.run().select_slider[0].set_value(16).run()
    assert run(offered[-1].script, capsys).startswith("(3, 16, 16, 1)")
    assert "3 × 16 × 16 × 1" in prose(page)
    assert "**the file must be uploaded again**" in prose(click(page, "Forget my upload"))
