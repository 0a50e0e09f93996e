"""The built-in data, loaded once for all visitors."""

from tnviz.app.runtime.cache import cached_in_memory
from tnviz.data import built_in

orl = cached_in_memory(built_in.orl)
shapes = cached_in_memory(built_in.shapes)
bundled = cached_in_memory(built_in.bundled)
