import numpy as np
import pytest
from scipy.optimize import nnls

from tnviz.decompositions.solvers.linalg import weights_on


@pytest.mark.parametrize("count", [1, 2, 3, 4])
def test_non_negative_weights_are_those_of_scipy(count):
    rng = np.random.default_rng(count)
    bases, samples = rng.normal(0.5, 1, (count, 9)), rng.normal(0.3, 1, (200, 9))
    expected = [nnls(bases.T, each)[0] for each in samples]
    assert np.allclose(weights_on(bases, samples, nonnegative=True), expected)
