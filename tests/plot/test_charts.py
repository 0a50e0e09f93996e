from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from tnviz.figures.axes import Axes, Axis
from tnviz.figures.curves import curve_chart
from tnviz.figures.gallery import class_cards
from tnviz.figures.mistakes import confusion_chart
from tnviz.figures.paper_tables import published_board
from tnviz.figures.scatter import scatter_chart
from tnviz.figures.scoreboard import scoreboard

from tnviz.experiments.papers import PAPERS
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Spread
from tnviz.experiments.trials import Outcome

ODD_NAME = '<b>"A" & B'


@pytest.mark.parametrize("values", [(0, 7), (-0.31, 0.12), (93.5, 95.5), (100, 100), (0, 0)])
def test_an_axis_holds_its_values_and_labels_them_truly(values):
    axis = Axis.spanning("", values)
    assert axis.start <= min(values) <= max(values) <= axis.end
    assert axis.start < axis.end
    for value, label in axis.ticks.items():
        assert float(label.replace("−", "-")) == pytest.approx(value)


def test_values_rise_up_the_page_but_classes_run_down_it():
    rising = Axes(Axis.counting("", 4), Axis.spanning("", (0, 10)), 400, 100)
    assert rising.at(1, 10) == (50, 0)
    classes = Axes.of_classes(("", ""), "ab", [1, 3], side=100)
    assert classes.y.ticks == {0.5: "a", 2.5: "b"}
    assert classes.at(0, 1) == (0, 25)


def test_confusion_has_true_classes_as_rows():
    chart = ElementTree.fromstring(confusion_chart(np.array([[5, 2], [0, 7]]), "ab"))
    cells = {c[0].text: (c.get("x"), c.get("y")) for c in chart.iter("rect") if len(c)}
    assert cells == {
        "a taken for a: 5": ("0", "0"),
        "a taken for b: 2": ("160", "0"),
        "b taken for b: 7": ("160", "160"),
    }


def test_the_scoreboard_shows_each_split_the_gain_the_size_and_the_time():
    def outcomes(size, *rights):
        truth = np.zeros(10, int)
        return [Outcome(truth, truth, np.arange(10) >= right, size, 0.25) for right in rights]

    rows = {"sum": outcomes(27, 9, 10), "pca": [], "raw": outcomes(3072, 8, 9)}
    ours, waiting, raw = ElementTree.fromstring(scoreboard(rows, Split(0.5))).iter("button")
    texts = "Sum of networks|95.0%|sd 7.1|+10.0 ± 0.0|ahead in 2 of 2|27|0.25 s"
    assert list(ours.itertext()) == texts.split("|")
    assert list(waiting.itertext()) == ["PCA", "…"]
    at_90, at_100, _gain = (float(dot.get("cx")[:-1]) for dot in ours.iter("circle"))
    at_80, also_at_90 = (float(dot.get("cx")[:-1]) for dot in raw.iter("circle"))
    assert also_at_90 == at_90 == pytest.approx((at_80 + at_100) / 2, abs=0.01)


def test_a_curve_joins_only_neighbouring_values_that_were_tried():
    tried = {1: Spread(50, None), 2: Spread(75, None), 8: Spread(100, None)}
    chart = ElementTree.fromstring(curve_chart("Rank", [1, 2, 4, 8], {"sum": tried}, 400))
    assert [dot.get("cx") for dot in chart.iter("circle")] == ["50", "150", "350"]
    spans = [[p.split(",")[0] for p in n.get("points").split()] for n in chart.iter("polyline")]
    assert [span for span in spans if span[0] != span[1]] == [["50.0", "150.0"]]


def test_a_reproduced_figure_is_level_with_the_published_one():
    table = PAPERS["eth80"].published
    accuracies = {cell.trial: [cell.published] for cell in table.cells}
    accuracies[table["Original", "RF"].trial] = [90]
    chart = ElementTree.fromstring(
        published_board(table, accuracies, dict.fromkeys(accuracies, ""))
    )
    top = {m[0].text: float(m.get("y")[:-1]) for m in chart.iter("svg") if m[0].tag == "title"}
    assert len(top) == 24
    assert top["Original, SVM: published 89.84"] == top["Original, SVM: measured 89.84"]
    assert top["Original, RF: measured 90.00"] < top["Original, RF: published 83.33"]


def test_names_stay_text(shapes):
    dataset = replace(shapes, class_names=(ODD_NAME, *shapes.class_names[1:]))
    chart = ElementTree.fromstring(confusion_chart(np.eye(8, dtype=int), dataset.class_names))
    assert ODD_NAME in [text.text for text in chart.iter("text")]
    assert 'title="Open class &lt;b&gt;&quot;A&quot; &amp; B"' in class_cards(dataset, slice(None))
    scatter = scatter_chart(dataset, np.zeros((768, 2)), np.ones(2), chosen=0)
    assert ODD_NAME in ElementTree.fromstring(scatter).itertext()
