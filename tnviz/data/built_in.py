"""The built-in data, loaded once for all visitors."""

from tnviz.cache import cached
from tnviz.data.bundled import BUNDLED
from tnviz.data.orl import load_orl
from tnviz.data.shapes import load_shapes
from tnviz.data.tensors import NamedTensor

orl, shapes = cached(load_orl), cached(load_shapes)


@cached
def bundled(name: str) -> NamedTensor:
    return BUNDLED[name][1]()
