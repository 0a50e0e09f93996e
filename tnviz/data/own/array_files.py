"""The arrays in a NumPy or MATLAB file. Shapes come from headers; values are read on demand."""

import io
import math
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import PurePosixPath
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz.data import archives
from tnviz.data.own import limits
from tnviz.data.own.names import readable
from tnviz.errors import InputError

if TYPE_CHECKING:
    import h5py

Opener = Callable[[], IO[bytes]]
NUMBERS, TEXT = "numbers", "text"
_MATLAB_TYPES = {"double": "float64", "single": "float32", "logical": "bool"} | {
    f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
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


class Variable(NamedTuple):
    """`kind` is NUMBERS, TEXT, or what it holds instead."""

    shape: tuple[int, ...]
    kind: str
    read: Callable[[], NDArray[Any]]


def is_array_file(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _READERS


def variables_of(opener: Opener, name: str) -> dict[str, Variable]:
    """A `.npy` file's one array has the name ""."""

    def checked(key: str, variable: Variable) -> NDArray[Any]:
        limits.check_values(variable.shape, f"{key} in {name}" if key else name, "Save a part.")
        with _explained(opener, name):
            return variable.read()

    with _explained(opener, name):
        found = _READERS[PurePosixPath(name).suffix.lower()](opener, name)
    named = {readable(key): each for key, each in sorted(found.items())}
    return {key: each._replace(read=partial(checked, key, each)) for key, each in named.items()}


@contextmanager
def _explained(opener: Opener, name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MemoryError as error:
        raise InputError(f"{name} does not fit in the memory that is free.") from error
    except Exception as error:  # the readers answer damage with errors of any kind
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
        if math.prod(shape) * dtype.itemsize > archives.MAX_UNPACKED_BYTES:
            raise InputError(f"{name} unpacks to more than the limit on bytes.")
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
    _check_count(len(paths), name)
    return {path[:-4]: _npy(partial(member, path), name)[""] for path in paths}  # type: ignore[arg-type]


def _mat(opener: Opener, name: str) -> dict[str, Variable]:
    from scipy.io import matlab  # slow to import

    with opener() as file:
        version, _ = matlab.matfile_version(file)
        if version == 2:
            return _hdf5_mat(opener, name)
        # One at a time, since `whosmat` fails on a whole file for one table or string in it.
        parts = matlab.varmats_from_mat(file) if version else [("all", io.BytesIO(file.read()))]
    _check_count(len(parts), name)

    def read(part: IO[bytes], key: str, matlab_class: str) -> NDArray[Any]:
        values = matlab.loadmat(io.BytesIO(part.getvalue()), variable_names=[key])[key]  # type: ignore[attr-defined]
        if matlab_class == "cell":
            return np.array([_one_text(cell) for cell in values.flat]).reshape(values.shape)
        if values.dtype.kind in "biuf":  # MATLAB stores whole doubles in a smaller type
            return values.astype(_MATLAB_TYPES[matlab_class], copy=False)
        return np.char.rstrip(values) if matlab_class == "char" else values

    return {
        key: Variable(shape, _matlab_kind(matlab_class), partial(read, part, key, matlab_class))
        for part_name, part in parts
        if part_name not in ("", "None")
        for key, shape, matlab_class in matlab.whosmat(part)
    }


def _hdf5_mat(opener: Opener, name: str) -> dict[str, Variable]:
    """MATLAB's v7.3, which stores the axes in reverse."""
    import h5py

    def read(key: str, matlab_class: str) -> NDArray[Any]:
        with opener() as file, h5py.File(file) as root:
            values = _stored_here(root[key], name)[()].T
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
        _check_count(len(root), name)
        for key in root:
            if key.startswith("#") or not isinstance(root.get(key, getlink=True), h5py.HardLink):
                continue
            attributes = root[key].attrs
            matlab_class = np.asarray(attributes.get("MATLAB_class", "unknown")).astype(str).item()
            matlab_class = "sparse" if "MATLAB_sparse" in attributes else matlab_class
            shape = (0, 0) if "MATLAB_empty" in attributes else getattr(root[key], "shape", (1, 1))
            shape = shape[::-1][: -1 if matlab_class == "char" else None]
            found[key] = Variable(
                shape, _matlab_kind(matlab_class), partial(read, key, matlab_class)
            )
    return found


def _stored_here(dataset: "h5py.Dataset", name: str) -> "h5py.Dataset":
    """HDF5 can take values from any path, which would let a visitor read the server's files."""
    if dataset.external or dataset.is_virtual:
        raise InputError(f"{name} keeps its values in other files, which tnviz does not open.")
    if dataset.nbytes > archives.MAX_UNPACKED_BYTES:
        raise InputError(f"{name} unpacks to more than the limit on bytes.")
    return dataset


def _hdf5_text(dataset: "h5py.Dataset", name: str) -> NDArray[Any]:
    if dataset.attrs.get("MATLAB_class") not in (b"char", "char"):
        return np.empty(0)
    rows = _stored_here(dataset, name)[()].T.astype("<u2")
    return np.array([row.tobytes().decode("utf-16-le", "replace").rstrip() for row in rows])


def _one_text(cell: NDArray[Any]) -> str:
    if cell.dtype.kind != "U" or cell.size != 1:
        raise InputError("A cell array can only serve as labels, with one text in each cell.")
    return str(cell.item())


def _matlab_kind(matlab_class: str) -> str:
    if matlab_class in ("char", "cell"):
        return TEXT
    return NUMBERS if matlab_class in _MATLAB_TYPES else f"MATLAB's class {readable(matlab_class)}"


def _check_count(count: int, name: str) -> None:
    if count > limits.MAX_VARIABLES:
        raise InputError(f"{name} holds more than the limit of {limits.MAX_VARIABLES:,} variables.")


_READERS = {".npy": _npy, ".npz": _npz, ".mat": _mat}
