import numpy as np
import pytest
from numpy.testing import assert_allclose
from tensorly import tr_to_tensor
from tensorly.decomposition import tensor_ring_als

import tnviz
from tests.support import distance
from tnviz.networks.least_squares import Sweeper, dense_graph
from tnviz.networks.topologies import ring_graph

RANKS = (2, 3, 2)
SHAPES = pytest.mark.parametrize("shape", [(9, 8, 7), (40, 36, 30)], ids=["small", "large"])


def planted_ring(shape):
    rng = np.random.default_rng(0)
    bonds = zip(RANKS, shape, np.roll(RANKS, -1), strict=True)
    return np.einsum("aib,bjc,cka->ijk", *map(rng.standard_normal, bonds))


@SHAPES
def test_a_planted_ring_is_recovered(shape):
    x = planted_ring(shape)
    fit = tnviz.tensor_ring(x, RANKS, max_iter=300)
    assert max(fit.error, distance(x, fit.to_tensor())) < 1e-4
    assert [core.shape for core in fit.factors] == [
        (2, shape[0], 3),
        (3, shape[1], 2),
        (2, shape[2], 2),
    ]
    assert_allclose(np.einsum("aib,bjc,cka->ijk", *fit.factors), fit.to_tensor(), atol=1e-10)


@pytest.mark.parametrize("shape", [(9, 8, 7), (5, 6, 4, 3)])
def test_a_sweep_is_tensorlys_from_the_same_cores(shape):
    x = np.random.default_rng(1).random(shape)
    seen = []
    tensor_ring_als(
        x,
        [2] * (len(shape) + 1),
        n_iter_max=1,
        random_state=3,
        callback=lambda cores, _: seen.append(list(cores)),
    )
    graph = ring_graph(len(shape))
    start = dict(zip(graph.names, seen[0], strict=True))
    sizes = graph.sizes_of(start)
    sweeper = Sweeper(graph, sizes, [(dense_graph(graph.output), sizes)])
    cores, gain = sweeper.sweep(start, [{"X": x}])
    theirs = tr_to_tensor(seen[1])
    assert_allclose(sweeper.rebuild(cores), theirs, atol=1e-6)
    assert np.square(x).sum() - gain == pytest.approx(np.square(x - theirs).sum())


@pytest.mark.parametrize("rank", [2, 4])
def test_faces_are_fitted_as_well_as_by_tensorly(orl, rank):
    x = orl.images[::20, ::4, ::4, 0].astype(float)
    theirs = tensor_ring_als(x, [rank] * 4, "normal_eq", n_iter_max=50, random_state=0)
    assert tnviz.tensor_ring(x, rank).error < 1.002 * distance(x, tr_to_tensor(theirs))


@pytest.mark.parametrize("shape", [(40, 36, 30), (200, 101, 2)])
def test_bonds_that_a_large_tensor_cannot_fill_are_harmless(shape):
    x = np.ones(shape)
    errors = []
    fit = tnviz.tensor_ring(x, 3, callback=lambda sweep: errors.append(sweep.error))
    assert max(fit.error, distance(x, fit.to_tensor())) < 1e-6
    assert (np.diff(errors) < 1e-6).all()
