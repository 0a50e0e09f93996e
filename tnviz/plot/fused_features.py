"""The bases that a sum of networks gives, and the samples' features on them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import CLASSES, GREY, INK, VIOLET
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, whole_number
from tnviz._support.wording import capitalised, counted, shape_text, shortened
from tnviz.data.dataset import Dataset
from tnviz.data.modes import Mode
from tnviz.data.samples import Samples
from tnviz.data.sampling import class_members
from tnviz.features.analysis import principal_axes
from tnviz.features.cores import mode_names, relative_error
from tnviz.features.stacks import matching_stack
from tnviz.plot.datasets import one_sample, previews
from tnviz.plot.edges import channel_axis, drawable
from tnviz.plot.modes import ModeAxis, value_text
from tnviz.plot.sample_drawing import drawing_for
from tnviz.plot.spec import kinds
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import (
    DASHES,
    PAGE_WIDTH,
    Chart,
    ColourBar,
    Picture,
    Previews,
    Scale,
    Series,
)
from tnviz.plot.spec.layout import charts, column, equation, panel_width, remark, row, tile

_KEPT = VIOLET  # no summand has this colour
_SLICES_IN_A_ROW = 4
_MAX_SLICES = 32
_POSITIONS = ("Row, from the top", "Column, from the left")


def shared_bases(transformer: Any) -> Figure:
    """Chart the basis that a sum of networks gives each mode, and its singular values.

    Parameters
    ----------
    transformer : SumOfNetworks
        It must have been fitted.

    Returns
    -------
    Figure
        Each mode has a column. On top are the singular values of the samples' concatenated factors.
        A sharp drop after the kept values means that the samples agree on that basis. Below are the
        vectors that were kept.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.SumOfNetworks(ranks=(3, 3)).fit(samples)
    >>> figure = tnviz.plot.shared_bases(model)
    """
    if not hasattr(transformer, "singular_values_"):
        raise InputError("transformer must be a SumOfNetworks that has been fitted.")
    bases = transformer.bases_
    sample_modes = transformer.sample_modes_
    are_images = not drawing_for(sample_modes, np.nan_to_num(transformer.mean_)[None])
    names = mode_names(len(bases[-1])) if are_images else sample_modes.names
    modes = [mode for mode, basis in enumerate(bases) if len(basis) > 1] or [0]
    width = PAGE_WIDTH // len(modes) - 12
    above = [
        _values_chart(transformer.singular_values_[mode], bases[mode], names[mode], width)
        for mode in modes
    ]
    if are_images:
        below = [_vectors_chart(bases[mode], mode, width) for mode in modes]
    else:
        below = [_loadings_chart(bases[mode], sample_modes[mode], width) for mode in modes]
    note = None
    if any(bases[mode].shape[0] == bases[mode].shape[1] for mode in modes):
        tie = (
            "If a mode is kept at full rank, its singular values are equal and single out no "
            "basis. So the tensor stacking method supplies that mode's basis."
        )
        note = remark(tie, "centred")
    return column("stack", charts(*above), charts(*below), note)


def _values_chart(singular_values: Floats, basis: Floats, name: str, width: int) -> Chart:
    size, rank = basis.shape
    values = singular_values[: max(10, rank + 4)]
    places = np.arange(len(values)) + 1
    hints = [value_text(value) for value in values]
    bars = [Series("kept", places[:rank], values[:rank], _KEPT, "bars", hints=hints[:rank])]
    if rank < size:
        bars.append(
            Series("dropped", places[rank:], values[rank:], GREY, "bars", hints=hints[rank:])
        )
    x = Axis.counting("Singular vector", len(values))
    y = Axis.spanning("Value", (0, values[0]))
    return Chart(x, y, bars, width, 105, capitalised(shortened(name, 30)))


def _vectors_chart(basis: Floats, mode: int, width: int) -> Chart:
    size = len(basis)
    is_channel = mode == 2
    if is_channel:
        x = channel_axis(size)
        places = np.arange(size)
    else:
        x = Axis.counting(_POSITIONS[mode], size, 6)
        places = np.arange(size) + 1
    style: Any = "curve" if is_channel and size < 4 else "line"
    first = [
        Series(f"vector {index + 1}", places, vector, _KEPT, style, dashes=DASHES[index])
        for index, vector in enumerate(basis.T[: len(DASHES)])
    ]
    rest = [Series("the others", places, vector, opacity=0.35) for vector in basis.T[len(DASHES) :]]
    y = Axis.spanning("Entry", np.append(basis, 0))
    return Chart(x, y, [*rest, *first], width, 135)


def _loadings_chart(basis: Floats, mode: Mode, width: int) -> Chart:
    """Chart a basis over its mode's own labels."""
    along = ModeAxis.of(mode, width - 60)
    count = min(basis.shape[1], len(DASHES))
    first = [
        along.series(f"vector {n + 1}", basis[:, [n]], _KEPT, DASHES[n], slot=(n, count))
        for n in range(count)
    ]
    rest = []
    if count < basis.shape[1]:
        rest = [along.series("the others", basis[:, count:], GREY, opacity=0.35)]
    y = Axis.spanning("Entry", np.append(basis, 0))
    return Chart(along.axis, y, [*rest, *first], width, 135)


def features(transformer: Any, image: ArrayLike, *, name: str = "") -> Figure:
    """Show a sample, its features on the shared bases, and what those features rebuild.

    Parameters
    ----------
    transformer : SumOfNetworks or TensorStacking
        It must have been fitted.
    image : array_like
        One sample, with the shape of a training sample. It need not be an image.
    name : str, optional
        What to call the sample.

    Returns
    -------
    Figure
        The features are a small core, drawn slice by slice. Whatever is absent from the rebuilt
        sample is also hidden from a classifier. The error is relative to the sample's norm.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.SumOfNetworks(ranks=(3, 3)).fit(samples)
    >>> figure = tnviz.plot.features(model, samples.values[0], name="trial 1")
    """
    modes = _fitted(transformer).sample_modes_
    if not hasattr(transformer, "inverse_transform"):
        raise InputError(
            f"transformer is a {type(transformer).__name__}, whose features cannot rebuild a "
            "sample. Give a SumOfNetworks or a TensorStacking."
        )
    stack = matching_stack(one_sample(image), transformer.sample_shape_, modes)
    values = transformer.transform(stack)
    core = values.reshape(transformer.feature_shape_)
    core_size = f"{shape_text(core.shape)} = {counted(core.size, 'number')}"
    slices = tile(_core_slices(core.reshape(*core.shape[:2], -1)), "Its features", core_size)
    original = stack[0]
    (rebuilt,) = transformer.inverse_transform(values)
    error = f"error {relative_error(original, rebuilt):.3f}"
    drawing = drawing_for(modes, stack)
    if drawing:
        both = {
            f"Original, {name}" if name else "Original": original,
            f"≈ Rebuilt from its features, {error}": rebuilt,
        }
        return column("stack charts", drawing.charts(both, width=panel_width(2)), slices)
    original, rebuilt = np.atleast_3d(original, rebuilt)
    before = Picture(drawable(original), 160, "The image")
    after = Picture(drawable(rebuilt, original), 160, "The image rebuilt")
    steps = equation(
        tile(before, name or "Image", f"{original.size:,} numbers"),
        "→",
        slices,
        "→",
        tile(after, "What they rebuild", error),
    )
    return row("centred", steps)


def _core_slices(core: Floats) -> Figure:
    """Show a core's slices on one scale, with their numbers if there is room."""
    rows, columns, count = core.shape
    scale = Scale.in_any_unit(core)
    across = min(count, _SLICES_IN_A_ROW)
    side = min(300 / across / columns, 150 / rows)
    width = max(round(side * columns), 36)
    height = max(round(side * rows), 36)
    numbers = "z.1f" if width / columns >= 30 and height / rows >= 14 else ""
    if not 0.5 <= scale.high < 1000:  # one decimal would say nothing, or not fit
        numbers = ""
    look: Any = {"scale": scale, "aspect": height / width, "is_exact": True, "numbers": numbers}
    cells = [
        Picture(core[..., [index]], width, f"Slice {index + 1}", **look)
        for index in range(min(count, _MAX_SLICES))
    ]
    more = remark(f"The first {_MAX_SLICES} of {count:,} slices") if count > _MAX_SLICES else None
    slices = row("slices", *cells) if across == count else kinds.Group(across, cells, "views")
    return column("stack", slices, ColourBar(scale), more)


def scatter(transformer: Any, data: Samples, *, axes: int = 2, marked: int | None = None) -> Figure:
    """Chart every sample on the first principal axes of its features.

    Parameters
    ----------
    transformer : SumOfNetworks, TensorStacking or CommonIndividual
        It must have been fitted.
    data : Dataset or Samples
        The set of samples.
    axes : {2, 3}, default 2
        The number of principal axes.
    marked : int, optional
        The position in `data` of a sample to draw a ring round.

    Returns
    -------
    Figure
        Each dot is a sample, in the colour of its class. Each axis gives its share of the variance.
        Classes that overlap here may still differ along the other axes.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> model = tnviz.SumOfNetworks(ranks=(3, 3)).fit(samples)
    >>> figure = tnviz.plot.scatter(model, samples, marked=0)
    """
    return scatter_figure(transformer, data, axes, marked, previews)


def scatter_figure(
    transformer: Any,
    data: Samples,
    axes: int,
    marked: int | None,
    previews_of: Callable[[Dataset], Previews],
) -> Figure:
    """Draw `scatter`, with a function that may remember the set's thumbnails."""
    rows: Floats = _fitted(transformer).transform(instance_of("data", data, Samples))
    points, shares = principal_axes(rows, whole_number("axes", axes, minimum=2, maximum=3))
    is_solid = axes == 3
    title = "Axis {} ({:.0%})" if is_solid else "Principal axis {} ({:.0%} of the variance)"

    def axis(index: int) -> Axis:
        return Axis.spanning(title.format(index + 1, shares[index]), points[:, index], 8)

    def marks(members: list[int], name: str, **look: Any) -> Series:
        x, y = points[members, 0], points[members, 1]
        z = points[members, 2] if is_solid else None
        hints = [data.sample_names[index] for index in members]
        shown = members if isinstance(data, Dataset) else ()
        return Series(name, x, y, z=z, hints=hints, previews=shown, **look)

    look = {"style": "points", "size": 6 if len(data) > 1000 else 9, "opacity": 0.8}
    series = []
    for members in class_members(data.labels):
        label = int(data.labels[members[0]])
        colour = CLASSES[label % len(CLASSES)]
        variant = label % 3 if is_solid else label  # 3-D has fewer markers
        name = data.class_names[label]
        series.append(marks(members.tolist(), name, colour=colour, variant=variant, **look))
    if marked is not None:
        marked = whole_number("marked", marked, minimum=0, maximum=len(data) - 1)
        name = data.sample_names[marked]
        if isinstance(data, Dataset):
            name = f"image {name}"
        series.append(marks([marked], name, colour=INK, style="rings", size=18))
    chart = Chart(axis(0), axis(1), series, PAGE_WIDTH, 400)
    if isinstance(data, Dataset):
        chart = replace(chart, previews=previews_of(data))
    if is_solid:
        chart = replace(chart, z=axis(2), height=500)
    return charts(chart)


def _fitted(transformer: Any) -> Any:
    if not hasattr(transformer, "sample_shape_"):
        raise InputError("transformer must be a tnviz transformer that has been fitted.")
    return transformer
