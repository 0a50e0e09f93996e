"""The built-in data, loaded once for all visitors."""

from tnviz._support.cache import cached_in_memory
from tnviz.data.bundled import BUNDLED
from tnviz.data.dataset import Dataset
from tnviz.data.orl import load_orl
from tnviz.data.shapes import load_shapes
from tnviz.data.tensors import NamedTensor


@cached_in_memory
def orl() -> Dataset:
    return load_orl().freeze()


@cached_in_memory
def shapes() -> Dataset:
    return load_shapes().freeze()


@cached_in_memory
def bundled(name: str) -> NamedTensor:
    return BUNDLED[name][1]()
