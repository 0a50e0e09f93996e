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

_MOST_COMPARED, _MOST_COMPARED_BASES, _SIMILARITY_SAMPLE = 8, 3, 200


def parts(transformer: Any, image: ArrayLike, *, name: str = "") -> Figure:
    """Show one image as common + individual, beside the bases and its weight on each."""
    own = _parts(transformer, [image])
    scale, channels, count = Scale.shared(own.individual), own.images.shape[3], len(own.bases)
    split = equation(_original(own, 0, name, 160), "=", *_split(own, 0, scale, 160))
    width, weights = 116 if count <= 3 else 84 if count <= 8 else 54, own.weights[0]
    bases = []
    for number, (basis, weight) in enumerate(zip(own.bases, weights, strict=True), start=1):
        bar = kinds.Bar(weight / (weights.max() or 1), FEATURE_METHODS[transformer.method], width)
        picture = Picture(basis, width, f"Basis {number}", UNIT)
        bases.append(tile(column("", picture, bar), f"× {weight:.2f}"))
    title = "The common bases, and its weight on each"
    chosen = panel(
        "Your picture" if name == "yours" else "The chosen image",
        split,
        row("right", ColourBar(scale, channels)),
    )
    return row("panels", chosen, panel(title, row("bases", *bases), ColourBar(UNIT, channels)))


def compare_parts(transformers: Sequence[Any], images: ArrayLike) -> Figure:
    """Show the first images split by each transformer, one above the next, with its top bases."""
    stack = np.asarray(images)
    splits = [_parts(each, stack[:_MOST_COMPARED]) for each in transformers or [None]]
    scale, shown = Scale.shared(*(each.individual for each in splits)), splits[0].images

    def strip(title: str, pictures: Floats, scale: Scale = PIXELS) -> Figure:
        cells = (Picture(p, 76, f"{title} {at}", scale) for at, p in enumerate(pictures, start=1))
        return row("row", Text(title, css="row-title"), *cells)

    extent = f"The first {len(shown)} of {len(stack)} images" * (len(shown) < len(stack))
    blocks = [row("method", column("lead", Text(extent)), strip("Original", shown))]
    for transformer, own in zip(transformers, splits, strict=True):
        label, colour = METHODS[transformer.method].label, FEATURE_METHODS[transformer.method]
        bases = [Picture(b, 58, f"A basis of {label}", UNIT) for b in own.bases]
        title = "Bases, ±1" if len(bases) <= _MOST_COMPARED_BASES else "Strongest bases, ±1"
        strongest = row("bases", *bases[:_MOST_COMPARED_BASES])
        rows = strip("Common", own.common), strip("Individual", own.individual, scale)
        lead = column("lead", bold(label, colour), strongest, Text(title))
        blocks.append(row("method", lead, column("rows", *rows), colour=colour))
    key = row("right", ColourBar(scale, shown.shape[3]))
    return column("stack fit", Group("table", blocks, "stack"), key)


def similarities(
    transformer: Any, data: Dataset, seed: int
) -> tuple[Indices, Similarity, Similarity]:
    """Sample the set by class, and compare its images and then their individual parts."""
    sample = balanced_sample(instance_of("data", data, Dataset).labels, _SIMILARITY_SAMPLE, seed)
    own, labels = _parts(transformer, data.images[sample]), data.labels[sample]
    return sample, cosine_similarity(own.images, labels), cosine_similarity(own.individual, labels)


def similarity(transformer: Any, data: Dataset, *, seed: int = 0) -> Figure:
    """Chart the cosines between about 200 images, before and after their common parts go."""
    sample, *both = similarities(transformer, data, seed)
    sizes = np.bincount(data.labels[sample])
    titles = "Original images", f"Individual parts ({METHODS[transformer.method].label})"
    panels = []
    for title, subject, each in zip(titles, ("Images", "Individual parts"), both, strict=True):
        x = Axis.of_classes(f"{subject}, by class", data.class_names[: len(sizes)], sizes, 370)
        means = ("undefined" if np.isnan(m) else number_text(m, "z.2f") for m in each[1:])
        within, between = map(bold, means)
        text = line("means", "Mean within classes ", within, ", between classes ", between)
        chart = kinds.Chart(
            x, x.reversed(), [], 440, 370, heatmaps=[kinds.Heatmap(each.matrix, UNIT)]
        )
        panels.append(panel(title, text, chart))
    return column("stack", row("halves", *panels), row("centred", ColourBar(UNIT)))


def parts_by_rank(
    transformers: Sequence[Any], images: ArrayLike, shown: Sequence[int], names: Sequence[str] = ()
) -> Animation:
    """Animate the `shown` images of a group splitting, with a slider for the LL1 `rank`."""
    stack, names = np.asarray(images), names or [f"image {at}" for at in shown]
    chosen = stack[positions("shown", shown, len(stack))]
    splits = [_parts(each, chosen) for each in transformers or [None]]
    by_rank = {each.rank: own for each, own in zip(transformers, splits, strict=True)}
    scale = Scale.shared(*(each.individual for each in by_rank.values()))
    last, frames = by_rank[max(by_rank)], list[Figure | str]()
    frames += [replace(_original(last, n, names[n], 230), item=at) for n, at in enumerate(shown)]
    frames.append("=")
    bases = []
    for rank, own in by_rank.items():
        for n, at in enumerate(shown):
            frames.append(replace(equation(*_split(own, n, scale, 230)), step=rank, item=at))
        pictures = (Picture(b, 108, f"A shared basis of rank {rank}", UNIT) for b in own.bases)
        bases.append(row("bases", *pictures, step=rank))
    split = column("panel", equation(*frames), row("right", ColourBar(scale)))
    controls = column(
        "stack",
        kinds.Slider("Drag the rank of each basis: ", {rank: f"L = {rank}" for rank in by_rank}),
        panel(f"The {len(last.bases)} bases that all {len(stack)} faces share", *bases),
        replace(panel("Pick a face", thumbnails(last.images, shown, names, 62)), tag="nav"),
    )
    return Animation(row("panels story", split, controls), max(by_rank), shown[0])


def _parts(transformer: Any, images: Any) -> Parts:
    if not hasattr(transformer, "method") or not hasattr(transformer, "bases_"):
        raise InputError("transformer must be a CommonIndividual that has been fitted.")
    return split_on_bases(transformer.bases_, fitted_images(images, transformer.bases_.shape[1:]))


def _original(own: Parts, at: int, name: str, width: int) -> Group:
    return tile(Picture(own.images[at], width, f"Image {name}"), "Original", name)


def _split(group: Parts, at: int, scale: Scale, width: int) -> list[Figure | str]:
    own = group.of(at)
    common = Picture(own.common[0], width, "Its common part")
    rest = Picture(own.individual[0], width, "Its individual part", scale)
    error = f"error {own.errors[0]:.3f}"
    return [tile(common, "Common", "from shared bases"), "+", tile(rest, "Individual", error)]
