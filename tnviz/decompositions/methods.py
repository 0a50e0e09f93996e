"""The table of models. An entry reaches /compare, Save and the code, and /analyse if it can."""

from tnviz.decompositions.base.method import Check, Method
from tnviz.decompositions.cpd import CPDMethod
from tnviz.decompositions.flattened import FlatMethod
from tnviz.decompositions.ll1 import LL1Method
from tnviz.decompositions.tensor_ring import RingMethod
from tnviz.decompositions.tensor_train import TrainMethod
from tnviz.decompositions.tucker import TuckerMethod

_LISTED: list[Method] = [
    CPDMethod(),
    LL1Method(),
    TuckerMethod(),
    TrainMethod(),
    RingMethod(),
    FlatMethod(),
]
METHODS = {method.name: method for method in _LISTED}
# The model whose rank `suggest_rank` suggests.
ADVISED = next(method for method in _LISTED if Check.RANK_ADVICE in method.checks)
