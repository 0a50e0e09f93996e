"""The steps of a contraction and their cost, from shapes alone."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import opt_einsum
from numpy.typing import ArrayLike
from opt_einsum import parser

from tnviz._support.errors import InputError
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted, large_number_text, shape_text
from tnviz.networks.contraction import check_dense, symbols_text
from tnviz.networks.equations import Equation, Subscripts, read_einsum
from tnviz.networks.orders import MOST_FOR_ALL_ORDERS, Order, good_orders, left_to_right
from tnviz.networks.spelling import ELLIPSIS

Shape = tuple[int, ...]


class Step(NamedTuple):
    """Two cores become one. A network of one core has a single step, with that one.

    Attributes:
        pair: their positions among the cores that are left. The result goes to the end.
        shape: that of the result.
        multiplications: the product of the sizes of its indices but the `lone` ones, or 0 for one
            core.
        lone: the indices that are summed within one core beforehand, which takes only additions.
    """

    pair: tuple[int, ...]
    inputs: tuple[Sequence[str], ...]
    output: Sequence[str]
    shape: Shape
    multiplications: int
    lone: tuple[str, ...] = ()

    @property
    def einsum(self) -> str:
        return str(Equation.of(self.inputs, self.output))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def run(self, *arrays: Any) -> Any:
        """Contract the step's one or two arrays."""
        terms = [[i for i in dict.fromkeys(own) if i not in self.lone] for own in self.inputs]
        summed = [
            opt_einsum.contract(symbols_text([own], term), array)
            for own, term, array in zip(self.inputs, terms, arrays, strict=True)
        ]
        return np.asarray(opt_einsum.contract(symbols_text(terms, self.output), *summed))


@dataclass(frozen=True, repr=False)
class Plan:
    """A contraction in pairwise steps.

    Attributes:
        equation: the einsum, with letters in place of any ellipsis.
        is_optimal: whether every other order is known to need at least as many multiplications.
    """

    equation: Equation
    shapes: tuple[Shape, ...]
    steps: tuple[Step, ...]
    is_optimal: bool = False

    @property
    def multiplications(self) -> int:
        return sum(step.multiplications for step in self.steps)

    @property
    def largest(self) -> int:
        """The entries of the largest array that a step makes."""
        return max(step.size for step in self.steps)

    @property
    def shape(self) -> Shape:
        return self.steps[-1].shape

    @property
    def order(self) -> Order:
        """The pairs, as `np.einsum` takes them in `optimize=["einsum_path", *order]`."""
        return [step.pair for step in self.steps]

    @property
    def sizes(self) -> dict[str, int]:
        return _sizes(list(map(_sized, self.equation.inputs, self.shapes)))

    def run(self, *arrays: ArrayLike) -> Any:
        """Contract arrays of the planned shapes."""
        return self.results(*arrays)[-1]

    def results(self, *arrays: ArrayLike) -> list[Any]:
        """Contract the arrays, and give the result of every step."""
        left, results = list(map(np.asarray, arrays)), []
        if (shapes := tuple(each.shape for each in left)) != self.shapes:
            raise InputError(f"The arrays have shapes {shapes}, but the plan is for {self.shapes}.")
        check_dense("A step of the contraction", [self.largest])
        kind = np.result_type(*left)  # as in NumPy, where small integers would otherwise overflow
        for step in self.steps:
            pair = [left[at].astype(kind, copy=False) for at in step.pair]
            results.append(step.run(*pair))
            left = [*without(left, step.pair), results[-1]]
        return results

    def after(self, order: Order) -> "Plan":
        """Plan anew: first those pairs, and then the best order for what is left."""
        return _best(self.equation, self.shapes, order)

    def __repr__(self) -> str:
        cost, largest = map(large_number_text, (self.multiplications, self.largest))
        facts = f"{cost} multiplications in {counted(len(self.steps), 'step')}"
        return (
            f"<Contraction {self.equation}: {facts}, of which the largest makes {largest} entries>"
        )


def contraction(einsum: Any, /, *operands: Any, order: str | Sequence[Any] = "best") -> Plan:
    """Plan what `np.einsum` would do with the same arguments. A tuple stands for an array's shape.

    >>> contraction("ij,jk,kl->il", (10, 100), (100, 5), (5, 50)).multiplications
    7500

    Indices may also be words, as in "row col, col out -> row out". The shapes tell which is meant.

    Args:
        order: "best" has the fewest multiplications if the plan `is_optimal`, and is otherwise the
            best that a quick search finds. "left" goes from left to right. A list of pairs is read
            as by NumPy: the cores at those positions leave the list, and their result is appended.
    """
    if isinstance(einsum, bytes):
        einsum = einsum.decode(errors="replace")
    if not isinstance(einsum, str):
        einsum, operands = _from_sublists([einsum, *operands])
    shapes = tuple(map(_shape, operands))
    equation = read_einsum(einsum, partial(_expanded, shapes=shapes), letters_first=True)
    if isinstance(order, str) and order == "best":
        return _best(equation, shapes, [])
    is_left = isinstance(order, str) and order == "left"
    pairs = left_to_right(len(shapes)) if is_left else _checked(order, len(shapes))
    return Plan(equation, shapes, _steps(equation, shapes, pairs)[0])


def without(items: Sequence[Any], positions: Sequence[int]) -> list[Any]:
    return [item for at, item in enumerate(items) if at not in positions]


def _best(equation: Equation, shapes: tuple[Shape, ...], first: Order) -> Plan:
    left = _steps(equation, shapes, first)[1]
    orders = [[]] if first and len(left) == 1 else good_orders(left, equation.output)
    plans = (Plan(equation, shapes, _steps(equation, shapes, first + each)[0]) for each in orders)
    best = min(plans, key=lambda plan: (plan.multiplications, plan.largest))
    is_searched = len(left) <= MOST_FOR_ALL_ORDERS
    return replace(best, is_optimal=is_searched and not first)


def _steps(
    equation: Equation, shapes: Sequence[Shape], order: Order
) -> tuple[tuple[Step, ...], list[dict[str, int]]]:
    """Take the pairs in turn. Give their steps, and the sizes of the cores that are left."""
    terms, cores, steps = list(equation.inputs), list(map(_sized, equation.inputs, shapes)), []
    for pair in (tuple(sorted(each)) for each in order):
        inputs, merged = tuple(terms[at] for at in pair), [cores[at] for at in pair]
        terms, cores, sizes = without(terms, pair), without(cores, pair), _sizes(merged)
        # An index of size 1 costs nothing, and stays so that its wire does.
        waiting = (
            i for core in cores for i, size in core.items() if size != 1 or sizes.get(i) == 1
        )
        needed = {*equation.output, *waiting}
        varying = _varying(merged)
        lone = tuple(i for i in sizes if i not in needed and varying.count(i) < 2)
        kept = [index for index in sizes if index in needed]
        output = Equation.of(inputs, kept if terms else equation.output).output
        products = math.prod(size for index, size in sizes.items() if index not in lone)
        cost = products if len(pair) == 2 else 0
        steps.append(Step(pair, inputs, output, tuple(sizes[i] for i in output), cost, lone))
        terms.append(output)
        cores.append(_sized(output, steps[-1].shape))
    return tuple(steps), cores


def _varying(cores: Sequence[Mapping[str, int]]) -> list[str]:
    """List each index once for every core that varies along it, and so is not broadcast."""
    return [index for core in cores for index, size in core.items() if size != 1]


def _sized(term: Sequence[str], shape: Shape) -> dict[str, int]:
    return dict(zip(term, shape, strict=True))


def _sizes(cores: Sequence[Mapping[str, int]]) -> dict[str, int]:
    """Give each index its size. As in NumPy, a size of 1 is broadcast to any other."""
    every = {index: size for core in cores for index, size in core.items()}
    return every | {index: size for core in cores for index, size in core.items() if size != 1}


def _shape(operand: Any) -> Shape:
    if isinstance(operand, tuple):
        return tuple(whole_number("Each size of a shape", size, least=0) for size in operand)
    try:
        return tuple(np.shape(operand))
    except ValueError as error:
        raise InputError("Each operand must be an array, or a tuple with its shape.") from error


def _from_sublists(arguments: list[Any]) -> tuple[str, tuple[Any, ...]]:
    try:
        return parser.convert_interleaved_input(arguments)
    except (TypeError, KeyError, IndexError) as error:
        raise InputError(
            'Give an einsum such as "ij,jk->ik" and its operands, or each operand followed by a '
            "list that numbers its indices."
        ) from error


def _expanded(read: Subscripts, shapes: Sequence[Shape]) -> Equation:
    """Check the shapes against the indices, and give the ellipsis letters of its own."""
    if len(read.cores) != len(shapes):
        found = (
            f"{counted(len(read.cores), 'core')}, but comes with {counted(len(shapes), 'shape')}"
        )
        raise read.error(
            f"The einsum has {found}.", [*read.starts, len(read.text)][: len(shapes) + 1][-1]
        )
    seen: dict[str | int, int] = {}
    for start, core, shape in zip(read.starts, read.cores, shapes, strict=True):
        spare, own = len(shape) - len(core), dict[str | int, int]()
        if spare and (spare < -1 or all(index != ELLIPSIS for _, index in core)):
            advice = "A shape must be a tuple." * (len(shape) == 1)
            reason = (
                f"These indices do not match the {len(shape)} axes of "
                f"{shape_text(shape) or 'a number'}. {advice}"
            )
            raise read.error(reason.strip(), start)
        axes = (
            (at, each)
            for at, index in core
            for each in (range(spare, -1, -1) if index == ELLIPSIS else [index])
        )
        for (at, index), size in zip(axes, shape, strict=True):
            other = own.setdefault(index, size)
            if size != 1 and other == size:
                other = seen.setdefault(index, size)
            if other != size:
                name = f"Index {index}" if isinstance(index, str) else "An axis of the ellipsis"
                raise read.error(f"{name} has size {size:,} here, but {other:,} before.", at)
    counts = [len(shape) - len(core) + 1 for core, shape in zip(read.cores, shapes, strict=True)]
    widest = max(
        n if ELLIPSIS in dict(core).values() else 0
        for core, n in zip(read.cores, counts, strict=True)
    )
    unused = (
        each for each in map(opt_einsum.get_symbol, itertools.count()) if each not in read.counts
    )
    return read.expanded(list(itertools.islice(unused, widest)), counts)


def _checked(order: Any, count: int) -> Order:
    is_list = isinstance(order, list | tuple)
    pairs = [each for each in order if not isinstance(each, str)] if is_list else []
    if count == 1 and is_list and pairs in ([], [(0,)]):
        return [(0,)]
    if len(pairs) != count - 1 or not is_list:
        wanted = f'"best", "left" or a list of {counted(count - 1, "pair")}'
        raise InputError(f"order is {order!r}, but must be {wanted}.")
    for left, pair in zip(range(count, 1, -1), pairs, strict=True):
        is_pair = isinstance(pair, list | tuple) and all(isinstance(n, Integral) for n in pair)
        if not is_pair or not len(pair) == len(set(pair) & set(range(left))) == 2:
            raise InputError(
                f"order has {pair!r}, but with {left} cores left a pair must hold two different "
                f"positions from 0 to {left - 1}."
            )
    return [tuple(map(int, pair)) for pair in pairs]
