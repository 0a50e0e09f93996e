"""Orders in which to contract a network, from opt_einsum.

An order lists pairs as `np.einsum_path` does: two positions leave the list, and their result is
appended.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from opt_einsum import paths

Order = list[tuple[int, ...]]
MOST_FOR_ALL_ORDERS = 10  # cores
_MOST_CONNECTED_SETS = 700  # which are searched in about a tenth of a second


def left_to_right(count: int) -> Order:
    return [(0, 1) if count > 1 else (0,), *((0, last) for last in range(count - 2, 0, -1))]


def good_orders(cores: Sequence[Mapping[str, int]], output: str) -> Iterator[Order]:
    """Yield orders of which one is the best, or the best that a quick search finds."""
    yield left_to_right(len(cores))
    if len(cores) < 3:
        return
    sizes = {index: max(core.get(index, 0) for core in cores) or 1 for c in cores for index in c}
    counts = Counter([*output, *(index for core in cores for index in core)])
    # The search would sum an index that nothing shares in a step of its own.
    shared: Any = [frozenset(index for index in core if counts[index] > 1) for core in cores]
    problem: Any = shared, frozenset(output), sizes
    is_small = len(cores) <= MOST_FOR_ALL_ORDERS
    if is_small or _has_few_connected_sets(shared):
        yield paths.DynamicProgramming(cost_cap=False, search_outer=is_small)(*problem)
    every: Any = list(map(frozenset, cores)), frozenset(output), sizes
    if len(cores) <= 5:
        yield paths.optimal(*every)
    for cost in ("memory-removed", lambda size, *_: size):
        yield paths.greedy(*every, cost_fn=cost)


def _has_few_connected_sets(cores: Sequence[frozenset[str]]) -> bool:
    neighbours = [{at for at, other in enumerate(cores) if core & other} for core in cores]
    latest, count = {frozenset([at]) for at in range(len(cores))}, len(cores)
    while latest and count <= _MOST_CONNECTED_SETS:
        latest = {own | {new} for own in latest for at in own for new in neighbours[at] - own}
        count += len(latest)
    return not latest
