"""The app's cache, as it is lent to the course. Lessons and pages so share their data and fits."""

from tnviz.app.runtime.cache import cached, cached_in_memory
from tnviz.course.materials import Materials

MATERIALS = Materials(keep=cached, keep_data=cached_in_memory)
