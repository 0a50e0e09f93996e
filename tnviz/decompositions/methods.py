"""The table of decompositions. An entry here reaches every view of /compare, Save and the code."""

from tnviz.decompositions.base.method import Method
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
METHODS = {method.fit.name: method for method in _LISTED}
