"""The steps of a contraction and their cost, from shapes alone."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import opt_einsum
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.wording import counted, large_number_text
from tnviz.networks.contraction import check_dense, symbols_text
from tnviz.networks.equations import read_einsum
from tnviz.networks.graph import Axes, Graph, Shape
from tnviz.networks.orders import MAX_CORES_FOR_ALL_ORDERS, Order, good_orders, left_to_right
from tnviz.networks.plan_arguments import checked_order, from_sublists, graph_for, shape_of
from tnviz.networks.spelling import einsum_text


class Step(NamedTuple):
    """One step of a `Plan`, in which two cores become one.

    A network of one core has a single step, which takes only that core.

    Attributes
    ----------
    pair : tuple of int
        The positions of the two cores among those that are left. Their result goes to the end of
        the list.
    einsum : str
        The step as an einsum.
    inputs : tuple of tuple of str
        The indices of the two cores.
    output : tuple of str
        The indices of the result.
    shape : tuple of int
        The shape of the result.
    size : int
        The number of entries in the result.
    multiplications : int
        The product of the sizes of the step's indices, other than the `lone` ones. A step with one
        core has none.
    lone : tuple of str
        The indices that only one core has, and that the result lacks. They are summed first, which
        takes only additions.

    Examples
    --------
    >>> plan = tnviz.contraction("ij,jk,kl->il", (10, 100), (100, 5), (5, 50))
    >>> step = plan.steps[0]
    >>> step.einsum, step.shape, step.multiplications
    ('ij,jk->ik', (10, 5), 5000)
    """

    pair: tuple[int, ...]
    inputs: tuple[Axes, ...]
    output: Axes
    shape: Shape
    multiplications: int
    lone: Axes = ()

    @property
    def einsum(self) -> str:
        return einsum_text(self.inputs, self.output)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def run(self, *arrays: Any) -> Any:
        """Contract the step's one or two arrays."""
        terms = [
            [index for index in dict.fromkeys(axes) if index not in self.lone]
            for axes in self.inputs
        ]
        summed = [
            opt_einsum.contract(symbols_text([axes], term), array)
            for axes, term, array in zip(self.inputs, terms, arrays, strict=True)
        ]
        return np.asarray(opt_einsum.contract(symbols_text(terms, self.output), *summed))


@dataclass(frozen=True, repr=False)
class Plan:
    """The order and the cost of a network's contraction, from `tnviz.contraction`.

    Attributes
    ----------
    steps : tuple of Step
        The steps, each of which merges two cores.
    multiplications : int
        The number of multiplications in all the steps together.
    largest : int
        The number of entries in the largest array that a step makes.
    order : list of tuple
        The positions of the two cores that each step contracts. Pass the list to
        `tnviz.contraction` as `order`, or to `np.einsum` as `optimize=["einsum_path", *order]`.
    is_optimal : bool
        Whether it is certain that no other order needs fewer multiplications.
    shapes : tuple of tuple of int
        The shapes of the operands.
    shape : tuple of int
        The shape of the result.
    sizes : dict
        The size of each index.
    graph : Graph
        The einsum's graph, with letters in place of any ellipsis.

    Examples
    --------
    >>> plan = tnviz.contraction("ij,jk,kl->il", (10, 100), (100, 5), (5, 50))
    >>> plan.order, plan.largest, plan.is_optimal
    ([(0, 1), (0, 1)], 500, True)
    >>> plan.run(*map(np.ones, plan.shapes)).shape
    (10, 50)
    """

    graph: Graph
    shapes: tuple[Shape, ...]
    steps: tuple[Step, ...]
    is_optimal: bool = False

    @property
    def multiplications(self) -> int:
        return sum(step.multiplications for step in self.steps)

    @property
    def largest(self) -> int:
        """The number of entries in the largest array that a step makes."""
        return max(step.size for step in self.steps)

    @property
    def shape(self) -> Shape:
        return self.steps[-1].shape

    @property
    def order(self) -> Order:
        """The positions of the two cores that each step contracts.

        Pass them to `np.einsum` as `optimize=["einsum_path", *order]`.
        """
        return [step.pair for step in self.steps]

    @property
    def sizes(self) -> dict[str, int]:
        return _sizes(list(map(_sized, self.graph.inputs, self.shapes)))

    def run(self, *arrays: ArrayLike) -> Any:
        """Contract arrays in the planned order.

        Parameters
        ----------
        *arrays : array_like
            The operands, which must have the plan's `shapes`.

        Returns
        -------
        ndarray
            What `np.einsum` would give. No step may make more than 100 million entries.
        """
        return self.results(*arrays)[-1]

    def results(self, *arrays: ArrayLike) -> list[Any]:
        """Contract arrays in the planned order, and keep the result of every step.

        Parameters
        ----------
        *arrays : array_like
            The operands, which must have the plan's `shapes`.

        Returns
        -------
        list of ndarray
            One array for each step. Each may have up to 100 million entries.
        """
        remaining = [np.asarray(array) for array in arrays]
        shapes = tuple(array.shape for array in remaining)
        if shapes != self.shapes:
            raise InputError(f"The arrays have shapes {shapes}, but the plan is for {self.shapes}.")
        check_dense("A step of the contraction", [self.largest])
        dtype = np.result_type(*remaining)  # as in NumPy, or small integers would overflow
        results = []
        for step in self.steps:
            pair = [remaining[position].astype(dtype, copy=False) for position in step.pair]
            results.append(step.run(*pair))
            remaining = [*without(remaining, step.pair), results[-1]]
        return results

    def sources(self, step: int) -> list[int]:
        """Find the operands of a step, counted from 0, among the arrays and then the `results`."""
        remaining = list(range(len(self.shapes)))
        for result, earlier in enumerate(self.steps[:step], len(remaining)):
            remaining = [*without(remaining, earlier.pair), result]
        return [remaining[position] for position in self.steps[step].pair]

    def after(self, order: Order) -> "Plan":
        """Plan anew: first those pairs, and then the best order for what is left."""
        return _best(self.graph, self.shapes, order)

    def __repr__(self) -> str:
        cost = large_number_text(self.multiplications)
        facts = f"{cost} multiplications in {counted(len(self.steps), 'step')}"
        largest = large_number_text(self.largest)
        return f"<Contraction {self.graph}: {facts}, of which the largest makes {largest} entries>"


def contraction(einsum: Any, /, *operands: Any, order: str | Sequence[Any] = "best") -> Plan:
    """Plan the contraction of an einsum, and count its multiplications.

    It takes the same einsum and operands as `np.einsum`, but needs only their shapes.

    Parameters
    ----------
    einsum : str
        An einsum with a letter for each index, as in `"ij,jk->ik"`, or with a word, as in
        `"row col, col out -> row out"`. If it can be read both ways, the shapes decide. NumPy's
        other form also works, in which each operand is followed by a list that numbers its indices.
    *operands : array_like or tuple of int
        The arrays. A tuple stands for an array of that shape.
    order : {"best", "left"} or list of pairs, default "best"
        "best" searches for the fewest multiplications, and "left" goes from left to right. A list
        of pairs is read as NumPy reads it: the cores at those two positions leave the list, and
        their result is appended.

    Returns
    -------
    Plan
        Its `multiplications` measure the time, and its `largest` array measures the memory.

    Notes
    -----
    A step costs the product of the sizes of its two cores' indices. An index that only one core
    has, and that the result lacks, is summed first and costs no multiplication.

    opt_einsum finds the orders. With up to ten cores it searches them all, and the plan
    `is_optimal`. For a larger chain or ring it searches the orders without outer products. For any
    other network it is greedy.

    References
    ----------
    Smith and Gray (2018) for opt_einsum.

    Examples
    --------
    >>> chain = "ab,bc,cd,de,ef,fg->ag", (30, 35), (35, 15), (15, 5), (5, 10), (10, 20), (20, 25)
    >>> tnviz.contraction(*chain).multiplications
    15125
    >>> tnviz.contraction(*chain, order="left").multiplications
    40500
    """
    if isinstance(einsum, bytes):
        einsum = einsum.decode(errors="replace")
    if not isinstance(einsum, str):
        einsum, operands = from_sublists([einsum, *operands])
    shapes = tuple(map(shape_of, operands))
    graph = read_einsum(einsum, partial(graph_for, shapes=shapes), letters_first=True)
    if isinstance(order, str) and order == "best":
        return _best(graph, shapes, [])
    is_left = isinstance(order, str) and order == "left"
    pairs = left_to_right(len(shapes)) if is_left else checked_order(order, len(shapes))
    return _plan(graph, shapes, pairs)


def without(items: Sequence[Any], positions: Sequence[int]) -> list[Any]:
    return [item for position, item in enumerate(items) if position not in positions]


def _plan(graph: Graph, shapes: tuple[Shape, ...], order: Order) -> Plan:
    steps, _ = _steps(graph, shapes, order)
    return Plan(graph, shapes, steps)


def _best(graph: Graph, shapes: tuple[Shape, ...], first: Order) -> Plan:
    """Plan the `first` pairs, and then the cheapest order for the rest."""
    _, remaining = _steps(graph, shapes, first)
    is_finished = bool(first) and len(remaining) == 1
    orders = [[]] if is_finished else good_orders(remaining, graph.output)
    plans = (_plan(graph, shapes, first + rest) for rest in orders)
    best = min(plans, key=lambda plan: (plan.multiplications, plan.largest))
    is_searched = len(remaining) <= MAX_CORES_FOR_ALL_ORDERS
    return replace(best, is_optimal=is_searched and not first)


def _steps(
    graph: Graph, shapes: Sequence[Shape], order: Order
) -> tuple[tuple[Step, ...], list[dict[str, int]]]:
    """Take the pairs in turn. Give their steps, and the sizes of the cores that are left."""
    terms = list(graph.inputs)
    cores = list(map(_sized, terms, shapes))
    steps = []
    for positions in order:
        pair = tuple(sorted(positions))
        inputs = tuple(terms[position] for position in pair)
        merged = [cores[position] for position in pair]
        terms = without(terms, pair)
        cores = without(cores, pair)
        step = _step(pair, inputs, merged, cores, graph.output)
        steps.append(step)
        terms.append(step.output)
        cores.append(_sized(step.output, step.shape))
    return tuple(steps), cores


def _step(
    pair: tuple[int, ...],
    inputs: tuple[Axes, ...],
    merged: Sequence[Mapping[str, int]],
    waiting: Sequence[Mapping[str, int]],
    result: Axes,
) -> Step:
    """Make the step that merges cores of these sizes, while the `waiting` ones are left."""
    sizes = _sizes(merged)
    needed = set(result)
    for core in waiting:
        # An index of size 1 costs nothing, and stays so that its wire does.
        needed.update(index for index, size in core.items() if size != 1 or sizes.get(index) == 1)
    varying = _varying(merged)
    lone = tuple(index for index in sizes if index not in needed and varying.count(index) < 2)
    output = tuple(index for index in sizes if index in needed) if waiting else result
    products = math.prod(size for index, size in sizes.items() if index not in lone)
    multiplications = products if len(pair) == 2 else 0
    shape = tuple(sizes[index] for index in output)
    return Step(pair, inputs, output, shape, multiplications, lone)


def _varying(cores: Sequence[Mapping[str, int]]) -> list[str]:
    """List each index once for every core that varies along it, and so is not broadcast."""
    return [index for core in cores for index, size in core.items() if size != 1]


def _sized(term: Sequence[str], shape: Shape) -> dict[str, int]:
    return dict(zip(term, shape, strict=True))


def _sizes(cores: Sequence[Mapping[str, int]]) -> dict[str, int]:
    """Give each index its size. As in NumPy, a size of 1 is broadcast to any other."""
    every = {index: size for core in cores for index, size in core.items()}
    return every | {index: size for core in cores for index, size in core.items() if size != 1}
