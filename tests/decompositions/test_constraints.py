"""The CPD with non-negative modes, holes, several starts and an earlier fit."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat
from scipy.optimize import nnls

import tnviz
from tests.support import distance, labelled
from tnviz import InputError, cpd
from tnviz.decompositions.solvers.agreement import agreement
from tnviz.decompositions.solvers.holes import Holes
from tnviz.decompositions.solvers.target import Target


def planted(shape=(12, 14, 9), rank=3, signed=(), seed=0):
    rng = np.random.default_rng(seed)
    factors = [rng.standard_normal((size, rank)) for size in shape]
    factors = [each if mode in signed else each.clip(0) for mode, each in enumerate(factors)]
    factors[0] = factors[0] * np.geomspace(1, 0.2, rank)
    letters = "ijkl"[: len(shape)]
    return np.einsum(f"{'r,'.join(letters)}r->{letters}", *factors), factors


def peaks(fit):
    return sorted(fit.loadings("emission").idxmax())


def test_amino_acids(measured, real_files):
    x, known = measured("claus"), loadmat(real_files / "claus.mat")["y"]
    fit = cpd(x, 3, nonnegative=True)
    assert (round(fit.error, 5), peaks(fit)) == (0.02514, [286, 305, 358])
    scores = cpd(x, 3).loadings("sample")
    assert np.corrcoef(scores.T, known.T)[:3, 3:].max(axis=1).min() > 0.998
    holed = x.where(x.emission.astype(int) - x.excitation.astype(int) > 10)
    assert round(cpd(holed, 3).error, 5) == 0.01743


@pytest.mark.parametrize("seed", range(3))
def test_sugar(measured, seed):
    fit = cpd(measured("sugar"), 4, nonnegative=True, seed=seed)
    assert (fit.error < 0.0343, peaks(fit)) == (True, [324.5, 360.5, 401, 446])


@pytest.mark.parametrize("shape", [(12, 14, 9), (7, 12, 8, 9)])
@pytest.mark.parametrize("signed", [(), (0,), (0, 2), (0, 1, 2, 3)])
@pytest.mark.parametrize("holes", ["none", "scattered", "block"])
def test_planted_terms_and_the_holes_are_recovered(shape, signed, holes):
    whole, factors = planted(shape, signed=signed)
    x, constrained = whole.copy(), [mode for mode in range(len(shape)) if mode not in signed]
    if holes == "block":
        x[:, :5, :3] = np.nan
    x[np.random.default_rng(1).random(shape) < 0.3 * (holes == "scattered")] = np.nan
    fit = cpd(x, 3, nonnegative=constrained)
    assert all(fit.factors[mode].min() >= 0 for mode in constrained)
    assert distance(whole, fit.to_tensor()) < 1e-5
    assert agreement(factors, fit.factors) > 0.9999


@pytest.mark.parametrize(("rank", "ridge"), [(3, 0), (3, 0.01), (17, 0.01)])
def test_each_row_is_the_best_non_negative_one_on_its_entries_and_guesses(rank, ridge, monkeypatch):
    weight = 0.05
    monkeypatch.setattr(Holes, "weight", lambda *_: weight)
    rng = np.random.default_rng(0)
    x = np.where(rng.random((9, 8, 7)) < 0.8, rng.random((9, 8, 7)) ** 3, np.nan)
    a, b, c = cpd(x, rank, nonnegative=True, ridge=ridge, tol=1e-10, max_iter=20000).factors
    assert min(a.min(), b.min(), c.min()) >= 0
    design = np.einsum("ir,jr->ijr", a, b)
    target = Target.of(x)
    roots = np.sqrt(np.where(np.isnan(x), weight, 1))
    wanted = roots * target.values * target.scale
    for k, row in enumerate(c):
        weighted = (roots[..., k, None] * design).reshape(-1, rank)
        stacked = np.vstack([weighted, np.sqrt(ridge) * np.eye(rank)])
        assert_allclose(row, nnls(stacked, np.append(wanted[..., k], [0] * rank))[0], atol=2e-3)


def test_starts_agree_at_the_true_rank_and_not_beyond_it():
    x = tnviz.planted_tensor(3, 0.3)
    right, wrong = cpd(x, 3, starts=5), cpd(x, 6, starts=5)
    assert (right.starts, right.starts_agreeing, wrong.starts_agreeing) == (5, 5, 1)
    assert "5 of 5 starts agree" in repr(right)
    assert wrong.error < cpd(x, 6).error


def test_init_continues_a_fit_even_of_other_samples_or_constraints():
    x = labelled(planted()[0] + 0.01 * np.random.default_rng(1).random((12, 14, 9)))
    short = cpd(x, 3, max_iter=2)
    fit = cpd(x, 3, init=short)
    assert fit.history[0] < short.error
    assert fit.error == pytest.approx(cpd(x, 3).error, rel=1e-3)
    for other in (x.drop_sel(sample="mix2"), x.transpose()):
        again = cpd(other, 3, init=fit, nonnegative=True)
        assert again.history[0] < 1.1 * cpd(other, 3, nonnegative=True).error


def test_the_scale_is_in_the_samples_or_the_chosen_mode_and_spectra_point_up():
    x = labelled(planted(signed=(0,))[0])
    fit = cpd(x, 3)
    for scale, carrier in ((None, "sample"), (1, "emission"), ("excitation", "excitation")):
        tables = {dim: fit.loadings(dim, scale) for dim in x.dims}
        assert_allclose(np.einsum("ir,jr,kr->ijk", *tables.values()), x, atol=1e-6)
        for dim, table in tables.items():
            assert_allclose(np.linalg.norm(table, axis=0), fit.strengths if dim == carrier else 1)
            assert dim == "sample" or table.min(axis=None) > -1e-6
    assert_allclose(fit.transform(x[:2]), fit.loadings("sample")[:2], atol=1e-6)
    assert_allclose(fit.transform(x[3]), fit.loadings("sample")[3:4], atol=1e-6)
    plain = cpd(x.values, 3)
    assert_allclose(plain.loadings(-1), plain.weights)


def test_a_mode_may_be_named_like_a_bond():
    x = labelled(planted()[0]).rename(emission="r")
    network = cpd(x, 3).to_network()
    assert network.topology["B"] == ("r", "r'")
    assert_allclose(network.contract(x.dims), x, atol=1e-6)
    with pytest.raises(InputError, match="'r' has different labels"):
        network + cpd(x.assign_coords(r=x.r + 1), 3).to_network()


X = labelled(planted()[0])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: cpd(X, 2, nonnegative=["time"]), "'time', but there is no such .* 'emission'"),
        (lambda: cpd(X.values, 2, nonnegative="sample"), "have no names: they are numbered 0 to 2"),
        (lambda: cpd(X, 2).loadings(3), "mode is 3, but there is no such mode"),
        (lambda: cpd(-X, 2, nonnegative=True), "Negative entries hold 100%"),
        (lambda: cpd(X - X.mean("sample"), 2, nonnegative=True), "centred across 'sample'"),
        (lambda: cpd(X, 2, nonnegative=[True, False, True]), "by name or number"),
        (lambda: cpd(X.to_dataset(name="counts"), 2), r"such as x\['counts'\]"),
        (lambda: cpd(X, 2, starts=0), "starts is 0"),
        (lambda: cpd(X, 2, init=cpd(X, 3)), "init has 3 terms, but rank is 2"),
        (lambda: cpd(X, 2, init="svd"), "init is a str"),
        (
            lambda: cpd(X.values[1:], 2, init=cpd(X, 2)),
            "x is 11 × 14 × 9, but the model was fitted",
        ),
        (lambda: tnviz.tucker(X, 2).loadings(0, scale=1), "keeps its scale in its cores"),
        (lambda: tnviz.flat_svd(X, 2).loadings("emission"), "all modes except the last"),
        (lambda: cpd(X, 2).transform(X.sortby("excitation")), "different labels along 'excit"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_much_negative_data_get_a_warning():
    with pytest.warns(UserWarning, match="Negative entries hold [34].%"):
        cpd(tnviz.planted_tensor(3), 3, nonnegative=True)


@pytest.mark.parametrize(
    ("name", "holds_samples"),
    [("Samples", True), ("patient_id", True), ("sample rate", False), ("image row", False)],
)
def test_the_samples_mode_is_known_by_its_name_or_else_is_the_first(name, holds_samples):
    x = X.rename(sample="mixture", excitation=name)
    fit, at = cpd(x, 3), 2 if holds_samples else 0
    assert_allclose(fit.transform(x), fit.loadings(at, scale=at), atol=1e-5)


def test_pandas_times_and_gaps_are_taken():
    times = pd.date_range("2024-03-01 12:00", periods=3, tz="Asia/Tokyo")
    table = pd.DataFrame(
        [[1, 2], [2, None], [3, 6]], times, pd.to_timedelta([0, 90], "min"), "Int64"
    )
    fit = cpd(table, 1)
    assert fit.to_tensor()[1, 1] == pytest.approx(4, abs=1e-3)
    assert fit.modes[0].texts[0] == "2024-03-01T12:00"
    assert fit.modes[1].extent == "column (0 to 90 min)"
