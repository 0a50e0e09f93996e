"""Every view's script, arrays, table and figures, against what the page shows."""

import csv
import io
import json
import re
from base64 import b64decode
from html import unescape
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from PIL import Image
from scipy.io import loadmat

import tnviz
from tests.app.visiting import click, figure_text, go_to, markup, prose, shown, upload, visit
from tests.plot.reading import WIDEST_PRINT, print_text, printed, screen_charts, screen_text
from tests.support import as_folder, as_zip, distance, encoded, npz, png
from tnviz.app.navigation import PAGES
from tnviz.app.pages.compare import side_by_side
from tnviz.app.saving import download_files as files
from tnviz.course.lessons import course
from tnviz.experiments.papers import reproduction
from tnviz.io.arrays.image_layouts import ImageLayout
from tnviz.plot.render import files as figure_files
from tnviz.plot.render.html import to_html
from tnviz.plot.spec.diagrams.shapes import Diagram
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Animation

NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?(?:e-\d+)?")
TIME = re.compile(r'<span title="Time">.*?</span>|<span>Time</span>|\d+\.\d\d s(?=<)')
IN_A_LIST = re.compile(r"(?<=[\[,])-?\d+\.\d+(?:e-\d+)?(?=[,\]])")
PNG = re.compile(r"(?<=image/png;base64,)[\w+/=]+")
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
RING = {"tensor": "planted", "methods": "ring,cpd", "fit": "ring", "ring": "2,1,2"}
VIEWS = {
    "home": ("home", {}),
    "data": ("data", IMAGES),
    "class": ("data", {**IMAGES, "class": "007"}),
    "objects": ("data", {"data": "shapes", "class": "star"}),
    "tensor": ("data", {"data": "own", **TENSOR}),
    "columns": ("compare", {**TENSOR, "penalty": "on", "budget": 50}),
    "rising": (
        "compare",
        {**IMAGES, "view": "rising", "fit": "ll1", "tensor": "image", "ll1": "2,3"},
    ),
    "replay": ("compare", {"tensor": "il2", "view": "replay", "fit": "tucker"}),
    "inside": ("compare", {**IMAGES, "tensor": "set", "view": "inside", "fit": "tt"}),
    "terms": (
        "compare",
        {"tensor": "planted", "view": "inside", "column": 2, "columns": 2, "seed": 2},
    ),
    "advice": ("compare", {"tensor": "planted", "planted": 1, "view": "advice"}),
    "common": ("common", {"data": "shapes", "terms": 2, "rank": 4, "seed": 3}),
    "integers": ("networks", {"summands": 3, "x": "2,1,3", "seed": 5, "tol": 0.05}),
    "bond": ("networks", {"part": "b"}),
    "sliced": ("networks", {"topology": "own", "einsum": "abcd,ia,jb,kc,ld", "at": 2}),
    "blend": (
        "networks",
        {**IMAGES, "fill": "images", "topology": "train", "weight-y": -30, "y": 2, "tol": 0.5},
    ),
    "ring": ("networks", {**IMAGES, "fill": "images", "topology": "ring", "copies": "on", "x": 2}),
    "fusion": ("fusion", {**IMAGES, "r1": 2, "r3": 2, "seed": 1}),
    "solid": ("fusion", {**IMAGES, "axes": 3, "block": 1, "images": 2}),
    "edges": ("fusion", {**IMAGES, "channels": "both", "r3": 4}),
    "papers": ("papers", {}),
    "edge-mistakes": ("classify", {**SWEEP, "channels": "edges", "inspect": "sum"}),
    "edge-ranks": (
        "classify",
        {**SWEEP, "channels": "both", "view": "rank", "vary": "colour", "seed": 4},
    ),
    "mistakes": ("classify", {**SWEEP, "inspect": "ll1"}),
    "spoiled": (
        "classify",
        {
            **SWEEP,
            "channels": "both",
            "repeats": 1,
            "view": "perturb",
            "perturb": "shift",
            "classifier": "rbf-svm",
            "gamma": 2,
        },
    ),
}
VIEWS |= {
    f"ring-{name}": ("compare", {**RING, "view": name})
    for name in ("columns", "rising", "replay", "inside")
}
PREPARED = {
    **TENSOR,
    "without2": "2 to 3",
    "refits": "2,4",
    "scale": 3,
    "highest": 3,
    "cpd-rank": 1,
}
VIEWS |= {
    f"analyse-{name}": ("analyse", {**PREPARED, "view": name})
    for name in ("look", "rank", "components", "check")
}
VIEWS["analyse-tucker"] = "analyse", {**TENSOR, "view": "save", "model": "tucker", "centre": 1}
VIEWS |= {
    "draw": ("draw", {"network": "iij,jk,k,->k", "sizes": "j 1000000"}),
    "draw-contract": (
        "draw",
        {"view": "contract", "network": "ia,ab,bc,cj", "order": "1-2,0-2", "entry": 4},
    ),
    "draw-split": ("draw", {"view": "split", "picture": "photo"}),
    "draw-digits": ("draw", {"view": "split", "network": "ijk,ijk->", "legs": "j"}),
    "draw-words": ("draw", {"view": "split", "network": "row col, col out -> row out"}),
    "draw-fit": ("draw", {"view": "fit", "picture": "own", **TENSOR}),
}
SCALED = {"smooth-along": 2, "scale-within": 3}
VIEWS |= {
    "fill": ("compare", {"task": "fill", "tensor": "mixtures", "methods": "tucker"}),
    "painted": (
        "compare",
        {"task": "fill", "tensor": "image", "holes": "painted", "methods": "tt"},
    ),
    "denoise": ("compare", {"task": "denoise", "tensor": "planted", "methods": "ll1"}),
    "scaled-fill": (
        "compare",
        {"task": "fill", "tensor": "mixtures", "methods": "tt", **SCALED},
    ),
    "scaled-denoise": (
        "compare",
        {"task": "denoise", "tensor": "mixtures", "methods": "tt", **SCALED},
    ),
    "analyse-new": (
        "analyse",
        {"tensor": "mixtures", "view": "new", "extra-term": "on", "smooth": 2},
    ),
}
VIEWS["prepared"] = "compare", {**PREPARED, "view": "inside"}
VIEWS |= {name: ("learn", {"lesson": name}) for name in course()}
VIEWS |= {
    f"{name}-{value}": ("learn", {"lesson": name, f"{name}.{key}": value})
    for name, key, value in [
        ("tensorisation", "kind", "clip"),
        ("tensorisation", "kind", "subjects"),
        ("tensorisation", "kind", "edges"),
        ("unfolding", "matrix", "shrink"),
        ("tucker", "method", "tt"),
        ("diagrams", "network", "tucker"),
        ("sums", "stage", "images"),
    ]
}


def numbers(text):
    return [number.replace(",", "") for number in NUMBER.findall(text.replace("−", "-"))]


def run(script, capsys):
    text = script.text()
    public = {*tnviz.__all__, *(f"plot.{name}" for name in tnviz.plot.__all__)}
    assert set(re.findall(r"tnviz\.([\w.]+)", text)) <= public
    assert not re.search(r"from tnviz|import tnviz\.", text)
    capsys.readouterr()
    exec(text, {})
    return capsys.readouterr().out


def assert_alike(*figures):
    """But for their times, the links that only the app can follow, and rounding."""
    pages = [re.sub(r"<a [^>]*>", "<a>", TIME.sub("", to_html(figure))) for figure in figures]
    # A chart's still repeats its data, which are compared below.
    pages = [re.sub(r'<div class="still".*?</div>', "", page) for page in pages]
    own, other = (PNG.sub("", IN_A_LIST.sub("", page)).split("><") for page in pages)
    assert own == other
    for pair in zip(*map(PNG.findall, pages), strict=True):
        if pair[0] != pair[1]:
            own, other = (np.array(Image.open(io.BytesIO(b64decode(uri))), int) for uri in pair)
            np.testing.assert_allclose(own, other, atol=1)
    own, other = (np.array(IN_A_LIST.findall(page), float) for page in pages)
    np.testing.assert_allclose(own, other, atol=1e-5, rtol=1e-4)


def assert_shown(output, on_page):
    """Each result equals a number on the page, which may have one digit fewer."""
    results = [number for number in numbers(output) if "." in number or len(number) > 2]
    for result in results:
        digits = len(result.partition(".")[2])
        shorter = f"{float(result):.{max(digits - 1, 3)}f}"
        assert result in on_page or shorter in on_page, f"{result} is not on the page:\n{output}"


@pytest.fixture
def view(request, offered, tmp_path, monkeypatch):
    """A page, and what it offers. Its upload also lies where a script will look for it."""
    name, link = VIEWS[request.param]
    monkeypatch.chdir(tmp_path)
    page = visit(name, **link)
    if "own" in (link.get("data"), link.get("tensor")):
        file = "t.npz" if link.get("tensor") == "own" else "it's.zip"
        (tmp_path / file).write_bytes(UPLOADS[file])
        upload(page, {file: UPLOADS[file]})
    return page, offered[-1]


@pytest.fixture
def _stored_accuracies(monkeypatch):
    """Each call must name its cell's trial. tests/experiments recomputes the stored accuracies."""

    def looked_up(_data, trials, repeats, seed, _workers):
        stored = reproduction.stored("orl").accuracies
        return [[stored[trial.repeated(0, seed)][n] for trial in trials] for n in range(repeats)]

    monkeypatch.setattr(reproduction, "repeat_trials", looked_up)


@pytest.fixture(scope="module")
def already_printed():
    """Printing is slow, and many views show figures of one make."""
    return set()


def test_every_page_is_covered():
    assert {name for name, _ in VIEWS.values()} == {page.name for page in PAGES}


@pytest.mark.usefixtures("_stored_accuracies")
@pytest.mark.parametrize("view", VIEWS, indirect=True)
def test_the_script_draws_the_pages_figures_and_every_file_opens(
    view, drawn, capsys, already_printed
):
    page, downloads = view
    figures = shown(page)
    output = run(downloads.script(), capsys)
    if "The step on show" in figures:  # an animation, which is saved in two ways
        assert [to_html(figure) for figure in drawn] == [markup(page)]
    else:
        for own, other in zip(drawn, figures.values(), strict=True):
            assert_alike(own, other)
    if page.session_state["visited"] == "learn":
        assert output
        assert_shown(output, numbers(f"{prose(page)} {figure_text(page)}"))
    # A row of predictions has flags. Anywhere else, False is a check that has failed.
    predictions = re.findall(r"^n\d .*", output, re.MULTILINE)
    if predictions:
        assert [row[:2] for row in predictions if "True" in row] == ["n4", "n7"]
    assert not [line for line in output.splitlines() if "False" in line and line not in predictions]

    notebook = nbformat.reads(downloads.script().notebook(), 4)
    nbformat.validate(notebook)
    assert all(cell.source.startswith("tnviz.plot.") for cell in notebook.cells[-len(drawn) :])
    assert_arrays_and_rows_open(downloads)
    for title, figure in figures.items():
        assert_prints(figure, title, already_printed)


@pytest.mark.parametrize("name", ["home", "common", "classify"])
def test_the_script_repeats_what_was_done_with_a_visitors_picture(
    name, offered, drawn, capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    picture = png(RNG.integers(0, 255, (40, 60, 3)))
    (tmp_path / "me.png").write_bytes(picture)
    link = {"view": "own", "repeats": 1, "features": "pca"}
    page = upload(visit("classify", **link), {"me.png": picture})
    figures = shown(page if name == "classify" else go_to(page, name))
    run(offered[-1].script(), capsys)
    index = min(list(figures).index("Your picture"), len(drawn) - 1)  # an animation is listed twice
    assert_alike(drawn[index], figures["Your picture"])


def with_a_picture(name, **link):
    """A page with a visitor's picture, which is the set's first image, and that image."""
    face = tnviz.load_orl().images[0]
    picture = png(np.rint(255 * face[..., 0]))
    page = upload(visit("classify", view="own", repeats=1, features="pca"), {"me.png": picture})
    return go_to(page, name, **link), face


def own_rows(downloads):
    rows = csv.DictReader(io.StringIO(files.csv_file(downloads).decode("utf-8-sig")))
    return [row for row in rows if row["own_picture"] == "yes"]


def test_common_saves_a_visitors_picture_with_its_parts(offered):
    page, face = with_a_picture("common")
    assert_arrays_and_rows_open(offered[-1])
    saved, rows = both_files(offered[-1])["C"], own_rows(offered[-1])
    assert np.allclose(saved["own_image"], face)
    assert [(row["image"], row["method"]) for row in rows] == [("me.png", "CPD"), ("me.png", "LL1")]
    for method, row in zip(("cpd", "ll1"), rows, strict=True):
        common = np.tensordot(saved[f"own_{method}_weights"], saved[f"{method}_bases"], 1)
        assert np.allclose(saved[f"own_{method}_common"], common, atol=1e-5)
        assert np.allclose(saved[f"own_{method}_individual"], face - common, atol=1e-5)
        assert float(row["error"]) == pytest.approx(distance(face, common), abs=1e-5)
    assert f"error {float(rows[1]['error']):.3f}" in screen_text(shown(page)["Your picture"])


def test_classify_saves_a_visitors_picture_with_what_it_is_taken_for(offered):
    page, face = with_a_picture("classify", view="own", repeats=1, features="pca")
    assert_arrays_and_rows_open(offered[-1])
    saved, rows = both_files(offered[-1])["C"], own_rows(offered[-1])
    assert np.allclose(saved["own_image"], face)
    assert saved["own_predicted"].tolist() == [row["predicted"] for row in rows] == ["s1", "s1"]
    for row in rows:
        assert row["nearest_1"] in to_html(shown(page)["Your picture"])


def test_the_front_page_saves_a_visitors_picture_at_every_rank(offered):
    _, face = with_a_picture("home")
    saved, rows = both_files(offered[-1])["C"], own_rows(offered[-1])
    for weights, bases, row in zip(saved["own_weights"], saved["bases"], rows, strict=True):
        error = distance(face, np.tensordot(weights, bases, 1))
        assert float(row["error"]) == pytest.approx(error, abs=1e-5)


@pytest.mark.parametrize("count", [1, 7, 40])
def test_the_script_names_every_loose_picture(offered, drawn, capsys, tmp_path, monkeypatch, count):
    monkeypatch.chdir(tmp_path)
    pictures = {f"it's {n}.png": png(np.full((4, 4), 200 + n)) for n in range(count)}
    as_folder({**pictures, "not uploaded.png": png(np.eye(4))}, tmp_path)
    upload(visit("data", data="own"), pictures)
    assert run(offered[-1].script(), capsys).startswith(f"({count}, 4, 4, 1)")


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_a_saved_set_keeps_its_scale_for_a_picture_that_joins_it(offered, tmp_path, suffix):
    heights = RNG.uniform(-20, 90, (6, 5)).astype(np.float32)
    maps = {f"{n}.tif": encoded(Image.fromarray(heights / n), "TIFF") for n in (1, 2)}
    as_folder(maps, tmp_path)
    upload(visit("data", data="own"), maps)
    saved = tmp_path / f"saved.{suffix}"
    saved.write_bytes(getattr(files, f"{suffix}_file")(offered[-1]))
    data = tnviz.load_dataset(saved)
    assert data.scale == (heights.min(), heights.max(), None)
    assert np.allclose(tnviz.load_picture(tmp_path / "2.tif", data), data.images[1], atol=1e-6)


def makeup(figure):
    """The kinds of part in a figure, told apart wherever the renderers treat them differently."""
    traits = ("style", "direction", "is_matrix", "is_of_measurements", "marks_missing", "numbers")
    return frozenset(
        (
            type(part),
            *(getattr(part, trait, None) for trait in traits),
            *(getattr(part, trait, None) is None for trait in ("z", "spread", "ring")),
            len(getattr(part, "shape", ())),
        )
        for part in figure.find(Figure)
    )


def assert_prints(figure, title, already_printed):
    """Lay out each figure of a new make. Write every format of one that has a new kind of part."""
    parts = makeup(figure)
    if (title, parts) in already_printed:
        return
    canvas = printed(figure)
    assert 0 < 2.54 * canvas.get_figwidth() <= WIDEST_PRINT
    if not parts <= already_printed:
        assert_saves_in_every_format(figure, title, canvas)
    if any(figure.find(Diagram)):
        assert rb"\node" in figure.to_bytes("tex")
    already_printed.update([(title, parts), *parts])


def assert_saves_in_every_format(figure, title, canvas):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(figure_files, "to_matplotlib", lambda _: canvas)
        patch.setattr(figure_files, "_DOTS_PER_INCH", 50)  # for speed
        saved = {ending: figure.to_bytes(ending, title) for ending in ("png", "svg", "pdf", "html")}
    assert np.ptp(Image.open(io.BytesIO(saved["png"])).convert("L")) > 50
    assert len(ElementTree.fromstring(saved["svg"])) > 1
    width = float(re.search(rb"/MediaBox \[ 0 0 (\S+)", saved["pdf"])[1])
    assert 0 < 2.54 * width / 72 <= WIDEST_PRINT
    assert to_html(figure).encode() in saved["html"]


def assert_arrays_and_rows_open(downloads):
    in_npz = np.load(io.BytesIO(files.npz_file(downloads)))
    in_mat = loadmat(io.BytesIO(files.mat_file(downloads)), squeeze_me=True)
    for name, array in in_npz.items():
        if name == "mode_units":  # SciPy reads an empty text as an empty array
            assert array.tolist() == ["".join(unit) for unit in in_mat[name]]
        elif name not in ("features", "svd_factor_1"):  # flattened, each in its language's order
            np.testing.assert_array_equal(array.squeeze(), in_mat[name])
    rows = list(csv.DictReader(io.StringIO(files.csv_file(downloads).decode("utf-8-sig"))))
    assert rows[0].keys() >= json.loads(in_npz["settings"].item()).keys() - {"format"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


@pytest.mark.parametrize("view", ["terms"], indirect=True)
def test_the_notebook_runs_and_outputs_the_figures(view):
    notebook = nbformat.reads(view[1].script().notebook(), 4)
    NotebookClient(notebook, timeout=120).execute()
    outputs = [cell.outputs[-1].data for cell in notebook.cells[-3:]]
    for data in outputs:
        assert Image.open(io.BytesIO(b64decode(data["image/png"]))).width > 600
    (bars,) = screen_charts(shown(view[0])["The core"])
    live = outputs[-1]["application/vnd.plotly.v1+json"]
    assert [trace["y"] for trace in live["data"]] == [trace["y"] for trace in bars["data"]]


def test_the_script_of_a_full_chart_repeats_every_point(offered, drawn, capsys, monkeypatch):
    monkeypatch.setattr(side_by_side, "run_next", lambda jobs, _: [job() for job in jobs])
    page = visit("compare", tensor="planted", planted=1, methods="ll1,tt,svd", seed=9).run()
    assert not offered[-1].unfinished
    run(offered[-1].script(), capsys)
    assert screen_charts(drawn[1]) == screen_charts(shown(page)["Error against parameters"])
    assert all(len(trace["x"]) > 2 for trace in screen_charts(drawn[1])[0]["data"][3:])


@pytest.mark.parametrize("view", ["ring-columns"], indirect=True)
def test_the_saved_ring_rebuilds_the_fit_in_its_column(view):
    page, downloads = view
    saved = np.load(io.BytesIO(files.npz_file(downloads)))
    model = np.einsum("aib,bjc,cka->ijk", *(saved[f"ring_factor_{n}"] for n in (1, 2, 3)))
    error = distance(tnviz.planted_tensor(4, 0.2), model)
    assert re.search(rf"\|Tensor ring\|.*\|{error:.3f}\|.*\|CPD\|", figure_text(page))


@pytest.mark.parametrize("view", ["columns"], indirect=True)
def test_saved_factors_rebuild_the_fits_of_the_table(view):
    _, downloads = view
    x, saved = tnviz.load_tensor("t.npz").squeeze(), np.load(io.BytesIO(files.npz_file(downloads)))
    errors = {row["method"]: row["error"] for row in downloads.rows() if "seconds" in row}
    for label, einsum, names in [
        ("CPD", "ir,jr,kr", "cpd_factor_1 cpd_factor_2 cpd_factor_3"),
        ("Tucker", "abc,ia,jb,kc", "tucker_core tucker_factor_1 tucker_factor_2 tucker_factor_3"),
        ("Tensor train", "xia,ajb,bky", "tt_factor_1 tt_factor_2 tt_factor_3"),
    ]:
        model = np.einsum(f"{einsum}->ijk", *(saved[name] for name in names.split()))
        error = np.sqrt(np.nansum((x - model) ** 2) / np.nansum(x**2))
        assert error == pytest.approx(errors[label], abs=1e-4)


def both_files(downloads):
    """The saved arrays, by the order in which each file's language reshapes."""
    in_npz, in_mat = io.BytesIO(files.npz_file(downloads)), io.BytesIO(files.mat_file(downloads))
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
    assert np.array_equal(
        *(file["features"][5].reshape(4, 3, 2, order=order) for order, file in saved)
    )


def test_the_front_page_saves_the_face_on_show():
    figures = shown(visit("home", item=27, step=5))
    frames = figures["The step on show"].side_by_side(27, max_steps=10)
    error = re.search(r"L = 5\|.*?(error [\d.]+)", screen_text(frames))[1]
    text = print_text(printed(figures["The step on show"]))
    assert re.findall(r"s\d+(?=/)|error [\d.]+", text) == ["s28", error]
    assert not any(figures["Several steps"].find(Animation))


def test_save_names_a_text_that_has_no_glyph():
    name = "\U00013000"  # a hieroglyph, which none of our fonts has
    pictures = {f"{folder}/1.png": png(np.eye(4)) for folder in (name, "Ωж")}
    page = upload(visit("data", data="own"), {"a.zip": as_zip(pictures)})
    page.session_state["menu-download"] = True
    assert f"**No font for**] ` {name} `. PNG and PDF" in prose(page.run())


@pytest.mark.parametrize("view", ["data"], indirect=True)
@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_saved_images_open_again(view, tmp_path, suffix):
    path = tmp_path / f"saved.{suffix}"
    path.write_bytes(getattr(files, f"{suffix}_file")(view[1]))
    before, after = tnviz.load_dataset("it's.zip"), tnviz.load_dataset(path)
    assert np.array_equal(before.images, after.images)
    assert (before.class_names, before.labels.tolist()) == (
        after.class_names,
        after.labels.tolist(),
    )


@pytest.mark.parametrize("view", ["data"], indirect=True)
def test_names_stay_text_in_printed_figures(view):
    drawing = unescape(shown(go_to(view[0], "fusion"))["The whole set"].to_bytes("svg").decode())
    for name in ("=1+1", "_a$_$b", "<b>é<b>", "007"):
        assert f">{name}</text>" in drawing


def test_a_script_repeats_the_choices_of_reading(offered, drawn, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    content = npz(X=RNG.integers(0, 256, (3, 40, 40)))
    (tmp_path / "a.npz").write_bytes(content)
    page = upload(visit("data", data="own"), {"a.npz": content})
    page.session_state["kept uploads"].items["own draft"].picked = ImageLayout(0, (40, 40), None)
    page.run().select_slider[0].set_value(16).run()
    assert run(offered[-1].script(), capsys).startswith("(3, 16, 16, 1)")
    assert "3 × 16 × 16 × 1" in prose(page)
    assert to_html(*drawn) in markup(page)
    assert "**the file must be uploaded again**" in prose(click(page, "Forget my upload"))


def test_several_steps_stand_side_by_side_on_one_page():
    canvas = printed(shown(visit("home"))["Several steps"])
    titles = [text for text in canvas.texts if text.get_text().startswith("L = ")]
    assert len(titles) == 5
    assert len({title.get_position()[1] for title in titles}) == 1
    assert 2.54 * canvas.get_figheight() < 22


def test_only_a_view_of_the_flat_svd_warns_of_what_it_cannot_estimate():
    for fit in ("cpd", "svd"):
        captions = visit("compare", tensor="il2", view="inside", fit=fit).caption
        assert any("cannot estimate" in caption.value for caption in captions) == (fit == "svd")
