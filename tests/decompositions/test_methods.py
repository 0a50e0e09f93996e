"""A model's declaration says what its function and its fits really do."""

import inspect

import numpy as np
import pytest

import tnviz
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


def test_hasattr_never_raises_and_what_does_not_apply_says_why():
    fits = [each.function(X, **each.arguments(each.smallest(X.shape))) for each in METHODS.values()]
    drawn = tnviz.fit_einsum(X, "ia,ajk->ijk", {"i": 6, "j": 5, "k": 4, "a": 2})
    converted = tnviz.from_tensorly(fits[0].to_tensorly())
    for fit in (*fits, drawn, converted):
        assert {name for name in dir(fit) if hasattr(fit, name)} > {"error", "factors", "shape"}
    assert not hasattr(drawn, "strengths")
    with pytest.raises(tnviz.InputError, match="no factor for each mode"):
        drawn.strengths  # noqa: B018
