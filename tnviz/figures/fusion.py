"""Boards for the steps of Algorithm 1."""

from collections.abc import Sequence

import numpy as np

from tnviz.checks import Floats, counted, shape_text
from tnviz.features.cores import MODE_NAMES, relative_error
from tnviz.features.image_networks import ImageNetworks
from tnviz.figures.boards import equation, img, panel, signed_legend, tile
from tnviz.figures.cores import Patch, cell_sides, core_figure
from tnviz.figures.diagrams.build import LARGE, SMALL, network_diagram
from tnviz.figures.diagrams.layout import free_layout
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.diagrams.svg import inline_svg
from tnviz.figures.images import plain, shared_limit, signed
from tnviz.figures.markup import Markup, div, drawn, number_text, tag
from tnviz.figures.palette import SUMMANDS
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import TUCKER_CORE, factor_name


def own_diagrams(own: ImageNetworks, names: Sequence[str]) -> list[Diagram]:
    return [
        network_diagram(each, free_layout(each.topology), [colour], SMALL, f"The network of {name}")
        for each, name, colour in zip(own.networks(), names, SUMMANDS, strict=False)
    ]


def sum_diagram(total: TensorNetwork) -> Diagram:
    count = len(total.summand_sizes)
    modes = dict(zip(total.physical, MODE_NAMES, strict=True))
    layout, description = free_layout(total.topology), f"The sum of {count} Tucker networks"
    return network_diagram(total, layout, SUMMANDS[:count], LARGE, description, modes)


def own_networks_board(images: Floats, own: ImageNetworks, names: Sequence[str]) -> Markup:
    """Each image, what its network rebuilds, and that network."""
    cards = []
    for image, rebuilt, diagram, name, colour in zip(
        images, own.rebuilt(), own_diagrams(own, names), names, SUMMANDS, strict=False
    ):
        pair = equation(
            tile(img(plain(image), 68, f"Image {name}"), name),
            "≈",
            tile(
                img(plain(rebuilt), 68, f"{name} rebuilt from its network"),
                f"error {relative_error(image, rebuilt):.3f}",
            ),
        )
        cards.append(div("summand", pair, inline_svg(diagram), style=f"--colour: {colour}"))
    return div("summands", *cards)


def sum_board(total: TensorNetwork, images: Floats, names: Sequence[str], chosen: int) -> Markup:
    """The diagram of the sum, its fused core, and the image that the chosen block came from."""
    patches = [
        Patch(
            block.values,
            tuple(span.start for span in block.position),
            colour,
            f"The core of {name}",
            at,
        )
        for at, (block, colour, name) in enumerate(
            zip(total.blocks(TUCKER_CORE), SUMMANDS, names, strict=False)
        )
    ]
    shape = [total.sizes[bond] for bond in total.topology[TUCKER_CORE]]
    bonds = [f"to {factor_name(mode)}" for mode in range(len(MODE_NAMES))]
    cubes = core_figure(shape, patches, bonds, cell_sides(shape, (160, 190, 150)), "The fused core")
    picture = img(plain(images[chosen]), 104, f"The block's image, {names[chosen]}")
    source = tile(picture, f"Block {chosen + 1}", f"comes from {names[chosen]}")
    card = div("summand", source, style=f"--colour: {SUMMANDS[chosen]}")
    return div(
        "panels even",
        panel("The sum", inline_svg(sum_diagram(total))),
        panel(f"Inside its core {TUCKER_CORE}", div("cores", cubes, card)),
    )


def concatenation_board(total: TensorNetwork) -> Markup:
    """Each mode's fused factor, with every block underlined in its summand's colour."""
    panels = []
    for mode, mode_name in enumerate(MODE_NAMES):
        name = factor_name(mode)
        factor = total.core(name)
        title = f"{name}: {shape_text(factor.shape)}"
        if len(factor) == 1:
            scales = ", ".join(f"{value:.2f}" for value in factor[0])
            remark = f"With one channel, this holds only each image's scale: {scales}."
            panels.append(panel(title, div("remark", remark)))
            continue
        limit = shared_limit(factor)
        blocks = (
            tag(
                "img",
                src=signed(block.values[..., None], limit).uri,
                alt=f"The columns of {name} from image {number}",
                class_="crisp",
                style=f"--colour: {colour}",
            )
            for number, (block, colour) in enumerate(
                zip(total.blocks(name), SUMMANDS, strict=False), start=1
            )
        )
        matrix = div("matrix", div("axis", mode_name), *blocks)
        panels.append(panel(title, matrix, div("right", signed_legend(limit))))
    return div("columns", *panels)


@drawn
def features_board(image: Floats, core: Floats, rebuilt: Floats, name: str) -> Markup:
    """An image, its core on the shared bases with the colour slices side by side, and back."""
    limit = shared_limit(core)
    rows, columns, slices = core.shape
    width = round(min(300 / slices, 150 * columns / rows))
    cells = (
        _cells(values, limit, width, f"The features on colour basis {number}")
        for number, values in enumerate(np.moveaxis(core, 2, 0), start=1)
    )
    steps = equation(
        tile(img(plain(image), 160, f"Image {name}"), name, f"{image.size:,} numbers"),
        "→",
        tile(
            div("stack", div("slices", *cells), signed_legend(limit)),
            "Its features",
            f"{shape_text(core.shape)} = {counted(core.size, 'number')}",
        ),
        "→",
        tile(
            img(plain(rebuilt), 160, f"{name} rebuilt from its features"),
            "What they rebuild",
            f"error {relative_error(image, rebuilt):.3f}",
        ),
    )
    return div("centred", steps)


def _cells(values: Floats, limit: float, width: int, alt: str) -> Markup:
    """A matrix as a picture, with its numbers written in where they fit."""
    picture = img(signed(values[..., None], limit), width, alt)
    if width / values.shape[1] < 30:
        return picture
    numbers = (
        tag(
            "span",
            number_text(float(value), "z.1f"),
            class_="on-dark" if value < -0.15 * limit else None,
        )
        for value in values.ravel()
    )
    return div("cells", picture, div("numbers", *numbers, style=f"--columns: {values.shape[1]}"))
