"""Contractions that run many times, compiled to matrix products whose results they share.

opt_einsum finds the order. Its own expressions spend most of a small network's time in Python,
and repeat the products that the equations of neighbouring cores have in common.
"""

import math
import operator
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from tnviz._support.types import Floats
from tnviz.networks.contraction import check_dense, find_path, path_cost, symbols_text
from tnviz.networks.graph import Shape

Labels = tuple[Hashable, ...]
Arrays = Mapping[Hashable, Floats]


class Operand(NamedTuple):
    """The array that a call will give under `key`. Axes with equal labels are joined."""

    key: Hashable
    labels: Labels
    shape: Shape

    @property
    def keys(self) -> tuple[Hashable, ...]:
        return (self.key,)

    def value(self, arrays: Arrays) -> Floats:
        return arrays[self.key]


class _Product:
    """The contraction of two arrays, as one matrix product for each value of their kept labels.

    Attributes:
        keys: of the operands that it depends on.
        is_shared: several expressions use it, so it keeps its value until an operand is replaced.
    """

    def __init__(self, left: "_Node", right: "_Node", kept: Collection[Hashable]) -> None:
        sizes = dict(zip(left.labels + right.labels, left.shape + right.shape, strict=True))
        common = [label for label in left.labels if label in right.labels]
        batch = [label for label in common if label in kept]
        summed = [label for label in common if label not in kept]
        rows = [label for label in left.labels if label not in common]
        columns = [label for label in right.labels if label not in common]

        def as_matrices(node: _Node, *groups: list[Hashable]) -> tuple[list[int], list[int]]:
            order = [node.labels.index(label) for group in groups for label in group]
            return order, [math.prod(sizes[label] for label in group) for group in groups]

        self._left = left
        self._right = right
        self._left_order, self._left_shape = as_matrices(left, batch, rows, summed)
        self._right_order, self._right_shape = as_matrices(right, batch, summed, columns)
        self.labels: Labels = (*batch, *rows, *columns)
        self.shape: Shape = tuple(sizes[label] for label in self.labels)
        self.keys: tuple[Hashable, ...] = left.keys + right.keys
        self.is_shared = False
        self._last: tuple[list[Floats], Floats] | None = None

    def value(self, arrays: Arrays) -> Floats:
        if not self.is_shared:
            return self._multiply(arrays)
        operands = [arrays[key] for key in self.keys]
        if self._last is None or not all(map(operator.is_, operands, self._last[0])):
            self._last = operands, self._multiply(arrays)
        return self._last[1]

    def _multiply(self, arrays: Arrays) -> Floats:
        left = self._left.value(arrays).transpose(self._left_order).reshape(self._left_shape)
        right = self._right.value(arrays).transpose(self._right_order).reshape(self._right_shape)
        return (left @ right).reshape(self.shape)


_Node = Operand | _Product


class Expression(NamedTuple):
    """A compiled contraction. `largest` counts the entries of the largest array in it."""

    root: _Node
    order: list[int]
    largest: int
    operations: int

    def __call__(self, arrays: Arrays) -> Floats:
        """Contract the arrays. None of them, nor the result, may be changed in place afterwards."""
        check_dense("A step of the contraction", [self.largest])
        return self.root.value(arrays).transpose(self.order)


class Compiler:
    """Compiles contractions. Those of one compiler share the products that they have in common."""

    def __init__(self) -> None:
        self._find_path = cache(find_path)
        self._products: dict[Hashable, _Product] = {}

    def compile(self, operands: Sequence[Operand], output: Labels) -> Expression:
        """Compile the sum over all labels but `output`, each of which must join two operands."""
        einsum = symbols_text([operand.labels for operand in operands], output)
        path = self._find_path(einsum, tuple(operand.shape for operand in operands))
        nodes: list[_Node] = list(operands)
        for positions in path.path:
            node, *others = [nodes.pop(position) for position in sorted(positions, reverse=True)]
            while others:
                other = others.pop()
                kept = set(output).union(*(waiting.labels for waiting in nodes + others))
                node = self._product(node, other, kept)
            nodes.append(node)
        (root,) = nodes
        return Expression(root, [root.labels.index(label) for label in output], *path_cost(path))

    def _product(self, first: _Node, second: _Node, kept: set[Hashable]) -> _Product:
        own_kept = frozenset(kept.intersection(first.labels + second.labels))
        key = frozenset([first, second]), own_kept
        if key in self._products:
            self._products[key].is_shared = True
        else:
            # The left array sets the order of the summed axes, so the larger is seldom copied.
            smaller, larger = sorted([first, second], key=lambda node: math.prod(node.shape))
            self._products[key] = _Product(larger, smaller, own_kept)
        return self._products[key]
