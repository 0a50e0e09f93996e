"""The papers' figures, on samples that are no pictures."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tnviz
from tests.recordings import recordings
from tnviz import plot
from tnviz.plot.sample_drawing import thumbnails_of
from tnviz.plot.spec.kinds import Chart

pytestmark = pytest.mark.filterwarnings("ignore::tnviz.ConvergenceWarning")


def fitted(shape, missing=0.0):
    samples = tnviz.Samples(recordings(3, 2, missing, shape=shape), "activity")
    return samples, tnviz.CommonIndividual(terms=3, rank=1).fit(samples)


def test_a_few_channels_are_traces_over_their_own_time_and_add_up():
    samples, model = fitted((4, 30))
    original, common, individual = list(plot.parts(model, samples.values[0]).find(Chart))[:3]
    assert original.x.title == "Time"
    assert [series.name for series in original.series] == [f"sensor axis {n}" for n in "abcd"]
    assert_allclose(original.series[2].x, 10 * np.arange(30))
    assert_allclose(original.series[2].y, samples.values[0, 2])
    assert_allclose(common.series[2].y + individual.series[2].y, samples.values[0, 2])


def test_many_channels_are_a_heat_map_on_a_diverging_scale_with_its_holes():
    samples, model = fitted((12, 30), missing=0.1)
    chart = next(plot.parts(model, samples.values[0]).find(Chart))
    (heatmap,) = chart.heatmaps
    assert (chart.x.title, chart.y.title) == ("Time", "Sensor")
    assert heatmap.scale.is_signed
    assert_allclose(heatmap.values, samples.values[0])


def test_an_offset_leaves_the_thumbnails_as_tall_as_they_were():
    samples = tnviz.Samples(recordings() + 1e6, "activity")
    is_drawn = ~np.isnan(thumbnails_of(samples, [0])[0]).all(axis=(1, 2))
    assert is_drawn.mean() > 0.9


def test_a_plain_signed_array_is_not_clipped_like_a_picture():
    samples, _ = fitted((4, 30))
    model = tnviz.SumOfNetworks((2, 2)).fit(samples.values)
    chart = next(plot.features(model, samples.values[0]).find(Chart))
    assert_allclose(chart.series[0].y, samples.values[0, 0])


def test_clusters_score_planted_classes_and_not_shuffled_ones():
    def indices(samples):
        titles = [chart.title for chart in plot.clusters(model, samples).find(Chart)]
        return [float(re.search(r"index (\S+)", t)[1].replace("−", "-")) for t in titles]

    samples, model = fitted((4, 30))
    assert indices(samples) == [1, 1]
    assert max(indices(tnviz.Samples(samples.to_xarray(), "subject"))) < 0.1


@pytest.mark.parametrize("shape", [(4, 30), (12, 14), (4, 6, 3), (3, 5, 3, 4), (12,)])
def test_every_figure_draws_samples_of_any_order_with_holes(shape):
    samples, common = fitted(shape, missing=0.05)
    ranks = (2,) * len(samples.sample_shape)
    fused = tnviz.SumOfNetworks(ranks).fit(samples)
    result = tnviz.evaluate(samples, "sum", ranks, repeats=1, scale="sensor")
    tested = result.outcomes[0]
    with_modes = [
        plot.parts(common, samples.values[0]),
        plot.fused_core(samples, [0, 5], ranks, block=1),
        plot.fused_factors(samples, [0, 5], ranks),
        plot.shared_bases(fused),
        plot.features(fused, samples.values[0]),
        plot.explanation(result, tested.test[0]),
    ]
    for figure in with_modes:
        assert b"sensor" in figure.to_bytes("svg").lower()
    with_names = [
        plot.image_networks(samples, [0, 5], ranks),
        plot.scatter(fused, samples, marked=0),
    ]
    for figure in with_names:
        assert b"r001" in figure.to_bytes("svg")
    assert b"Individual" in plot.compare_parts([common], samples).to_bytes("svg")
    assert b"1/1" in plot.confused_images(result, tested.true[0], tested.predicted[0]).to_bytes(
        "svg"
    )
    assert b"walk" in plot.predictions(result).to_bytes("svg")
