"""A model's declaration says what its function and its fits really do."""

import inspect

import numpy as np
import pytest

import tnviz
from tests.support import labelled
from tnviz.decompositions.base.method import Check, Option, TermsMethod
from tnviz.decompositions.methods import METHODS

X = np.random.default_rng(0).random((6, 5, 4))


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_the_declared_options_and_ranks_are_the_functions(method):
    parameters = inspect.signature(method.function).parameters
    assert method.options == {option for option in Option if option in parameters}
    assert (Check.SPLIT_HALVES in method.checks) == isinstance(method, TermsMethod)
    ranks = method.smallest(X.shape)
    assert len(method.rank_names("abc")) == len(method.largest(X.shape)) == len(ranks)
    assert method.function(X, *method.arguments(ranks).values()).model_ranks == ranks


def with_holes(x):
    """Take one entry and one whole sample, and centre the rest, which gives a fit offsets."""
    x = x.copy()
    x[0, 0, 0] = np.nan
    x[2] = np.nan
    return tnviz.preprocess(x, centre=0)


def fit_chain(x):
    return tnviz.fit_einsum(x, "ia,ajk->ijk", {"i": 6, "j": 5, "k": 4, "a": 2}, max_iter=3)


@pytest.mark.filterwarnings("ignore:x is wholly missing", "ignore::tnviz.ConvergenceWarning")
@pytest.mark.parametrize(
    "x",
    [X, labelled(X), with_holes(X), with_holes(labelled(X))],
    ids=["plain", "labelled", "plain with holes", "labelled with holes"],
)
def test_hasattr_never_raises(x):
    fits = [
        method.function(x, **method.arguments(method.smallest(X.shape)), max_iter=3)
        for method in METHODS.values()
    ]
    converted = [tnviz.from_tensorly(fit.to_tensorly()) for fit in fits]
    first_shared = tnviz.ll1(x, 2, [2, 1], shared=0, max_iter=3)
    chain = fit_chain(x)
    every_fit = [*fits, *converted, first_shared, chain]
    names = {name for fit in every_fit for name in dir(fit)}
    for fit in every_fit:
        present = {name for name in names if hasattr(fit, name)}
        assert present > {"error", "factors", "shape", "ranks", "n_parameters"}
        assert ("strengths" in present) == (fit is not chain)


def test_what_does_not_apply_to_a_fit_says_why():
    with pytest.raises(tnviz.InputError, match="does not have one factor matrix for each mode"):
        fit_chain(X).strengths  # noqa: B018
