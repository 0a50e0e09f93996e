"""Boards for the steps of Algorithm 1."""

from collections.abc import Sequence

import numpy as np

from tnviz.checks import Floats, counted, shape_text
from tnviz.features.cores import MODE_NAMES, relative_error
from tnviz.features.image_networks import ImageNetworks
from tnviz.figures.boards import equation, img, panel, signed_legend, tile
from tnviz.figures.diagram import star_diagram
from tnviz.figures.diagram_svg import diagram_svg
from tnviz.figures.fused_core import fused_core_svg
from tnviz.figures.images import plain, shared_limit, signed
from tnviz.figures.markup import Markup, div, number_text, tag
from tnviz.figures.palette import SUMMANDS
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import TUCKER_CORE, factor_name


def own_networks_board(images: Floats, own: ImageNetworks, names: Sequence[str]) -> Markup:
    """Each image, what its network rebuilds, and that network."""
    cards = []
    for image, rebuilt, network, name, colour in zip(
        images, own.rebuilt(), own.networks(), names, SUMMANDS, strict=False
    ):
        pair = equation(
            tile(img(plain(image), 68, f"Image {name}"), name),
            "≈",
            tile(
                img(plain(rebuilt), 68, f"{name} rebuilt from its network"),
                f"error {relative_error(image, rebuilt):.3f}",
            ),
        )
        diagram = star_diagram(network, radius=12, reach=(50, 36))
        drawing = diagram_svg(diagram, [colour], f"The Tucker network of {name}")
        cards.append(div("summand", pair, drawing, style=f"--colour: {colour}"))
    return div("summands", *cards)


def sum_board(total: TensorNetwork, names: Sequence[str]) -> Markup:
    """The diagram of the sum, and its fused core."""
    colours, blocks = SUMMANDS[: len(names)], total.blocks(TUCKER_CORE)
    diagram = star_diagram(total, radius=28, reach=(185, 110), captions=MODE_NAMES)
    bonds = [f"to {factor_name(mode)}" for mode in range(len(MODE_NAMES))]
    return div(
        "panels even",
        panel("The sum", diagram_svg(diagram, colours, f"The sum of {len(names)} Tucker networks")),
        panel(f"Inside its core {TUCKER_CORE}", fused_core_svg(blocks, colours, names, bonds)),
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
