"""Contracts and reshapes arrays whose axes have names, within a limit on memory."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np
import opt_einsum
from opt_einsum.contract import PathInfo

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text
from tnviz.networks.graph import Axes, Graph, Shape, Sizes

MAX_DENSE_ENTRIES = 100_000_000


def contract(operands: Iterable[tuple[Floats, Axes]], output: Sequence[str]) -> Floats:
    """Sum over every index that is not in `output`."""
    arrays, inputs = zip(*operands, strict=True)
    return contractor(inputs, output)(arrays)


def contract_cores(graph: Graph, cores: Mapping[str, Floats]) -> Floats:
    """Multiply a graph's cores out, with an axis for each open index."""
    return contractor(graph.inputs, graph.output)([cores[name] for name in graph.names])


def contractor(
    inputs: Sequence[Axes], output: Sequence[str]
) -> Callable[[Sequence[Floats]], Floats]:
    """Make a function that contracts such arrays. It finds an order once for each set of shapes."""
    einsum = symbols_text(inputs, output)

    @cache
    def expression(*shapes: Shape) -> Callable[..., Floats]:
        path = find_path(einsum, shapes)
        result_shape = [path.size_dict[symbol] for symbol in path.output_subscript]
        check_dense("The contracted tensor", result_shape)
        check_dense("A step of the contraction", [int(path.largest_intermediate)])
        return opt_einsum.contract_expression(einsum, *shapes, optimize=path.path)

    return lambda arrays: np.asarray(expression(*(array.shape for array in arrays))(*arrays))


def find_path(einsum: str, shapes: Sequence[Shape]) -> PathInfo:
    return opt_einsum.contract_path(einsum, *shapes, shapes=True)[1]


def path_cost(path: PathInfo) -> tuple[int, int]:
    """Count the entries of the largest array in a contraction, and its operations."""
    return max(int(path.largest_intermediate), *map(math.prod, path.shapes)), int(path.opt_cost)


def contraction_cost(graph: Graph, sizes: Sizes) -> tuple[int, int]:
    """Give the `path_cost` of multiplying a graph's cores out."""
    shapes = list(graph.shapes(sizes).values())
    return path_cost(find_path(symbols_text(graph.inputs, graph.output), shapes))


def transposed(array: Floats, axes: Sequence[str], wanted: Sequence[str]) -> Floats:
    """Put an array's axes in another order."""
    return array.transpose([axes.index(index) for index in wanted])


def unfolded(array: Floats, axes: Sequence[str], rows: Sequence[str]) -> Floats:
    """Unfold an array into a matrix, with the indices `rows` down and the others across."""
    columns = [index for index in axes if index not in rows]
    moved = transposed(array, axes, [*rows, *columns])
    return moved.reshape(math.prod(moved.shape[: len(rows)]), -1)


def folded(matrix: Floats, held: Sequence[str], wanted: Sequence[str], sizes: Sizes) -> Floats:
    """Fold an array whose entries run through the indices `held` into one with axes `wanted`."""
    return transposed(matrix.reshape([sizes[index] for index in held]), held, wanted)


def along(matrix: Floats, core: Floats, axis: int) -> Floats:
    """Multiply each fibre of a core along an axis by a matrix."""
    fibres = core.swapaxes(0, axis)
    product = matrix @ fibres.reshape(len(fibres), -1)
    return product.reshape(len(matrix), *fibres.shape[1:]).swapaxes(0, axis)


def safe_norm(array: Floats) -> float:
    """Compute the norm without squaring, which would overflow or vanish at extreme scales."""
    return float(np.hypot.reduce(array.ravel(), initial=0, dtype=np.float64))


def check_dense(what: str, shape: Sequence[int]) -> None:
    """Refuse to make an array of this shape, if it is too large."""
    entries = math.prod(shape)
    if entries > MAX_DENSE_ENTRIES:
        sides = f"{shape_text(shape)} = " if len(shape) > 1 else ""
        raise InputError(
            f"{what} would have {sides}{entries:,} entries, "
            f"but a dense array may have at most {MAX_DENSE_ENTRIES:,}."
        )


def symbols_text(inputs: Sequence[Sequence[Hashable]], output: Sequence[Hashable]) -> str:
    """Write an einsum with one of opt_einsum's symbols for each index."""
    indices = dict.fromkeys(index for axes in inputs for index in axes)
    symbols = {index: opt_einsum.get_symbol(number) for number, index in enumerate(indices)}
    *left, right = ("".join(symbols[index] for index in axes) for axes in (*inputs, output))
    return f"{','.join(left)}->{right}"
