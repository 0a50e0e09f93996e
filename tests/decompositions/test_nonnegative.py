"""`nonnegative=` of LL1 and Tucker. test_constraints.py has the CPD's."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tensorly import tucker_to_tensor
from tensorly.decomposition import non_negative_tucker_hals

import tnviz
from tests.support import distance, labelled
from tnviz.decompositions.solvers.linalg import unit_columns

SHAPE = (14, 12, 10)
MODES = [(0, 1, 2), (0,), (1,), (0, 1), (1, 2)]
every = pytest.mark.parametrize(
    "decompose",
    [
        lambda x, **options: tnviz.ll1(x, 2, 2, **options),
        lambda x, **options: tnviz.tucker(x, 2, **options),
    ],
    ids=["ll1", "tucker"],
)


def planted_factor(rng, size, columns, is_nonnegative):
    """In a non-negative one each column has a row to itself, which makes it unique."""
    if not is_nonnegative:
        return rng.standard_normal((size, columns))
    factor = rng.random((size, columns)) ** 2
    factor[:columns] = np.eye(columns)
    return factor


def planted_ll1(modes):
    rng = np.random.default_rng(0)
    a, b, c = (planted_factor(rng, SHAPE[n], (4, 4, 2)[n], n in modes) for n in range(3))
    return np.einsum("il,jl,kl->ijk", a, b, c.repeat(2, axis=1)), (a, b, c)


def planted_tucker(modes):
    rng = np.random.default_rng(0)
    factors = [planted_factor(rng, SHAPE[n], (3, 3, 2)[n], n in modes) for n in range(3)]
    core = rng.random((3, 3, 2)) ** 3 if len(modes) == 3 else rng.standard_normal((3, 3, 2))
    return np.einsum("abc,ia,jb,kc->ijk", core, *factors), factors


def with_holes(x, share):
    return np.where(np.random.default_rng(1).random(x.shape) < share, np.nan, x)


def worst_cosine(planted, fitted):
    """That of the planted column which is least like any fitted one."""
    cosines = unit_columns(planted).T @ unit_columns(fitted)
    return np.abs(cosines).max(axis=1).min()


@pytest.mark.parametrize("holes", [0, 0.2])
@pytest.mark.parametrize("modes", MODES)
def test_a_planted_ll1_is_recovered_also_in_its_holes(modes, holes):
    x, factors = planted_ll1(modes)
    fit = tnviz.ll1(with_holes(x, holes), 2, 2, nonnegative=modes)
    assert distance(x, fit.to_tensor()) < 1e-6
    assert all(fit.factors[mode].min() >= 0 for mode in modes)
    assert worst_cosine(factors[2], fit.weights) > 0.9999
    assert_allclose(np.linalg.norm(fit.bases, axis=(1, 2)), 1)
    if {0, 1} <= set(modes):  # only then can a term's columns not be mixed
        assert worst_cosine(factors[0], fit.factors[0]) > 0.9999


@pytest.mark.parametrize("holes", [0, 0.2])
@pytest.mark.parametrize("modes", MODES)
def test_a_planted_tucker_is_recovered_also_in_its_holes(modes, holes):
    x, factors = planted_tucker(modes)
    fit = tnviz.tucker(with_holes(x, holes), (3, 3, 2), nonnegative=modes)
    assert distance(x, fit.to_tensor()) < 1e-3
    assert (fit.core.min() >= 0) == (len(modes) == 3)
    for mode, factor in enumerate(fit.factors):
        slices = np.moveaxis(fit.core, mode, 0).reshape(factor.shape[1], -1)
        assert (np.diff(np.linalg.norm(slices, axis=1)) <= 0).all()
        if mode in modes:
            assert factor.min() >= 0
            assert_allclose(np.linalg.norm(factor, axis=0), 1)
            assert worst_cosine(factors[mode], factor) > 0.99
        else:
            assert_allclose(factor.T @ factor, np.eye(factor.shape[1]), atol=1e-12)


def test_tucker_fits_faces_as_well_as_tensorly_and_no_sweep_raises_the_error(orl):
    x = np.moveaxis(orl.images[::20, ::4, ::4, 0], 0, -1).astype(float)
    fit = tnviz.tucker(x, 4, nonnegative=True)
    theirs = non_negative_tucker_hals(x, [4, 4, 4], n_iter_max=15)
    assert tnviz.tucker(x, 4).error < fit.error <= distance(x, tucker_to_tensor(theirs))
    assert np.diff(fit.history).max() < 1e-12


def test_terms_of_unequal_ranks_keep_them():
    a, b, c = planted_ll1((0, 1, 2))[1]
    x = np.einsum("il,jl,kl->ijk", a[:, :3], b[:, :3], c[:, [0, 0, 1]])
    fit = tnviz.ll1(x, 2, [1, 2], nonnegative=True, starts=2)
    assert distance(x, fit.to_tensor()) < 1e-6
    assert tuple(np.linalg.matrix_rank(fit.bases)) == fit.ranks
    assert fit.starts_agreeing == 2


@every
def test_labels_holes_an_empty_sample_and_centring_go_together(decompose):
    x = labelled(with_holes(planted_ll1((0, 1, 2))[0], 0.1))
    x[6] = np.nan
    centred = tnviz.preprocess(x, centre="sample")
    fit = decompose(centred, nonnegative=["emission", "excitation"])
    assert fit.loadings("emission").min(axis=None) >= 0
    assert fit.loadings("sample").loc["mix7"].isna().all()
    residual = (centred - fit.to_xarray()) ** 2
    assert fit.error == pytest.approx(np.sqrt(residual.sum() / (centred**2).sum()).item(), abs=1e-9)
    with pytest.raises(tnviz.InputError, match="centred across 'sample'"):
        decompose(centred, nonnegative=True)


@every
@pytest.mark.parametrize(
    "x",
    [
        np.ones((4, 4, 4)),
        np.pad([[[1.0]]], (0, 3)),
        1e200 * np.ones((2, 2, 2)),
    ],
)
def test_more_columns_than_the_data_can_fill_do_no_harm(decompose, x):
    fit = decompose(x, nonnegative=True)
    assert min(factor.min() for factor in fit.factors) >= 0
    assert fit.error < 1e-3


def test_equal_singular_values_do_no_harm():
    x = np.eye(4)[..., None].repeat(2, 2)
    # Two terms of rank 2 hold all four ones of a slice, and a Tucker core of size 2 holds two.
    assert tnviz.ll1(x, 2, 2, nonnegative=True).error < 1e-3
    assert tnviz.tucker(x, 2, nonnegative=True).error == pytest.approx(0.5**0.5, abs=1e-3)


@pytest.mark.parametrize(
    "decompose", [lambda x, **o: tnviz.cpd(x, 2, **o), lambda x, **o: tnviz.ll1(x, 2, 2, **o)]
)
def test_nonnegative_weights_are_the_last_of_the_nonnegative_modes(decompose):
    x = planted_ll1((1, 2))[0]
    for others in ([], [1]):
        by_flag = decompose(x, nonnegative=others, nonnegative_weights=True, max_iter=20)
        by_list = decompose(x, nonnegative=[*others, 2], max_iter=20)
        assert_array_equal(by_flag.to_tensor(), by_list.to_tensor())
