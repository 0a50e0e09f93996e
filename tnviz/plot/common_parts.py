"""Samples as common plus individual parts. Each function takes a fitted `CommonIndividual`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import FEATURE_METHODS
from tnviz._support.types import Floats
from tnviz.features.common_parts import METHODS, Parts, split_on_bases
from tnviz.features.stacks import matching_stack
from tnviz.plot.datasets import one_sample, positions
from tnviz.plot.modes import value_text
from tnviz.plot.sample_drawing import SampleDrawing, drawing_for
from tnviz.plot.spec import kinds
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PIXELS, UNIT, Animation, ColourBar, Group, Picture, Scale, Text
from tnviz.plot.spec.layout import (
    bold,
    column,
    equation,
    panel,
    panel_width,
    remark,
    row,
    thumbnails,
    tile,
)

_MAX_COMPARED_IMAGES = 8
_MAX_COMPARED_BASES = 3
_MAX_CHARTED_BASES = 6
_NOT_FITTED = "transformer must be a CommonIndividual that has been fitted."


def parts(transformer: Any, image: ArrayLike, *, name: str = "") -> Figure:
    """Show one sample as its common part plus its individual part, beside the common bases.

    Parameters
    ----------
    transformer : CommonIndividual
        It must have been fitted.
    image : array_like
        One sample, with the shape of a training sample. It need not be an image.
    name : str, optional
        What to call the sample.

    Returns
    -------
    Figure
        The common part is the sum of the bases, each times the weight shown with it. The individual
        part is the rest, and its error is its norm relative to the sample's. Samples that are not
        images are drawn as traces or heat maps, over the labels that the transformer was fitted
        with. A plain array counts as an image if its values lie near 0 to 1.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.CommonIndividual(terms=3, rank=2).fit(samples.take(range(6)))
    >>> figure = tnviz.plot.parts(model, samples.values[0], name="trial 1")
    """
    split = split_by(transformer, one_sample(image))
    drawing = drawing_for(transformer.sample_modes_, split.samples)
    if drawing:
        return _measured_parts(drawing, split, name)
    split = _with_channels(split)
    scale = Scale.shared(split.individual)
    channels = split.samples.shape[3]
    chosen = panel(
        "Your picture" if name == "yours" else "The chosen image",
        equation(_original(split, 0, name, 160), "=", *_summands(split, 0, scale, 160)),
        row("right", ColourBar(scale, channels)),
    )
    bases = panel(
        "The common bases, and this sample's weight on each",
        _weighted_bases(split.bases, split.weights[0], FEATURE_METHODS[transformer.method]),
        ColourBar(UNIT, channels),
    )
    return row("panels", chosen, bases)


def _measured_parts(drawing: SampleDrawing, split: Parts, name: str) -> Figure:
    width = panel_width(3)
    whole = {f"Original, {name}" if name else "Original": split.samples[0]}
    whole["= Common"] = split.common[0]
    rest = {f"+ Individual, error {split.errors[0]:.3f}": split.individual[0]}

    weights = split.weights[0]
    heaviest = np.sort(np.argsort(-weights, kind="stable")[:_MAX_CHARTED_BASES])
    bases = {
        f"Basis {index + 1}, weight {value_text(weights[index])}": split.bases[index]
        for index in heaviest
    }
    title = "The common bases, and this sample's weight on each"
    if len(heaviest) < len(weights):
        title = f"The {len(heaviest)} common bases with the largest weights, out of {len(weights)}"
    return column(
        "stack charts",
        drawing.charts(whole, rest, width=width),
        panel(title, drawing.charts(bases, width=width, height=90)),
    )


def _with_channels(split: Parts) -> Parts:
    """Give grey images their one channel, as a picture has it."""
    if split.samples.ndim == 4:
        return split
    return Parts(split.samples[..., None], split.bases[..., None], split.weights)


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
    """Show how several transformers split the same samples into common and individual parts.

    Parameters
    ----------
    transformers : sequence of CommonIndividual
        They must have been fitted.
    images : array_like
        A stack of samples, which need not be images. The first eight are shown.

    Returns
    -------
    Figure
        The originals are on top. Each transformer has a row of common parts and a row of individual
        parts, beside its first three bases. All the individual parts share one scale, so a fainter
        row means that the bases explain more.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> group = samples.take(range(6))
    >>> models = [tnviz.CommonIndividual(name, 3, 2).fit(group) for name in ("cpd", "ll1")]
    >>> figure = tnviz.plot.compare_parts(models, group)
    """
    stack = _stack_for(_first(transformers), images)
    drawing = drawing_for(transformers[0].sample_modes_, stack)
    splits = [split_by(transformer, stack[:_MAX_COMPARED_IMAGES]) for transformer in transformers]
    if not drawing:
        splits = list(map(_with_channels, splits))
    shown = splits[0].samples
    rests = [split.individual for split in splits]
    whole_scale = drawing.scale(*shown) if drawing else PIXELS
    scale = drawing.scale(*np.concatenate(rests)) if drawing else Scale.shared(*rests)

    def drawn(values: Floats, width: int, title: str, on: Scale) -> list[Figure]:
        if drawing:
            values, on = drawing.thumbnails(values, on), PIXELS
        return [Picture(each, width, f"{title} {n}", on) for n, each in enumerate(values, start=1)]

    def strip(title: str, values: Floats, on: Scale) -> Figure:
        return row("row", Text(title, css="row-title"), *drawn(values, 76, title, on))

    noun = "samples" if drawing else "images"
    extent = f"The first {len(shown)} of {len(stack)} {noun}" if len(shown) < len(stack) else ""
    blocks = [row("method", column("lead", Text(extent)), strip("Original", shown, whole_scale))]
    for transformer, split in zip(transformers, splits, strict=True):
        label = METHODS[transformer.method].label
        colour = FEATURE_METHODS[transformer.method]
        strongest = split.bases[:_MAX_COMPARED_BASES]
        bases = drawn(strongest, 58, f"{label} basis", UNIT)
        title = "Bases, ±1" if len(strongest) == len(split.bases) else "Strongest bases, ±1"
        lead = column("lead", bold(label, colour), row("bases", *bases), Text(title))
        common = strip("Common", split.common, whole_scale)
        individual = strip("Individual", split.individual, scale)
        blocks.append(row("method", lead, column("rows", common, individual), colour=colour))
    key: Figure = row("right", ColourBar(scale, 1 if drawing else shown.shape[3]))
    if drawing:
        key = remark(
            f"Originals and common parts span {_span_text(whole_scale)}. Individual parts span "
            f"{_span_text(scale)}.",
            "right",
        )
    slice_remark = drawing.slice_remark if drawing else None
    return column("stack fit", Group("table", blocks, "stack"), key, slice_remark)


def _span_text(scale: Scale) -> str:
    high = value_text(scale.high)
    return f"±{high}" if scale.is_signed else f"{value_text(scale.low)} to {high}"


def parts_by_rank(
    transformers: Sequence[Any], images: ArrayLike, shown: Sequence[int], names: Sequence[str] = ()
) -> Animation:
    """Animate the common and individual parts of some images, with a slider for the LL1 rank.

    This is the figure on the app's front page.

    Parameters
    ----------
    transformers : sequence of CommonIndividual
        One fitted transformer for each `rank` on the slider.
    images : array_like
        The stack of images that they were fitted on.
    shown : sequence of int
        The images that the viewer can choose from, as positions in `images`.
    names : sequence of str, optional
        A name for each of `shown`.

    Returns
    -------
    Animation
        As the rank rises, the bases hold more detail, and less remains in the individual part.

    Examples
    --------
    >>> images = tnviz.load_orl().images[:40:10, ::4, ::4]
    >>> models = [tnviz.CommonIndividual(terms=2, rank=rank).fit(images) for rank in (1, 4)]
    >>> tnviz.plot.parts_by_rank(models, images, [0, 1]).steps
    [1, 4]
    """
    stack = np.asarray(images)
    names = names or [f"image {item}" for item in shown]
    _first(transformers)
    chosen = stack[positions("shown", shown, len(stack))]
    splits = [_with_channels(split_by(transformer, chosen)) for transformer in transformers]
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
        kinds.Slider("Drag to set each basis's rank: ", {rank: f"L = {rank}" for rank in by_rank}),
        panel(f"The {len(last.bases)} bases that all {len(stack)} faces share", *bases),
        replace(panel("Pick a face", thumbnails(last.samples, shown, names, 62)), tag="nav"),
    )
    return Animation(row("panels story", story, controls), max(by_rank), shown[0])


def _stack_for(transformer: Any, samples: Any) -> Floats:
    """Check that the transformer is fitted and that the samples suit it, and stack them."""
    if not hasattr(transformer, "method") or not hasattr(transformer, "bases_"):
        raise InputError(_NOT_FITTED)
    return matching_stack(samples, transformer.bases_.shape[1:], transformer.sample_modes_)


def split_by(transformer: Any, samples: Any) -> Parts:
    """Split samples on a fitted transformer's bases."""
    stack = _stack_for(transformer, samples)
    return split_on_bases(transformer.bases_, stack)


def _first(transformers: Sequence[Any]) -> Any:
    if not transformers:
        raise InputError(_NOT_FITTED)
    return transformers[0]


def _original(split: Parts, index: int, name: str, width: int) -> Group:
    return tile(Picture(split.samples[index], width, f"Image {name}"), "Original", name)


def _summands(split: Parts, index: int, scale: Scale, width: int) -> list[Figure | str]:
    """Give one image's side of the equation: its common part, a plus, and its individual part."""
    one = split.of(index)
    common = Picture(one.common[0], width, "Its common part")
    rest = Picture(one.individual[0], width, "Its individual part", scale)
    error = f"error {one.errors[0]:.3f}"
    return [tile(common, "Common", "from shared bases"), "+", tile(rest, "Individual", error)]
