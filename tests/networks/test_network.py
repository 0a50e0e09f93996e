import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import block_diag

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
    dense = TensorNetwork({name: (total.core(name), axes) for name, axes in total.topology.items()})
    assert_allclose(dense.contract(), sum(tensors), atol=1e-10)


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
