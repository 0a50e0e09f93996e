"""The steps of Algorithm 1 of Calvi, Kisil and Mandic (2018)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.cache import cached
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
from tnviz.plot.spec.kinds import DASHES, PAGE_WIDTH, Chart, ColourBar, Picture, Scale, Series
from tnviz.plot.spec.layout import charts, column, equation, panel, remark, row, tile

_KEPT = VIOLET  # no summand has this colour
_SLICES_IN_A_ROW = 4
_POSITIONS = ("Row, from the top", "Column, from the left")


@cached
def summed(
    data: Dataset, images: Sequence[int], ranks: Sequence[int]
) -> tuple[ImageNetworks, TensorNetwork]:
    """Give the Tucker networks of a few images, and their sum."""
    whole_number("the number of images", len(images), most=len(SUMMANDS))
    possible = image_ranks(ranks, instance_of("data", data, Dataset).image_shape)
    own = ImageSpectra.of(data.images[positions("images", images, len(data))]).truncated(possible)
    first, *others = own.networks()
    return own, sum(others, start=first)


def image_networks(data: Dataset, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    """Show up to six images of a set, each with its Tucker network and what that rebuilds."""
    own, cards = summed(data, images, ranks)[0], []
    for at, rebuilt, network, colour in zip(
        images, own.rebuilt(), own.networks(), SUMMANDS, strict=False
    ):
        image, name = data.images[at], data.image_names[at]
        error = f"error {relative_error(image, rebuilt):.3f}"
        original = tile(Picture(drawable(image), 68, f"Image {name}"), name)
        pair = equation(
            original, "≈", tile(Picture(drawable(rebuilt, image), 68, f"{name} rebuilt"), error)
        )
        layout = free_layout(network.topology)
        drawn = network_diagram(network, layout, [colour], SMALL, f"The network of {name}")
        cards.append(column("summand", pair, drawn, colour=colour))
    return row("summands", *cards)


def fused_core(
    data: Dataset, images: Sequence[int], ranks: Sequence[int], *, block: int = 0
) -> Figure:
    """Show the sum of those networks, its core, and the image that one `block` of it came from."""
    total, names = summed(data, images, ranks)[1], [data.image_names[at] for at in images]
    block = whole_number("block", block, least=0, most=len(images) - 1)
    modes, layout = (
        dict(zip(total.physical, mode_names(data.image_shape[2]), strict=True)),
        free_layout(total.topology),
    )
    title = f"The sum of {len(images)} Tucker networks"
    drawn = network_diagram(total, layout, SUMMANDS[: len(images)], LARGE, title, modes)
    patches = [
        kinds.Patch(each.values, tuple(s.start for s in each.position), SUMMANDS[at], names[at], at)
        for at, each in enumerate(total.blocks(TUCKER_CORE))
    ]
    shape = [total.sizes[bond] for bond in total.topology[TUCKER_CORE]]
    bonds = [f"to {factor_name(mode)}" for mode in range(len(MODE_NAMES))]
    cubes = kinds.Core(shape, patches, bonds, cell_sides(shape, (160, 190, 150)), "The fused core")
    picture = Picture(data.pictures[images[block]], 104, f"The block's image, {names[block]}")
    source = tile(picture, f"Block {block + 1}", f"comes from {names[block]}")
    inside = row("cores", cubes, column("summand", source, colour=SUMMANDS[block]))
    panels = panel("The sum", drawn), panel(f"Inside its core {TUCKER_CORE}", inside)
    return row("panels even", *panels)


def fused_factors(data: Dataset, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    """Show each mode's factor of that sum, with every image's columns marked in its colour."""
    total, panels = summed(data, images, ranks)[1], []
    for mode, mode_name in enumerate(mode_names(data.image_shape[2])):
        factor = total.core(name := factor_name(mode))
        title, scale = f"{name}: {shape_text(factor.shape)}", Scale.shared(factor)
        if len(factor) == 1:
            scales = ", ".join(f"{value:.2f}" for value in factor[0])
            text = f"With one channel, this holds only each image's scale: {scales}."
            panels.append(panel(title, remark(text)))
            continue
        width, blocks = 230 // len(images) - 16, []
        for each, colour in zip(total.blocks(name), SUMMANDS, strict=False):
            alt = f"The columns of {name} from one image"
            picture = Picture(each.values[..., None], width, alt, scale, 130 / width, True)
            blocks.append(row("", picture, colour=colour))
        matrix = row("matrix", kinds.Text(mode_name, css="axis"), *blocks)
        panels.append(panel(title, matrix, row("right", ColourBar(scale))))
    return row("columns", *panels)


def shared_bases(transformer: Any) -> Figure:
    """Chart a fitted `SumOfNetworks`: each mode's singular values, and the vectors that it kept."""
    if not hasattr(transformer, "singular_values_"):
        raise InputError("transformer must be a SumOfNetworks that has been fitted.")
    modes = [at for at, basis in enumerate(transformer.bases_) if len(basis) > 1] or [0]
    width, above, below = PAGE_WIDTH // len(modes) - 12, [], []
    for mode in modes:
        basis, name = transformer.bases_[mode], mode_names(transformer.image_shape_[2])[mode]
        size, rank = basis.shape
        values = transformer.singular_values_[mode][: max(10, rank + 4)]
        places, hints = np.arange(len(values)) + 1, [f"{value:.1f}" for value in values]
        parts = ("kept", slice(rank), _KEPT), ("dropped", slice(rank, None), GREY)
        bars = [Series(n, places[s], values[s], c, "bars", hints=hints[s]) for n, s, c in parts]
        x, y = Axis.counting("Singular vector", len(values)), Axis.spanning("Value", (0, values[0]))
        above.append(Chart(x, y, bars[: 1 + (size > rank)], width, 105, name.capitalize()))

        is_colour, rows = mode == 2, np.arange(size) + (mode < 2)
        x = channel_axis(size) if is_colour else Axis.counting(_POSITIONS[mode], size, 6)
        style: Any = "curve" if is_colour and size < 4 else "line"
        dashed = enumerate(zip(basis.T, DASHES, strict=False))
        lines = [Series(f"vector {n + 1}", rows, v, _KEPT, style, dashes=d) for n, (v, d) in dashed]
        rest = [Series("the others", rows, each, opacity=0.35) for each in basis.T[len(lines) :]]
        y = Axis.spanning("Entry", np.append(basis, 0))
        below.append(Chart(x, y, [*rest, *lines], width, 135))
    is_full = any(np.equal(*transformer.bases_[mode].shape) for mode in modes)
    tie = "At full rank a mode's values tie, so the images' own spread sets its basis."
    note = remark(tie, "centred") if is_full else None
    return column("stack", charts(*above), charts(*below), note)


def features(transformer: Any, image: ArrayLike, *, name: str = "") -> Figure:
    """Show an image, its core on a fitted transformer's bases, and what that core rebuilds."""
    (original,) = stack = fitted_images([image], _fitted(transformer).image_shape_)
    values = transformer.transform(stack)
    core = values.reshape(transformer.feature_shape_)
    (rebuilt,) = transformer.inverse_transform(values)
    (rows, columns, count), scale = core.shape, Scale.shared(core)
    across = min(count, _SLICES_IN_A_ROW)
    side = min(300 / across / columns, 150 / rows)
    width, height = (max(round(side * each), 36) for each in (columns, rows))
    numbers = "z.1f" if width / columns >= 30 and height / rows >= 14 else ""
    look: Any = {"scale": scale, "aspect": height / width, "is_exact": True, "numbers": numbers}
    cells = (Picture(core[..., [at]], width, f"Slice {at + 1}", **look) for at in range(count))
    size = f"{shape_text(core.shape)} = {counted(core.size, 'number')}"
    error = f"error {relative_error(original, rebuilt):.3f}"
    first = tile(
        Picture(drawable(original), 160, "The image"), name or "Image", f"{original.size:,} numbers"
    )
    middle = tile(
        column(
            "stack",
            row("slices", *cells) if across == count else kinds.Group(across, list(cells), "views"),
            ColourBar(scale),
        ),
        "Its features",
        size,
    )
    last = tile(
        Picture(drawable(rebuilt, original), 160, "The image rebuilt"), "What they rebuild", error
    )
    return row("centred", equation(first, "→", middle, "→", last))


def scatter(transformer: Any, data: Dataset, *, axes: int = 2, marked: int | None = None) -> Figure:
    """Chart every image on the first 2 or 3 principal `axes` of its features, and ring one."""
    rows: Floats = _fitted(transformer).transform(instance_of("data", data, Dataset).images)
    points, shares = principal_axes(rows, whole_number("axes", axes, least=2, most=3))
    title = "Principal axis {} ({:.0%} of the variance)" if axes == 2 else "Axis {} ({:.0%})"
    titles = (title.format(number, share) for number, share in enumerate(shares, start=1))
    x, y, *z = (Axis.spanning(t, values, 8) for t, values in zip(titles, points.T, strict=True))

    def of(members: list[int], name: str, **style: Any) -> Series:
        across, up, *away = points[members].T
        hints, depth = [data.image_names[at] for at in members], away[0] if away else None
        return Series(name, across, up, z=depth, hints=hints, previews=members, **style)

    look = {"style": "points", "size": 6 if len(data) > 1000 else 9, "opacity": 0.8}
    series = []
    for at, members in enumerate(class_members(data.labels)):
        colour, variant = CLASSES[at % len(CLASSES)], at % 3 if z else at  # 3-D has fewer markers
        name = data.class_names[at]
        series.append(of(members.tolist(), name, colour=colour, variant=variant, **look))
    if marked is not None:
        at = whole_number("marked", marked, least=0, most=len(data) - 1)
        series.append(of([at], f"image {data.image_names[at]}", colour=INK, style="rings", size=18))
    solid: Any = {"z": z[0] if z else None, "previews": previews(data)}
    return charts(Chart(x, y, series, PAGE_WIDTH, 500 if z else 400, **solid))


def _fitted(transformer: Any) -> Any:
    if not hasattr(transformer, "image_shape_"):
        raise InputError("transformer must be one of tnviz's transformers that has been fitted.")
    return transformer
