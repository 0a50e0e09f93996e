"""The variables of a `.mat` file of any version."""

import io
import json
import math
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tnviz.data import archives
from tnviz.data.own import limits
from tnviz.data.own.arrays import NUMBERS, TEXT, Opener, Variable
from tnviz.data.own.names import readable
from tnviz.errors import InputError
from tnviz.imports import importing

if TYPE_CHECKING:
    import h5py

_MATLAB_TYPES = {"double": "float64", "single": "float32", "logical": "bool"} | {
    f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}


def mat_variables(opener: Opener, name: str) -> dict[str, Variable]:
    with importing:
        from scipy.io import matlab

    with opener() as file:
        version, _ = matlab.matfile_version(file)
        if version == 2:
            return _hdf5_mat(opener, name)
        # Listed one at a time, since `whosmat` fails on a whole file for one table in it.
        parts = matlab.varmats_from_mat(file) if version else [("all", file)]
        limits.check_variable_count(len(parts), name)
        listed = [
            each for key, part in parts if key not in ("", "None") for each in matlab.whosmat(part)
        ]
    supported = [each for each in listed if _matlab_kind(each[2]) in (NUMBERS, TEXT)]
    sizes = [(math.prod(shape), _MATLAB_TYPES.get(kind, "u1")) for _, shape, kind in supported]
    archives.check_bytes(sum(count * np.dtype(dtype).itemsize for count, dtype in sizes), name)
    keys = [key for key, shape, _ in supported if math.prod(shape) <= limits.MAX_VALUES]
    holders = [key for key, _, kind in listed if kind in ("struct", "object")]
    converted = _as_npz(opener, [*keys, *holders])
    archives.check_bytes(len(converted), name)
    with np.load(io.BytesIO(converted)) as arrays:
        positions = {key: at for at, key in enumerate(arrays["names"].tolist())}
    limits.check_variable_count(len(positions), name)

    def read(key: str, matlab_class: str) -> NDArray[Any]:
        with np.load(io.BytesIO(converted)) as arrays:
            values = arrays[f"arr_{positions[key]}"]
        if values.dtype.kind in "biuf":  # MATLAB stores whole doubles in a smaller type
            return values.astype(_MATLAB_TYPES.get(matlab_class, values.dtype), copy=False)
        return (
            np.char.rstrip(values)
            if values.dtype.kind == "U" and matlab_class != "cell"
            else values
        )

    found = {
        key: Variable(shape, _matlab_kind(matlab_class), partial(read, key, matlab_class))
        for key, shape, matlab_class in listed
    }
    for key in positions.keys() - found.keys():  # those inside structs, objects and cells
        values = read(key, "")
        found[key] = Variable(
            values.shape, TEXT if values.dtype.kind == "U" else NUMBERS, partial(read, key, "")
        )
    return found


def _as_npz(opener: Opener, keys: list[str]) -> bytes:
    program = Path(__file__).with_name("mat_to_npz.py")
    command = [sys.executable, "-P", str(program), json.dumps(keys)]
    with opener() as file:
        return subprocess.run(command, input=file.read(), capture_output=True, check=True).stdout


def _hdf5_mat(opener: Opener, name: str) -> dict[str, Variable]:
    """List the variables of a v7.3 file, which is HDF5 with the axes in reverse."""
    try:
        with importing:
            import h5py
    except ImportError as error:
        raise InputError(
            f"{name} is a MATLAB v7.3 file, and reading one needs the package h5py. Install it "
            "with pip install h5py, or save the file again with -v7."
        ) from error

    def read(key: str, matlab_class: str) -> NDArray[Any]:
        with opener() as file, h5py.File(file) as root:
            values = _checked_dataset(root[key], name)[()].T
            if matlab_class == "cell":
                limits.check_image_count(values.size, f"{key} in {name}")
                cells = [_one_text(_hdf5_text(root[each], name)) for each in values.flat]
                return np.array(cells).reshape(values.shape)
            if matlab_class == "char":
                return _hdf5_text(root[key], name)
        if values.dtype.names:
            return values["real"] + 1j * values["imag"]
        return values.astype(_MATLAB_TYPES[matlab_class], copy=False)

    found = {}
    with opener() as file, h5py.File(file) as root:
        keys = list(root)
        for key in keys:  # which grows by the fields of each struct
            limits.check_variable_count(len(keys), name)
            if key.startswith("#") or not isinstance(root.get(key, getlink=True), h5py.HardLink):
                continue
            attributes = root[key].attrs
            if isinstance(root[key], h5py.Group) and "MATLAB_sparse" not in attributes:
                keys += [f"{key}/{field}" for field in root[key]]
            matlab_class = np.asarray(attributes.get("MATLAB_class", "unknown")).astype(str).item()
            matlab_class = "sparse" if "MATLAB_sparse" in attributes else matlab_class
            shape = (0, 0) if "MATLAB_empty" in attributes else getattr(root[key], "shape", (1, 1))
            shape = shape[::-1][: -1 if matlab_class == "char" else None]
            kind = _matlab_kind(matlab_class)
            found[key.replace("/", ".")] = Variable(shape, kind, partial(read, key, matlab_class))
    return found


def _checked_dataset(dataset: "h5py.Dataset", name: str) -> "h5py.Dataset":
    """Refuse a huge dataset, or one in other files, which could expose the server's own."""
    if dataset.external or dataset.is_virtual:
        raise InputError(f"{name} keeps its values in other files, which tnviz does not open.")
    archives.check_bytes(dataset.nbytes, name)
    return dataset


def _hdf5_text(dataset: "h5py.Dataset", name: str) -> NDArray[Any]:
    if dataset.attrs.get("MATLAB_class") not in (b"char", "char"):
        return np.empty(0)
    rows = _checked_dataset(dataset, name)[()].T.astype("<u2")
    return np.array([row.tobytes().decode("utf-16-le", "replace").rstrip() for row in rows])


def _one_text(cell: NDArray[Any]) -> str:
    if cell.dtype.kind != "U" or cell.size != 1:
        raise InputError("A cell array can only serve as labels, with one text in each cell.")
    return str(cell.item())


def _matlab_kind(matlab_class: str) -> str:
    if matlab_class in ("char", "cell"):
        return TEXT
    return NUMBERS if matlab_class in _MATLAB_TYPES else f"MATLAB's class {readable(matlab_class)}"
