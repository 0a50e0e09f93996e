"""From a result's confusion matrix down to one sample and what its classifier saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, RUST
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, whole_number
from tnviz._support.wording import capitalised, counted, shortened
from tnviz.data.dataset import Dataset
from tnviz.data.labels import label_texts
from tnviz.data.samples import Samples
from tnviz.data.sampling import varied_sample
from tnviz.experiments import explanation as analysis
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.trials import Trial, scaled
from tnviz.features.catalogue import FEATURES
from tnviz.plot.datasets import fitted_images, positions
from tnviz.plot.edges import channels_of, drawable
from tnviz.plot.sample_drawing import SampleDrawing, drawing_of_set
from tnviz.plot.scores import Results, named, series_of
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import (
    PIXELS,
    Chart,
    ColourBar,
    Group,
    Heatmap,
    Picture,
    Scale,
    Series,
    Text,
)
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

_SIDE = 320
_MAX_NUMBERED = 12  # classes, up to which the cells show their counts
_EXAMPLES = 6
MAX_CONFUSED = 120
_RATHER_FAR = 0.8


def confusion(result: Evaluation, *, marked: tuple[int, int] | None = None) -> Figure:
    """Chart the confusion matrix of a result, summed over its splits.

    Parameters
    ----------
    result : Evaluation
        A result of `tnviz.evaluate`.
    marked : pair of int, optional
        A cell to outline, as the positions of the true and the predicted class in `class_names`.

    Returns
    -------
    Figure
        Each row is a true class, and each column a predicted class. Right answers lie on the
        diagonal. Mistakes have a colour scale of their own, so that even a few of them show.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> figure = tnviz.plot.confusion(result, marked=(0, 1))
    """
    counts = instance_of("result", result, Evaluation).confusion
    names = result.dataset.class_names
    is_right = np.eye(len(names), dtype=bool)
    cells = analysis.ranked_cells(counts)
    heatmaps = []
    symbols = []
    for word, is_included, colour in (("wrong", ~is_right, RUST), ("right", is_right, BLUE)):
        largest = int(counts[is_included].max())
        clickable = {}
        for true, predicted in cells:
            if is_included[true, predicted]:
                hint = f"{cell_title(names[true], names[predicted])}: {counts[true, predicted]:,}"
                clickable[true, predicted] = (hint, true * len(names) + predicted)
        if clickable:
            # From faint to strong, but never solid.
            scale = Scale(-0.45 * largest - 1e-9, 1.35 * largest + 1, colour)
            values = np.where(is_included & (counts > 0), counts, np.nan)
            heatmaps.append(Heatmap(values, scale, clickable, len(names) <= _MAX_NUMBERED))
        label = f"{word}, up to {largest:,}" if largest else word
        symbols.append(Series(label, (), (), colour, "bars"))
    x = Axis.of_classes("Predicted class", names, [1] * len(names), _SIDE)
    y = replace(x, title="True class")
    outlined = tuple(positions("marked", marked or (), len(names)))
    width = _SIDE + round(y.label_width) + 36
    chart = Chart(x, y.reversed(), [], width, _SIDE, "", heatmaps, highlight=outlined[::-1])
    return column("stack", legend(reversed(symbols), toggles=False), chart)


def cell_title(true: str, predicted: str) -> str:
    return f"{true} recognised" if true == predicted else f"{true} taken for {predicted}"


def confused_images(result: Evaluation, true: int, predicted: int) -> Figure:
    """Show the samples in one cell of the confusion matrix.

    Parameters
    ----------
    result : Evaluation
        A result of `tnviz.evaluate`.
    true, predicted : int
        The positions of the two classes in `class_names`.

    Returns
    -------
    Figure
        It has up to 120 samples. A caption of 2/3 means that the sample was tested three times, and
        got this prediction twice.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> figure = tnviz.plot.confused_images(result, true=0, predicted=1)
    """
    data = instance_of("result", result, Evaluation).dataset
    positions("true and predicted", (true, predicted), len(data.class_names))
    cell = analysis.ConfusionCell(true, predicted)
    confused = analysis.confused_images(result.outcomes, cell)[:MAX_CONFUSED]
    shown = _as_tested(result, result.trial)
    stack = shown.values[[sample.image for sample in confused]]
    pictures = _sample_pictures(drawing_of_set(shown), stack, 44, [""] * len(confused))
    buttons = []
    for (image, times, tested, _), picture in zip(confused, pictures, strict=True):
        name = f"{data.sample_names[image]}: in {times} of {counted(tested, 'test')}"
        buttons.append(button(image, name, column("", picture, Text(f"{times}/{tested}"))))
    return row("thumbnails confused", *buttons)


def explanation(result: Evaluation, image: int, *, split: int | None = None) -> Figure:
    """Explain one prediction: what the sample's features keep, and its nearest training samples.

    Parameters
    ----------
    result : Evaluation
        A result of `tnviz.evaluate`.
    image : int
        The sample's position in `result.dataset`. It must have been a test sample.
    split : int, optional
        The split, counted from 0. By default it is the first that tested the sample.

    Returns
    -------
    Figure
        The classifier saw only the kept part. The figure shows the nearest training samples by raw
        values, and the nearest by features, each with its distance. A tick marks a neighbour of the
        true class, and a cross marks any other.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> figure = tnviz.plot.explanation(result, result.outcomes[0].test[0])
    """
    data = instance_of("result", result, Evaluation).dataset
    image = whole_number("image", image, minimum=0, maximum=len(data) - 1)
    repeat = _first_test(result, image, split)
    trial = result.trial.repeated(repeat)
    shown = _as_tested(result, trial)
    given = trial.test_values(shown)[result.outcomes[repeat].test == image][0]
    explained = analysis.explain(result.steps, data, trial, given)
    true = data.labels[image]
    name = data.sample_names[image]
    verdict = [
        Text(f"True class: {data.class_names[true]}"),
        Text("Prediction"),
        _judged(data, explained.predicted, true),
    ]
    drawing = drawing_of_set(shown)
    flat_space = "Nearest as flat samples" if drawing else "Nearest in pixel space"
    spaces = row(
        "spaces",
        panel(flat_space, _neighbours(shown, drawing, explained.in_pixels, true)),
        panel("Nearest in feature space", _neighbours(shown, drawing, explained.in_features, true)),
    )
    is_remainder = FEATURES[trial.features.kind].is_remainder
    if drawing:
        whole = {capitalised(shortened(name, 26)): given}
        dropped_values = given - explained.kept
        # The rest has its own scale, since it can be too small to see on the sample's.
        groups = [whole | {"= Kept": explained.kept}, {"+ Dropped": dropped_values}]
        if is_remainder:
            groups = [whole | {"= Dropped": dropped_values}, {"+ Kept": explained.kept}]
        if data.group_descriptor:
            group = label_texts(data.mode.descriptors[data.group_descriptor][[image]])[0]
            verdict.insert(0, Text(shortened(f"{capitalised(data.group_descriptor)}: {group}", 40)))
        drawn = drawing.charts(*groups, width=210, height=100)
        return column("stack charts", drawn, row("explained", column("verdict", *verdict), spaces))

    kept, dropped, signed = _kept_and_dropped(explained, trial, 92)
    parts = equation(
        tile(Picture(drawable(given), 92, f"Image {name}"), "Test image", name),
        "=" if signed else "→",
        tile(kept, "Kept", "by its features"),
        "+",
        tile(dropped, "Dropped", "by them"),
    )
    scale: list[Figure] = []
    if signed:
        title = f"Scale of the {'kept' if is_remainder else 'dropped'} part"
        scale = [Text(title), ColourBar(signed, given.shape[2])]
    return column("stack", row("explained", parts, column("verdict", *verdict, *scale)), spaces)


def _as_tested(result: Evaluation, trial: Trial) -> Samples:
    """Give the samples after the trial's centring and scaling."""
    return scaled(result.steps, result.dataset, trial.features, trial.split)


def _first_test(result: Evaluation, image: int, split: int | None) -> int:
    """Find the first split that tested the image, or check that `split` did."""
    for repeat, outcome in enumerate(result.outcomes):
        if image in outcome.test and split in (None, repeat):
            return repeat
    noun = result.dataset.noun
    where = "any split" if split is None else f"split {split}"
    raise InputError(f"{noun.capitalize()} {image} was not a test {noun} of {where}.")


def _neighbours(
    data: Samples, drawing: SampleDrawing | None, neighbours: analysis.Neighbours, true: int
) -> Figure:
    names = [data.sample_names[index] for index in neighbours.images]
    pictures = _sample_pictures(drawing, data.values[neighbours.images], 60, names)
    labels = data.labels[neighbours.images]
    tiles = [
        tile(picture, _judged(data, label, true), f"{distance:#.3g}")
        for picture, label, distance in zip(pictures, labels, neighbours.distances, strict=True)
    ]
    return row("neighbours", *tiles)


def new_image(results: Results, image: ArrayLike) -> Figure:
    """Classify any image with each result, and say whether it is far from the training images.

    The classifiers are those of the first split.

    Parameters
    ----------
    results : list or dict of Evaluation
        Results of `tnviz.evaluate` on a `Dataset` of images. The keys of a dict name them.
    image : array_like
        An image with the shape and scale of those in the set, as `tnviz.load_picture` gives it.

    Returns
    -------
    Figure
        Each result has a row with what its features keep, its prediction, and the nearest training
        images. A question mark after a prediction means that the image is far from all the training
        images.

    Notes
    -----
    The distance is measured between tensors of edges. Each training image has a distance to its
    nearest neighbour. A new image is "far" if its own nearest distance exceeds 95% of those
    distances, and "rather far" if it exceeds 80%. With fewer than ten training images, it is not
    judged.

    Examples
    --------
    >>> faces = tnviz.load_orl().take(range(0, 400, 5))
    >>> result = tnviz.evaluate(faces, classifier="1-nn", repeats=1)
    >>> figure = tnviz.plot.new_image([result], faces.images[0, ::-1])
    """
    rows = named(results)
    first = next(iter(rows.values()))
    data = first.dataset
    if not isinstance(data, Dataset):
        raise InputError("results must come from evaluating a Dataset of images.")
    (given,) = fitted_images([image], data.values.shape[1:])
    verdict, is_far = _strangeness(first, given)
    lines = []
    for name, result in rows.items():
        explained = analysis.explain(result.steps, result.dataset, result.trial, given)
        kept, _, _ = _kept_and_dropped(explained, result.trial, 96)
        predicted = data.class_names[explained.predicted]
        nearest = []
        for index in explained.in_features.images:
            picture = Picture(drawable(data.values[index]), 52, data.sample_names[index])
            nearest.append(tile(picture, Text(data.class_names[data.labels[index]])))
        lines.append(
            [
                _row_title(name, result),
                cell(kept),
                cell(Text(f"{predicted}?" if is_far else predicted, "bold", css="taken")),
                cell(row("neighbours", *nearest)),
            ]
        )
    titles = [
        cell(title, header="col") for title in ("", "Kept", "Taken for", "Nearest in its features")
    ]
    lead = row(
        "stranger far" if is_far else "stranger",
        Picture(drawable(given), 72, "Your picture"),
        verdict,
    )
    has_edges = any(result.trial.features.is_of_edges for result in rows.values())
    key = (
        "Each stroke marks an edge. Colour shows the edge's direction, and brightness its strength."
    )
    return column(
        "stack", lead, table("new-image", titles, *lines), Text(key) if has_edges else None
    )


def _strangeness(result: Evaluation, image: Floats) -> tuple[Figure, bool]:
    """Say how near the image lies to the training images, and tell whether that is far."""
    data = result.dataset
    train, _ = result.trial.split.indices(data)
    classes = f"of the {len(data.class_names)} classes"
    if len(train) < analysis.MIN_TO_JUDGE:
        heading = bold(f"{len(train)} training images are too few to tell if a picture is unusual.")
        return column("", heading, f"Every picture is assigned to one {classes}."), False
    share = analysis.strangeness(result.steps, data, result.trial.split, image)
    is_far = share >= analysis.FAR
    if is_far:
        title = "This picture is far from all the training images."
        meaning = (
            f"It probably belongs to none {classes}, or it is framed or lit differently. The "
            "classifier always picks a class anyway."
        )
    elif share >= _RATHER_FAR:
        title = "This picture is rather far from the training images."
        meaning = f"It may belong to none {classes}."
    else:
        title = "This picture is about as near to the training images as they are to one another."
        meaning = f"Even so, the picture may belong to none {classes}."
    if share == 0:
        subject = "No training image has"
    elif share == 1:
        subject = "Every training image has"
    else:
        subject = f"{np.clip(share, 0.01, 0.99):.0%} of the training images have"
    evidence = (
        f"{subject} a closer nearest neighbour than this picture has. Images are compared by "
        "their edges."
    )
    return column("", bold(title), f"{evidence} {meaning}"), is_far


def _kept_and_dropped(
    explained: analysis.Explanation, trial: Trial, width: int
) -> tuple[Picture, Picture, Scale | None]:
    """Give both pictures, and the signed scale of one of them. Edges are drawn without sign."""
    kept = explained.kept
    dropped = explained.tensor - kept
    kept_scale = dropped_scale = PIXELS
    has_edges = channels_of(explained.tensor.shape[2])[0]
    if has_edges:
        signed = None
    elif FEATURES[trial.features.kind].is_remainder:
        signed = kept_scale = Scale.shared(kept)
    else:
        signed = dropped_scale = Scale.shared(dropped)
    return (
        Picture(drawable(kept, kept), width, "What its features keep", kept_scale),
        Picture(drawable(dropped, kept), width, "What its features drop", dropped_scale),
        signed,
    )


def predictions(results: Results) -> Figure:
    """Show six test samples of the first split, and the class that each result predicted.

    Parameters
    ----------
    results : list or dict of Evaluation
        Results of `tnviz.evaluate` on the same splits. The keys of a dict name them.

    Returns
    -------
    Figure
        Each result has a row. A tick marks a right prediction, and a cross a wrong one.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> raw = tnviz.evaluate(samples, "raw", classifier="1-nn", repeats=3)
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> figure = tnviz.plot.predictions([raw, result])
    """
    rows = named(results)
    first = next(iter(rows.values()))
    if not all(result.has_splits_of(first) for result in rows.values()):
        raise InputError(
            "All results must have the same labels, train_share, by_object and seed, so that they "
            "use the same splits."
        )
    data = first.dataset
    _, test = first.trial.split.indices(data)
    true = data.labels[test]
    shown = varied_sample(true, _EXAMPLES, first.trial.split.seed)
    as_tested = _as_tested(first, first.trial)
    drawing = drawing_of_set(as_tested)
    stack = first.trial.test_values(as_tested)[shown]
    alts = [f"A {data.class_names[label]}" for label in true[shown]]
    pictures = [cell(each, header="col") for each in _sample_pictures(drawing, stack, 52, alts)]
    lines = []
    for name, result in rows.items():
        verdicts: Sequence[Figure | str] = ["…"] * len(shown)
        if result.outcomes:
            predicted = result.outcomes[0].predicted
            verdicts = [_judged(data, predicted[index], true[index]) for index in shown]
        lines.append([_row_title(name, result), *map(cell, verdicts)])
    return table("verdicts", [cell(header="col"), *pictures], *lines)


def _sample_pictures(
    drawing: SampleDrawing | None, stack: Floats, width: int, alts: Sequence[str]
) -> list[Picture]:
    """Draw some samples small. Without a drawing they are images."""
    if drawing and len(stack):
        return drawing.pictures(stack, width, alts)
    return [Picture(drawable(image), width, alt) for image, alt in zip(stack, alts, strict=True)]


def _row_title(name: str, result: Evaluation) -> Group:
    return cell(row("name", series_of(result.trial.features), name), header="row")


def _judged(data: Samples, label: int, true: int) -> Text:
    name = data.class_names[label]
    if label == true:
        return Text(f"✓ {name}", css="judged", hint=name)
    return Text(f"✗ {name}", colour=RUST, css="judged", hint=name)
