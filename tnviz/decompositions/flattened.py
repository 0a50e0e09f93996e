"""The truncated SVD of a flattened tensor: what can be done without its structure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, real_array
from tnviz.decompositions.fit import Fit
from tnviz.decompositions.tensor_train import TrainFit, tensor_train
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import cpd_network


@dataclass(frozen=True, eq=False)
class FlatFit(Fit):
    """`factors` are U, with a row for each entry of a slice, and V S. `shape` is the tensor's."""

    shape: tuple[int, ...] = field(repr=False)

    def to_network(self) -> TensorNetwork:
        return cpd_network(self.factors)

    def to_tensor(self) -> Floats:
        return self.part([slice(None)] * len(self.shape))

    def part(self, selection: Sequence[slice]) -> Floats:
        bases, weights = self.factors
        chosen = bases.reshape(*self.shape[:-1], -1)[tuple(selection[:-1])]
        return np.tensordot(chosen, weights[selection[-1]], (-1, -1))


def flattened_svd(x: ArrayLike, rank: int, **options: Any) -> FlatFit:
    """Each slice along the last mode becomes one column. `options` are those of `tensor_train`."""
    tensor = real_array("x", x)

    def flat(train: TrainFit) -> FlatFit:
        return FlatFit(train.vectors, train.error, tensor.shape)

    if callback := options.get("callback"):
        options["callback"] = lambda train: callback(flat(train))
    return flat(tensor_train(tensor.reshape(-1, tensor.shape[-1]), [rank], **options))
