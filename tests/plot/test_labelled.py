"""Figures of labelled fits, and of their validation."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

import tnviz
from tests.support import labelled
from tnviz import plot
from tnviz.plot.spec.kinds import Chart

X = labelled(tnviz.planted_tensor(3, 0.3)[:36:3, :30:3, :24:3])
FIT = tnviz.cpd(X, 3)


@pytest.mark.parametrize("scale", [None, "emission"])
def test_numbers_are_lines_over_their_values_and_categories_are_dots(scale):
    samples, *spectra = plot.factors(FIT, scale=scale).find(Chart)
    assert list(samples.x.ticks.values()) == X["sample"].values.tolist()
    assert {series.style for series in samples.series} == {"points"}
    assert_allclose([series.y for series in samples.series], FIT.loadings("sample", scale).T)
    for chart, dim in zip(spectra, X.dims[1:], strict=True):
        table = FIT.loadings(dim, scale).sort_index()
        assert (chart.x.title, chart.series[0].style) == (f"{dim.title()} (nm)", "line")
        assert_allclose(chart.series[1].x, table.index)
        assert_allclose(chart.series[1].y, table["term 2"])
    assert "emission 301 nm" in spectra[0].series[0].hints[1]


def test_dates_and_doses_lie_at_their_true_places():
    days = pd.to_datetime("2024-01-01") + pd.to_timedelta(np.arange(10) ** 2, "D")
    x = X.assign_coords(emission=days, excitation=np.geomspace(1e-3, 10, 8))
    _, dates, doses = plot.factors(tnviz.cpd(x, 1)).find(Chart)
    assert_allclose(dates.series[0].x, np.arange(10) ** 2)
    assert (dates.x.ticks[81], doses.x.is_log) == ("2024-03-22", True)


def test_users_labels_stay_text_in_every_file():
    names = ["<b>x</b>", "a$_$b", "001", *"abcdefghi"]
    x = X.assign_coords(sample=names).rename(emission="$<i>m_z")
    fit = tnviz.cpd(x, 2)
    for figure in (plot.factors(fit), plot.diagram(fit), plot.outliers(tnviz.outliers(fit, x))):
        assert b"<b>x" not in figure.to_bytes("html")
        assert figure.to_bytes("png")
    assert "&lt;i&gt;m_z" in plot.diagram(fit).to_bytes("svg").decode()
    assert "a$_$b" in plot.factors(fit).to_bytes("svg").decode()


def test_pictures_are_named_by_their_labels_and_leave_out_the_samples():
    plane = plot.plane(X, at=[9])
    assert plane.name == "sample mix10"
    assert plane.directions.startswith("Emission (300 to 381 nm) runs down")


def test_the_halves_lie_over_each_other():
    for chart in plot.split_half(tnviz.split_half(X, 3)).find(Chart):
        lines = np.array([series.y for series in chart.series])
        assert np.vecdot(lines[::2], lines[1::2]).min() > 0.95


def test_the_charts_hold_their_tables():
    table = tnviz.cross_validate(X, [4, 2, 3], folds=3)
    (chart,) = plot.cross_validation(table).find(Chart)
    assert_allclose([series.y for series in chart.series], table.sort_index().T)
    assert chart.highlight == (3,)
    assert next(plot.history(FIT).find(Chart)).series[0].y == FIT.history
    x = X.copy()
    x[4] += 3 * np.random.default_rng(0).standard_normal((10, 8))
    table = tnviz.outliers(FIT, x)
    *_, usual, unusual, names = next(plot.outliers(table).find(Chart)).series
    assert (len(usual.picks), unusual.picks, names.hints) == (11, [4], ["mix5"])
    assert_allclose([unusual.x[0], unusual.y[0] / 100], table.loc["mix5"])


def test_scores_stand_against_the_descriptor_that_they_follow():
    scores = FIT.loadings("sample")
    group = np.where(scores["term 2"].rank().isin([1, 2, 3, 5]), "low", "high")
    x = X.assign_coords(dose=("sample", 1 - 2 * scores["term 1"].values), kind=("sample", group))
    first, second, _ = list(plot.components(tnviz.cpd(x, 3)).find(Chart))[::3]
    assert (first.title, first.x.title) == ("Scores: r = −1.000", "Dose")
    assert_allclose(first.series[0].y, scores["term 1"])
    assert f"AUC {roc_auc_score(group == 'high', scores['term 2']):.2f}" in second.title


def test_a_samples_model_and_residual_add_up_to_its_data():
    data, model, residual = (c.heatmaps[0].values for c in plot.sample(X, FIT, "mix3").find(Chart))
    assert_allclose(model + residual, data, atol=1e-6)
    assert_allclose(np.sort(data, None), np.sort(X.sel(sample="mix3"), None), atol=1e-6)


def test_a_range_that_was_left_out_is_a_gap():
    x = tnviz.leave_out(labelled(tnviz.planted_tensor(1)), "excitation", [(100, 200)])
    *_, spectrum = plot.components(tnviz.cpd(x, 1)).find(Chart)
    (gap,) = np.flatnonzero(np.isnan(spectrum.series[0].y))
    assert spectrum.series[0].x[[gap - 1, gap + 1]].tolist() == [90.5, 200.5]
    (heatmap,) = next(plot.heatmaps(x).find(Chart)).heatmaps
    assert np.isnan(heatmap.values).all(axis=1).nonzero()[0].tolist() == [gap]
    assert heatmap.edges[1][[gap, gap + 1]].tolist() == [95.5, 195.5]


def test_a_maximum_at_an_end_or_beside_a_missing_slice_is_called_no_peak():
    x = labelled(np.einsum("i,j,k->ijk", [1.0, 2], [1, 2, 5, 3, 1], [1, 2, 3]))
    titles = [chart.title for chart in plot.components(tnviz.cpd(x, 1)).find(Chart)]
    assert titles[1:] == ["Emission: peak at 304 nm", "Excitation"]
    x[:, 3] = np.nan
    with pytest.warns(UserWarning, match="wholly missing"):
        fit = tnviz.cpd(x, 1)
    assert list(plot.components(fit).find(Chart))[1].title == "Emission"
