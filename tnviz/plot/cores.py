"""One core or one bond of a network, from close by."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.palette import SUMMANDS, VIOLET
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, one_of, whole_number
from tnviz._support.wording import and_list, shape_text
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit, is_tensorly
from tnviz.networks.addition import TOTAL, NetworkSum
from tnviz.networks.network import Block, TensorNetwork
from tnviz.plot.inside_fit import fit_core
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import LARGEST_CELL, SMALLEST_NUMBERED_CELL, Core, Patch
from tnviz.plot.spec.layout import bold, column, folded, line, operator, row, tile

_MAX_AXES = 3
_MAX_SLICES = 24
_MAX_NUMBERED = 24  # entries along a side of a flat core that shows its numbers
_READABLE_CELL = 16
_MIN_SIDE = 0.45  # of the longest, where the cells are too small for numbers

Held = Mapping[str, int]  # the position along each index that a picture fixes


class _Room(NamedTuple):
    """The pixels along each axis of a flat core, and of one made of cubes."""

    flat: tuple[int, int]
    solid: tuple[int, int, int]


_FOR_ONE_CORE = _Room((190, 400), (180, 200, 170))
_FOR_A_BOND = _Room((160, 280), (130, 160, 130))


def core(
    network: TensorNetwork | NetworkSum | Fit,
    name: str | None = None,
    *,
    at: Sequence[int] | None = None,
    modes: Sequence[str] | None = None,
) -> Figure:
    """Show the core of a fit, or one core of a network or of a sum of networks.

    Parameters
    ----------
    network : TensorNetwork, NetworkSum or Fit
        What holds the core. A decomposition from TensorLy also serves.
    name : str, optional
        The core's name. You may leave it out only for a fit.
    at : sequence of int, optional
        Where to slice a named core of order 4 or more, from 0. Give one position for each index
        beyond three. Physical indices are sliced first.
    modes : sequence of str, optional
        A name for each mode of a fit.

    Returns
    -------
    Figure
        A named core is a grid or a block of cubes. Each summand's block has its own colour, and all
        other entries are zero. A `NetworkSum` also shows the cores of its summands. Without `name`,
        a CPD or LL1 fit shows its diagonal as bars, and another fit shows slices of its cores.

    Examples
    --------
    >>> fit = tnviz.tucker(tnviz.planted_tensor(rank=3), 2)
    >>> figure = tnviz.plot.core(fit)
    >>> network = fit.to_network()
    >>> figure = tnviz.plot.core(tnviz.NetworkSum([network, network]), "G")
    """
    if isinstance(network, Fit) or is_tensorly(network):
        network = as_fit(network)
        return fit_core(network, modes) if name is None else core(network.to_network(), name, at=at)
    z = network if isinstance(network, NetworkSum) else NetworkSum([network])
    name = one_of("name", name, z.total.graph.cores)
    indices = held_indices(z, name)
    places = [0] * len(indices) if at is None else at
    if np.shape(places) != (len(indices),):
        raise InputError(
            f"at is {at!r}, but must be a list of length {len(indices)}. Give one position for "
            f"each of the indices {indices}."
        )
    held = {
        index: whole_number("each of at", place, minimum=0)
        for index, place in zip(indices, places, strict=True)
    }
    if z is network:
        return _summed_core(z, name, held)
    axes, shape, sides = _frame(z, name, held, _FOR_ONE_CORE)
    cubes = Core(shape, _fused_patches(z, name, held), axes, sides, f"The core {name}")
    return tile(cubes, name, _size_text(shape, held))


def cell_sides(shape: Sequence[int], room: Sequence[float]) -> Floats:
    """Choose an entry's size along each axis, so that a core of `shape` keeps within `room`."""
    counts = np.array(shape)
    lengths = np.array(room[: len(shape)], float)
    side = min(LARGEST_CELL, *(lengths / counts))
    if side >= SMALLEST_NUMBERED_CELL:
        return np.full(len(shape), side)
    return np.clip(side, _MIN_SIDE * lengths / counts, None).clip(max=2 * LARGEST_CELL)


def held_indices(z: NetworkSum, core: str, shown: str = "") -> list[str]:
    """List the indices that a picture must fix: physical ones first, since bonds show blocks."""
    indices = z.total.graph.cores[core]
    physical = z.total.physical
    in_turn = sorted(indices, key=lambda index: (index == shown, index not in physical))
    return in_turn[: max(len(indices) - _MAX_AXES, 0)]


def _summed_core(z: NetworkSum, core: str, held: Held) -> Figure:
    """Show the summands' cores and the fused one, at one size unless that hides their numbers."""
    axes, shape, sides = _frame(z, core, held, _FOR_ONE_CORE)
    own = _patches(z, core, z.own_blocks(core), SUMMANDS, held)
    are_small = all(max(patch.values.shape) <= 5 for patch in own)
    own_sides = sides.clip(min=_READABLE_CELL) if are_small else sides
    parts = []
    for patch in own:
        at_origin = patch._replace(start=(0,) * len(axes))
        size = patch.values.shape
        figure = Core(size, [at_origin], axes, own_sides, f"Core {core} of {patch.name}")
        parts.append(tile(figure, f"{core} of {patch.name}", _size_text(size, held)))
    fused = _fused_patches(z, core, held)
    figure = Core(shape, fused, axes, sides, f"The fused core {core}")
    result = row("result", operator("→"), tile(figure, f"{core} of Z", _size_text(shape, held)))
    has_few_slices = len(axes) == 3 and shape[2] <= _MAX_SLICES
    slices = _slices(fused, axes, shape) if has_few_slices else None
    return column("stack", row("cores", *parts, result), slices)


def bond(z: NetworkSum, bond: str) -> Figure:
    """Show how the summands share one bond of a sum of networks.

    Parameters
    ----------
    z : NetworkSum
        The sum.
    bond : str
        The bond's name.

    Returns
    -------
    Figure
        The strip on top gives each summand's range of the bond, counted from 1. Below it are the
        cores that the bond joins, with each summand's block in the same colour.

    Examples
    --------
    >>> cores = {"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))}
    >>> a = tnviz.TensorNetwork(cores)
    >>> figure = tnviz.plot.bond(tnviz.NetworkSum([a, a]), "r")
    """
    one_of("bond", bond, instance_of("z", z, NetworkSum).total.graph.bonds)
    stretches = []
    start = 1
    for name, sizes, colour in zip(z.terms, z.total.summand_sizes, SUMMANDS, strict=False):
        size = sizes[bond]
        span = f"{start}" if size == 1 else f"{start} to {start + size - 1}"
        style = {"style": f"flex: {size} 1 auto"}
        stretches.append(line("stretch", bold(name), f" {span}", colour=colour, html=style))
        start += size
    tiles = []
    for core in z.total.graph.cores_by_index[bond]:
        held = dict.fromkeys(held_indices(z, core, bond), 0)
        axes, shape, sides = _frame(z, core, held, _FOR_A_BOND)
        patches = _fused_patches(z, core, held)
        figure = Core(shape, patches, axes, sides, f"The fused core {core}")
        tiles.append(tile(figure, f"{core} of {TOTAL}", _size_text(shape, held)))
    return column("stack", row("stretches", *stretches), row("cores", *tiles))


def _size_text(shape: Sequence[int], held: Held) -> str:
    return shape_text(shape) + (f", sliced along {and_list(list(held))}" if held else "")


def _frame(
    z: NetworkSum, core: str, held: Held, room: _Room
) -> tuple[list[str], list[int], Floats]:
    """Give the indices that a fused core shows, their sizes, and an entry's size along each."""
    axes = [index for index in z.total.graph.cores[core] if index not in held]
    sizes = z.total.sizes
    shape = [sizes[index] for index in axes]
    lengths: Sequence[int] = {1: room.flat[1:], 2: room.flat, 3: room.solid}[len(axes)]
    if len(axes) < 3 and max(shape) <= _MAX_NUMBERED:
        pairs = zip(lengths, shape, strict=True)
        lengths = [max(length, _READABLE_CELL * size) for length, size in pairs]
    return axes, shape, cell_sides(shape, lengths)


def _fused_patches(z: NetworkSum, core: str, held: Held) -> list[Patch]:
    is_lone = len(z.total.graph.names) == 1  # its entries belong to no one summand
    colours = [VIOLET] if is_lone else SUMMANDS
    return _patches(z, core, z.total.blocks(core), colours, held)


def _patches(
    z: NetworkSum, core: str, blocks: Sequence[Block], colours: Sequence[str], held: Held
) -> list[Patch]:
    """Cut the blocks of a core down to the indices that a picture shows.

    `held` counts within each block, since one slice across a bond would meet only one.
    """
    names = z.terms if len(z.terms) > 1 else [f"Block {n + 1}" for n in range(len(blocks))]
    patches = []
    for block, colour, name in zip(blocks, cycle(colours), names, strict=False):
        cut: list[int | slice] = []
        start = []
        for index, span in zip(z.total.graph.cores[core], block.position, strict=True):
            if index in held:
                cut.append(min(held[index], span.stop - span.start - 1))
            else:
                cut.append(slice(None))
                start.append(span.start)
        patches.append(Patch(block.values[tuple(cut)], tuple(start), colour, name))
    return patches


def _slices(patches: Sequence[Patch], axes: Sequence[str], shape: Sequence[int]) -> Figure:
    """Show every slice, since the cubes hide their inner entries."""
    sides = cell_sides(shape[:2], (320, 320) if max(shape[:2]) > 8 else (130, 130))
    tiles = []
    for number in range(shape[2]):
        flat = []
        for patch in patches:
            depth = number - patch.start[2]
            if 0 <= depth < patch.values.shape[2]:
                flat.append(patch._replace(values=patch.values[..., depth], start=patch.start[:2]))
        name = f"Slice {number + 1} of {axes[2]}"
        tiles.append(tile(Core(shape[:2], flat, axes[:2], sides, name), name))
    return folded("The fused core slice by slice", row("cores", *tiles))
