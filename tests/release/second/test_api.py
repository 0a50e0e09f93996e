import inspect
import json
import math
import warnings
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest
import xarray

import tnviz

SIGNATURES = json.loads((Path(__file__).parent / "files/signatures.json").read_text("utf-8"))
X = xarray.DataArray(
    tnviz.planted_tensor(2, 0.05)[:36:3, :30:3, :24:3],
    {"sample": range(12), "emission": range(300, 400, 10), "excitation": range(250, 330, 10)},
)
OF_EVERY_FIT = (
    "error shape ranks n_parameters to_tensor to_network transform strengths factors dims coords "
    "loadings to_xarray history converged to_tensorly"
)


def has(result, names):
    return set(names.split()) <= set(dir(result))


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_released_call_still_binds_with_its_defaults(name):
    released = eval(f"lambda {SIGNATURES[name]}: None", {"inf": math.inf})
    then = inspect.signature(released).parameters
    now = inspect.signature(attrgetter(name)(tnviz)).parameters
    for position, old in enumerate(then.values()):
        new = now[old.name]
        assert new.kind in (old.kind, old.POSITIONAL_OR_KEYWORD)
        assert old.default in (old.empty, new.default)
        is_named = old.kind in (old.KEYWORD_ONLY, old.VAR_KEYWORD)
        assert is_named or list(now).index(old.name) == position
    for added in (now[name] for name in now.keys() - then):
        assert added.default is not added.empty or added.kind == added.VAR_KEYWORD


@pytest.mark.parametrize(
    ("method", "ranks", "shapes"),
    [
        ("cpd", [2], [(12, 2), (10, 2), (8, 2)]),
        ("ll1", [2, 1], [(12, 2), (10, 2), (8, 2)]),
        ("tucker", [2], [(12, 2), (10, 2), (8, 2)]),
        ("tensor_train", [2], [(1, 12, 2), (2, 10, 2), (2, 8, 1)]),
        ("tensor_ring", [[1, 2, 2]], [(1, 12, 2), (2, 10, 2), (2, 8, 1)]),
        ("flat_svd", [2], [(120, 2), (8, 2)]),
    ],
)
def test_a_labelled_fit_keeps_its_parts(method, ranks, shapes):
    seen = []
    fit = getattr(tnviz, method)(X, *ranks, tol=1e-3, max_iter=100, callback=seen.append)
    assert seen
    assert has(fit, OF_EVERY_FIT)
    assert [factor.shape for factor in fit.factors] == shapes
    assert fit.dims == fit.to_xarray().dims == X.dims
    assert fit.loadings("excitation").index.tolist() == X.excitation.values.tolist()
    assert "excitation" in fit.to_network().coords


def test_the_checks_of_a_cpd_keep_their_parts():
    fit = tnviz.cpd(X, 2, starts=2)
    assert fit.starts_agreeing == 2
    assert list(fit.loadings("sample", scale="emission")) == ["term 1", "term 2"]
    assert fit.transform(X[:3], mode="sample").shape == (3, 2)
    assert list(tnviz.outliers(fit, X)) == ["leverage", "residual"]
    assert list(tnviz.cross_validate(X, [1, 2])) == ["train_error", "test_error"]
    halves = tnviz.split_half(X, 2)
    assert isinstance(halves, float)
    assert has(halves, "halves agreements")
    advice = tnviz.suggest_rank(X, highest=4)
    assert has(advice, "rank verdict reason summary details evidence is_clear")
    assert tnviz.from_tensorly(fit.to_tensorly(), X).error == pytest.approx(fit.error)
    assert issubclass(tnviz.ConvergenceWarning, Warning)


def test_einsums_keep_their_parts():
    plan = tnviz.contraction("ab,bc,cd->ad", (10, 30), (30, 5), (5, 60))
    assert (plan.multiplications, plan.is_optimal) == (4500, True)
    assert has(plan, "steps largest order run results shapes")
    assert has(plan.steps[0], "pair einsum shape size multiplications")
    with warnings.catch_warnings(action="ignore", category=tnviz.ConvergenceWarning):
        fit = tnviz.fit_einsum(
            X.values, "ia,ajb,bk->ijk", {"i": 12, "j": 10, "k": 8, "a": 2, "b": 2}
        )
    assert has(fit, "error n_parameters to_tensor")
    assert has(tnviz.split_core(X.values, fit, "B", "j"), "singular_values errors at")
    assert has(tnviz.NetworkSum([tnviz.cpd(X, 2).to_network()] * 2), "total")


def test_a_figure_keeps_its_methods():
    figure = tnviz.plot.factors(tnviz.cpd(X, 2))
    assert isinstance(figure, tnviz.plot.Figure)
    assert has(figure, "save to_bytes to_matplotlib to_plotly show")


@pytest.mark.parametrize("name", ["kinetic", "il2", "serology"])
def test_a_bundled_tensor_keeps_its_name(name):
    assert np.ndim(tnviz.load_bundled(name)) >= 3
