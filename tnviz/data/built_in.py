"""The built-in data, ready to be shared between visitors. Each call loads it anew."""

from tnviz.data.bundled import BUNDLED
from tnviz.data.dataset import Dataset
from tnviz.data.orl import load_orl
from tnviz.data.shapes import load_shapes
from tnviz.data.tensors import NamedTensor


def orl() -> Dataset:
    return load_orl().freeze()


def shapes() -> Dataset:
    return load_shapes().freeze()


def bundled(name: str) -> NamedTensor:
    return BUNDLED[name].load()
