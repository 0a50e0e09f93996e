"""A program that converts a `.mat` from before v7.3 on stdin to `.npz` on stdout.

SciPy's reader can crash on a damaged file, so it runs in a process of its own. The one argument
lists the variables as JSON. Each is saved under its position, or left out if damaged.
"""

import io
import json
import sys
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.io import loadmat


def _without_cells(values: Any) -> Any:
    """Convert a cell array of texts to an array of texts, and any other to an empty array."""
    if values.dtype.kind != "O":
        return values
    if not all(cell.dtype.kind == "U" and cell.size == 1 for cell in values.flat):
        return np.empty(0, str)
    return np.array([cell.item() for cell in values.flat]).reshape(values.shape)


if __name__ == "__main__":
    file, result = io.BytesIO(sys.stdin.buffer.read()), io.BytesIO()
    arrays = {}
    for position, key in enumerate(json.loads(sys.argv[1])):
        with suppress(Exception):
            arrays[str(position)] = _without_cells(loadmat(file, variable_names=[key])[key])
    np.savez(result, **arrays)
    sys.stdout.buffer.write(result.getbuffer())
