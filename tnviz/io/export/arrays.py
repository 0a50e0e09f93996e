"""Named arrays as a NumPy .npz or a MATLAB .mat, with their settings as JSON."""

import io
import json
import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import importing

_FORMAT = 3
# The data types and array classes of MATLAB's level 5 files.
_MI_INT8 = 1
_MI_INT32 = 5
_MI_UINT32 = 6
_MI_MATRIX = 14
_MI_UTF16 = 17
_MI_UTF32 = 18
_MX_CELL = 1
_MX_CHAR = 4


def npz_bytes(arrays: Mapping[str, NDArray[Any]], settings: Mapping[str, object]) -> bytes:
    file = io.BytesIO()
    variables: dict[str, Any] = {**arrays, "settings": _settings_json(settings)}
    np.savez(file, **variables)
    return file.getvalue()


def mat_bytes(arrays: Mapping[str, NDArray[Any]], settings: Mapping[str, object]) -> bytes:
    """Write texts as cell arrays, and whole numbers as doubles."""
    with importing:
        from scipy.io import savemat

    numbers: dict[str, object] = {}
    cell_arrays = []
    for name, array in arrays.items():
        if array.dtype.kind == "U":
            cell_arrays.append(_cell_array(name, array))
        elif array.dtype.kind in "iu":
            # MATLAB rounds every quotient of integers, and multiplies no matrices of them.
            numbers[name] = array.astype(float)
        else:
            numbers[name] = array
    file = io.BytesIO()
    savemat(file, numbers | {"settings": _settings_json(settings)}, oned_as="column")
    return b"".join([file.getvalue(), *cell_arrays])


def _settings_json(settings: Mapping[str, object]) -> str:
    return json.dumps({**settings, "format": _FORMAT})


def _cell_array(name: str, texts: NDArray[np.str_]) -> bytes:
    """Write texts by hand. SciPy would write UTF-8, of which Octave reads one byte a character."""
    shape = texts.shape if texts.ndim > 1 else (texts.size, 1)
    content = b"".join(_char_array(text) for text in texts.ravel("F"))
    return _matrix(_MX_CELL, shape, name, content)


def _char_array(text: str) -> bytes:
    codes = np.array([ord(character) for character in text], np.uint32)
    if any(codes > 0xFFFF):  # SciPy cannot read UTF-16's surrogate pairs
        content = _element(_MI_UTF32, codes.tobytes())
    else:
        content = _element(_MI_UTF16, codes.astype(np.uint16).tobytes())
    return _matrix(_MX_CHAR, (1, len(text)), "", content)


def _matrix(matlab_class: int, shape: tuple[int, ...], name: str, content: bytes) -> bytes:
    flags = _element(_MI_UINT32, struct.pack("=II", matlab_class, 0))
    sizes = _element(_MI_INT32, np.array(shape, np.int32).tobytes())
    return _element(_MI_MATRIX, flags + sizes + _element(_MI_INT8, name.encode()) + content)


def _element(data_type: int, content: bytes) -> bytes:
    padding = bytes(-len(content) % 8)
    return struct.pack("=II", data_type, len(content)) + content + padding
