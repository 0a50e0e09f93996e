from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import block_diag

from tests.networks.graphs import dense, filled, random_topology
from tests.support import peak_memory
from tnviz import InputError, TensorNetwork

EQUATIONS = {
    "chain": "ia,ab,bj->ij",
    "cpd": "ia,ja,ka->ijk",
    "ll1": "iab,jab,ka->ijk",
    "tucker": "abc,ia,jb,kc->ijk",
    "ring": "aib,bjc,cka->ijk",
    "lone core": "ij->ij",
    "separate pieces": "ia,aj,k->ijk",
}


def random_network(equation, rng):
    """A network with random bond sizes, and the tensor that np.einsum makes of it."""
    sizes = {"i": 4, "j": 5, "k": 3} | dict(zip("abc", rng.integers(1, 4, 3), strict=True))
    cores = equation.split("->")[0].split(",")
    arrays = [rng.standard_normal([sizes[index] for index in core]) for core in cores]
    network = TensorNetwork(
        {core: (array, tuple(core)) for core, array in zip(cores, arrays, strict=True)}
    )
    return network, np.einsum(equation, *arrays)


@pytest.mark.parametrize("equation", EQUATIONS.values(), ids=EQUATIONS)
@pytest.mark.parametrize("count", [1, 2, 4])
def test_the_sum_of_networks_is_the_network_of_the_sum(equation, count):
    rng = np.random.default_rng(count)
    networks, tensors = zip(*(random_network(equation, rng) for _ in range(count)), strict=True)
    total = sum(networks)
    assert_allclose(total.contract(), sum(tensors), atol=1e-10)
    assert_allclose(dense(total).contract(), sum(tensors), atol=1e-10)


@pytest.mark.parametrize("seed", range(150))
def test_any_combination_on_any_graph_matches_einsum(seed):
    rng = np.random.default_rng(seed)
    topology = random_topology(rng)
    (x, a), (y, b), (w, c) = (filled(topology, rng) for _ in range(3))
    total, expected = np.float64(0.5) * x - (y * 3 + -w) + x / 4, 0.75 * a - 3 * b + c
    for network in (total, dense(total)):
        assert_allclose(network.contract(x.physical), expected, rtol=0, atol=1e-10)
    assert_allclose(x.contract(), a, rtol=0, atol=1e-10)


def contracted_sum(count):
    rng = np.random.default_rng(0)
    total = sum(random_network(EQUATIONS["tucker"], rng)[0] for _ in range(count))
    total.contract()
    return total


def test_memory_grows_with_the_summands_and_not_with_the_fused_core():
    count = 500
    peak = peak_memory(partial(contracted_sum, count))
    total = contracted_sum(count)
    dense_core = 8 * max(
        np.prod([total.sizes[i] for i in axes]) for axes in total.topology.values()
    )
    assert peak < 20_000 * count < dense_core / 100


def test_a_contraction_is_refused_with_the_size_of_its_result_or_of_a_step():
    outer = TensorNetwork({index: (np.ones(1000), index) for index in "ijk"})
    with pytest.raises(InputError, match="= 1,000,000,000 entries"):
        outer.contract()
    tangle = TensorNetwork({c: (np.ones((110,) * 3), c) for c in ("abc", "ade", "bdf", "cef")})
    with pytest.raises(InputError, match="A step of the contraction would have 146,410,000"):
        tangle.contract()


def test_bonds_add_while_physical_sizes_stay():
    rng = np.random.default_rng(0)
    x, y = (random_network(EQUATIONS["chain"], rng)[0] for _ in range(2))
    total = x + y
    assert total.sizes == {"i": 4, "j": 5} | {b: x.sizes[b] + y.sizes[b] for b in "ab"}
    assert_array_equal(total.core("ia"), np.hstack([x.core("ia"), y.core("ia")]))
    assert_array_equal(total.core("ab"), block_diag(x.core("ab"), y.core("ab")))
    assert_array_equal(total.core("bj"), np.vstack([x.core("bj"), y.core("bj")]))


def test_axes_are_matched_by_name():
    a, b = np.arange(6.0).reshape(2, 3), np.arange(12.0).reshape(3, 4)
    x = TensorNetwork({"A": (a, ("i", "r")), "B": (b, ("r", "j"))})
    y = TensorNetwork({"B": (b.T, ("j", "r")), "A": (a.T, ("r", "i"))})
    assert_allclose((x + y).contract(), 2 * a @ b)
    assert_allclose((x + y).contract(("j", "i")), 2 * (a @ b).T)


def test_a_large_sum_keeps_blocks_and_refuses_its_dense_core():
    network, tensor = random_network(EQUATIONS["tucker"], np.random.default_rng(0))
    total = sum([network] * 600)
    assert_allclose(total.contract(), 600 * tensor)
    with pytest.raises(InputError, match=r"Core 'abc' would have .* at most 100,000,000"):
        total.core("abc")


def chain(rows=2, name="A", index="i"):
    return TensorNetwork({name: (np.ones((rows, 3)), (index, "r")), "B": (np.ones(3), ("r",))})


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: chain() + chain(rows=5), "'i' has size 2 in one network and 5 in the other"),
        (lambda: chain() + chain(name="Z"), "Core 'A' is in one network only"),
        (lambda: chain() + chain(index="k"), "Core 'A' has indices"),
        (lambda: chain() * np.nan, "factor is nan, but must be a finite number"),
        (lambda: chain().recompress(-1), "tol is -1"),
        (lambda: chain().core("Z"), "'Z', but must be one of 'A', 'B'"),
        (lambda: chain().contract(("r",)), "each physical index once"),
        (lambda: TensorNetwork({}), "at least 1"),
        (lambda: TensorNetwork({"A": np.ones((2, 2))}), "must be a pair"),
        (lambda: TensorNetwork({"A": (np.ones((2, 2)), "i")}), "2 axes and 1 indices"),
        (lambda: TensorNetwork({"A": (np.ones((2, 2)), "ii")}), "only once"),
        (
            lambda: TensorNetwork({"A": (np.ones(2), "r"), "B": (np.ones(3), "r")}),
            "'r' has size 3 on core 'B', but must have size 2",
        ),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_a_mismatch_of_separate_pieces_names_only_their_own_indices():
    a, b = (TensorNetwork({"A": (np.ones(2), "i"), "B": (np.ones(2), last)}) for last in "jk")
    with pytest.raises(InputError, match=r"'B' has indices \('j',\) in one network and \('k',\)"):
        a + b
