import numpy as np
import pytest
from numpy.testing import assert_allclose
from tensorly.decomposition import tensor_train

import tnviz
from tests.support import distance

SIZES = {"i": 6, "j": 5, "k": 4, "l": 3, "a": 2, "b": 2, "c": 2}


def planted(einsum):
    rng = np.random.default_rng(1)
    shapes = ([SIZES[index] for index in term] for term in einsum.split("->")[0].split(","))
    return np.einsum(einsum, *map(rng.standard_normal, shapes))


@pytest.mark.parametrize("holes", [0, 0.1])
@pytest.mark.parametrize(
    "einsum",
    ["ia,ajb,bk->kij", "ia,ja,ka->ijk", "aib,bjc,cka->ijk", "kia,kaj->ijk", "ij,kl,->ikjl"],
)
def test_a_planted_network_is_found_from_its_flattened_entries(einsum, holes):
    x = planted(einsum).reshape(2, -1)
    given = np.where(np.random.default_rng(0).random(x.shape) < holes, np.nan, x)
    fit, known = tnviz.fit_einsum(given, einsum, SIZES), ~np.isnan(given)
    assert fit.error == pytest.approx(distance(x[known], fit.to_tensor()[known]), abs=1e-9)
    assert fit.error < (0.05 if holes else 0.01)
    assert_allclose(np.einsum(einsum, *fit.factors).reshape(x.shape), fit.to_tensor())


def test_a_shared_index_gives_each_slice_its_best_rank():
    x = np.random.default_rng(0).random((4, 6, 5))
    dropped = np.linalg.svd(x, compute_uv=False)[:, 2:]
    fit = tnviz.fit_einsum(x, "kia,kaj->kij", {"a": 2})
    assert fit.error == pytest.approx(np.linalg.norm(dropped) / np.linalg.norm(x), rel=5e-3)


def test_two_splits_lose_what_tensorlys_train_loses():
    x = np.random.default_rng(0).random((6, 5, 4))
    first = tnviz.split_core(x, tnviz.fit_einsum(x, "ijk->ijk", {}), "A", "i")
    assert_allclose(first.singular_values, np.linalg.svd(x.reshape(6, -1), compute_uv=False))
    second = tnviz.split_core(x, first.at(3), "A", first.whole.equation.bonds[0] + "j").at(2)
    assert second.error == pytest.approx(distance(x, tensor_train(x, [1, 3, 2, 1]).to_tensor()))


@pytest.mark.parametrize(
    ("einsum", "sizes", "message"),
    [
        ("iaa,jk->ijk", {"a": 2}, "twice on one core"),
        ("ia,jk->ijk", {"a": 2}, "summed on one core alone"),
        ("ia,ajk->ijk", {}, "must map each"),
        ("ia,aj->ij", {"a": 2}, "multiply to 120"),
        ("aib,bjc,cka->ijk", dict.fromkeys("abc", 10**6), "too large to fit"),
    ],
)
def test_what_cannot_be_fitted_is_named(einsum, sizes, message):
    with pytest.raises(tnviz.InputError, match=message):
        tnviz.fit_einsum(planted("ijk->ijk"), einsum, sizes)
