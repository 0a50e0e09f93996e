"""Other libraries' decompositions as our fits, and ours in TLViz."""

import numpy as np
import pytest
import tensorly.decomposition as theirs
import tlviz
from numpy.testing import assert_allclose

import tnviz
from tests.support import distance, labelled
from tnviz import plot
from tnviz.plot.spec.kinds import Chart

X = labelled(np.random.default_rng(0).random((8, 7, 6)))
MADE = {
    "CPD": lambda: theirs.parafac(X.values, 3, normalize_factors=True, random_state=0),
    "Tucker": lambda: theirs.non_negative_tucker(X.values, [2, 3, 2], 20, random_state=0),
    "Tensor train": lambda: theirs.tensor_train(X.values, [1, 3, 2, 1]),
    "Tensor ring": lambda: theirs.tensor_ring(X.values, [2, 2, 3, 2]),
}


@pytest.mark.parametrize("label", MADE)
def test_each_kind_becomes_a_fit_and_is_drawn(label):
    made = MADE[label]()
    fit = tnviz.from_tensorly(made, X)
    assert (fit.label, fit.dims) == (label, X.dims)
    assert fit.error == pytest.approx(distance(X.values, made.to_tensor()))
    terms = [fit.term(number).to_tensor() for number in range(len(fit.strengths))]
    assert_allclose(fit.strengths, [np.linalg.norm(term) for term in terms])
    assert_allclose(tnviz.from_tensorly(list(made)).to_tensor(), made.to_tensor())
    assert len(list(plot.factors(made).find(Chart))) == 3
    for figure in (plot.diagram(made), plot.core(made), plot.terms(X, made)):
        assert figure.to_bytes("html")
    assert f"{fit.error:.3f}" in plot.compare(X, [made]).to_bytes("html").decode()


def test_tlviz_takes_our_fit_and_we_take_its_labels():
    fit = tnviz.cpd(X, 3)
    cp = tlviz.postprocessing.postprocess(fit.to_tensorly(), X)
    assert tlviz.model_evaluation.relative_sse(cp, X) == pytest.approx(fit.error**2)
    assert_allclose(tnviz.outliers(fit, X), tlviz.outliers.compute_outlier_info(cp, X))
    back = tnviz.from_tensorly(cp)
    assert back.loadings("emission").index.equals(X.indexes["emission"])
    assert_allclose(back.to_tensor(), fit.to_tensor())


@pytest.mark.parametrize(
    ("made", "message"),
    [
        ("cp", "must hold real numbers"),
        (3, "This int cannot be converted to a fit"),
        ((None, [np.ones((8, 2)), np.ones((7, 3))]), "the shapes of its parts match"),
        ([np.ones((1, 8, 2)), np.ones((3, 7, 1))], "the shapes of its parts match"),
        (
            (None, [np.ones((8, 2))] * 3),
            "x is 8 × 7 × 6, but the model was fitted to a tensor of 8 × 8 × 8",
        ),
    ],
)
def test_anything_else_is_refused(made, message):
    with pytest.raises(tnviz.InputError, match=message):
        tnviz.from_tensorly(made, X)
