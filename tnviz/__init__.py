"""Tensor decompositions, tensor networks and the image features built on them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tnviz.comparison.advice import suggest_rank as suggest_rank
    from tnviz.data.dataset import Dataset as Dataset
    from tnviz.data.eth80 import load_eth80 as load_eth80
    from tnviz.data.orl import load_orl as load_orl
    from tnviz.data.own.loading import load_dataset as load_dataset
    from tnviz.data.own.loading import load_tensor as load_tensor
    from tnviz.data.shapes import load_shapes as load_shapes
    from tnviz.data.tensors import planted_tensor as planted_tensor
    from tnviz.decompositions.any_network import fit_network as fit_network
    from tnviz.decompositions.cpd import cpd as cpd
    from tnviz.decompositions.ll1 import ll1 as ll1
    from tnviz.decompositions.tensor_train import tensor_train as tensor_train
    from tnviz.decompositions.tucker import tucker as tucker
    from tnviz.errors import InputError as InputError
    from tnviz.experiments.evaluation import evaluate as evaluate
    from tnviz.features.common_individual import CommonIndividual as CommonIndividual
    from tnviz.features.stacking import TensorStacking as TensorStacking
    from tnviz.features.sum_of_networks import SumOfNetworks as SumOfNetworks
    from tnviz.networks.network import TensorNetwork as TensorNetwork

# Imported on first use: scikit-learn and TensorLy take seconds that the first page need not wait.
_MODULES = {
    "CommonIndividual": "features.common_individual",
    "Dataset": "data.dataset",
    "InputError": "errors",
    "SumOfNetworks": "features.sum_of_networks",
    "TensorNetwork": "networks.network",
    "TensorStacking": "features.stacking",
    "cpd": "decompositions.cpd",
    "evaluate": "experiments.evaluation",
    "fit_network": "decompositions.any_network",
    "ll1": "decompositions.ll1",
    "load_dataset": "data.own.loading",
    "load_eth80": "data.eth80",
    "load_orl": "data.orl",
    "load_shapes": "data.shapes",
    "load_tensor": "data.own.loading",
    "planted_tensor": "data.tensors",
    "suggest_rank": "comparison.advice",
    "tensor_train": "decompositions.tensor_train",
    "tucker": "decompositions.tucker",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'tnviz' has no attribute {name!r}")
    return getattr(import_module(f"tnviz.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
