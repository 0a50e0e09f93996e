"""`fit_einsum`, `fit_network` and `tensor_ring` are one solver, with labels and holes."""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import tnviz
from tests.support import distance

RING = "aib,bjc,cka->ijk"
BONDS = dict.fromkeys("abc", 2)
SIZES = {"i": 8, "j": 9, "k": 10, "l": 4} | BONDS
COORDS = {"mouse": list("ABCDEFGH"), "nm": np.arange(300, 390, 10), "day": np.arange(1, 11)}


def planted(einsum, seed=0):
    rng = np.random.default_rng(seed)
    shapes = ([SIZES[index] for index in term] for term in einsum.split("->")[0].split(","))
    return np.einsum(einsum, *map(rng.standard_normal, shapes))


def labelled_with_holes(x):
    is_hole = np.random.default_rng(1).random(x.shape) < 0.15
    return xr.DataArray(np.where(is_hole, np.nan, x), COORDS, list(COORDS))


def labels_of(coords):
    return [labels.tolist() for labels in coords.values()]


@pytest.mark.parametrize(
    "einsum", ["ia,ajb,bk->ijk", "ia,ja,ka->ijk", "a,ia,ja,ka->ijk", "iab,jab,ka->ijk", RING]
)
def test_holes_in_a_labelled_network_are_recovered(einsum):
    x = planted(einsum)
    given = labelled_with_holes(x)
    bonds = {bond: size for bond, size in BONDS.items() if bond in einsum}
    fit = tnviz.fit_einsum(given, einsum, bonds)
    assert fit.converged
    assert distance(x, fit.to_tensor()) < 1e-5
    assert fit.dims == tuple(COORDS)
    assert labels_of(fit.coords) == [list(labels) for labels in COORDS.values()]

    network = tnviz.fit_network(given, einsum, bonds)
    assert_allclose(network.contract("ijk"), fit.to_tensor(), atol=1e-10)
    assert list(network.coords) == list("ijk")
    assert labels_of(network.coords) == labels_of(fit.coords)


def test_holes_in_a_labelled_ring_are_recovered():
    x = planted(RING)
    fit = tnviz.tensor_ring(labelled_with_holes(x), 2)
    assert fit.converged
    assert distance(x, fit.to_tensor()) < 1e-5
    assert fit.to_network().physical == tuple(COORDS)
    assert fit.coords["nm"].tolist() == COORDS["nm"].tolist()


def test_a_folded_tensor_keeps_its_labels_and_its_holes_are_recovered():
    x = planted(RING).reshape(8, 90)
    given = labelled_with_holes(x.reshape(8, 9, 10)).values.reshape(x.shape)
    labelled = xr.DataArray(given, {"mouse": COORDS["mouse"]}, ["mouse", "reading"])
    fit = tnviz.fit_einsum(labelled, RING, SIZES)
    assert fit.dims == ("mouse", "reading")
    assert distance(x, fit.to_tensor()) < 1e-5


@pytest.mark.filterwarnings("ignore::tnviz.ConvergenceWarning")
@pytest.mark.parametrize("has_holes", [False, True])
def test_the_ring_takes_the_same_sweeps_as_its_einsum(has_holes):
    x = np.random.default_rng(2).random((8, 9, 10))
    given = labelled_with_holes(x) if has_holes else x
    options = {"seed": 3, "tol": 0, "max_iter": 15}
    seen = []
    ring = tnviz.tensor_ring(given, 2, callback=lambda fit: seen.append(fit.error), **options)
    drawn = tnviz.fit_einsum(given, RING, BONDS, **options)
    assert not ring.converged
    assert_allclose(ring.history, drawn.history)
    assert_allclose(seen, ring.history)
    assert_allclose(ring.to_tensor(), drawn.to_tensor(), atol=1e-8)


@pytest.mark.parametrize("einsum", ["ij,jk,ki->ijk", "ij,kj,kl,li->jilk", "ijk,jkl,li->ijkl"])
@pytest.mark.parametrize("seed", range(3))
def test_signed_cores_that_multiply_entry_by_entry_are_recovered(einsum, seed):
    x = planted(einsum, seed)
    fit = tnviz.fit_einsum(x, einsum, {})
    assert distance(x, np.einsum(einsum, *fit.factors)) < 1e-6


def test_signed_cores_are_recovered_through_noise():
    x = planted("ij,jk,ki->ijk")
    noise = 0.05 * x.std() * np.random.default_rng(1).standard_normal(x.shape)
    assert distance(x, tnviz.fit_einsum(x + noise, "ij,jk,ki->ijk", {}).to_tensor()) < 0.05
