"""Charts of classification results."""

from collections.abc import Mapping, Sequence

import numpy as np

from tnviz.checks import Indices
from tnviz.features.catalogue import BASELINE, FEATURES
from tnviz.figures.axes import Axes, Axis, key
from tnviz.figures.markup import Markup, div, tag
from tnviz.figures.palette import RUST, method_colour

_SIDE = 280
_MOST_CLASSES_WITH_COUNTS = 12


def accuracy_chart(scores: Mapping[str, Sequence[float]], repeats: int) -> Markup:
    """Each kind of features' accuracy in the repeats so far, with its mean as a dashed line."""
    so_far = np.concatenate(list(scores.values()))
    span = np.clip((so_far.min() - 0.5, so_far.max() + 0.5), 0, 100) if so_far.size else (0, 100)
    x = Axis.counting("Repeat (a new split each time)", repeats)
    axes = Axes(x, Axis.spanning("Test accuracy (%)", span, 6), 420, _SIDE)
    marks = []
    for kind, values in scores.items():
        colour, label = method_colour(kind), FEATURES[kind].label
        if values:
            level = [float(np.mean(values))] * 2
            marks.append(axes.line((x.start, x.end), level, stroke=colour, stroke_dasharray="6 4"))
        marks.append(axes.line(range(1, len(values) + 1), values, stroke=colour, opacity=0.6))
        # The baseline's marks are rings, so that a tie hides neither.
        style = {"r": 5.5, "fill_opacity": 0} if kind == BASELINE else {"r": 4, "fill": colour}
        marks += [
            axes.dot(n, value, f"{label}: {value:.1f}%", stroke=colour, stroke_width=1.8, **style)
            for n, value in enumerate(values, start=1)
        ]
    legend = {FEATURES[k].label: {"stroke": method_colour(k), "stroke_width": 3} for k in scores}
    return div("stack", key(legend), axes.draw("Test accuracy in each repeat", *marks))


def confusion_chart(confusion: Indices, class_names: Sequence[str], kind: str) -> Markup:
    """Right answers in the features' colour. Mistakes have their own scale, so that few show."""
    count = len(confusion)
    axes = Axes.of_classes(("Predicted class", "True class"), class_names, [1] * count, _SIDE)
    is_right = np.eye(count, dtype=bool)
    marks, legend = [], {}
    for word, cells, colour in (
        ("right", is_right, method_colour(kind)),
        ("wrong", ~is_right, RUST),
    ):
        most = confusion[cells].max()
        name = f"{word}, up to {most:,}" if most else word
        legend[name] = {"stroke": colour, "stroke_width": 9, "opacity": 0.8}
        for true, predicted in np.argwhere(cells & (confusion > 0)):
            images = confusion[true, predicted]
            hint = f"{class_names[true]} taken for {class_names[predicted]}: {images:,}"
            shade = {"fill": colour, "opacity": 0.12 + 0.68 * images / most}
            marks.append(axes.box((predicted, predicted + 1), (true, true + 1), hint, **shade))
            if count <= _MOST_CLASSES_WITH_COUNTS:
                x, y = axes.at(predicted + 0.5, true + 0.5)
                marks.append(tag("text", str(images), x=x, y=y, class_="count"))
    return div("stack", key(legend), axes.draw("The confusion matrix", *marks, ruled=False))
