"""The app's cache of results."""

from tnviz._support.cache import cached as cached
from tnviz._support.cache import cached_by as cached_by
from tnviz._support.cache import cached_in_memory as cached_in_memory
