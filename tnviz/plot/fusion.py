"""The sum of a few samples' networks: Algorithm 1 of Calvi, Kisil and Mandic (2018)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tnviz._support.palette import SUMMANDS
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, whole_number
from tnviz._support.wording import and_list, shape_text, shortened
from tnviz.data.samples import Samples
from tnviz.features.cores import core_ranks, relative_error
from tnviz.features.sample_networks import SampleNetworks, SampleSpectra
from tnviz.features.stacks import filled, known_means
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import TUCKER_CORE, factor_name
from tnviz.plot.cores import cell_sides
from tnviz.plot.datasets import positions
from tnviz.plot.edges import drawable
from tnviz.plot.sample_drawing import SampleDrawing, drawing_of_set, thumbnails_of
from tnviz.plot.spec import kinds
from tnviz.plot.spec.diagrams.build import LARGE, SMALL, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import (
    ColourBar,
    Picture,
    Scale,
)
from tnviz.plot.spec.layout import column, equation, panel, panel_width, remark, row, tile

_MAX_CORE_AXES = 3


class SampleSum(NamedTuple):
    """A few samples of a set, each with its Tucker network, and the sum of those networks.

    Attributes:
        pictures: a small picture of each.
        tensors: what was decomposed, which for images may be their edges. NaN marks a hole.
        drawing: how the samples are drawn, unless they are images.
    """

    names: list[str]
    pictures: Floats
    tensors: Floats
    summands: SampleNetworks
    total: TensorNetwork
    mode_names: Sequence[str]
    drawing: SampleDrawing | None

    @property
    def core_shape(self) -> list[int]:
        return [self.total.sizes[bond] for bond in self.total.topology[TUCKER_CORE]]


def summed(data: Samples, images: Sequence[int], ranks: Sequence[int]) -> SampleSum:
    """Decompose a few samples, and add their networks. The set's mean fills their holes."""
    whole_number("the number of images", len(images), maximum=len(SUMMANDS))
    modes = instance_of("data", data, Samples).sample_modes
    possible = core_ranks(ranks, modes)[: len(modes)]
    indices = positions("images", images, len(data))
    tensors = data.values[indices]
    drawing = drawing_of_set(data)
    if drawing:
        whole = filled(tensors, known_means(data.values))
        summands = SampleNetworks.of(whole, possible).pointing_up()
    else:
        summands = SampleSpectra.of(tensors).truncated(possible)
    first, *others = summands.networks()
    total = sum(others, start=first)
    names = [data.sample_names[index] for index in indices]
    names_of_modes = [shortened(name, 24) for name in modes.names]
    pictures = drawing.thumbnails(tensors) if drawing else thumbnails_of(data, indices)
    return SampleSum(names, pictures, tensors, summands, total, names_of_modes, drawing)


def image_networks(data: Samples, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    """Show a few samples, each with its own Tucker network: step 1 of feature fusion.

    Parameters
    ----------
    data : Dataset or Samples
        The set of samples.
    images : sequence of int
        The positions of up to six samples in `data`, from 0.
    ranks : sequence of int
        The Tucker rank of each mode of a sample.

    Returns
    -------
    Figure
        Each card has a sample, what its network rebuilds, the relative error and the diagram. A
        sample keeps its colour in `fused_core` and `fused_factors`.

    References
    ----------
    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation. Algorithm 1.

    Examples
    --------
    >>> faces = tnviz.load_orl().take(range(30))
    >>> figure = tnviz.plot.image_networks(faces, [0, 10, 20], (3, 3, 1))
    """
    return summands_figure(summed(data, images, ranks))


def fused_core(
    data: Samples, images: Sequence[int], ranks: Sequence[int], *, block: int = 0
) -> Figure:
    """Show the sum of a few samples' Tucker networks, and its core: step 2 of feature fusion.

    Parameters
    ----------
    data : Dataset or Samples
        The set of samples.
    images : sequence of int
        The positions of up to six samples in `data`, from 0.
    ranks : sequence of int
        The Tucker rank of each mode of a sample.
    block : int, default 0
        The position in `images` of the sample to show beside the core.

    Returns
    -------
    Figure
        The fused core is block-diagonal. Each coloured block is one sample's own core, and all
        other entries are zero.

    References
    ----------
    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation. Algorithm 1.

    Examples
    --------
    >>> faces = tnviz.load_orl().take(range(30))
    >>> figure = tnviz.plot.fused_core(faces, [0, 10, 20], (3, 3, 1), block=1)
    """
    return core_figure(summed(data, images, ranks), block)


def fused_factors(data: Samples, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    """Show the factors of the sum of a few samples' networks: step 3 of feature fusion.

    Parameters
    ----------
    data : Dataset or Samples
        The set of samples.
    images : sequence of int
        The positions of up to six samples in `data`, from 0.
    ranks : sequence of int
        The Tucker rank of each mode of a sample.

    Returns
    -------
    Figure
        Each mode's factor is the samples' own factors side by side, each framed in its colour. The
        top left singular vectors of that matrix are the mode's shared basis.

    References
    ----------
    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation. Algorithm 1.

    Examples
    --------
    >>> faces = tnviz.load_orl().take(range(30))
    >>> figure = tnviz.plot.fused_factors(faces, [0, 10, 20], (3, 3, 1))
    """
    return factors_figure(summed(data, images, ranks))


def summands_figure(images: SampleSum) -> Figure:
    """Draw `image_networks` of a sum that is at hand."""
    networks = images.summands.networks()
    layout = free_layout(networks[0].graph)
    cards = []
    for index, rebuilt in enumerate(images.summands.rebuilt()):
        image = images.tensors[index]
        name = images.names[index]
        colour = SUMMANDS[index]
        error = f"error {relative_error(image, rebuilt):.3f}"
        alts = [f"The original {name}", f"{name} rebuilt"]
        if images.drawing:
            before, after = images.drawing.pictures(np.stack([image, rebuilt]), 68, alts)
        else:
            before = Picture(drawable(image), 68, alts[0])
            after = Picture(drawable(rebuilt, image), 68, alts[1])
        pair = equation(tile(before, name), "≈", tile(after, error))
        diagram = network_diagram(
            networks[index], layout, [colour], SMALL, f"The network of {name}"
        )
        cards.append(column("summand", pair, diagram, colour=colour))
    return row("summands", *cards)


def core_figure(images: SampleSum, block: int) -> Figure:
    """Draw `fused_core` of a sum that is at hand."""
    total = images.total
    count = len(images.names)
    block = whole_number("block", block, minimum=0, maximum=count - 1)
    modes = dict(zip(total.physical, images.mode_names, strict=True))
    layout = free_layout(total.graph)
    title = f"The sum of {count} Tucker networks"
    diagram = network_diagram(total, layout, SUMMANDS[:count], LARGE, title, modes)

    # Each block is sliced by itself, since one slice across a bond would meet only one.
    shape = images.core_shape[:_MAX_CORE_AXES]
    patches = []
    for index, part in enumerate(total.blocks(TUCKER_CORE)):
        start = tuple(span.start for span in part.position[: len(shape)])
        values = part.values.reshape(*part.values.shape[: len(shape)], -1)[..., 0]
        patches.append(kinds.Patch(values, start, SUMMANDS[index], images.names[index], index))
    bonds = [f"to {factor_name(mode)}" for mode in range(len(shape))]
    sides = cell_sides(shape, (160, 190, 150) if len(shape) > 2 else (220, 220))
    cubes = kinds.Core(shape, patches, bonds, sides, "The fused core")
    title = f"Inside its core {TUCKER_CORE}"
    if len(shape) < len(images.core_shape):
        title += f": each block's first slice along {and_list(images.mode_names[len(shape) :])}"

    name = images.names[block]
    if images.drawing:
        sample = {f"Block {block + 1} comes from {name}": images.tensors[block]}
        source = images.drawing.charts(sample, width=panel_width(2))
        halves = row("panels even", panel("The sum", diagram), panel(title, row("cores", cubes)))
        return column("stack charts", halves, column("source", source, colour=SUMMANDS[block]))
    picture = Picture(images.pictures[block], 104, f"The block's image, {name}")
    source = tile(picture, f"Block {block + 1}", f"comes from {name}")
    inside = row("cores", cubes, column("summand", source, colour=SUMMANDS[block]))
    return row("panels even", panel("The sum", diagram), panel(title, inside))


def factors_figure(images: SampleSum) -> Figure:
    """Draw `fused_factors` of a sum that is at hand."""
    panels = [_factor_panel(images, mode) for mode in range(len(images.mode_names))]
    return row("columns", *panels)


def _factor_panel(images: SampleSum, mode: int) -> Figure:
    name = factor_name(mode)
    factor = images.total.core(name)
    title = f"{name}: {shape_text(factor.shape)}"
    if len(factor) == 1:
        scales = ", ".join(f"{value:.3g}" for value in factor[0])
        text = f"This mode has size 1, so its factor holds only each sample's scale: {scales}."
        return panel(title, remark(text))
    scale = Scale.in_any_unit(factor)
    width = 230 // len(images.names) - 16
    alt = f"The columns of {name} from one sample"
    blocks = []
    for block, colour in zip(images.total.blocks(name), SUMMANDS, strict=False):
        values = block.values[..., None]
        picture = Picture(values, width, alt, scale, aspect=130 / width, is_exact=True)
        blocks.append(row("", picture, colour=colour))
    matrix = row("matrix", kinds.Text(images.mode_names[mode], css="axis"), *blocks)
    return panel(title, matrix, row("right", ColourBar(scale)))
