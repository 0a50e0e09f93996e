"""Contracts arrays whose axes have names, within a limit on memory."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import opt_einsum
from opt_einsum.contract import PathInfo

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import shape_text

MAX_DENSE_ENTRIES = 100_000_000

Indices = tuple[str, ...]
Shapes = tuple[tuple[int, ...], ...]


def contract(operands: Iterable[tuple[Floats, Indices]], output: Sequence[str]) -> Floats:
    """Sum over every index that is not in `output`."""
    arrays, inputs = zip(*operands, strict=True)
    equation = symbols_text(inputs, output)
    return np.asarray(_expression(equation, tuple(array.shape for array in arrays))(*arrays))


def contraction_cost(
    inputs: Sequence[Indices], output: Sequence[str], sizes: Mapping[str, int]
) -> tuple[int, int]:
    """Count the entries of the largest array in a contraction, and its operations."""
    shapes = tuple(tuple(sizes[index] for index in indices) for indices in inputs)
    path = _path(symbols_text(inputs, output), shapes)
    return max(int(path.largest_intermediate), *map(math.prod, shapes)), int(path.opt_cost)


def unfolded(array: Floats, indices: Sequence[str], rows: Sequence[str]) -> Floats:
    """Unfold an array into a matrix, with the indices `rows` down and the others across."""
    moved = np.moveaxis(array, [indices.index(index) for index in rows], range(len(rows)))
    return moved.reshape(math.prod(moved.shape[: len(rows)]), -1)


def check_dense(what: str, shape: Sequence[int]) -> None:
    if (entries := math.prod(shape)) > MAX_DENSE_ENTRIES:
        sides = f"{shape_text(shape)} = " if len(shape) > 1 else ""
        raise InputError(
            f"{what} would have {sides}{entries:,} entries, "
            f"but a dense array may have at most {MAX_DENSE_ENTRIES:,}."
        )


def symbols_text(inputs: Sequence[Sequence[str]], output: Sequence[str]) -> str:
    """Write an einsum with one of opt_einsum's symbols for each index."""
    names = dict.fromkeys(index for indices in inputs for index in indices)
    symbols = {index: opt_einsum.get_symbol(number) for number, index in enumerate(names)}
    *left, right = ("".join(symbols[index] for index in each) for each in (*inputs, output))
    return f"{','.join(left)}->{right}"


@lru_cache(1024)
def _path(equation: str, shapes: Shapes) -> PathInfo:
    return opt_einsum.contract_path(equation, *shapes, shapes=True)[1]


@lru_cache(1024)
def _expression(equation: str, shapes: Shapes) -> Callable[..., Floats]:
    path = _path(equation, shapes)
    check_dense("The contracted tensor", [path.size_dict[at] for at in path.output_subscript])
    check_dense("A step of the contraction", [int(path.largest_intermediate)])
    return opt_einsum.contract_expression(equation, *shapes, optimize=path.path)
