"""Where the files that ship with tnviz are, and where it caches."""

import os
from pathlib import Path

from tnviz.imports import importing

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds the clone's top-level files in _bundled, so both have the same layout.
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

APP_SCRIPT = _ROOT / "app.py"
SAMPLE_DATA = _ROOT / "sample_data"


def cache_folder() -> Path:
    """Give `TNVIZ_CACHE` if it is set, and otherwise the platform's cache folder."""
    with importing:
        import pooch  # slow to import, and only ETH-80 needs it

    return Path(os.environ.get("TNVIZ_CACHE") or pooch.os_cache("tnviz")).expanduser()
