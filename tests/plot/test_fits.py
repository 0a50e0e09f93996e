"""The figures of fits hold the fits' own numbers, on screen and in print."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex

import tnviz
from tests.plot.reading import (
    assert_pictures,
    assert_series,
    assert_texts,
    elements,
    print_charts,
    print_pictures,
    print_text,
    printed,
    screen_charts,
    screen_text,
)
from tnviz import plot
from tnviz.plot.fits import coinciding
from tnviz.plot.render.html import to_html

METHODS = ["cpd", "ll1", "tucker", "tt", "ring", "svd"]


def test_compare_shows_each_fits_plane_residual_error_and_size(x, fits):
    figure = plot.compare(plot.plane(x, at=[4]), list(fits.values()), budget=150)
    canvas, models = printed(figure), [fit.to_tensor()[..., 4] for fit in fits.values()]
    assert_pictures(figure, canvas, "The original", [x[..., 4]])
    assert_pictures(figure, canvas, "Rebuilt by", models)
    assert_pictures(figure, canvas, "The residual", [x[..., 4] - model for model in models])
    assert len({image.get_clim() for image in print_pictures(canvas, "The residual")}) == 1
    for fit in fits.values():
        size = f"{fit.n_parameters:,}"
        if fit.n_parameters > 150:
            size += ", over budget"
        assert_texts(figure, canvas, fit.label, f"{fit.error:.3f}", size)


def test_a_missing_entry_is_left_open_and_any_two_modes_can_be_shown(x, fits):
    gapped = np.where(np.arange(x.size).reshape(x.shape) % 7, x, np.nan)
    figure = plot.compare(plot.plane(gapped, axes=(1, 2), at=[3]), {"Mine": fits["cpd"]})
    canvas = printed(figure)
    assert_pictures(figure, canvas, "The original", [gapped[3]])
    assert_pictures(figure, canvas, "Rebuilt by Mine", [fits["cpd"].to_tensor()[3]])


def test_error_vs_size_has_a_curve_for_each_method_and_rings_the_marked(x, fits):
    rising = [tnviz.cpd(x, rank) for rank in (2, 1)]
    figure = plot.error_vs_size([*rising, fits["tucker"]], marked=[fits["cpd"]])
    canvas = printed(figure)
    for name, own, at in [
        ("CPD", [*rising[::-1], fits["cpd"]], -1),
        ("CPD", [fits["cpd"]], 0),
        ("Tucker", [fits["tucker"]], 0),
    ]:
        sizes = [fit.n_parameters for fit in own]
        assert_series(figure, canvas, 0, name, [fit.error for fit in own], sizes, at)
    assert screen_charts(figure)[0]["data"][1]["meta"]["picks"] == [1, 0, 3]


def test_a_dot_that_covers_another_stands_for_both(x):
    cpd, ll1, other = tnviz.cpd(x, 1), tnviz.ll1(x, 1, 1), tnviz.cpd(x, 2)
    assert [fit.name for fit in coinciding([cpd, other, ll1], ll1)] == ["ll1", "cpd"]
    (hint,) = screen_charts(plot.error_vs_size([cpd, other, ll1]))[0]["data"][-1]["text"]
    assert [line.split(",")[0] for line in hint.split("<br>")] == ["LL1", "CPD"]


def test_rising_rank_has_every_step_on_screen_and_the_last_in_print(x):
    rising, plane = [tnviz.cpd(x, rank) for rank in (1, 2, 3)], plot.plane(x, at=[1])
    figure, errors = plot.rising_rank(plane, rising), [fit.error for fit in rising]
    assert re.findall(r"error ([\d.]+)", screen_text(figure)) == [f"{e:.3f}" for e in errors]
    canvas = printed(figure)
    assert re.findall(r"error ([\d.]+)", print_text(canvas)) == [f"{errors[-1]:.3f}"]
    assert print_charts(canvas)[0].lines[0].get_ydata() == pytest.approx(errors)
    still = figure.side_by_side(0)
    assert_pictures(still, printed(still), "The fit", [f.to_tensor()[..., 1] for f in rising])


@pytest.mark.parametrize(("method", "ranks"), [(tnviz.cpd, "rank"), (tnviz.tensor_ring, "ranks")])
def test_replay_has_the_error_of_every_sweep(x, method, ranks):
    errors = []
    last = method(x, 2, callback=lambda fit: errors.append(fit.error))
    figure = plot.replay(plot.plane(x, at=[0]), method, **{ranks: 2})
    canvas = printed(figure)
    assert len(errors) > 1
    assert print_charts(canvas)[0].lines[0].get_ydata() == pytest.approx(errors)
    assert_texts(figure, canvas, f"sweep {len(errors)} of {len(errors)}", f"error {last.error:.3f}")


@pytest.mark.parametrize("name", METHODS)
def test_terms_come_strongest_first_and_add_up_to_the_fit(x, fits, name):
    fit = fits[name]
    terms = [fit.term(at).to_tensor() for at in range(len(fit.strengths))]
    np.testing.assert_allclose(sum(terms), fit.to_tensor(), atol=1e-4)
    terms.sort(key=np.linalg.norm, reverse=True)
    figure = plot.terms(plot.plane(x, at=[2]), fit)
    canvas = printed(figure)
    assert_pictures(figure, canvas, "Term", [t[..., 2] / np.abs(t[..., 2]).max() for t in terms])
    norms = (np.linalg.norm(term) / np.linalg.norm(x) for term in terms)
    assert_texts(figure, canvas, *(f"norm {norm:.3f}" for norm in norms))


def drawn_columns(chart):
    """A factor's columns, in the legend's order, and the colour of each."""
    size = int(max(chart["layout"]["xaxis"]["autorangeoptions"].values()))
    own = [np.array([*t["y"], None], float).reshape(-1, size + 1)[:, :-1] for t in chart["data"]]
    colours = [t["line"]["color"] for t, rows in zip(chart["data"], own, strict=True) for _ in rows]
    return np.vstack(own).T, colours


def drawn_diagonal(fit):
    bars = screen_charts(plot.core(fit))[0]["data"]
    entries = [
        (*place, t["marker"]["color"]) for t in bars for place in zip(t["x"], t["y"], strict=True)
    ]
    return list(zip(*sorted(entries), strict=True))[1:]


def test_the_cpds_scale_is_shown_once(fits):
    factors = [drawn_columns(chart)[0] for chart in screen_charts(plot.factors(fits["cpd"]))]
    weights, _ = drawn_diagonal(fits["cpd"])
    assert np.allclose([np.linalg.norm(factor, axis=0) for factor in factors], 1, atol=1e-4)
    rebuilt = np.einsum("r,ir,jr,kr->ijk", weights, *factors)
    np.testing.assert_allclose(rebuilt, fits["cpd"].to_tensor(), atol=1e-3)
    figure = plot.core(fits["cpd"])
    assert_series(figure, printed(figure), 0, "", [fits["cpd"].strengths[-1]], [3])


def test_a_colour_is_the_same_term_of_ll1_in_every_panel(fits):
    fit, figure = fits["ll1"], plot.factors(fits["ll1"])
    panels, (weights, bars) = map(drawn_columns, screen_charts(figure)), drawn_diagonal(fit)
    panels = [(np.array([weights]), bars), *panels]
    for term, colour in enumerate(panels[-1][1]):
        (w,), a, b, c = (values[:, np.equal(colours, colour)] for values, colours in panels)
        rebuilt = np.einsum("l,il,jl,k->ijk", w, a, b, c[:, 0])
        np.testing.assert_allclose(rebuilt, fit.term(term).to_tensor(), atol=1e-3)
    for axes in print_charts(printed(figure)):
        assert [to_hex(line.get_color()) for line in axes.lines] == panels[-1][1]


def test_any_columns_can_be_coloured_and_no_panel_is_blank():
    fit = tnviz.tucker(np.random.default_rng(0).normal(size=(30, 8, 5)), (24, 6, 4))
    figure = plot.factors(fit, first=20, count=5)
    canvas = printed(figure)
    for column in range(20, 25):
        assert_series(figure, canvas, 0, f"column {column}", fit.factors[0][:, column - 1])
    for chart, factor in zip(screen_charts(figure)[1:], fit.factors[1:], strict=True):
        np.testing.assert_allclose(drawn_columns(chart)[0], factor, atol=1e-5)
    names = [trace["name"] for trace in screen_charts(plot.factors(fit, count=24))[0]["data"]]
    assert names == [f"column {n}" for n in range(1, 25)]


@pytest.mark.parametrize("name", ["tucker", "tt", "ring"])
def test_a_full_core_is_shown_by_its_slices(fits, name):
    fit, figure = fits[name], plot.core(fits[name])
    if name == "tucker":
        slices = list(np.moveaxis(fit.core, -1, 0))
    else:
        cores = fit.factors if name == "ring" else fit.factors[1:-1]
        places = (np.linspace(0, core.shape[1] - 1, 6).astype(int) for core in cores)
        slices = [core[:, at] for core, own in zip(cores, places, strict=True) for at in own]
    assert_pictures(figure, printed(figure), "The core at", slices)


def test_singular_values_are_those_of_each_unfolding_and_are_bars_in_print_too(x):
    figure = plot.singular_values(x)
    canvas = printed(figure)
    for mode, size in enumerate(x.shape):
        values = np.linalg.svdvals(np.moveaxis(x, mode, 0).reshape(size, -1)) / np.linalg.norm(x)
        assert screen_charts(figure)[mode]["data"][0]["type"] == "bar"
        assert_series(figure, canvas, mode, "", values, np.arange(size) + 1)


def test_rank_advice_charts_its_evidence_and_shades_its_rank():
    advice = tnviz.suggest_rank(tnviz.planted_tensor(3, 0.2), highest=5)
    figure = plot.rank_advice(advice)
    canvas = printed(figure)
    ranks = [row.rank for row in advice.evidence]
    for chart, name, field in [
        (0, "fitted entries", "error"),
        (0, "held-out entries", "test_error"),
        (1, "core consistency", "consistency"),
        (2, "restarts", "agreement"),
        (2, "split halves", "split_half"),
    ]:
        values = [max(getattr(row, field), 0) for row in advice.evidence]
        assert_series(figure, canvas, chart, name, values, ranks)
        (shade,) = screen_charts(figure)[chart]["layout"]["shapes"]
        assert (shade["x0"], shade["x1"]) == (2.5, 3.5)


def test_slices_are_on_one_scale(x):
    figure = plot.slices(x)
    canvas = printed(figure)
    assert_pictures(figure, canvas, "Slice", list(np.moveaxis(x, -1, 0)))
    assert len({image.get_clim() for image in print_pictures(canvas, "Slice")}) == 1


def test_a_fits_diagram_has_its_sizes(fits):
    figure = plot.diagram(fits["tucker"])
    in_print = print_text(printed(figure))
    for text in (screen_text(figure), in_print):
        assert re.findall(r"=[\s|]*(\d+)", text) == ["18", "16", "6", "4", "3", "2"]
    assert elements(to_html(figure))[0]["aria-label"].startswith("The network of Tucker")


def test_error_vs_size_keeps_fits_of_one_size_and_the_names_of_a_dict(x):
    good, poor = tnviz.cpd(x, 3), tnviz.cpd(x[::-1] + 1, 3)
    figure = plot.error_vs_size([good, poor])
    assert_series(figure, printed(figure), 0, "CPD", [poor.error, good.error])
    traces = plot.error_vs_size({"good": good, "poor": poor}, marked=good).to_plotly().data
    assert [trace.name for trace in traces] == ["good", "good", "poor"]
    np.testing.assert_allclose(traces[2].y, [poor.error], rtol=1e-5)


def test_the_names_of_modes_keep_their_case(fits):
    figure = plot.factors(fits["cpd"], modes=["pH", "m/z", "time in UTC"])
    assert_texts(figure, printed(figure), "pH: 18 × 3", "m/z: 16 × 3", "Time in UTC: 6 × 3")


def test_a_slice_of_a_core_along_a_numbered_mode_is_readable(fits):
    figure = plot.core(fits["tt"])
    assert_texts(figure, printed(figure), "mode 2 at 16")


def test_long_numbers_stay_on_the_printed_page(x):
    tiny = 1.234e-13 * x
    for figure in (plot.core(tnviz.cpd(tiny, 2)), plot.slices(tiny)):
        for axes in printed(figure).axes:
            assert axes.get_tightbbox().xmin >= 0
