"""From a result's confusion matrix down to one image and what its classifier saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, RUST
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, whole_number
from tnviz._support.wording import counted
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import varied_sample
from tnviz.experiments import explanation as analysis
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Trial
from tnviz.features.catalogue import FEATURES
from tnviz.plot.datasets import fitted_images, positions
from tnviz.plot.edges import channels_of, drawable
from tnviz.plot.scores import Results, named, series_of
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, Chart, ColourBar, Heatmap, Picture, Scale, Series, Text
from tnviz.plot.spec.layout import (
    bold,
    button,
    cell,
    column,
    equation,
    legend,
    panel,
    row,
    table,
    tile,
)

_SIDE, _MOST_NUMBERED, _EXAMPLES = 320, 12, 6
MOST_CONFUSED = 120
_RATHER_FAR = 0.8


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
    trial = result.trial.repeated(tested[0])
    given = trial.test_images(data)[outcomes[tested[0]].test == image][0]
    found, true, name = (
        analysis.explain(data, trial, given),
        data.labels[image],
        data.image_names[image],
    )
    is_remainder = FEATURES[trial.features.kind].is_remainder
    kept, dropped, signed = _kept_and_dropped(found, trial, 92)
    parts = equation(
        tile(Picture(given, 92, f"Image {name}"), "Test image", name),
        "=" if signed else "→",
        tile(kept, "Kept", "by its features"),
        "+",
        tile(dropped, "Dropped", "by them"),
    )
    verdict = column(
        "verdict",
        Text(f"True class: {data.class_names[true]}"),
        Text("Prediction"),
        _judged(data, found.predicted, true),
        Text(f"Scale of the {'kept' if is_remainder else 'dropped'} part") if signed else None,
        ColourBar(signed, given.shape[2]) if signed else None,
    )
    spaces = []
    for space, (nearest, distances) in (("pixel", found.in_pixels), ("feature", found.in_features)):
        pictures = (Picture(data.images[at], 60, data.image_names[at]) for at in nearest)
        classes = (_judged(data, data.labels[at], true) for at in nearest)
        tiles = map(tile, pictures, classes, (f"{each:#.3g}" for each in distances))
        spaces.append(panel(f"Nearest in {space} space", row("neighbours", *tiles)))
    return column("stack", row("explained", parts, verdict), row("spaces", *spaces))


def new_image(results: Results, image: ArrayLike) -> Figure:
    """Show any image as each result's first classifier sees it, and say if it is a stranger.

    Each row has what the features keep, the prediction, and the nearest training images.
    """
    rows = named(results)
    data, split = (first := next(iter(rows.values()))).dataset, first.trial.split
    (given,) = fitted_images([image], data.image_shape)
    verdict, is_far = _strangeness(data, split, given)
    lines = []
    for name, result in rows.items():
        found = analysis.explain(result.dataset, result.trial, given)
        pictures = (
            tile(
                Picture(data.images[at], 52, data.image_names[at]),
                Text(data.class_names[data.labels[at]]),
            )
            for at in found.in_features.images
        )
        lines.append(
            [
                cell(row("name", series_of(result.trial.features), name), header="row"),
                cell(_kept_and_dropped(found, result.trial, 96)[0]),
                cell(Text(data.class_names[found.predicted] + "?" * is_far, "bold", css="taken")),
                cell(row("neighbours", *pictures)),
            ]
        )
    titles = [
        cell(each, header="col") for each in ("", "Kept", "Taken for", "Nearest in its features")
    ]
    lead = row(
        "stranger far" if is_far else "stranger", Picture(given, 72, "Your picture"), verdict
    )
    has_edges = any(each.trial.features.tensor != "pixels" for each in rows.values())
    key = (
        "A stroke lies along an edge. Its colour is the direction, and its brightness the strength."
    )
    return column(
        "stack", lead, table("new-image", titles, *lines), Text(key) if has_edges else None
    )


def _strangeness(data: Dataset, split: Split, image: Floats) -> tuple[Figure, bool]:
    classes, trained = f"of the {len(data.class_names)} classes", len(split.indices(data)[0])
    if trained < analysis.FEWEST_TO_JUDGE:
        heading = bold(f"{trained} training images are too few to recognise a stranger.")
        return column("", heading, f"Any picture is taken for one {classes}."), False
    share = analysis.strangeness(data, split, image)
    if is_far := share >= analysis.FAR:
        title = "It is far from everything that was trained on."
        meaning = (
            f"It is probably none {classes}, or framed or lit in another way. A classifier must "
            "name one all the same."
        )
    elif share >= _RATHER_FAR:
        title = "It is rather far from what was trained on."
        meaning = f"It may be none {classes}."
    else:
        title = "It is about as near as the training images are to one another."
        meaning = f"That does not prove that it is one {classes}."
    some = {0.0: "No training image has", 1.0: "Every training image has"}.get(
        share, f"{min(max(share, 0.01), 0.99):.0%} of the training images have"
    )
    evidence = f"{some} a closer match than this picture has, judged by their edges."
    return column("", bold(title), f"{evidence} {meaning}"), is_far


def _kept_and_dropped(
    found: analysis.Explanation, trial: Trial, width: int
) -> tuple[Picture, Picture, Scale | None]:
    """Give both pictures, and the signed scale of one of them. Edges are drawn without sign."""
    parts, alts = (
        (found.kept, found.tensor - found.kept),
        ("What its features keep", "What its features drop"),
    )
    scales, signed = [PIXELS, PIXELS], None
    if not channels_of(found.tensor.shape[2])[0]:
        at = int(not FEATURES[trial.features.kind].is_remainder)
        scales[at] = signed = Scale.shared(parts[at])
    kept, dropped = (
        Picture(drawable(p, parts[0]), width, a, s)
        for p, a, s in zip(parts, alts, scales, strict=True)
    )
    return kept, dropped, signed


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
        title = cell(row("name", series_of(each.trial.features), name), header="row")
        verdicts: Sequence[Figure | str] = ["…"] * len(shown)
        if each.outcomes:
            verdicts = [_judged(data, each.outcomes[0].predicted[at], true[at]) for at in shown]
        lines.append([title, *map(cell, verdicts)])
    return table("verdicts", [cell(header="col"), *pictures], *lines)


def _judged(data: Dataset, label: int, true: int) -> Text:
    name = data.class_names[label]
    mark, colour = ("✓", None) if label == true else ("✗", RUST)
    return Text(f"{mark} {name}", colour=colour, css="judged", hint=name)
