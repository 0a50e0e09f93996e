"""The arrays in a NumPy or MATLAB file. Shapes come from headers; values are read on demand."""

import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tnviz.data import archives
from tnviz.data.own import limits
from tnviz.data.own.arrays import NUMBERS, TEXT, Opener, Variable
from tnviz.data.own.matlab import mat_variables
from tnviz.data.own.names import readable
from tnviz.errors import InputError

_DTYPE_KINDS = dict.fromkeys("biuf", NUMBERS) | dict.fromkeys("US", TEXT)
_DTYPE_KINDS |= {"c": "complex numbers", "O": "pickled objects, which tnviz never opens"}
_SIGNATURES = {
    b"\x93NUMPY": "a .npy file",
    b"PK": "a zip or .npz file",
    b"MATLAB": "a .mat file",
    b"\x89HDF": "plain HDF5, which tnviz does not read",
    b"\x89PNG": "a PNG picture",
    b"\xff\xd8": "a JPEG picture",
    b"\x80\x04": "a pickle, which tnviz never opens",
    b"# Created by Octave": "Octave's text format; save it with -v7",
}


def is_array_file(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _READERS


def variables_of(opener: Opener, name: str) -> dict[str, Variable]:
    """List a file's arrays by name. The one array of a `.npy` file has the name ""."""

    def checked(key: str, variable: Variable) -> NDArray[Any]:
        limits.check_values(variable.shape, f"{key} in {name}" if key else name, "Save a part.")
        with _as_input_errors(opener, name):
            return variable.read()

    with _as_input_errors(opener, name):
        found = _READERS[PurePosixPath(name).suffix.lower()](opener, name)
    named = {readable(key): each for key, each in sorted(found.items())}
    return {key: each._replace(read=partial(checked, key, each)) for key, each in named.items()}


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
        if suffix not in seen:
            cause = f"is wrongly named: it is {seen or f'not a {suffix} file'}"
        raise InputError(f"{name} {cause}.") from error


def _npy(opener: Opener, name: str) -> dict[str, Variable]:
    def read() -> NDArray[Any]:
        archives.check_bytes(math.prod(shape) * dtype.itemsize, name)
        with opener() as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    with opener() as file:
        is_short = np.lib.format.read_magic(file) == (1, 0)
        headers = np.lib.format.read_array_header_2_0, np.lib.format.read_array_header_1_0
        shape, _, dtype = headers[is_short](file)
    return {"": Variable(shape, _DTYPE_KINDS.get(dtype.kind, f"{dtype} values"), read)}


def _npz(opener: Opener, name: str) -> dict[str, Variable]:
    @contextmanager
    def member(path: str) -> Iterator[IO[bytes]]:
        with opener() as file, zipfile.ZipFile(file) as archive, archive.open(path) as inner:
            yield inner

    with opener() as file, zipfile.ZipFile(file) as archive:
        paths = [path for path in archive.namelist() if path.endswith(".npy")]
    if not paths:
        raise InputError(f"{name} holds no arrays. If it is a zip of pictures, name it .zip.")
    limits.check_variable_count(len(paths), name)
    return {path[:-4]: _npy(partial(member, path), name)[""] for path in paths}  # type: ignore[arg-type]


_READERS = {".npy": _npy, ".npz": _npz, ".mat": mat_variables}
