"""The figures of accuracies hold the results' own numbers, on screen and in print."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import tnviz
from tests.plot.reading import (
    assert_heatmaps,
    assert_pictures,
    assert_series,
    assert_texts,
    elements,
    print_charts,
    print_text,
    printed,
    screen_charts,
    screen_text,
)
from tnviz import plot
from tnviz.experiments.papers.reproduction import stored
from tnviz.experiments.trials import Outcome
from tnviz.plot.render.html import to_html
from tnviz.plot.spec.axes import Axis


@pytest.mark.parametrize("values", [(0, 7), (-0.31, 0.12), (93.5, 95.5), (100, 100), (0, 0)])
def test_an_axis_holds_its_values_and_labels_them_truly(values):
    axis = Axis.spanning("", values)
    assert axis.start <= min(values) <= max(values) <= axis.end
    assert axis.start < axis.end
    for value, label in axis.ticks.items():
        assert float(label.replace("−", "-")) == pytest.approx(value)


def test_confusion_has_true_classes_as_rows_and_a_right_cell_is_no_mistake(results):
    true, predicted = np.repeat([[0, 0, 1, 2], [0, 1, 1, 2]], [5, 2, 7, 1], axis=1)
    result = replace(results[0], outcomes=[Outcome(true, true, predicted, 1, 0)])
    figure, nan = plot.confusion(result, marked=(0, 1)), np.nan
    canvas, wrong = printed(figure), np.full((3, 3), nan)
    wrong[0, 1] = 2
    assert_heatmaps(figure, canvas, 0, wrong, [[5, nan, nan], [nan, 7, nan], [nan, nan, 1]])
    assert print_charts(canvas)[0].yaxis_inverted()
    assert "|a taken for b: 2|b recognised: 7|a recognised: 5|" in screen_text(figure)
    (chart,) = screen_charts(figure)
    assert chart["data"][1]["hovertext"][0][0] == "a recognised: 5"
    assert [chart["layout"]["shapes"][0][end] for end in ("x0", "y0")] == [0.5, -0.5]


def marks(figure):
    """Where the small charts put each mark that has a hint, in per cent across and down."""
    drawn = (e for e in ElementTree.fromstring(to_html(figure)).iter("svg") if len(e))
    own = (e for e in drawn if e[0].tag == "title" and e[0].text)
    return [(e[0].text, float(e.get("x")[:-1]), float(e.get("y")[:-1])) for e in own]


def test_accuracies_show_each_split_the_gain_the_size_and_the_time(results):
    def scoring(result, size, *rights):
        truth = np.zeros(10, int)
        outcomes = [Outcome(truth, truth, np.arange(10) >= n, size, 0.25) for n in rights]
        return replace(result, outcomes=outcomes)

    ours, raw = scoring(results[0], 27, 9, 10), scoring(results[1], 3072, 8, 9)
    figure = plot.accuracies({"Ours": ours, "Waiting": scoring(results[0], 0), "Raw": raw})
    canvas = printed(figure)
    texts = "Ours|95.0%|sd 7.1|+10.0|ahead in 2 of 2|27|0.25 s|Waiting|…|85.0%|3,072"
    assert_texts(figure, canvas, *texts.split("|"))
    at_90, at_100, _gain, at_80, also_at_90 = (x for _, x, _ in marks(figure))
    assert also_at_90 == at_90 == pytest.approx((at_80 + at_100) / 2, abs=0.01)
    assert list(print_charts(canvas)[0].lines[0].get_xdata()) == [90, 100]


def test_a_curve_has_mean_and_sd_and_joins_only_neighbouring_values_that_were_tried(small):
    curve = {n: tnviz.evaluate(small, "pca", n, classifier="1-nn", repeats=3) for n in (1, 2, 4, 8)}
    means = [np.nan if n == 4 else result.accuracies.mean() for n, result in curve.items()]
    curve[4] = replace(curve[4], outcomes=[])
    figure = plot.accuracy_curves([curve], "Rank", marked=2)
    canvas, (chart,) = printed(figure), screen_charts(figure)
    assert_series(figure, canvas, 0, "PCA", means, range(4))
    assert chart["layout"]["xaxis"]["ticktext"] == list("1248")
    assert chart["layout"]["shapes"][0]["x0"] == 0.5
    sd = curve[1].accuracies.std(ddof=1)
    assert chart["data"][0]["error_y"]["array"][0] == pytest.approx(sd, rel=1e-5)
    bar = print_charts(canvas)[0].collections[0].get_segments()[0]
    assert bar[:, 1] == pytest.approx([means[0] - sd, means[0] + sd])
    keys = [e["data-pick"] for e in elements(to_html(figure)) if "data-point" in e]
    assert keys == list("1248")


def test_the_images_of_a_cell_are_those_that_fell_there(small, results):
    outcomes = results[0].outcomes
    confused = np.concatenate([o.test[(o.true == 0) & (o.predicted == 1)] for o in outcomes])
    figure = plot.confused_images(results[0], 0, 1)
    images = [int(e["data-pick"]) for e in elements(to_html(figure)) if "data-pick" in e]
    assert set(images) == set(confused)
    canvas = printed(figure)
    assert_pictures(figure, canvas, "", small.images[images])
    counts = [
        f"{sum(confused == image)}/{sum(image in o.test for o in outcomes)}" for image in images
    ]
    assert screen_text(figure) == print_text(canvas) == f"|{'|'.join(counts)}|"


def test_an_explanation_has_what_the_splits_own_features_keep(small, results):
    outcome = results[0].outcomes[1]
    image, training = int(outcome.test[0]), np.delete(small.images, outcome.test, axis=0)
    model = tnviz.SumOfNetworks((3, 2, 1)).fit(training)
    kept = model.inverse_transform(model.transform(small.images[[image]]))
    figure = plot.explanation(results[0], image, split=1)
    canvas = printed(figure)
    assert_pictures(figure, canvas, "What its features keep", kept)
    assert_pictures(figure, canvas, "What its features drop", small.images[image] - kept)
    nearest = np.linalg.norm((training - small.images[image]).reshape(12, -1), axis=1).min()
    assert_texts(figure, canvas, f"{nearest:#.3g}")
    assert re.search(r"Prediction\|. (\w)", screen_text(figure))[1] == "abc"[outcome.predicted[0]]


def test_predictions_are_those_of_the_first_split(small, results):
    figure = plot.predictions(results)
    canvas = printed(figure)
    first = [result.outcomes[0] for result in results]
    pictures = [a.images[0].get_array() for a in canvas.axes if a.images]
    tested = small.images[first[0].test, ..., 0]
    places = [np.abs(tested - picture.squeeze()).sum((1, 2)).argmin() for picture in pictures]
    assert_pictures(figure, canvas, "A ", tested[places])
    verdicts = [
        f"{'✓' if o.predicted[at] == o.true[at] else '✗'} {'abc'[o.predicted[at]]}"
        for o in first
        for at in places
    ]
    for text in (screen_text(figure), print_text(canvas)):
        assert re.findall(r"[✓✗] \w", text) == verdicts


@pytest.mark.parametrize("name", ["published", "baselines", "tuned"])
def test_a_papers_table_has_the_mean_of_each_cells_splits(name):
    run = stored("orl")
    means = [f"{np.mean(run.accuracies[c.trial]):.1f}" for c in getattr(run.paper, name).cells]
    figure = plot.paper_table(run, name)
    for text in (screen_text(figure), print_text(printed(figure))):
        assert re.findall(r"\|(\d+\.\d)[ |]±", text) == means


def test_a_reproduced_figure_is_level_with_the_published_one():
    run = stored("eth80")
    table = run.paper.published
    accuracies = {cell.trial: [cell.published] for cell in table.cells}
    accuracies[table["Original", "RF"].trial] = [90]
    figure = plot.paper_table(replace(run, accuracies=accuracies))
    top = {hint: y for hint, _, y in marks(figure)}
    assert len(top) == 24
    assert top["Original, SVM: published 89.84"] == top["Original, SVM: measured 89.84"]
    assert top["Original, RF: measured 90.00"] < top["Original, RF: published 83.33"]
    dots = [line.get_ydata()[0] for axes in print_charts(printed(figure)) for line in axes.lines]
    assert dots == pytest.approx([float(hint.split()[-1]) for hint in top], abs=0.005)


def test_findings_give_every_claim_its_verdict_and_evidence():
    run = stored("orl")
    figure = plot.findings(run)
    for text in (screen_text(figure), print_text(printed(figure))):
        for finding in run.paper.findings(run.accuracies):
            assert "".join("".join(finding).split()) in re.sub(r"[\s|]", "", text)


def test_an_axis_of_tiny_values_tells_its_ticks_apart():
    assert list(Axis.spanning("", (-1e-12, 1e-12), 2).ticks.values()) == ["−1e−12", "0", "1e−12"]


def test_one_result_needs_no_list(results):
    assert screen_text(plot.accuracies(results[0])) == screen_text(plot.accuracies(results[:1]))


def test_results_on_other_images_are_not_paired(small, results):
    other = replace(small, labels=small.labels[::-1])
    both = [tnviz.evaluate(other, "pca", 2, repeats=6, train_share=0.5), results[1]]
    assert "ahead in" not in screen_text(plot.accuracies(both))
    with pytest.raises(tnviz.InputError, match="same labels"):
        plot.predictions(both)


def test_long_class_names_leave_the_axis_titles_on_the_page(small, common):
    data = replace(small, class_names=("WILD MEADOWS", "Quercus robur", "c"))
    for figure in (plot.confusion(tnviz.evaluate(data, repeats=1)), plot.similarity(common, data)):
        canvas = printed(figure)
        for axes in print_charts(canvas):
            assert min(axes.get_tightbbox().min) >= 0


def test_the_scoreboard_in_plotly_names_each_row_once(results):
    axes = plot.accuracies(results).to_plotly().select_yaxes()
    assert [axis.showticklabels for axis in axes] == [True, False] * 2
