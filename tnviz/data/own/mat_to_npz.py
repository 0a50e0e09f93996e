"""A program that converts a `.mat` from before v7.3 on stdin to `.npz` on stdout.

SciPy's reader can crash on a damaged file, so it runs in a process of its own. The one argument
lists the variables as JSON. The arrays are saved by their position in `names`, which lists them as
in MATLAB: `X`, `study.X` or `set.axisscale{2}`. A damaged variable is left out.
"""

import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from scipy.io import loadmat

_MOST_CELLS = 24


def _arrays(name: str, values: Any) -> Iterator[tuple[str, Any]]:
    """Yield the arrays in a value. A cell array of texts becomes one array of texts."""
    if not isinstance(values, np.ndarray):
        return
    if values.dtype.names:  # a struct or an object
        for field in values.dtype.names if values.size == 1 else ():
            yield from _arrays(f"{name}.{field}", values[field].item())
    elif values.dtype.kind != "O":
        yield name, np.asarray(values)
    elif all(cell.dtype.kind == "U" and cell.size <= 1 for cell in values.flat):
        yield (
            name,
            np.array(["".join(cell.flat) for cell in values.flat], str).reshape(values.shape),
        )
    else:
        yield name, np.empty(0, str)
        for at, cell in enumerate(values.ravel("F") if values.size <= _MOST_CELLS else (), 1):
            yield from _arrays(f"{name}{{{at}}}", cell)


def _variable(file: io.BytesIO, key: str) -> dict[str, Any]:
    """Read a variable's arrays. Those inside a struct get the type that MATLAB declares."""
    arrays = dict(_arrays(key, loadmat(file, variable_names=[key])[key]))
    # MATLAB stores whole doubles in a smaller type. `mat_dtype` undoes that, but it also drops
    # imaginary parts, so only whole numbers are taken from it.
    whole = {name for name, values in arrays.items() if name != key and values.dtype.kind in "iu"}
    if whole:
        declared = _arrays(key, loadmat(file, variable_names=[key], mat_dtype=True)[key])
        arrays.update((name, values) for name, values in declared if name in whole)
    return arrays


if __name__ == "__main__":
    file, result = io.BytesIO(sys.stdin.buffer.read()), io.BytesIO()
    arrays: dict[str, Any] = {}
    for key in json.loads(sys.argv[1]):
        with suppress(Exception):
            arrays.update(_variable(file, key))
    np.savez(result, *arrays.values(), names=np.array(list(arrays), str))
    sys.stdout.buffer.write(result.getbuffer())
