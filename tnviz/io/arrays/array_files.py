"""The arrays in a NumPy, MATLAB, NetCDF or HDF5 file. Their values are read on demand."""

import math
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.wording import some_of
from tnviz.data import archives
from tnviz.io import limits
from tnviz.io.arrays.matlab import mat_variables
from tnviz.io.arrays.netcdf import netcdf_variables
from tnviz.io.arrays.unpacker import ELSEWHERE
from tnviz.io.arrays.variables import NUMBERS, TEXT, ArrayFile, Opener, Variable
from tnviz.io.names import readable

_DTYPE_KINDS = dict.fromkeys("biuf", NUMBERS) | dict.fromkeys("US", TEXT)
_DTYPE_KINDS |= {"c": "complex numbers", "O": "pickled objects, which tnviz never opens"}
_NETCDF_ENDINGS = (".nc", ".nc4", ".cdf", ".netcdf", ".h5", ".hdf5", ".hdf", ".he5", ".nxs")
_SIGNATURES = {
    b"\x93NUMPY": "a .npy file",
    b"PK": "a zip or .npz file",
    b"MATLAB": "a .mat file",
    b"\x89HDF": "HDF5 or NetCDF 4, a .h5 or .nc file",
    b"CDF": "NetCDF 3, a .nc file",
    b"\x0e\x03\x13\x01": "HDF4, which tnviz does not read; convert it with h4toh5",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8": "a JPEG picture",
    b"\x80\x04": "a pickle, which tnviz never opens",
    b"# Created by Octave": "Octave's text format; save it with -v7",
}


def is_array_file(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _READERS


def array_file(opener: Opener, name: str) -> ArrayFile:
    """List a file's arrays by name. The one array of a `.npy` file has the name ""."""

    def guarded(key: str, variable: Variable) -> Variable:
        def call(function: Callable[..., Any], *arguments: Any) -> Any:
            limits.check_values(variable.shape, f"{key} in {name}" if key else name, "Save a part.")
            with _as_input_errors(opener, name):
                return function(*arguments)

        return variable._replace(
            read=partial(call, variable.read),
            modes=partial(call, variable.modes) if variable.modes else None,
            decode=partial(call, variable.decode) if variable.decode else None,
        )

    suffix = PurePosixPath(name).suffix.lower()
    with _as_input_errors(opener, name):
        listed = _READERS[suffix](opener, name)
    variables = {readable(key): guarded(readable(key), listed[key]) for key in sorted(listed)}
    linked = [key for key, variable in variables.items() if variable.kind == ELSEWHERE]
    notes = (
        (f"Skipped these variables, because they hold {ELSEWHERE}: {some_of(linked, 10)}.",)
        if linked
        else ()
    )
    return ArrayFile(name, variables, "/" if suffix in _NETCDF_ENDINGS else ".", notes)


@contextmanager
def _as_input_errors(opener: Opener, name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"{name} does not fit in the memory that is free.") from error
    except Exception as error:  # a damaged file can raise any kind of error
        with opener() as file:
            start = file.read(32)
        suffix = PurePosixPath(name).suffix.lower()
        seen = next((what for magic, what in _SIGNATURES.items() if start.startswith(magic)), "")
        cause = "is damaged or cut short. Get a fresh copy"
        is_netcdf = suffix in _NETCDF_ENDINGS and seen.startswith(("HDF5", "NetCDF"))
        if suffix not in seen and not is_netcdf:
            cause = f"has the wrong file extension: it is {seen or f'not a {suffix} file'}"
        raise InputError(f"{name} {cause}.") from error


def _npy(opener: Opener, name: str) -> dict[str, Variable]:
    def read() -> NDArray[Any]:
        archives.check_bytes(math.prod(shape) * dtype.itemsize, name)
        with opener() as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    with opener() as file:
        if np.lib.format.read_magic(file) == (1, 0):
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        else:
            shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    return {"": Variable(shape, _DTYPE_KINDS.get(dtype.kind, f"{dtype} values"), read)}


def _npz(opener: Opener, name: str) -> dict[str, Variable]:
    @contextmanager
    def member(path: str) -> Iterator[IO[bytes]]:
        with opener() as file, zipfile.ZipFile(file) as archive, archive.open(path) as inner:
            yield inner

    with opener() as file, zipfile.ZipFile(file) as archive:
        paths = [path for path in archive.namelist() if path.endswith(".npy")]
    if not paths:
        raise InputError(
            f"{name} holds no arrays. If it is a zip of pictures, change its extension to .zip."
        )
    limits.check_variable_count(len(paths), name)
    return {path[:-4]: _npy(partial(member, path), name)[""] for path in paths}  # type: ignore[arg-type]


_READERS = {".npy": _npy, ".npz": _npz, ".mat": mat_variables}
_READERS |= dict.fromkeys(_NETCDF_ENDINGS, netcdf_variables)
