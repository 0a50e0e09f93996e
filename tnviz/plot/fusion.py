"""The steps of Algorithm 1 of Calvi, Kisil and Mandic (2018)."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import CLASSES, GREY, INK, SUMMANDS, VIOLET
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, whole_number
from tnviz._support.wording import counted, shape_text
from tnviz.data.dataset import Dataset
from tnviz.data.sampling import class_members
from tnviz.features.analysis import principal_axes
from tnviz.features.cores import MODE_NAMES, image_ranks, mode_names, relative_error
from tnviz.features.image_networks import ImageNetworks, ImageSpectra
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import TUCKER_CORE, factor_name
from tnviz.plot.cores import cell_sides
from tnviz.plot.datasets import fitted_images, positions, previews
from tnviz.plot.edges import channel_axis, drawable
from tnviz.plot.spec import kinds
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.diagrams.build import LARGE, SMALL, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout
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
from tnviz.plot.spec.layout import charts, column, equation, panel, remark, row, tile

_KEPT = VIOLET  # no summand has this colour
_SLICES_IN_A_ROW = 4
_POSITIONS = ("Row, from the top", "Column, from the left")


class ImageSum(NamedTuple):
    """A few images of a set, each with its Tucker network, and the sum of those networks.

    Attributes:
        tensors: what was decomposed, which is the `pictures` or else their edges.
    """

    names: list[str]
    pictures: Floats
    tensors: Floats
    summands: ImageNetworks
    total: TensorNetwork

    @property
    def mode_names(self) -> Sequence[str]:
        return mode_names(self.tensors.shape[3])

    @property
    def core_shape(self) -> list[int]:
        return [self.total.sizes[bond] for bond in self.total.topology[TUCKER_CORE]]


def summed(data: Dataset, images: Sequence[int], ranks: Sequence[int]) -> ImageSum:
    """Decompose a few images, and add their networks."""
    whole_number("the number of images", len(images), maximum=len(SUMMANDS))
    possible = image_ranks(ranks, instance_of("data", data, Dataset).image_shape)
    indices = positions("images", images, len(data))
    tensors = data.images[indices]
    summands = ImageSpectra.of(tensors).truncated(possible)
    first, *others = summands.networks()
    names = [data.image_names[index] for index in indices]
    return ImageSum(names, data.pictures[indices], tensors, summands, sum(others, start=first))


def image_networks(data: Dataset, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    """Show up to six images of a set, each with its Tucker network and what that rebuilds."""
    return summands_figure(summed(data, images, ranks))


def fused_core(
    data: Dataset, images: Sequence[int], ranks: Sequence[int], *, block: int = 0
) -> Figure:
    """Show the sum of those networks, its core, and the image that one `block` of it came from."""
    return core_figure(summed(data, images, ranks), block)


def fused_factors(data: Dataset, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    """Show each mode's factor of that sum, with every image's columns marked in its colour."""
    return factors_figure(summed(data, images, ranks))


def summands_figure(images: ImageSum) -> Figure:
    """Draw `image_networks` of a sum that is at hand."""
    networks = images.summands.networks()
    layout = free_layout(networks[0].graph)
    cards = []
    for index, rebuilt in enumerate(images.summands.rebuilt()):
        image = images.tensors[index]
        name = images.names[index]
        colour = SUMMANDS[index]
        error = f"error {relative_error(image, rebuilt):.3f}"
        pair = equation(
            tile(Picture(drawable(image), 68, f"Image {name}"), name),
            "≈",
            tile(Picture(drawable(rebuilt, image), 68, f"{name} rebuilt"), error),
        )
        diagram = network_diagram(
            networks[index], layout, [colour], SMALL, f"The network of {name}"
        )
        cards.append(column("summand", pair, diagram, colour=colour))
    return row("summands", *cards)


def core_figure(images: ImageSum, block: int) -> Figure:
    """Draw `fused_core` of a sum that is at hand."""
    total = images.total
    count = len(images.names)
    block = whole_number("block", block, minimum=0, maximum=count - 1)
    modes = dict(zip(total.physical, images.mode_names, strict=True))
    layout = free_layout(total.graph)
    title = f"The sum of {count} Tucker networks"
    diagram = network_diagram(total, layout, SUMMANDS[:count], LARGE, title, modes)

    patches = []
    for index, part in enumerate(total.blocks(TUCKER_CORE)):
        start = tuple(span.start for span in part.position)
        patches.append(kinds.Patch(part.values, start, SUMMANDS[index], images.names[index], index))
    bonds = [f"to {factor_name(mode)}" for mode in range(len(MODE_NAMES))]
    sides = cell_sides(images.core_shape, (160, 190, 150))
    cubes = kinds.Core(images.core_shape, patches, bonds, sides, "The fused core")

    name = images.names[block]
    picture = Picture(images.pictures[block], 104, f"The block's image, {name}")
    source = tile(picture, f"Block {block + 1}", f"comes from {name}")
    inside = row("cores", cubes, column("summand", source, colour=SUMMANDS[block]))
    return row(
        "panels even", panel("The sum", diagram), panel(f"Inside its core {TUCKER_CORE}", inside)
    )


def factors_figure(images: ImageSum) -> Figure:
    """Draw `fused_factors` of a sum that is at hand."""
    panels = [_factor_panel(images, mode) for mode in range(len(MODE_NAMES))]
    return row("columns", *panels)


def _factor_panel(images: ImageSum, mode: int) -> Figure:
    name = factor_name(mode)
    factor = images.total.core(name)
    title = f"{name}: {shape_text(factor.shape)}"
    if len(factor) == 1:
        scales = ", ".join(f"{value:.2f}" for value in factor[0])
        text = f"With one channel, this holds only each image's scale: {scales}."
        return panel(title, remark(text))
    scale = Scale.shared(factor)
    width = 230 // len(images.names) - 16
    alt = f"The columns of {name} from one image"
    blocks = []
    for block, colour in zip(images.total.blocks(name), SUMMANDS, strict=False):
        values = block.values[..., None]
        picture = Picture(values, width, alt, scale, aspect=130 / width, is_exact=True)
        blocks.append(row("", picture, colour=colour))
    matrix = row("matrix", kinds.Text(images.mode_names[mode], css="axis"), *blocks)
    return panel(title, matrix, row("right", ColourBar(scale)))


def shared_bases(transformer: Any) -> Figure:
    """Chart a fitted `SumOfNetworks`: each mode's singular values, and the vectors that it kept."""
    if not hasattr(transformer, "singular_values_"):
        raise InputError("transformer must be a SumOfNetworks that has been fitted.")
    bases = transformer.bases_
    names = mode_names(transformer.image_shape_[2])
    modes = [mode for mode, basis in enumerate(bases) if len(basis) > 1] or [0]
    width = PAGE_WIDTH // len(modes) - 12
    above = [
        _values_chart(transformer.singular_values_[mode], bases[mode], names[mode], width)
        for mode in modes
    ]
    below = [_vectors_chart(bases[mode], mode, width) for mode in modes]
    note = None
    if any(bases[mode].shape[0] == bases[mode].shape[1] for mode in modes):
        tie = "At full rank a mode's values tie, so the images' own spread sets its basis."
        note = remark(tie, "centred")
    return column("stack", charts(*above), charts(*below), note)


def _values_chart(singular_values: Floats, basis: Floats, name: str, width: int) -> Chart:
    size, rank = basis.shape
    values = singular_values[: max(10, rank + 4)]
    places = np.arange(len(values)) + 1
    hints = [f"{value:.1f}" for value in values]
    bars = [Series("kept", places[:rank], values[:rank], _KEPT, "bars", hints=hints[:rank])]
    if rank < size:
        bars.append(
            Series("dropped", places[rank:], values[rank:], GREY, "bars", hints=hints[rank:])
        )
    x = Axis.counting("Singular vector", len(values))
    y = Axis.spanning("Value", (0, values[0]))
    return Chart(x, y, bars, width, 105, name.capitalize())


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


def features(transformer: Any, image: ArrayLike, *, name: str = "") -> Figure:
    """Show an image, its core on a fitted transformer's bases, and what that core rebuilds."""
    stack = fitted_images([image], _fitted(transformer).image_shape_)
    original = stack[0]
    values = transformer.transform(stack)
    core = values.reshape(transformer.feature_shape_)
    (rebuilt,) = transformer.inverse_transform(values)
    before = Picture(drawable(original), 160, "The image")
    after = Picture(drawable(rebuilt, original), 160, "The image rebuilt")
    core_size = f"{shape_text(core.shape)} = {counted(core.size, 'number')}"
    steps = equation(
        tile(before, name or "Image", f"{original.size:,} numbers"),
        "→",
        tile(_core_slices(core), "Its features", core_size),
        "→",
        tile(after, "What they rebuild", f"error {relative_error(original, rebuilt):.3f}"),
    )
    return row("centred", steps)


def _core_slices(core: Floats) -> Figure:
    """Show a core's slices on one scale, with their numbers if there is room."""
    rows, columns, count = core.shape
    scale = Scale.shared(core)
    across = min(count, _SLICES_IN_A_ROW)
    side = min(300 / across / columns, 150 / rows)
    width = max(round(side * columns), 36)
    height = max(round(side * rows), 36)
    numbers = "z.1f" if width / columns >= 30 and height / rows >= 14 else ""
    look: Any = {"scale": scale, "aspect": height / width, "is_exact": True, "numbers": numbers}
    cells = [
        Picture(core[..., [index]], width, f"Slice {index + 1}", **look) for index in range(count)
    ]
    slices = row("slices", *cells) if across == count else kinds.Group(across, cells, "views")
    return column("stack", slices, ColourBar(scale))


def scatter(transformer: Any, data: Dataset, *, axes: int = 2, marked: int | None = None) -> Figure:
    """Chart every image on the first 2 or 3 principal `axes` of its features, and ring one."""
    return scatter_figure(transformer, data, axes, marked, previews)


def scatter_figure(
    transformer: Any,
    data: Dataset,
    axes: int,
    marked: int | None,
    previews_of: Callable[[Dataset], Previews],
) -> Figure:
    """Draw `scatter`, with a function that may remember the set's thumbnails."""
    rows: Floats = _fitted(transformer).transform(instance_of("data", data, Dataset).images)
    points, shares = principal_axes(rows, whole_number("axes", axes, minimum=2, maximum=3))
    is_solid = axes == 3
    title = "Axis {} ({:.0%})" if is_solid else "Principal axis {} ({:.0%} of the variance)"

    def axis(index: int) -> Axis:
        return Axis.spanning(title.format(index + 1, shares[index]), points[:, index], 8)

    def marks(members: list[int], name: str, **look: Any) -> Series:
        x, y = points[members, 0], points[members, 1]
        z = points[members, 2] if is_solid else None
        hints = [data.image_names[index] for index in members]
        return Series(name, x, y, z=z, hints=hints, previews=members, **look)

    look = {"style": "points", "size": 6 if len(data) > 1000 else 9, "opacity": 0.8}
    series = []
    for label, members in enumerate(class_members(data.labels)):
        colour = CLASSES[label % len(CLASSES)]
        variant = label % 3 if is_solid else label  # 3-D has fewer markers
        name = data.class_names[label]
        series.append(marks(members.tolist(), name, colour=colour, variant=variant, **look))
    if marked is not None:
        marked = whole_number("marked", marked, minimum=0, maximum=len(data) - 1)
        name = f"image {data.image_names[marked]}"
        series.append(marks([marked], name, colour=INK, style="rings", size=18))
    chart = Chart(axis(0), axis(1), series, PAGE_WIDTH, 400, previews=previews_of(data))
    if is_solid:
        chart = replace(chart, z=axis(2), height=500)
    return charts(chart)


def _fitted(transformer: Any) -> Any:
    if not hasattr(transformer, "image_shape_"):
        raise InputError("transformer must be one of tnviz's transformers that has been fitted.")
    return transformer
