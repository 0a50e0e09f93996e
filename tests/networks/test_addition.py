import numpy as np
import pytest

from tests.networks.graphs import filled
from tests.support import distance
from tnviz.experiments.summands import folded_shape, max_bond, of_image, of_integers, quick_fit
from tnviz.networks.addition import NetworkSum
from tnviz.networks.examples import TOPOLOGIES
from tnviz.networks.graph import Graph

GRAPHS = {name: graph for name, (_, graph) in TOPOLOGIES.items()}
every = pytest.mark.parametrize("graph", GRAPHS.values(), ids=GRAPHS)


def integers(graph, *sizes):
    summands = (of_integers(graph, [n] * len(graph.bonds), [n]) for n in sizes)
    return NetworkSum(tuple(summands), (1,) * len(sizes), graph.output)


@every
def test_integers_add_exactly_and_a_wrong_tensor_is_noticed(graph):
    addition = integers(graph, 3, 2, 1)
    tensors = (
        np.einsum(str(graph), *map(n.core, n.topology), optimize=True) for n in addition.summands
    )
    assert np.array_equal(addition.contracted, sum(tensors))
    assert addition.distance(addition.contracted) == 0
    assert addition.distance(1.5 * addition.contracted) == pytest.approx(0.5)


@every
def test_weighted_images_add_to_their_blend(graph, shapes):
    sizes = (min(max_bond(graph, 2, shapes.image_shape), 5),) * len(graph.bonds)
    summands = tuple(of_image(shapes, image, graph, sizes).network for image in (0, 300))
    blend = NetworkSum(summands, (0.7, 0.3), graph.output).contracted.reshape(shapes.image_shape)
    assert distance(0.7 * shapes.images[0] + 0.3 * shapes.images[300], blend) < 0.2


@pytest.mark.parametrize("name", ["chain", "tucker", "train", "tree", "lone", "pieces"])
def test_a_planted_network_is_fitted(name):
    topology = GRAPHS[name].cores
    planted, x = filled(topology, np.random.default_rng(0), bond=2)
    graph = Graph.of(topology)
    fit = quick_fit(x, graph, [2] * len(graph.bonds)).network
    assert fit.sizes == planted.sizes
    assert distance(x, fit.contract()) < 1e-5


def test_storage_counts_blocks_dense_cores_and_the_tensor():
    factors = (4 + 5 + 3) * 5
    assert integers(GRAPHS["tucker"], 3, 2).storage == (27 + 8 + factors, 125 + factors, 60)


@pytest.mark.parametrize(
    ("name", "core", "reason"),
    [
        ("chain", "A", "concatenated along a, and share i"),
        ("cpd", "B", "concatenated along r"),
        ("train", "B", "offset along a and b, and share j"),
        ("lone", "A", "added entry by entry"),
    ],
)
def test_each_core_has_its_reason(name, core, reason):
    assert reason in integers(GRAPHS[name], 1, 2).explain_core(core)


@pytest.mark.parametrize(
    ("name", "image", "folded"),
    [
        ("chain", (32, 32, 3), (32, 96)),
        ("tucker", (32, 32, 3), (32, 32, 3)),
        ("tucker", (112, 92, 1), (14, 8, 92)),
        ("train", (7, 5, 1), (7, 1, 1, 5)),
    ],
)
def test_an_image_is_folded_to_the_order_of_the_network(name, image, folded):
    assert folded_shape(GRAPHS[name], image) == folded
