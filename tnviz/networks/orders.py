"""Orders in which to contract a network, from opt_einsum.

An order lists pairs as `np.einsum_path` does: two positions leave the list, and their result is
appended.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opt_einsum import paths

Order = list[tuple[int, ...]]
MAX_CORES_FOR_ALL_ORDERS = 10
_MAX_CONNECTED_SETS = 700  # which are searched in about a tenth of a second


def left_to_right(count: int) -> Order:
    if count == 1:
        return [(0,)]
    # After the first step, the product so far is the last of the list.
    return [(0, 1), *((0, last) for last in range(count - 2, 0, -1))]


def good_orders(cores: Sequence[Mapping[str, int]], output: Sequence[str]) -> Iterator[Order]:
    """Yield orders of which one is the best, or the best that a quick search finds."""
    yield left_to_right(len(cores))
    if len(cores) < 3:
        return
    varying = [{index: size for index, size in core.items() if size != 1} for core in cores]
    sizes = {index: size or 1 for core in varying for index, size in core.items()}
    counts = Counter([*output, *(index for core in varying for index in core)])
    # An index that nothing shares is summed first, at no cost in multiplications.
    shared = [frozenset(index for index in core if counts[index] > 1) for core in varying]
    # The search leaves plain numbers for last, so each gets an open index of size 1.
    numbers = {n: f"number {n}" for n, core in enumerate(shared) if not core}
    shared = [core or frozenset([numbers[n]]) for n, core in enumerate(shared)]
    sizes |= dict.fromkeys(numbers.values(), 1)
    kept = frozenset([*output, *numbers.values()]).intersection(sizes)
    problem: Any = shared, kept, sizes
    is_small = len(cores) <= MAX_CORES_FOR_ALL_ORDERS
    if is_small or _has_few_connected_sets(shared):
        yield paths.DynamicProgramming(cost_cap=False, search_outer=is_small)(*problem)
    for cost in ("memory-removed", lambda size, *_: size):
        yield paths.greedy(*problem, cost_fn=cost)


def _has_few_connected_sets(cores: Sequence[frozenset[str]]) -> bool:
    """Tell whether few enough sets of cores are connected for a search through all of them."""
    neighbours = [{n for n, other in enumerate(cores) if core & other} for core in cores]
    sets = {frozenset([n]) for n in range(len(cores))}
    count = len(sets)
    while sets and count <= _MAX_CONNECTED_SETS:
        sets = {group | {new} for group in sets for n in group for new in neighbours[n] - group}
        count += len(sets)
    return not sets
