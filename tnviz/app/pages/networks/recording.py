"""The steps of a script that make the summands and add them."""

import tnviz
from tnviz.app.pages.networks.summands import Summands
from tnviz.data.dataset import Dataset
from tnviz.experiments.summands import small_shape
from tnviz.networks.addition import NetworkSum
from tnviz.scripts.calls import Call, Code, Step, Variable

_FITTING = """
    images = $images.reshape($shape)
    networks = [
        tnviz.fit_network(image, $einsum, sizes, names=$names, max_iter=max_iter)
        for image, sizes, max_iter in zip(images, $bonds, $max_iters)
    ]
"""
_DRAWING = """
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
    networks = _making(summands, data).defines("networks", z.summands)
    count = len(z.summands)
    has_copies = len(summands.bonds) < count
    added = Code("$networks * $count", networks=networks, count=count) if has_copies else networks
    adding = Call(tnviz.NetworkSum, added, weights=z.weights, order=tuple(z.order))
    return Variable("z", adding, value=z)


def _making(summands: Summands, data: Variable[Dataset] | None) -> Step:
    graph = summands.graph
    sizes = [dict(zip(graph.bonds, sizes, strict=True)) for sizes in summands.bonds]
    bonds: Variable[object] = Variable("bonds", sizes)
    if data is None:
        return Step(
            _DRAWING,
            cores=dict(graph.cores),
            bonds=bonds,
            physical_sizes=dict(zip(graph.output, small_shape(graph), strict=True)),
            seed=summands.seed,
        )
    return Step(
        _FITTING,
        images=data.attribute("images").item(summands.images[: len(sizes)]),
        shape=(len(sizes), *summands.sum.contracted.shape),
        einsum=str(graph),
        names=list(graph.names),
        bonds=bonds,
        max_iters=[fit.max_iter for fit in summands.fits],
    )
