"""Hands a view's arrays, results and settings to the writers of `io.export`."""

from importlib.metadata import version
from typing import Any, Literal

import numpy as np

from tnviz.app.saving.downloads import Downloads
from tnviz.decompositions.base.fit import Flattened
from tnviz.io.export.arrays import mat_bytes, npz_bytes
from tnviz.io.export.tables import csv_bytes


def npz_file(downloads: Downloads) -> bytes:
    return npz_bytes(_arrays(downloads, "C"), _settings(downloads))


def mat_file(downloads: Downloads) -> bytes:
    return mat_bytes(_arrays(downloads, "F"), _settings(downloads))


def csv_file(downloads: Downloads) -> bytes:
    return csv_bytes(downloads.rows(), _settings(downloads))


def _arrays(downloads: Downloads, order: Literal["C", "F"]) -> dict[str, Any]:
    """Give the view's arrays, with the flattened ones in the order of the file's language."""
    return {
        name: value.in_order(order) if isinstance(value, Flattened) else np.asarray(value)
        for name, value in downloads.arrays().items()
    }


def _settings(downloads: Downloads) -> dict[str, object]:
    settings = dict(downloads.settings)
    if downloads.unfinished:
        settings["jobs_unfinished"] = downloads.unfinished
    settings["made_by"] = f"tnviz {version('tnviz')}"
    return settings
