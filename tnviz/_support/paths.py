"""Where the files that ship with tnviz are, and where it caches."""

import os
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_dir

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds the clone's top-level files in _bundled, so both have the same layout.
_ROOT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent

APP_SCRIPT = _ROOT / "app.py"
START_CONFIG = _ROOT / ".streamlit" / "config.toml"
SAMPLE_DATA = _ROOT / "sample_data"


def cache_folder() -> Path:
    """Give `TNVIZ_CACHE` if it is set, and otherwise the platform's cache folder."""
    return Path(os.environ.get("TNVIZ_CACHE") or user_cache_dir("tnviz")).expanduser()


def plotly_script() -> Path:
    """Find plotly's JavaScript without importing the package."""
    spec = find_spec("plotly")
    assert spec and spec.origin  # noqa: PT018
    return Path(spec.origin).with_name("package_data") / "plotly.min.js"
