"""Checks the arguments of `contraction`, which are those of `np.einsum`."""

import itertools
from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import opt_einsum
from opt_einsum import parser

from tnviz._support.errors import InputError
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted, shape_text
from tnviz.networks.equations import Subscripts, Token
from tnviz.networks.graph import Graph, Shape
from tnviz.networks.orders import Order
from tnviz.networks.spelling import ELLIPSIS

_Axis = str | int  # an index, or an axis of the ellipsis, counted from its end


def shape_of(operand: Any) -> Shape:
    """Give an array's shape. A tuple is a shape itself."""
    if isinstance(operand, tuple):
        return tuple(whole_number("Each size of a shape", size, minimum=0) for size in operand)
    try:
        return tuple(np.shape(operand))
    except ValueError as error:
        raise InputError("Each operand must be an array, or a tuple with its shape.") from error


def from_sublists(arguments: list[Any]) -> tuple[str, tuple[Any, ...]]:
    """Turn operands that alternate with lists of numbers into an einsum and its operands."""
    try:
        return parser.convert_interleaved_input(arguments)
    except (TypeError, KeyError, IndexError) as error:
        raise InputError(
            'Give an einsum such as "ij,jk->ik" and its operands. Or follow each operand with a '
            "list of integers that stand for its indices, as in a, [0, 1], b, [1, 2]."
        ) from error


def graph_for(read: Subscripts, shapes: Sequence[Shape]) -> Graph:
    """Check the shapes against the indices, and give the ellipsis letters of its own."""
    if len(read.cores) != len(shapes):
        cores = counted(len(read.cores), "core")
        reason = f"The einsum has {cores}, but was given {counted(len(shapes), 'shape')}."
        has_spare_core = len(read.cores) > len(shapes)
        raise read.error(reason, read.starts[len(shapes)] if has_spare_core else len(read.text))
    widths = []
    sizes: dict[_Axis, int] = {}
    for start, core, shape in zip(read.starts, read.cores, shapes, strict=True):
        widths.append(_ellipsis_width(read, start, core, shape))
        _check_sizes(read, _axes(core, widths[-1]), shape, sizes)
    symbols = map(opt_einsum.get_symbol, itertools.count())
    unused = (symbol for symbol in symbols if symbol not in read.counts)
    return read.expanded(list(itertools.islice(unused, max(widths))), widths)


def checked_order(order: Any, count: int) -> Order:
    """Check a list of pairs for so many cores. A string in it, as NumPy has one, is left out."""
    is_list = isinstance(order, list | tuple)
    pairs = [pair for pair in order if not isinstance(pair, str)] if is_list else []
    if count == 1 and is_list and pairs in ([], [(0,)]):
        return [(0,)]
    if len(pairs) != count - 1 or not is_list:
        wanted = f'"best", "left" or a list of {counted(count - 1, "pair")}'
        raise InputError(f"order is {order!r}, but must be {wanted}.")
    for remaining, pair in zip(range(count, 1, -1), pairs, strict=True):
        if not _is_pair(pair, remaining):
            raise InputError(
                f"order has the pair {pair!r}. At that step {remaining} cores are left, so the "
                f"pair must hold two different positions from 0 to {remaining - 1}."
            )
    return [tuple(map(int, pair)) for pair in pairs]


def _is_pair(pair: object, count: int) -> bool:
    """Tell whether it holds two different positions among so many cores."""
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        return False
    are_positions = all(isinstance(entry, Integral) and entry in range(count) for entry in pair)
    return are_positions and pair[0] != pair[1]


def _ellipsis_width(read: Subscripts, start: int, core: Sequence[Token], shape: Shape) -> int:
    """Count the axes that a core's indices leave for its ellipsis."""
    named = [index for _, index in core if index != ELLIPSIS]
    width = len(shape) - len(named)
    has_ellipsis = len(named) < len(core)
    if width < 0 or (width > 0 and not has_ellipsis):
        described = shape_text(shape) or "a number"
        reason = f"These indices do not match the {len(shape)} axes of {described}."
        if len(shape) == 1:
            reason += " A shape must be a tuple."
        raise read.error(reason, start)
    return width


def _axes(core: Sequence[Token], width: int) -> Iterator[tuple[int, _Axis]]:
    """Yield each axis of a core, after the position of its token."""
    for position, index in core:
        if index == ELLIPSIS:
            yield from ((position, axis) for axis in reversed(range(width)))
        else:
            yield position, index


def _check_sizes(
    read: Subscripts, axes: Iterator[tuple[int, _Axis]], shape: Shape, sizes: dict[_Axis, int]
) -> None:
    """Check a core's shape against itself, and against the `sizes` so far, which it adds to."""
    own: dict[_Axis, int] = {}
    for (position, axis), size in zip(axes, shape, strict=True):
        before = own.setdefault(axis, size)
        if before == size and size != 1:  # which is broadcast to another core's size
            before = sizes.setdefault(axis, size)
        if before != size:
            name = f"Index {axis}" if isinstance(axis, str) else "An axis of the ellipsis"
            raise read.error(
                f"{name} has size {size:,} here, but size {before:,} earlier in the einsum.",
                position,
            )
