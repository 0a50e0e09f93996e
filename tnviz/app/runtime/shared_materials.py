"""The course's data and fits, kept in the app's cache, where lessons and pages share them."""

from tnviz.app.runtime.cache import cached, cached_in_memory
from tnviz.course.materials import Materials

MATERIALS = Materials(keep=cached, keep_data=cached_in_memory)
