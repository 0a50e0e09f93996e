"""What common parts do for a whole set: the samples' similarities, and their clusters."""

from typing import Any

import numpy as np

from tnviz._support.palette import CLASSES
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import instance_of
from tnviz._support.wording import counted, number_text
from tnviz.data.samples import Samples
from tnviz.data.sampling import balanced_sample, class_members, evenly_spaced
from tnviz.features.analysis import (
    Similarity,
    clustering_agreement,
    cosine_similarity,
    principal_axes,
)
from tnviz.features.common_parts import METHODS
from tnviz.features.stacks import filled, known_means
from tnviz.plot.common_parts import split_by
from tnviz.plot.spec import kinds
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import (
    UNIT,
    Chart,
    ColourBar,
    Series,
    Text,
)
from tnviz.plot.spec.layout import (
    bold,
    charts,
    column,
    line,
    panel,
    panel_width,
    row,
)

_SIMILARITY_SAMPLE = 200
_MAX_CLUSTERED = 1000


def similarities(
    transformer: Any, data: Samples, seed: int
) -> tuple[Indices, Similarity, Similarity]:
    """Sample the set by class, and compare its samples and then their individual parts."""
    sample = balanced_sample(instance_of("data", data, Samples).labels, _SIMILARITY_SAMPLE, seed)
    split = split_by(transformer, data.values[sample])
    labels = data.labels[sample]
    before = cosine_similarity(split.samples, labels)
    after = cosine_similarity(split.individual, labels)
    return sample, before, after


def similarity(transformer: Any, data: Samples, *, seed: int = 0) -> Figure:
    """Chart how alike the samples are, before and after their common parts are removed.

    Parameters
    ----------
    transformer : CommonIndividual
        It must have been fitted.
    data : Dataset or Samples
        The set. About 200 of its samples are drawn, evenly from the classes.
    seed : int, default 0
        Chooses those samples.

    Returns
    -------
    Figure
        Two matrices of cosine similarities, sorted by class. The blocks on the diagonal compare
        samples of one class. Removing the common parts has helped if the mean between classes falls
        further than the mean within classes.

    Notes
    -----
    The cosine similarity of two samples is ⟨a, b⟩ / (‖a‖ ‖b‖). A missing entry counts as 0.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.CommonIndividual(terms=3, rank=2).fit(samples.take(range(6)))
    >>> figure = tnviz.plot.similarity(model, samples)
    """
    sample, before, after = similarities(transformer, data, seed)
    sizes = np.bincount(data.labels[sample])

    def half(title: str, subject: str, cosines: Similarity) -> Figure:
        x = Axis.of_classes(f"{subject}, by class", data.class_names[: len(sizes)], sizes, 370)
        within = _mean_text(cosines.within)
        between = _mean_text(cosines.between)
        means = line("means", "Mean within classes ", within, ", between classes ", between)
        heatmap = kinds.Heatmap(cosines.matrix, UNIT)
        return panel(title, means, kinds.Chart(x, x.reversed(), [], 440, 370, heatmaps=[heatmap]))

    label = METHODS[transformer.method].label
    halves = row(
        "halves",
        half(f"Original {data.noun}s", f"{data.noun.capitalize()}s", before),
        half(f"Individual parts ({label})", "Individual parts", after),
    )
    return column("stack", halves, row("centred", ColourBar(UNIT)))


def clusters(transformer: Any, data: Samples, *, seed: int = 0) -> Figure:
    """Chart samples by their weights on the common bases, beside their principal components.

    Each sample has as many principal components as weights. Unless there are exactly two, each
    chart shows the first two principal axes.

    Parameters
    ----------
    transformer : CommonIndividual
        It must have been fitted.
    data : Dataset or Samples
        The set. Of a large one, 1,000 samples are shown.
    seed : int, default 0
        The seed of k-means.

    Returns
    -------
    Figure
        Each dot is a sample, in the colour of its class. Each title gives the adjusted Rand index
        of k-means clusters against the classes. It is 1 if they agree, and about 0 by chance.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.CommonIndividual(terms=3, rank=2).fit(samples.take(range(6)))
    >>> figure = tnviz.plot.clusters(model, samples)
    """
    instance_of("data", data, Samples)
    chosen = evenly_spaced(np.argsort(data.labels, kind="stable"), _MAX_CLUSTERED)
    split = split_by(transformer, data.values[chosen])
    rows = filled(split.samples, known_means(split.samples)).reshape(len(chosen), -1)
    count = len(split.bases)
    components, _ = principal_axes(rows, count)
    labels = data.labels[chosen]
    names = [data.sample_names[index] for index in chosen]

    def side(title: str, features: Floats, axis_name: str) -> Chart:
        points = features
        if count != 2:
            points, _ = principal_axes(features, 2)
            axis_name = "Principal axis"
        if len(data.class_names) > 1:
            agreement = clustering_agreement(features, labels, seed)
            title += f": adjusted Rand index {number_text(agreement, 'z.2f')}"
        series = []
        for members in class_members(labels):
            label = int(labels[members[0]])
            look: Any = {"variant": label, "size": 7, "opacity": 0.8}
            hints = [f"{names[index]}: {data.class_names[label]}" for index in members]
            x, y = points[members].T
            colour = CLASSES[label % len(CLASSES)]
            series.append(
                Series(data.class_names[label], x, y, colour, "points", hints=hints, **look)
            )
        axes = [Axis.spanning(f"{axis_name} {n + 1}", points[:, n]) for n in range(2)]
        return Chart(axes[0], axes[1], series, panel_width(2), 260, title)

    weights = counted(count, f"{METHODS[transformer.method].label} weight")
    return charts(
        side(weights, split.weights, "Weight"),
        side(counted(count, "principal component"), components, "Principal component"),
    )


def _mean_text(mean: float) -> Text:
    return bold("undefined" if np.isnan(mean) else number_text(mean, "z.2f"))
