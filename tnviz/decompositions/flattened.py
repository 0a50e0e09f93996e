"""The truncated SVD of a flattened tensor: a baseline that ignores the tensor's structure."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz import palette
from tnviz.checks import Floats, counted, real_tensor, whole_number
from tnviz.data.modes import Modes
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.cpd import CPDFit
from tnviz.decompositions.fit import Diagonal, Fit, Flattened
from tnviz.decompositions.method import MOST_RANK, Method, Ranks, Shape
from tnviz.decompositions.tensor_train import TrainFit, tensor_train
from tnviz.errors import InputError
from tnviz.networks.network import TensorNetwork
from tnviz.networks.topologies import cpd_network


@dataclass(frozen=True, eq=False, repr=False)
class FlatFit(Fit):
    """A truncated SVD. `factors` are U, with a row for each entry of a slice, and V S."""

    tensor_shape: Shape

    name, label, colour = "svd", "Flat SVD", palette.GREY
    term_meaning = "A term is one array the size of a slice, of any rank, with a weight per slice."

    @property
    def shape(self) -> Shape:
        return self.tensor_shape

    @property
    def ranks(self) -> Ranks:
        return (self.factors[0].shape[1],)

    @property
    def diagonal(self) -> Diagonal:
        return Diagonal.of(self.strengths)

    @property
    def arrays(self) -> dict[str, object]:
        return super().arrays | {"svd_factor_1": Flattened(self.factors[0], 0, self.shape[:-1])}

    def factor_number(self, mode: object, argument: str = "mode") -> int:
        if self.modes.number(mode, argument) < len(self.shape) - 1 and len(self.shape) > 2:
            raise InputError(
                f"{argument} is {mode!r}, but a flat SVD keeps only the last mode apart."
            )
        return min(self.modes.number(mode), 1)

    def to_tensorly(self) -> Any:
        """Convert to the `CPTensor` of the flattened matrix."""
        return CPDFit(self.factors, self.error).to_tensorly()

    def _network(self) -> TensorNetwork:
        return cpd_network(self.factors)

    def to_tensor(self) -> Floats:
        return self.part([slice(None)] * len(self.shape))

    def part(self, selection: Sequence[slice]) -> Floats:
        bases, weights = self.factors
        chosen = bases.reshape(*self.shape[:-1], -1)[tuple(selection[:-1])]
        return np.tensordot(chosen, weights[selection[-1]], (-1, -1))


def flat_svd(x: ArrayLike, rank: int, **options: Any) -> FlatFit:
    """Fit a truncated SVD to the matrix whose columns are the slices along x's last mode.

    `options` are those of `tensor_train`.
    """
    tensor, rank = real_tensor(x), whole_number("rank", rank)
    modes = Modes.of(x)

    def flat(train: TrainFit) -> FlatFit:
        labelled = modes if modes.are_labelled else None
        fit = FlatFit(train.vectors, train.error, tensor.shape, labelled_modes=labelled)
        return fit.after(train.history, train.converged)

    if callback := options.get("callback"):
        options["callback"] = lambda train: callback(flat(train))
    return flat(tensor_train(tensor.reshape(-1, tensor.shape[-1]), [rank], **options))


class FlatMethod(Method):
    fit, function = FlatFit, staticmethod(flat_svd)
    remark = "Flat SVD, the reference, takes each slice along the last mode as one vector."
    keywords = ("rank",)

    def rank_names(self, modes: Sequence[str]) -> list[str]:
        return ["Rank"]

    def limits(self, shape: Shape) -> Ranks:
        return (min(math.prod(shape[:-1]), shape[-1], MOST_RANK),)

    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        return ranks[0] * (math.prod(shape[:-1]) + shape[-1])

    def warning(self, tensor: NamedTensor) -> str:
        places, mode = counted(tensor.empty_fibres, "position"), tensor.modes[-1].name
        text = f"cannot estimate the {places} missing all along {mode}, so ignore its values there."
        return f"{self.fit.label} {text}" if tensor.empty_fibres and len(tensor.shape) > 2 else ""
