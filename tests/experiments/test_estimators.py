import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import laplacian_kernel
from sklearn.svm import SVC

from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.estimators import KernelSVC, RootSpreadScaler, city_block_distances


@pytest.mark.parametrize(
    ("kernel", "reference"), [("linear", "linear"), ("rbf", "rbf"), ("laplacian", laplacian_kernel)]
)
@pytest.mark.parametrize("step", [1, 50])
def test_the_fast_svm_predicts_as_scikit_learns(faces, kernel, reference, step):
    rows, labels = faces.images.reshape(100, -1)[:, ::step], faces.labels
    ours, theirs = KernelSVC(kernel, C=100), SVC(kernel=reference, C=100, gamma="auto")
    assert_array_equal(*(svm.fit(rows[::4], labels[::4]).predict(rows) for svm in (ours, theirs)))


@pytest.mark.parametrize("width", [1, 27, 7_000, 70_000])
def test_city_block_distances_are_scipys(width):
    rows, columns = np.split(np.random.default_rng(0).standard_normal((30, width)), [19])
    for others in (columns, rows):
        expected = cdist(rows, others, "cityblock")
        assert_allclose(city_block_distances(rows, others), expected, atol=1e-8)


def test_root_spread_scaling_of_known_spreads():
    scaler = RootSpreadScaler().fit(np.array([[-1.0, 1, 5], [1, 19, 5]]))  # sds 1, 9 and 0
    assert_allclose(scaler.transform(np.array([[1.0, 19, 100]])), [[1 / 4, 3 / 4, 0]])


@pytest.mark.parametrize(
    ("kind", "nearest_first", "winner"),
    [
        ("3-nn", [2, 0, 1], 2),
        ("3-nn", [2, 1, 1], 1),
        ("cosine-10-nn", [2, 1, 0, 0, 0, 0, 1, 1, 1, 2], 1),
        ("cosine-10-nn", [1, 1, 1, 1, 2, 0, 0, 0, 0, 0], 0),
    ],
)
def test_neighbours_vote_and_the_nearest_breaks_a_tie(kind, nearest_first, winner):
    rows = np.array([[1.0, 1 + place] for place in range(len(nearest_first))])
    model = ClassifierSpec(kind).build(rows.shape, 0).fit(rows, nearest_first)
    assert model.predict([[1.0, 0]]) == [winner]
