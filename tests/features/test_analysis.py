import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from tnviz.features.analysis import cosine_similarity, principal_axes


def test_similarity_means_leave_out_each_item_with_itself():
    result = cosine_similarity(np.array([[1.0, 0], [3, 4], [0, 2]]), np.array([0, 0, 1]))
    assert result.within == pytest.approx(0.6)
    assert result.between == pytest.approx((0 + 0.8) / 2)


def test_the_principal_axes_match_scikit_learn():
    features = np.random.default_rng(0).standard_normal((50, 5)) * [5, 3, 1, 1, 1]
    points, shares = principal_axes(features, 2)
    reference = PCA(2)
    assert_allclose(np.abs(points), np.abs(reference.fit_transform(features)))
    assert_allclose(shares, reference.explained_variance_ratio_)


def test_a_single_feature_lies_on_a_line():
    points, shares = principal_axes(np.array([[1.0], [2], [6]]), 2)
    assert_allclose(points, [[-2, 0], [-1, 0], [3, 0]])
    assert_allclose(shares, [1, 0])
