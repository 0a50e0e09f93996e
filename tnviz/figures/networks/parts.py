"""One core or one bond of a sum, from close by."""

from collections.abc import Mapping, Sequence

from tnviz.checks import Floats, and_list, shape_text
from tnviz.figures.boards import tile
from tnviz.figures.cores import Patch, cell_sides, core_figure
from tnviz.figures.markup import Markup, div, tag
from tnviz.figures.palette import SUMMANDS, VIOLET
from tnviz.networks import graph
from tnviz.networks.network import Block
from tnviz.workbench.addition import TOTAL, Addition

_MOST_AXES = 3
_MOST_SLICES = 24
_READABLE_CELL, _MOST_NUMBERED = 16, 24
Held = Mapping[str, int]


def held_indices(addition: Addition, core: str, shown: str = "") -> list[str]:
    """Those that a picture must fix: physical ones first, since bonds show the blocks."""
    indices, physical = addition.total.topology[core], addition.total.physical
    in_turn = sorted(indices, key=lambda index: (index == shown, index not in physical))
    return in_turn[: max(len(indices) - _MOST_AXES, 0)]


def core_board(addition: Addition, core: str, held: Held) -> Markup:
    """The summands' cores and the fused one, on one scale unless that would hide their numbers."""
    axes, shape, sides = _frame(addition, core, held, (190, 400), (180, 200, 170))
    own = _patches(addition, core, addition.own_blocks(core), SUMMANDS, held)
    are_small = all(max(patch.values.shape) <= 5 for patch in own)
    own_sides = sides.clip(min=_READABLE_CELL) if are_small else sides
    parts = []
    for patch in own:
        at_origin, size = patch._replace(start=(0,) * len(axes)), patch.values.shape
        figure = core_figure(size, [at_origin], axes, own_sides, f"Core {core} of {patch.name}")
        parts.append(tile(figure, f"{core} of {patch.name}", _size_text(size, held)))
    fused = _fused_patches(addition, core, held)
    figure = core_figure(shape, fused, axes, sides, f"The fused core {core}")
    result = div(
        "result", div("operator", "→"), tile(figure, f"{core} of {TOTAL}", _size_text(shape, held))
    )
    rest = [_slices(fused, axes, shape)] if len(axes) == 3 and shape[2] <= _MOST_SLICES else []
    return div("stack", div("cores", *parts, result), *rest)


def bond_board(addition: Addition, bond: str) -> Markup:
    """Who owns which stretch of the bond, over the fused cores that it joins."""
    stretches, start = [], 1
    for name, sizes, colour in zip(
        addition.terms, addition.total.summand_sizes, SUMMANDS, strict=False
    ):
        size = sizes[bond]
        span = f"{start}" if size == 1 else f"{start} to {start + size - 1}"
        style = f"--colour: {colour}; flex: {size} 1 auto"
        stretches.append(div("stretch", tag("b", name), f" {span}", style=style))
        start += size
    tiles = []
    for core in graph.holders(addition.total.topology)[bond]:
        held = dict.fromkeys(held_indices(addition, core, bond), 0)
        axes, shape, sides = _frame(addition, core, held, (160, 280), (130, 160, 130))
        patches = _fused_patches(addition, core, held)
        figure = core_figure(shape, patches, axes, sides, f"The fused core {core}")
        tiles.append(tile(figure, f"{core} of {TOTAL}", _size_text(shape, held)))
    return div("stack", div("stretches", *stretches), div("cores", *tiles))


def _size_text(shape: Sequence[int], held: Held) -> str:
    return shape_text(shape) + (f", sliced along {and_list(list(held))}" if held else "")


def _frame(
    addition: Addition, core: str, held: Held, flat_room: Sequence[int], solid_room: Sequence[int]
) -> tuple[list[str], list[int], Floats]:
    axes = [index for index in addition.total.topology[core] if index not in held]
    shape = [addition.total.sizes[index] for index in axes]
    room = {1: flat_room[1:], 2: flat_room, 3: solid_room}[len(axes)]
    if len(axes) < 3 and max(shape) <= _MOST_NUMBERED:
        room = [max(side, _READABLE_CELL * size) for side, size in zip(room, shape, strict=True)]
    return axes, shape, cell_sides(shape, room)


def _fused_patches(addition: Addition, core: str, held: Held) -> list[Patch]:
    is_lone = len(addition.total.topology) == 1  # its entries belong to no one summand
    colours = [VIOLET] if is_lone else SUMMANDS
    return _patches(addition, core, addition.total.blocks(core), colours, held)


def _patches(
    addition: Addition, core: str, blocks: Sequence[Block], colours: Sequence[str], held: Held
) -> list[Patch]:
    """`held` counts within each block, since one slice across a bond would meet only one."""
    indices, patches = addition.total.topology[core], []
    for block, colour, name in zip(blocks, colours, addition.terms, strict=False):
        axes = list(zip(indices, block.position, block.values.shape, strict=True))
        cut = tuple(min(held[i], size - 1) if i in held else slice(None) for i, _, size in axes)
        start = tuple(span.start for index, span, _ in axes if index not in held)
        patches.append(Patch(block.values[cut], start, colour, name))
    return patches


def _slices(patches: Sequence[Patch], axes: Sequence[str], shape: Sequence[int]) -> Markup:
    """The cubes hide their inner entries."""
    sides, tiles = cell_sides(shape[:2], (320, 320) if max(shape[:2]) > 8 else (130, 130)), []
    for at in range(shape[2]):
        flat = [
            p._replace(values=p.values[..., at - p.start[2]], start=p.start[:2])
            for p in patches
            if 0 <= at - p.start[2] < p.values.shape[2]
        ]
        name = f"Slice {at + 1} of {axes[2]}"
        tiles.append(tile(core_figure(shape[:2], flat, axes[:2], sides, name), name))
    return tag("details", tag("summary", "The fused core slice by slice"), div("cores", *tiles))
