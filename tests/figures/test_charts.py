from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from tnviz.figures.axes import Axes, Axis
from tnviz.figures.gallery import class_cards
from tnviz.figures.result_charts import accuracy_chart, confusion_chart
from tnviz.figures.scatter import scatter_chart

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
    chart = ElementTree.fromstring(confusion_chart(np.array([[5, 2], [0, 7]]), "ab", "sum"))
    cells = {c[0].text: (c.get("x"), c.get("y")) for c in chart.iter("rect") if len(c)}
    assert cells == {
        "a taken for a: 5": ("0", "0"),
        "a taken for b: 2": ("140", "0"),
        "b taken for b: 7": ("140", "140"),
    }


def test_accuracy_marks_each_finished_repeat():
    chart = ElementTree.fromstring(accuracy_chart({"sum": [90, 100], "raw": [80, 100]}, 10))
    heights = {dot[0].text: float(dot.get("cy")) for dot in chart.iter("circle")}
    assert heights["Sum of networks: 100.0%"] == heights["Raw pixels: 100.0%"] == 0
    assert heights["Raw pixels: 80.0%"] == pytest.approx(2 * heights["Sum of networks: 90.0%"])


def test_names_stay_text(shapes):
    dataset = replace(shapes, class_names=(ODD_NAME, *shapes.class_names[1:]))
    chart = ElementTree.fromstring(
        confusion_chart(np.eye(8, dtype=int), dataset.class_names, "sum")
    )
    assert ODD_NAME in [text.text for text in chart.iter("text")]
    assert 'title="Open class &lt;b&gt;&quot;A&quot; &amp; B"' in class_cards(dataset)
    scatter = scatter_chart(dataset, np.zeros((768, 2)), np.ones(2), chosen=0)
    assert scatter.data[0].name == '&lt;b&gt;"A" &amp; B'
