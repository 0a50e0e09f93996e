"""Tensor decompositions, tensor networks, the image features built on them, and their figures."""

import lazy_loader

from tnviz._support.errors import ConvergenceWarning, InputError, OpenChoice

# The names in __init__.pyi are imported on first use, because scikit-learn and TensorLy take
# seconds to import and the app's first page needs neither.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# A traceback then shows the name by which a user can catch the error.
InputError.__module__ = __name__
OpenChoice.__module__ = __name__
ConvergenceWarning.__module__ = __name__
