"""From a result's confusion matrix down to one image and what its classifier saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tnviz.checks import counted, instance_of, whole_number
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.errors import InputError
from tnviz.experiments import explanation as analysis
from tnviz.experiments.evaluation import Evaluation
from tnviz.features.catalogue import FEATURES
from tnviz.palette import BLUE, RUST
from tnviz.plot.axes import Axis
from tnviz.plot.datasets import positions
from tnviz.plot.figure import Figure
from tnviz.plot.layout import button, cell, column, equation, legend, panel, row, table, tile
from tnviz.plot.scores import Results, named, series_of
from tnviz.plot.specs import PIXELS, Chart, ColourBar, Heatmap, Picture, Scale, Series, Text

_SIDE, _MOST_NUMBERED, _EXAMPLES = 320, 12, 6
MOST_CONFUSED = 120


def confusion(result: Evaluation, *, marked: tuple[int, int] | None = None) -> Figure:
    """Chart the confusion matrix, and outline the cell at (true, predicted) class indices.

    Mistakes have a scale of their own, so that a few of them show.
    """
    counts, names = instance_of("result", result, Evaluation).confusion, result.dataset.class_names
    is_right, cells = np.eye(len(names), dtype=bool), analysis.ranked_cells(counts)
    heatmaps, symbols = [], []
    for word, own, colour in (("wrong", ~is_right, RUST), ("right", is_right, BLUE)):
        most = int(counts[own].max())
        clickable = {
            (t, p): (f"{cell_title(names[t], names[p])}: {counts[t, p]:,}", t * len(names) + p)
            for t, p in cells
            if own[t, p]
        }
        scale = Scale(-0.45 * most - 1e-9, 1.35 * most + 1, colour)  # faint to strong, never solid
        values = np.where(own & (counts > 0), counts, np.nan)
        if clickable:
            heatmaps.append(Heatmap(values, scale, clickable, len(names) <= _MOST_NUMBERED))
        symbols.append(Series(word + f", up to {most:,}" * bool(most), (), (), colour, "bars"))
    x = Axis.of_classes("Predicted class", names, [1] * len(names), _SIDE)
    y = replace(x, title="True class")
    outlined, left = tuple(positions("marked", marked or (), len(names))), round(y.label_width) + 36
    chart = Chart(x, y.reversed(), [], _SIDE + left, _SIDE, "", heatmaps, highlight=outlined[::-1])
    return column("stack", legend(reversed(symbols), toggles=False), chart)


def cell_title(true: str, predicted: str) -> str:
    return f"{true} recognised" if true == predicted else f"{true} taken for {predicted}"


def confused_images(result: Evaluation, true: int, predicted: int) -> Figure:
    """Show the images of one cell of the confusion matrix, over how often each fell there."""
    data, buttons = instance_of("result", result, Evaluation).dataset, []
    positions("true and predicted", (true, predicted), len(data.class_names))
    found = analysis.confused_images(result.outcomes, analysis.ConfusionCell(true, predicted))
    for image, times, tested, _ in found[:MOST_CONFUSED]:
        name = f"{data.image_names[image]}: in {times} of {counted(tested, 'test')}"
        content = column("", Picture(data.images[image], 44, ""), Text(f"{times}/{tested}"))
        buttons.append(button(image, name, content))
    return row("thumbnails confused", *buttons)


def explanation(result: Evaluation, image: int, *, split: int | None = None) -> Figure:
    """Show what a test image's features keep and drop, and its nearest training images.

    `split` counts from 0. By default it is the first that tested the image.
    """
    data, outcomes = instance_of("result", result, Evaluation).dataset, result.outcomes
    image = whole_number("image", image, least=0, most=len(data) - 1)
    tested = [n for n, each in enumerate(outcomes) if image in each.test and split in (None, n)]
    if not tested:
        where = "any split" if split is None else f"split {split}"
        raise InputError(f"Image {image} was not a test image of {where}.")
    found = analysis.explain(data, result.trial.repeated(tested[0]), image)
    values, true, name = data.images[image], data.labels[image], data.image_names[image]
    is_remainder = FEATURES[result.trial.features.kind].is_remainder
    kept, dropped = found.kept, values - found.kept
    signed = Scale.shared(kept if is_remainder else dropped)
    scales = (signed, PIXELS) if is_remainder else (PIXELS, signed)
    parts = equation(
        tile(Picture(values, 92, f"Image {name}"), "Test image", name),
        "=",
        tile(Picture(kept, 92, "What its features keep", scales[0]), "Kept", "by its features"),
        "+",
        tile(Picture(dropped, 92, "What its features drop", scales[1]), "Dropped", "by them"),
    )
    verdict = column(
        "verdict",
        Text(f"True class: {data.class_names[true]}"),
        Text("Prediction"),
        _judged(data, found.predicted, true),
        Text(f"Scale of the {'kept' if is_remainder else 'dropped'} part"),
        ColourBar(signed, values.shape[2]),
    )
    spaces = []
    for space, (nearest, distances) in (("pixel", found.in_pixels), ("feature", found.in_features)):
        pictures = (Picture(data.images[at], 60, data.image_names[at]) for at in nearest)
        classes = (_judged(data, data.labels[at], true) for at in nearest)
        tiles = map(tile, pictures, classes, (f"{each:#.3g}" for each in distances))
        spaces.append(panel(f"Nearest in {space} space", row("neighbours", *tiles)))
    return column("stack", row("explained", parts, verdict), row("spaces", *spaces))


def predictions(results: Results) -> Figure:
    """Show six test images of the first split, over what each result took them for."""
    rows = named(results)
    data, trial = (first := next(iter(rows.values()))).dataset, first.trial
    if not all(each.has_splits_of(first) for each in rows.values()):
        raise InputError("results must have the same labels, train_share, by_object and seed.")
    true = data.labels[trial.split.indices(data)[1]]
    shown = varied_sample(true, _EXAMPLES, trial.split.seed)
    pairs = zip(trial.test_images(data)[shown], true[shown], strict=True)
    pictures = (cell(Picture(p, 52, f"A {data.class_names[n]}"), header="col") for p, n in pairs)
    lines = []
    for name, each in rows.items():
        title = cell(row("name", series_of(each.trial.features.kind), name), header="row")
        verdicts: Sequence[Figure | str] = ["…"] * len(shown)
        if each.outcomes:
            verdicts = [_judged(data, each.outcomes[0].predicted[at], true[at]) for at in shown]
        lines.append([title, *map(cell, verdicts)])
    return table("verdicts", [cell(header="col"), *pictures], *lines)


def _judged(data: Dataset, label: int, true: int) -> Text:
    name = data.class_names[label]
    mark, colour = ("✓", None) if label == true else ("✗", RUST)
    return Text(f"{mark} {name}", colour=colour, css="judged", hint=name)
