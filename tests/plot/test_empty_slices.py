"""Every figure of a fit leaves out the slices that had no data."""

import re
from functools import partial

import numpy as np
import pytest

import tnviz
from tests.support import labelled
from tnviz import plot

X = labelled(tnviz.planted_tensor(2, 0.1)[:36:3, :30:3, :24:3])
X[2] = X[:, 0] = X[..., 7] = np.nan
MODELS = [tnviz.cpd, partial(tnviz.ll1, rank=2), tnviz.tucker, tnviz.tensor_train, tnviz.flat_svd]


@pytest.mark.parametrize("is_labelled", [True, False])
@pytest.mark.parametrize("model", MODELS)
def test_no_figure_fails_or_writes_nan(model, is_labelled):
    x = X if is_labelled else X.values
    fit = model(x, 2)
    figures = [plot.compare(x, [fit]), plot.terms(x, fit), plot.factors(fit), plot.core(fit)]
    figures += [plot.residual(x, fit), plot.rising_rank(x, [model(x, 1), fit])]
    if model is tnviz.cpd:
        figures += [plot.replay(x, model, rank=2), plot.components(fit)]
        figures += [plot.split_half(tnviz.split_half(x, 2), like=fit)]
        figures += [plot.outliers(tnviz.outliers(fit, x)), plot.singular_values(x)]
    for figure in figures:
        markup = re.sub(r'"data:[^"]*"', "", figure.to_bytes("svg").decode())
        assert not re.search(r"\bnan\b", markup, re.IGNORECASE)


def test_a_sample_without_data_has_no_point_among_the_scores():
    scores = plot.factors(tnviz.cpd(X, 1)).to_plotly().data[0]
    assert np.isfinite(np.array(scores.y, float)).sum() == len(X) - 1
