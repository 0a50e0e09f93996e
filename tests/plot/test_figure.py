"""What every figure does: files, notebooks, users' names and bad arguments."""

import io
import re
import webbrowser
from dataclasses import replace
from html import escape, unescape
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pytest
from PIL import Image

import tnviz
from tests.mixtures import mixtures
from tests.plot.reading import elements, print_text, printed, screen_charts, screen_text
from tnviz import InputError, plot
from tnviz.experiments.papers.reproduction import stored
from tnviz.plot.render.html import to_html
from tnviz.plot.spec.kinds import UNIT, Picture

NAME = "</script>$_$"


def test_a_figure_is_fit_for_print(tmp_path):
    figure = Picture(np.array([[[-1.0], [1.0]]] * 2), 200, "", UNIT)
    for name in ("a.PNG", "a.pdf"):
        figure.save(tmp_path / name)
    picture = Image.open(tmp_path / "a.PNG")
    assert round(picture.info["dpi"][0]) == 300
    left, right = (picture.getpixel((picture.width // 2 + step, 200)) for step in (-3, 3))
    assert (left[:3], right[:3]) == ((0x07, 0x1A, 0x4A), (0xFF, 0xF8, 0xDC))
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_a_pdf_embeds_fonts_that_publishers_accept(z):
    pdf = plot.storage(z).to_bytes("pdf")
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_the_matplotlib_figure_can_be_restyled_and_saved(fits):
    canvas = plot.error_vs_size(fits).to_matplotlib()
    canvas.axes[-1].set_ylabel("Mine")
    file = io.StringIO()
    canvas.savefig(file, format="svg")
    assert "Mine" in file.getvalue()


def test_show_without_a_browser_says_how_to_save_and_leaves_no_file(
    z, monkeypatch, tmp_path, capsys
):
    monkeypatch.setattr(webbrowser, "open", lambda _address: False)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    plot.show(plot.storage(z))
    assert 'save("figure.html")' in capsys.readouterr().out
    assert not list(tmp_path.iterdir())


def test_outside_a_notebook_show_opens_one_page_with_every_figure(z, monkeypatch, tmp_path):
    opened, figures = [], [plot.storage(z), plot.bond(z, "a")]
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    plot.show(*figures)
    (address,) = opened
    browser = build_opener(ProxyHandler({}))
    with pytest.raises(HTTPError, match="404"):
        browser.open(urljoin(address, "/"))
    with browser.open(address) as answer:
        page = answer.read().decode()
    assert not list(tmp_path.iterdir())
    assert all(to_html(figure) in page for figure in figures)
    assert len(page) < 200_000  # without a chart, it needs no plotly


def test_a_lesson_takes_the_settings_of_its_link():
    figure = plot.lesson("outer", a="2", b="3", c="7, 5")
    for text in (screen_text(figure), print_text(printed(figure))):
        assert {"42", "30"} <= set(text.split("|"))


@pytest.fixture(scope="module")
def named(small, results, fusion, common, x, fits):
    """Figures in which a class, an image, a mode, a fit or a core has a hostile name."""
    data = replace(small, class_names=(NAME, "b", "c"), image_names=(NAME,) * 24, name=NAME)
    result = replace(results[0], dataset=data)
    network = tnviz.TensorNetwork({NAME: (np.ones((2, 2)), ("i", "j"))})
    samples = mixtures(6).assign_coords(sample=[NAME, *"bcdef"])
    model = tnviz.calibrate(samples, 3, {NAME: samples["a"].values}, folds=2, starts=1)
    return {
        "calibration": plot.calibration(model),
        "new samples": plot.new_samples(model, samples),
        "new sample": plot.new_sample(model, samples, NAME),
        "gallery": plot.gallery(data),
        "class": plot.gallery(data, NAME),
        "scatter": plot.scatter(fusion, data, marked=0),
        "solid": plot.scatter(fusion, data, axes=3),
        "similarity": plot.similarity(common, data),
        "clusters": plot.clusters(common, data),
        "confusion": plot.confusion(result),
        "explanation": plot.explanation(result, int(result.outcomes[0].test[0])),
        "accuracies": plot.accuracies({NAME: result}),
        "curves": plot.accuracy_curves([{1: result}], NAME),
        "networks": plot.image_networks(data, [0], (2, 2, 1)),
        "compare": plot.compare(x, {NAME: fits["cpd"]}),
        "factors": plot.factors(fits["cpd"], modes=[NAME, "b", "c"]),
        "diagram": plot.diagram(network),
        "core": plot.core(network, NAME),
    }


def test_names_stay_text_in_every_renderer(named):
    for title, figure in named.items():
        assert NAME not in to_html(figure), title
        assert NAME in unescape(f"{screen_text(figure)}{screen_charts(figure)}"), title
        assert escape(NAME) in figure.to_bytes("svg").decode(), title
        if screen_charts(figure):  # plotly reads tags in all texts but a legend's group
            drawn = [*screen_charts(figure), figure.to_plotly().to_dict()]
            assert NAME not in re.sub(r"'legendgroup': '.*?'", "", str(drawn)), title
    assert NAME not in named["diagram"].to_bytes("tex").decode()
    assert NAME not in named["gallery"].to_bytes("html", NAME).decode()


def test_fits_networks_sets_and_results_show_themselves(fits, z, small, results):
    def summary(subject):
        html = subject._repr_html_()
        return re.sub(r"(<[^>]*>)+", "|", html), {element["tag"] for element in elements(html)}

    for fit in fits.values():
        text, tags = summary(fit)
        assert f"|18 × 16 × 6|Error: |{fit.error:.3f}|Parameters: |{fit.n_parameters}," in text
        assert "svg" in tags
    for network in (z, z.total):
        text, tags = summary(network)
        assert "|A: |4 × 5|B: |5 × 3|Parameters: |35|" in text
        assert "svg" in tags
    text, tags = summary(replace(small, name=NAME))
    assert f"|{escape(NAME)}|Images: |24 of 9 × 7 × 1|Classes: |3|" in text
    assert "img" in tags
    scores = results[0].accuracies
    assert (
        f"|{scores.mean():.1f} ± {scores.std(ddof=1):.1f}% on 6 splits|" in summary(results[0])[0]
    )


BAD_CALLS = """
accuracies([])
accuracies([x])
accuracies([result, result])
accuracy_curves([], "Rank")
accuracy_curves([{1: x}], "Rank")
accuracy_curves({1: result}, "Rank")
bond(z, "i")
bond(z.total, "a")
calibration(fit)
compare(x, [])
fills(x, x[1:], [fit])
fills(x, x, [x])
overfitting(x, x, [])
new_sample(fit, x, 0)
new_samples(fit, x)
cross_validation(x)
contraction(tnviz.contraction("i,i", (2,), (2,)), steps=2)
costs([])
edges([1, 2])
new_image([result], x)
einsum(tnviz.contraction("i,i", (2,), (2,)), {"A": (0, 0), "B": (0, 0)})
products(tnviz.contraction("ij", (20, 20)), [x])
residual(x[1:], fit)
split_core(fit, 1)
components(fit, colour_by="day")
components(tnviz.flat_svd(x, 2))
heatmaps(x, axes=(0, 0))
missing([1, 2])
sample(x, fit, 999)
history(x)
outliers(fit)
outliers(tnviz.outliers(fit, x), marked="nobody")
split_half(0.9)
factors(fit, scale="day")
compare(x, [x])
compare(x, None)
compare(x, [fit, fit], seconds=[1])
compare(x[1:], fit)
compare_parts([], small.images)
compare_parts([fusion], small.images)
confused_images(result, 0, 9)
confusion(small)
confusion(result, marked=(0, 9))
core(z, "Q")
core(z, "A", at=[1])
core(x)
diagram(x)
error_vs_size([])
explanation(result, 24)
explanation(result, 0, split=99)
factors(fit, first=20)
factors(fit, count=0)
factors(fit, modes=["a"])
factors(fit, modes=[1, 2, 3])
features(tnviz.SumOfNetworks(), small.images[0])
features(fusion, small.images[0, 1:])
findings("orl")
fused_core(small, [0, 1], (2, 2, 1), block=2)
fused_factors(small, [0, 99], (2, 2, 1))
gallery(small.images)
gallery(small, "d")
gallery(small, page=0)
image_networks(small, range(7), (2, 2, 1))
image_networks(small, [0], (2, 2))
image_sum(z, small, [0, 1])
lesson("none")
lesson("cpd", rank=3)
lesson("cpd", terms=-1)
paper_table(stored("orl"), "other")
parts(fusion, small.images[0])
parts_by_rank([common], small.images, [99])
plane([1, 2])
plane("x")
plane(x, axes=(1, 1))
plane(x, at=[6])
plane(x, at=2)
predictions([])
rank_advice(fit)
recompression(z, fit)
replay(x, "cpd", rank=2)
rising_rank(x, [])
scatter(fusion, small, axes=4)
scatter(fusion, small, marked=24)
shared_bases(common)
show(fit)
similarity(common, small.images)
clusters(common, small.images)
singular_values([1, 2])
slices(None)
storage(z.total)
terms(x, [fit])
table("absent.csv")
slices(x).save("a.jpg")
slices(x).save("a.tex")
slices(x).to_plotly()
""".strip().splitlines()


@pytest.fixture
def _no_browser_or_stray_file(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(webbrowser, "open", lambda _: False)


@pytest.mark.usefixtures("_no_browser_or_stray_file")
@pytest.mark.parametrize("call", BAD_CALLS)
def test_a_bad_argument_is_an_input_error(call, x, fits, small, results, fusion, common, z):
    given = {"fit": fits["cpd"], "result": results[0], "tnviz": tnviz, "stored": stored}
    with pytest.raises(InputError):
        eval(f"plot.{call}", {"plot": plot, **given, **locals()})


def test_every_public_function_is_tried_with_a_bad_argument():
    functions = {name for name in plot.__all__ if name.islower()}
    assert {call.partition("(")[0] for call in BAD_CALLS} == functions
