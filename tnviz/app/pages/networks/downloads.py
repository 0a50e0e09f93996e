"""The downloads of /networks."""

from tnviz.app.pages.networks.summands import Summands
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.networks.addition import NAMES, TOTAL
from tnviz.networks.network import TensorNetwork


def of_sum(summands: Summands, tol: float) -> Downloads:
    """List what the page saves, with the sum recompressed to within `tol`."""
    z = summands.sum
    smaller = summands.recompressed(tol)

    def arrays() -> Arrays:
        return z.arrays | smaller.named_arrays("recompressed")

    def rows() -> Rows:
        for name, network, weight in zip(NAMES, z.summands, z.weights, strict=False):
            yield _row(name, network, weight=weight)
        for name, network in ((TOTAL, z.total), ("recompressed", smaller)):
            yield _row(name, network, distance=z.distance(network.contract(z.order)))

    contents = "The cores of every summand and of the sum, and the sum as a tensor"
    used = {"einsum": str(summands.graph), "tolerance": tol, "seed": summands.seed}
    return Downloads(arrays, contents, rows, settings=used)


def _row(
    name: str, network: TensorNetwork, weight: float | None = None, distance: float | None = None
) -> dict[str, object]:
    return {
        "network": name,
        "weight": weight,
        "parameters": network.n_parameters,
        "distance": distance,
        **{f"size_{index}": size for index, size in network.sizes.items()},
    }
