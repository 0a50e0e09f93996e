"""The steps of a script that make the summands and add them."""

import tnviz
from tnviz.app.pages.networks.summands import Summands
from tnviz.data.dataset import Dataset
from tnviz.experiments.summands import small_shape
from tnviz.networks.addition import NetworkSum
from tnviz.scripts.calls import Call, Code, Step, Variable

_FILLING = """
    cores = $cores
    networks = []
    for number, sizes in enumerate($bonds):
        sizes |= $physical_sizes
        draw = np.random.default_rng([$seed, number]).integers
        networks.append(tnviz.TensorNetwork({
            name: (draw(1, 10, [sizes[index] for index in indices]), tuple(indices))
            for name, indices in cores.items()
        }))
"""


def recorded_sum(summands: Summands, data: Variable[Dataset] | None) -> Variable[NetworkSum]:
    """Record the sum as `z`. Without `data`, its summands are filled with integers."""
    z = summands.sum
    networks = _filled(summands) if data is None else _fitted(summands, data)
    count = len(z.summands)
    has_copies = len(summands.bonds) < count
    added = Code("$networks * $count", networks=networks, count=count) if has_copies else networks
    adding = Call(tnviz.NetworkSum, added, weights=z.weights, order=tuple(z.order))
    return Variable("z", adding, value=z)


def _filled(summands: Summands) -> Variable[object]:
    """Record the distinct summands, filled with integers."""
    graph = summands.graph
    step = Step(
        _FILLING,
        cores=dict(graph.cores),
        bonds=Variable("bonds", _bond_sizes(summands)),
        physical_sizes=dict(zip(graph.output, small_shape(graph), strict=True)),
        seed=summands.seed,
    )
    return step.defines("networks", summands.distinct)


def _fitted(summands: Summands, data: Variable[Dataset]) -> Variable[object]:
    """Record the distinct summands, each fitted to its image."""
    graph = summands.graph
    shape = summands.sum.contracted.shape
    calls = [
        Call(
            tnviz.fit_network,
            data.attribute("images").item(image).method("reshape", shape),
            str(graph),
            sizes,
            names=list(graph.names),
            max_iter=fit.max_iter,
        )
        for image, sizes, fit in zip(
            summands.images, _bond_sizes(summands), summands.fits, strict=False
        )
    ]
    return Variable("networks", calls, value=summands.distinct)


def _bond_sizes(summands: Summands) -> list[dict[str, int]]:
    return [dict(zip(summands.graph.bonds, sizes, strict=True)) for sizes in summands.bonds]
