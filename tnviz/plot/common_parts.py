"""Images as common plus individual parts. Each function takes a fitted `CommonIndividual`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import FEATURE_METHODS
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import instance_of
from tnviz._support.wording import number_text
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import balanced_sample
from tnviz.features.analysis import Similarity, cosine_similarity
from tnviz.features.common_parts import METHODS, Parts, split_on_bases
from tnviz.plot.datasets import fitted_images, positions
from tnviz.plot.spec import kinds
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, UNIT, Animation, ColourBar, Group, Picture, Scale, Text
from tnviz.plot.spec.layout import bold, column, equation, line, panel, row, thumbnails, tile

_MAX_COMPARED_IMAGES = 8
_MAX_COMPARED_BASES = 3
_SIMILARITY_SAMPLE = 200
_NOT_FITTED = "transformer must be a CommonIndividual that has been fitted."


def parts(transformer: Any, image: ArrayLike, *, name: str = "") -> Figure:
    """Show one image as common + individual, beside the bases and its weight on each."""
    split = _parts(transformer, [image])
    scale = Scale.shared(split.individual)
    channels = split.images.shape[3]
    chosen = panel(
        "Your picture" if name == "yours" else "The chosen image",
        equation(_original(split, 0, name, 160), "=", *_summands(split, 0, scale, 160)),
        row("right", ColourBar(scale, channels)),
    )
    bases = panel(
        "The common bases, and its weight on each",
        _weighted_bases(split.bases, split.weights[0], FEATURE_METHODS[transformer.method]),
        ColourBar(UNIT, channels),
    )
    return row("panels", chosen, bases)


def _weighted_bases(bases: Floats, weights: Floats, colour: str) -> Figure:
    if len(bases) <= 3:
        width = 116
    elif len(bases) <= 8:
        width = 84
    else:
        width = 54
    tiles = []
    for number, (basis, weight) in enumerate(zip(bases, weights, strict=True), start=1):
        bar = kinds.Bar(weight / (weights.max() or 1), colour, width)
        picture = Picture(basis, width, f"Basis {number}", UNIT)
        tiles.append(tile(column("", picture, bar), f"× {weight:.2f}"))
    return row("bases", *tiles)


def compare_parts(transformers: Sequence[Any], images: ArrayLike) -> Figure:
    """Show the first images split by each transformer, one above the next, with its top bases."""
    stack = np.asarray(images)
    splits = _parts_by_each(transformers, stack[:_MAX_COMPARED_IMAGES])
    scale = Scale.shared(*(split.individual for split in splits))
    shown = splits[0].images
    extent = f"The first {len(shown)} of {len(stack)} images" if len(shown) < len(stack) else ""
    blocks = [row("method", column("lead", Text(extent)), _strip("Original", shown))]
    for transformer, split in zip(transformers, splits, strict=True):
        label = METHODS[transformer.method].label
        colour = FEATURE_METHODS[transformer.method]
        strongest = split.bases[:_MAX_COMPARED_BASES]
        bases = [Picture(basis, 58, f"A basis of {label}", UNIT) for basis in strongest]
        title = "Bases, ±1" if len(strongest) == len(split.bases) else "Strongest bases, ±1"
        lead = column("lead", bold(label, colour), row("bases", *bases), Text(title))
        strips = _strip("Common", split.common), _strip("Individual", split.individual, scale)
        blocks.append(row("method", lead, column("rows", *strips), colour=colour))
    key = row("right", ColourBar(scale, shown.shape[3]))
    return column("stack fit", Group("table", blocks, "stack"), key)


def _strip(title: str, images: Floats, scale: Scale = PIXELS) -> Figure:
    pictures = [
        Picture(image, 76, f"{title} {number}", scale)
        for number, image in enumerate(images, start=1)
    ]
    return row("row", Text(title, css="row-title"), *pictures)


def similarities(
    transformer: Any, data: Dataset, seed: int
) -> tuple[Indices, Similarity, Similarity]:
    """Sample the set by class, and compare its images and then their individual parts."""
    sample = balanced_sample(instance_of("data", data, Dataset).labels, _SIMILARITY_SAMPLE, seed)
    split = _parts(transformer, data.images[sample])
    labels = data.labels[sample]
    before = cosine_similarity(split.images, labels)
    after = cosine_similarity(split.individual, labels)
    return sample, before, after


def similarity(transformer: Any, data: Dataset, *, seed: int = 0) -> Figure:
    """Chart the cosines between about 200 images, before and after their common parts go."""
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
        half("Original images", "Images", before),
        half(f"Individual parts ({label})", "Individual parts", after),
    )
    return column("stack", halves, row("centred", ColourBar(UNIT)))


def _mean_text(mean: float) -> Text:
    return bold("undefined" if np.isnan(mean) else number_text(mean, "z.2f"))


def parts_by_rank(
    transformers: Sequence[Any], images: ArrayLike, shown: Sequence[int], names: Sequence[str] = ()
) -> Animation:
    """Animate the `shown` images of a group splitting, with a slider for the LL1 `rank`."""
    stack = np.asarray(images)
    names = names or [f"image {item}" for item in shown]
    splits = _parts_by_each(transformers, stack[positions("shown", shown, len(stack))])
    by_rank = {model.rank: split for model, split in zip(transformers, splits, strict=True)}
    scale = Scale.shared(*(split.individual for split in by_rank.values()))
    last = by_rank[max(by_rank)]

    frames: list[Figure | str] = []
    for index, item in enumerate(shown):
        frames.append(replace(_original(last, index, names[index], 230), item=item))
    frames.append("=")
    bases = []
    for rank, split in by_rank.items():
        for index, item in enumerate(shown):
            summands = equation(*_summands(split, index, scale, 230))
            frames.append(replace(summands, step=rank, item=item))
        alt = f"A shared basis of rank {rank}"
        pictures = [Picture(basis, 108, alt, UNIT) for basis in split.bases]
        bases.append(row("bases", *pictures, step=rank))
    story = column("panel", equation(*frames), row("right", ColourBar(scale)))
    controls = column(
        "stack",
        kinds.Slider("Drag the rank of each basis: ", {rank: f"L = {rank}" for rank in by_rank}),
        panel(f"The {len(last.bases)} bases that all {len(stack)} faces share", *bases),
        replace(panel("Pick a face", thumbnails(last.images, shown, names, 62)), tag="nav"),
    )
    return Animation(row("panels story", story, controls), max(by_rank), shown[0])


def _parts(transformer: Any, images: Any) -> Parts:
    if not hasattr(transformer, "method") or not hasattr(transformer, "bases_"):
        raise InputError(_NOT_FITTED)
    return split_on_bases(transformer.bases_, fitted_images(images, transformer.bases_.shape[1:]))


def _parts_by_each(transformers: Sequence[Any], images: Any) -> list[Parts]:
    if not transformers:
        raise InputError(_NOT_FITTED)
    return [_parts(transformer, images) for transformer in transformers]


def _original(split: Parts, index: int, name: str, width: int) -> Group:
    return tile(Picture(split.images[index], width, f"Image {name}"), "Original", name)


def _summands(split: Parts, index: int, scale: Scale, width: int) -> list[Figure | str]:
    """Give one image's side of the equation: its common part, a plus, and its individual part."""
    one = split.of(index)
    common = Picture(one.common[0], width, "Its common part")
    rest = Picture(one.individual[0], width, "Its individual part", scale)
    error = f"error {one.errors[0]:.3f}"
    return [tile(common, "Common", "from shared bases"), "+", tile(rest, "Individual", error)]
