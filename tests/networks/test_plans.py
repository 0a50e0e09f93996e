import math
from functools import cache
from itertools import combinations

import numpy as np
import opt_einsum.testing
import pytest

from tnviz import InputError, contraction

CHAIN = "ab,bc,cd,de,ef,fg->ag", (30, 35), (35, 15), (15, 5), (5, 10), (10, 20), (20, 25)


def generated(seed):
    """An einsum that may have traces, shared indices, scalars, an ellipsis and broadcasts."""
    rng = np.random.default_rng(seed)
    sizes, terms, arrays = dict(zip("abcXYZ", rng.integers(2, 5, 6), strict=True)), [], []
    for _ in range(rng.integers(1, 6)):
        letters = rng.choice(list(sizes), rng.integers(0, 4)).tolist()
        own = {index: 1 if rng.random() < 0.1 else size for index, size in sizes.items()}
        shape = [own[index] for index in letters]
        if seed % 3 == 0 and rng.random() < 0.6:
            position = rng.integers(len(letters) + 1)
            letters.insert(position, "...")
            shape[position:position] = [2, rng.choice([1, 3])][rng.integers(3) :]
        terms.append("".join(letters))
        arrays.append(rng.standard_normal(shape))
    einsum = ",".join(terms)
    kept = [index for index in rng.permutation(list(sizes)) if index in einsum][: rng.integers(4)]
    if seed % 2 == 0:
        return einsum, arrays
    ellipsis = "..." if "." in einsum else ""
    return f"{einsum}->{ellipsis}{''.join(kept)}", arrays


def every_order(count):
    if count == 1:
        return [[]]
    return [
        [pair, *rest] for pair in combinations(range(count), 2) for rest in every_order(count - 1)
    ]


@pytest.mark.parametrize("seeds", np.split(np.arange(300), 6), ids=lambda seeds: str(seeds[0]))
def test_any_einsum_gives_what_numpy_gives_and_an_optimal_order_is_the_cheapest(seeds):
    for einsum, arrays in map(generated, seeds):
        expected, best = np.einsum(einsum, *arrays), contraction(einsum, *arrays)
        for plan in (best, contraction(einsum, *(array.shape for array in arrays), order="left")):
            assert plan.shape == expected.shape
            np.testing.assert_allclose(plan.run(*arrays), expected, atol=1e-10)
            assert best.multiplications <= plan.multiplications
        ordered = np.einsum(einsum, *arrays, optimize=["einsum_path", *best.order])
        np.testing.assert_allclose(ordered, expected, atol=1e-10)
        if best.is_optimal:
            tried = (
                contraction(einsum, *arrays, order=order) for order in every_order(len(arrays))
            )
            assert best.multiplications == min(other.multiplications for other in tried)


def least_cost(cores, output):
    """Try every way to part the cores in two. Each is a dict of its indices' sizes."""
    sizes = {index: size for core in cores for index, size in core.items() if size > 1}
    varying = [{index for index, size in core.items() if size > 1} for core in cores]

    def legs(group):
        outside = set(output).union(*(own for core, own in enumerate(varying) if core not in group))
        return set().union(*(varying[core] for core in group)) & outside

    @cache
    def min_cost(group):
        halves = (frozenset(h) for n in range(len(group) // 2) for h in combinations(group, n + 1))
        costs = (
            min_cost(h)
            + min_cost(group - h)
            + math.prod(sizes[i] for i in legs(h) | legs(group - h))
            for h in halves
        )
        return min(costs, default=0)

    return min_cost(frozenset(range(len(cores))))


def test_the_best_cost_is_that_of_brute_force_with_lone_indices_numbers_and_broadcasts():
    rng = np.random.default_rng(0)
    for _ in range(100):
        sizes = dict(zip("abcdefghi", rng.integers(1, 9, 9).tolist(), strict=True))
        terms = [rng.permutation(list(sizes))[: rng.integers(4)] for _ in range(rng.integers(2, 8))]
        cores = [{i: sizes[i] if rng.random() < 0.9 else 1 for i in own} for own in terms]
        inputs = ",".join(map("".join, cores))
        output = "".join(index for index in sizes if index in inputs and rng.random() < 0.3)
        plan = contraction(f"{inputs}->{output}", *(tuple(core.values()) for core in cores))
        assert (plan.multiplications, plan.is_optimal) == (least_cost(cores, output), True)


@pytest.mark.parametrize("seed", range(10))
def test_the_best_cost_is_opt_einsums(seed):
    einsum, shapes = opt_einsum.testing.rand_equation(6, 3, n_out=2, seed=seed)
    _, path = opt_einsum.contract_path(einsum, *shapes, shapes=True, optimize="optimal")
    theirs = contraction(einsum, *shapes, order=path.path)
    # It counts an addition with each multiplication, in a step that sums.
    sums = [set().union(*step.inputs) != set(step.output) for step in theirs.steps]
    counted = (
        s.multiplications * (2 if has else 1) for s, has in zip(theirs.steps, sums, strict=True)
    )
    assert sum(counted) == path.opt_cost
    assert contraction(einsum, *shapes).multiplications <= theirs.multiplications


def test_lone_indices_are_summed_before_anything_is_multiplied():
    plan = contraction("ij,jk->", (100, 100), (100, 100))
    assert (plan.multiplications, plan.steps[0].lone, plan.is_optimal) == (100, ("i", "k"), True)


def test_the_shapes_tell_words_from_letters():
    a, b = np.arange(24.0).reshape(2, 3, 4), np.arange(8.0).reshape(4, 2)
    plan = contraction("... row col, col out -> ... row out", a, b)
    np.testing.assert_allclose(plan.run(a, b), a @ b)
    assert contraction("ab cd, cd ef -> ab ef", (2, 3), (3, 4)).shape == (2, 4)
    assert contraction("ab cd, cd ef -> ab ef", (2, 3, 4, 5), (4, 5, 6, 7)).shape == (2, 3, 6, 7)
    assert contraction("dim, dim ->", (5,), (5,)).multiplications == 5
    with pytest.raises(InputError, match="Index col has size 4 here, but size 3 earlier"):
        contraction("row col, col out -> row out", (2, 3), (4, 5))


def test_the_matrix_chain():
    best, left = contraction(*CHAIN), contraction(*CHAIN, order="left")
    assert (best.multiplications, left.multiplications, left.largest) == (15_125, 40_500, 750)
    assert contraction(*CHAIN, order=best.order).steps == best.steps
    assert best.after([(0, 1)]).multiplications == 15_750 + 2250 + 3500 + 3750


def test_a_long_chain_gets_the_textbook_optimum_and_vast_sizes_cost_nothing():
    sizes = np.random.default_rng(0).integers(2, 10**6, 21).tolist()
    min_cost = {(n, n + 1): 0 for n in range(20)}
    for i, k in sorted(combinations(range(21), 2), key=lambda pair: pair[1] - pair[0])[20:]:
        min_cost[i, k] = min(
            min_cost[i, j] + min_cost[j, k] + sizes[i] * sizes[j] * sizes[k]
            for j in range(i + 1, k)
        )
    operands = [part for n in range(20) for part in ((sizes[n], sizes[n + 1]), [n, n + 1])]
    plan = contraction(*operands)
    assert (plan.multiplications, plan.shape) == (min_cost[0, 20], (sizes[0], sizes[20]))


def test_small_integers_are_widened_as_in_numpy():
    arrays = np.full(3, 100, np.int8), np.full(3, 100, np.int8), np.ones(3)
    assert contraction("i,i,i->", *arrays, order="left").run(*arrays) == 30_000


@pytest.mark.parametrize(
    ("arguments", "position", "message"),
    [
        (("ij,jk", (2, 3), (4, 5)), 3, "Index j has size 4 here, but size 3 earlier"),
        (("ii", (2, 1)), 1, "Index i has size 1 here, but size 2 earlier"),
        (("ij,jk", (2, 3), (3,)), 3, "do not match the 1 axes"),
        (("ij,jk", (2, 3)), 3, "2 cores, but was given 1 shape"),
        (("...i,...i", (2, 3), (4, 3)), 5, "An axis of the ellipsis"),
        (("i1", (2, 3)), 1, "is not allowed here"),
    ],
)
def test_a_mistake_is_pointed_at(arguments, position, message):
    with pytest.raises(InputError, match=message) as caught:
        contraction(*arguments)
    assert str(caught.value).endswith(f"{arguments[0]}\n{' ' * position}^")


@pytest.mark.parametrize("order", ["worst", [(0, 1)], [(0, 0)] * 5, [(0, 5)] * 5, [0] * 5, None])
def test_a_bad_order_is_refused(order):
    with pytest.raises(InputError, match="order"):
        contraction(*CHAIN, order=order)


def test_a_run_is_refused_other_shapes_and_a_vast_result():
    with pytest.raises(InputError, match="the plan is for"):
        contraction("i", (3,)).run(np.ones(4))
    with pytest.raises(InputError, match="at most 100,000,000"):
        contraction("i,j", (10**5,), (10**5,)).run(np.ones(10**5), np.ones(10**5))
