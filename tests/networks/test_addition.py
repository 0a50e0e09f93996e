import numpy as np
import pytest

from tests.networks.graphs import filled
from tests.support import distance
from tnviz.decompositions.any_network import quick_fit
from tnviz.experiments.summands import folded_shape, largest_bond, of_image, of_integers
from tnviz.networks.addition import NetworkSum
from tnviz.networks.equations import Equation
from tnviz.networks.examples import TOPOLOGIES

EQUATIONS = {name: equation for name, (_, equation) in TOPOLOGIES.items()}
every = pytest.mark.parametrize("equation", EQUATIONS.values(), ids=EQUATIONS)


def integers(equation, *sizes):
    summands = (of_integers(equation, [n] * len(equation.bonds), [n]) for n in sizes)
    return NetworkSum(tuple(summands), (1,) * len(sizes), equation.output)


@every
def test_integers_add_exactly_and_a_wrong_tensor_is_noticed(equation):
    addition = integers(equation, 3, 2, 1)
    tensors = (
        np.einsum(str(equation), *map(n.core, n.topology), optimize=True) for n in addition.summands
    )
    assert np.array_equal(addition.contracted, sum(tensors))
    assert addition.distance(addition.contracted) == 0
    assert addition.distance(1.5 * addition.contracted) == pytest.approx(0.5)


@every
def test_weighted_images_add_to_their_blend(equation, shapes):
    sizes = (min(largest_bond(equation, 2, shapes.image_shape), 5),) * len(equation.bonds)
    summands = tuple(of_image(shapes, image, equation, sizes).network for image in (0, 300))
    blend = NetworkSum(summands, (0.7, 0.3), equation.output).contracted.reshape(shapes.image_shape)
    assert distance(0.7 * shapes.images[0] + 0.3 * shapes.images[300], blend) < 0.2


@pytest.mark.parametrize("name", ["chain", "tucker", "train", "tree", "lone", "pieces"])
def test_a_planted_network_is_fitted(name):
    topology = EQUATIONS[name].topology
    planted, x = filled(topology, np.random.default_rng(0), bond=2)
    equation = Equation.of(topology.values(), planted.physical, tuple(topology))
    fit = quick_fit(x, equation, dict.fromkeys(equation.bonds, 2)).network
    assert fit.sizes == planted.sizes
    assert distance(x, fit.contract()) < 1e-5


def test_storage_counts_blocks_dense_cores_and_the_tensor():
    factors = (4 + 5 + 3) * 5
    assert integers(EQUATIONS["tucker"], 3, 2).storage == (27 + 8 + factors, 125 + factors, 60)


@pytest.mark.parametrize(
    ("name", "core", "reason"),
    [
        ("chain", "A", "concatenated along a, while they share i"),
        ("cpd", "B", "concatenated along r"),
        ("train", "B", "offset along a and b, while they share j"),
        ("lone", "A", "added entry by entry"),
    ],
)
def test_each_core_has_its_reason(name, core, reason):
    assert reason in integers(EQUATIONS[name], 1, 2).explain_core(core)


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
    assert folded_shape(EQUATIONS[name], image) == folded
