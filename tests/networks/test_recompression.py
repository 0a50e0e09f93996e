import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.networks.graphs import filled, random_tree
from tests.support import distance
from tnviz import InputError, TensorNetwork

seeds = pytest.mark.parametrize("seed", range(25))


def topology_of(cores):
    return {core: tuple(core) for core in cores.split(",")}


@seeds
def test_a_network_added_to_itself_returns_to_its_bond_sizes(seed):
    rng = np.random.default_rng(seed)
    x, tensor = filled(random_tree(rng), rng, bond=2)
    twice = (x + x).recompress()
    assert twice.sizes == x.sizes
    assert distance(2 * tensor, twice.contract()) < 1e-12


@seeds
@pytest.mark.parametrize("tol", [0, 0.1, 0.5])
@pytest.mark.parametrize("is_cpd", [False, True])
def test_the_error_stays_within_the_tolerance(seed, tol, is_cpd):
    rng = np.random.default_rng(seed)
    topology = topology_of("ia,aj,kla") if is_cpd else random_tree(rng)
    networks, tensors = zip(*(filled(topology, rng) for _ in range(3)), strict=True)
    total = sum(networks)
    smaller = total.recompress(tol)
    assert distance(sum(tensors), smaller.contract()) <= tol + 1e-12
    assert all(smaller.sizes[index] <= size for index, size in total.sizes.items())


def test_a_chain_is_cut_as_the_truncated_svd_cuts_its_matrix():
    values = np.diag([4, 2, 0.1, 0.05])
    matrix = TensorNetwork({"A": (np.eye(4), "ia"), "B": (values, "aj")})
    assert_allclose(matrix.recompress(0.03).contract(), np.diag([4, 2, 0, 0]), atol=1e-12)


@pytest.mark.parametrize("cores", ["ia,ja,ka", "abc,ia,jb,kc", "ia,aj,k"])
def test_what_was_added_and_taken_away_leaves_no_trace(cores):
    rng = np.random.default_rng(0)
    (x, tensor), (y, _) = (filled(topology_of(cores), rng, bond=2) for _ in range(2))
    for total, times in ((x + x, 2), (x + y - y, 1)):
        smaller = total.recompress()
        assert smaller.sizes["a"] == 2
        assert distance(times * tensor, smaller.contract()) < 1e-10
    assert (x - x).recompress().sizes["a"] == 1


def test_a_sum_too_large_for_its_dense_core_can_be_recompressed():
    rng = np.random.default_rng(0)
    topology = topology_of("abc,ia,jb,kc")
    networks, tensors = zip(*(filled(topology, rng, bond=3) for _ in range(1000)), strict=True)
    smaller = sum(networks).recompress()
    assert smaller.core("abc").shape == tensors[0].shape
    assert distance(sum(tensors), smaller.contract()) < 1e-12


@pytest.mark.parametrize(
    ("cores", "message"),
    [
        ("aib,bjc,cka", "closes a loop"),
        ("iab,abj", "closes a loop"),
        ("ia,ja,ab,bk", "Bond 'a' joins 3 cores"),
    ],
)
def test_other_graphs_are_refused_by_the_bond_at_fault(cores, message):
    with pytest.raises(InputError, match=message):
        filled(topology_of(cores), np.random.default_rng(0))[0].recompress()


def random_cpd(size, rank, seed=0):
    draw = np.random.default_rng(seed).standard_normal
    return TensorNetwork({index: (draw((size, rank)), (index, "r")) for index in "ijk"})


def test_a_cpd_is_refitted_where_dropping_terms_would_not_do():
    x = random_cpd(12, 2)
    rng = np.random.default_rng(1)

    def jittered():
        cores = {n: x.core(n) + 0.02 * rng.standard_normal((12, 2)) for n in "ijk"}
        return TensorNetwork({n: (core, (n, "r")) for n, core in cores.items()})

    total = sum(jittered() for _ in range(6))
    smaller = total.recompress(0.003)
    assert smaller.sizes["r"] == 2
    assert distance(total.contract(), smaller.contract()) <= 0.003


def test_thousands_of_copies_of_a_cpd_return_to_its_rank():
    x = random_cpd(100, 3)
    smaller = sum([x] * 2000).recompress()
    assert smaller.sizes == x.sizes
    assert distance(2000 * x.contract(), smaller.contract()) < 1e-10


def test_too_many_independent_terms_are_refused_with_their_size():
    with pytest.raises(InputError, match="The terms would have 4,000 × 100 × 4,000"):
        random_cpd(100, 4000).recompress()


@pytest.mark.parametrize("scale", [1e-200, 1e200])
@pytest.mark.parametrize("cores", ["ia,ja,ka", "ia,ajb,bk"])
def test_the_scale_of_a_network_changes_no_bond(cores, scale):
    x, tensor = filled(topology_of(cores), np.random.default_rng(0), bond=2)
    twice = (scale * x + scale * x).recompress()
    assert twice.sizes == (x + x).recompress().sizes
    assert distance(2 * tensor, twice.contract() / scale) < 1e-10
