"""The built-in data, loaded once for all visitors."""

from tnviz.cache import cached_in_memory
from tnviz.data.bundled import BUNDLED
from tnviz.data.orl import load_orl
from tnviz.data.shapes import load_shapes
from tnviz.data.tensors import NamedTensor

orl, shapes = cached_in_memory(load_orl), cached_in_memory(load_shapes)


@cached_in_memory
def bundled(name: str) -> NamedTensor:
    return BUNDLED[name][1]()
