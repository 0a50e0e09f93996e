"""Every figure that the app shows. Each function takes a result and returns a `Figure`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
