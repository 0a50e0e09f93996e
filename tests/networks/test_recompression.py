import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.networks.graphs import filled, random_topology, random_tree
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


LOOPS = ["irl,jrl,kr", "aib,bjc,cka", "iac,jabd,kbe,lcf,mdfg,neg", "iab,abj", "ia,ja,ab,bk"]


def random_network(cores, bond, size, seed=0):
    rng, topology = np.random.default_rng(seed), topology_of(cores)
    sizes = {index: size if cores.count(index) == 1 else bond for index in cores}
    draw = rng.standard_normal
    return TensorNetwork({n: (draw([sizes[i] for i in own]), own) for n, own in topology.items()})


def with_cores(network, changed):
    cores = {name: network.core(name) for name in network.topology} | changed
    return TensorNetwork({name: (cores[name], own) for name, own in network.topology.items()})


@pytest.mark.parametrize("size", [4, 1000])
@pytest.mark.parametrize("cores", LOOPS)
def test_copies_return_to_their_bonds_on_a_graph_with_loops_at_any_size(cores, size):
    x, y = (random_network(cores, 2, size, seed) for seed in range(2))
    for total, times in ((x + x, 2), (x + y - y, 1), (3 * x - x / 2, 2.5)):
        smaller = total.recompress()
        assert smaller.sizes == x.sizes
        if size == 4:
            assert distance(times * x.contract(), smaller.contract()) < 1e-12
    nothing = (x - x).recompress()
    assert not any(nothing.core(name).any() for name in nothing.topology)


@seeds
@pytest.mark.parametrize("tol", [1e-10, 0.3])
def test_any_graph_is_recompressed_within_the_tolerance(seed, tol):
    rng = np.random.default_rng(seed)
    topology = random_topology(rng)
    (x, first), (y, second) = filled(topology, rng), filled(topology, rng)
    twice, smaller = (x + x).recompress(tol), (x + y).recompress(tol)
    assert all(twice.sizes[index] <= size for index, size in x.sizes.items())
    assert distance(2 * first, twice.contract(x.physical)) <= tol
    assert all(smaller.sizes[index] <= size for index, size in (x + y).sizes.items())
    assert distance(first + second, smaller.contract(x.physical)) <= tol


def test_a_ring_in_another_basis_is_recognised():
    x = random_network("aib,bjc,cka", 3, 6)
    basis = np.random.default_rng(1).standard_normal((3, 3))
    second = np.tensordot(np.linalg.inv(basis), x.core("bjc"), 1)
    smaller = (x + with_cores(x, {"aib": x.core("aib") @ basis, "bjc": second})).recompress()
    assert smaller.sizes == x.sizes
    assert distance(2 * x.contract(), smaller.contract()) < 1e-10


def test_different_ll1_summands_share_the_bond_within_their_terms():
    total = random_network("irl,jrl,kr", 2, 9) + random_network("irl,jrl,kr", 3, 9, seed=1)
    smaller = total.recompress()
    assert (smaller.sizes["r"], smaller.sizes["l"]) == (5, 3)
    assert distance(total.contract(), smaller.contract()) < 1e-12


@pytest.mark.parametrize("is_contracted", [True, False])
@pytest.mark.parametrize("cores", LOOPS[:3])
def test_a_weak_summand_is_dropped_from_a_graph_with_loops(cores, is_contracted, monkeypatch):
    if not is_contracted:
        monkeypatch.setattr("tnviz.networks.refitting._MAX_ENTRIES", 0)
    x, y = (random_network(cores, 2, 5, seed) for seed in range(2))
    total = 0.005 * y + x
    smaller = total.recompress(0.02)
    assert smaller.sizes == x.sizes
    assert distance(total.contract(), smaller.contract()) <= 0.02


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
@pytest.mark.parametrize("cores", ["ia,ja,ka", "ia,ajb,bk", "aib,bjc,cka"])
def test_the_scale_of_a_network_changes_no_bond(cores, scale):
    x, tensor = filled(topology_of(cores), np.random.default_rng(0), bond=2)
    twice = (scale * x + scale * x).recompress()
    assert twice.sizes == (x + x).recompress().sizes
    assert distance(2 * tensor, twice.contract() / scale) < 1e-10
