"""The variables of a `.mat` file of any version, named as in MATLAB: `study.X` or `runs{2}`."""

import math
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import importing
from tnviz.data import archives
from tnviz.io import limits
from tnviz.io.arrays import eigenvector
from tnviz.io.arrays.unpacker import MATLAB_TYPES, Node
from tnviz.io.arrays.unpacking import Unpacked, dtype_kind, require_h5py, size
from tnviz.io.arrays.variables import NUMBERS, TEXT, Opener, Variable, order_of
from tnviz.io.names import readable

_Named = Iterator[tuple[str, Variable]]
_HOLDERS = ("struct", "object", "cell")
_MAX_NAMED_CELLS = 24
_FILE_HEADER_BYTES = 128
_TAG_BYTES = 8
_COMPRESSED = 15


def mat_variables(opener: Opener, name: str) -> dict[str, Variable]:
    with importing:
        from scipy.io import matlab

    with opener() as stream:
        version, _ = matlab.matfile_version(stream)
    variables: dict[str, Variable] = {}
    if version == 2:
        require_h5py(name, "a MATLAB v7.3 file", "save the file again with -v7")
        file = Unpacked(opener, name, "mat73")
    else:
        file, variables = _before_v73(opener, name, version)
    for key, node in file.nodes.items():
        variables.pop(key, None)
        for inner, variable in _variables(file, key, node):
            variables[inner] = variable
            limits.check_variable_count(len(variables), name)
    return variables


def _before_v73(opener: Opener, name: str, version: int) -> tuple[Unpacked, dict[str, Variable]]:
    """Unpack what is within the limits. Also list all variables as their headers describe them."""
    from scipy.io import matlab

    with opener() as stream:
        # Listed one at a time, since `whosmat` fails on a whole file for one table in it.
        parts = matlab.varmats_from_mat(stream) if version else [("all", stream)]
        limits.check_variable_count(len(parts), name)
        listed: list[Any] = [
            (*header, part)
            for key, part in parts
            if key not in ("", "None")
            for header in matlab.whosmat(part)
        ]
    classes = {}
    nbytes = 0
    for key, shape, matlab_class, part in listed:
        if matlab_class in _HOLDERS:
            nbytes += _unpacked_bytes(part)
        elif matlab_class in (*MATLAB_TYPES, "char"):
            nbytes += math.prod(shape) * np.dtype(MATLAB_TYPES.get(matlab_class, "u1")).itemsize
        else:
            continue
        if math.prod(shape) <= limits.MAX_VALUES:
            classes[key] = matlab_class
    archives.check_bytes(nbytes, name)
    headers = {key: Variable(shape, _class_kind(kind), _unread) for key, shape, kind, _ in listed}
    return Unpacked(opener, name, "mat5", classes=classes), headers


def _unpacked_bytes(part: IO[bytes]) -> int:
    """Read the length of a file's one variable from its tag, which may itself be compressed."""
    part.seek(_FILE_HEADER_BYTES - 2)
    dtype = "<u4" if part.read(2) == b"IM" else ">u4"
    kind, length = np.frombuffer(part.read(_TAG_BYTES), dtype)
    if kind == _COMPRESSED:
        _, length = np.frombuffer(
            zlib.decompressobj().decompress(part.read(4096), _TAG_BYTES), dtype
        )
    return int(length)


def _unread() -> NDArray[Any]:
    raise ValueError("The variable could not be unpacked.")


def _class_kind(matlab_class: str) -> str:
    return NUMBERS if matlab_class in MATLAB_TYPES else f"MATLAB's class {readable(matlab_class)}"


def _variables(file: Unpacked, name: str, node: Node) -> _Named:
    shape = tuple(node.get("shape", (1, 1)))
    if "fields" in node:
        yield from _struct_variables(file, name, node)
    elif "cells" in node:
        yield from _cell_variables(file, name, node)
    elif dtype_kind(node) == "U":  # the rows of a matrix of characters are padded with spaces
        yield name, Variable(shape, TEXT, lambda: np.char.rstrip(file.read(node)))
    elif "dtype" in node:
        yield name, Variable(shape, NUMBERS, partial(file.read, node))
    else:
        yield name, Variable(shape, node.get("other") or _class_kind(node["class"]), _unread)


def _struct_variables(file: Unpacked, name: str, node: Node) -> _Named:
    if size(node) != 1:
        for field, elements in node["fields"].items():
            yield from _field_variables(file, f"{name}.{field}", elements, node["shape"])
        return
    fields = {field: elements[0] for field, elements in node["fields"].items()}
    for field, inner in fields.items():
        for key, variable in _variables(file, f"{name}.{field}", inner):
            if key == f"{name}.data" and eigenvector.is_dataset(fields):
                yield key, eigenvector.labelled(file, variable, fields)
            else:
                yield key, variable


def _field_variables(
    file: Unpacked, name: str, elements: list[Node], shape: Sequence[int]
) -> _Named:
    """Join one field of all the structs in an array, as MATLAB's `cat(4, movie.cdata)` does."""
    if not any(map(size, elements)):
        return
    if all("fields" in element and size(element) == 1 for element in elements):
        for field in elements[0]["fields"]:
            inner = [element["fields"].get(field, [{}])[0] for element in elements]
            yield from _field_variables(file, f"{name}.{field}", inner, shape)
    elif _are_texts(elements):
        yield name, _texts(file, elements, shape)._replace(frame_axes=order_of(shape))
    elif _is_repeated_vector(file, elements):  # such as the wavelengths of every sample
        yield from _variables(file, name, elements[0])
    else:
        yield name, _stack(file, elements, shape)


def _cell_variables(file: Unpacked, name: str, node: Node) -> _Named:
    cells = node["cells"]
    shape = node["shape"]
    if _are_texts(cells):
        yield name, _texts(file, cells, shape)
        return
    if len(cells) > 1 and all("fields" in cell and size(cell) == 1 for cell in cells):
        yield from _field_variables(file, name, cells, shape)
    stack = _stack(file, cells, shape)
    # A list of vectors is more likely to hold the axes of another array than to be a matrix.
    is_stack = stack.kind == NUMBERS and len(cells) > 1 and order_of(stack.shape) > 2
    if is_stack or stack.kind != NUMBERS:
        yield name, stack
    else:
        yield name, Variable((0,), "cells", _unread)
    if len(cells) > _MAX_NAMED_CELLS:
        return
    for number, cell in enumerate(cells, 1):
        for key, variable in _variables(file, f"{name}{{{number}}}", cell):
            yield key, variable._replace(is_auxiliary=is_stack or variable.is_auxiliary)


def _are_texts(nodes: list[Node]) -> bool:
    """Tell whether each is one text. MATLAB leaves an empty matrix where none was set."""
    filled = [node for node in nodes if size(node) or "dtype" not in node]
    return all(dtype_kind(node) == "U" and size(node) == 1 for node in filled)


def _texts(file: Unpacked, nodes: list[Node], shape: Sequence[int]) -> Variable:
    def read() -> NDArray[Any]:
        texts = ["".join(values.flat) for values in file.read_all(nodes)]
        return np.array(texts, str).reshape(shape, order="F")

    return Variable(tuple(shape), TEXT, read)


def _is_repeated_vector(file: Unpacked, nodes: list[Node]) -> bool:
    first = nodes[0]
    if "number" not in first or order_of(first["shape"]) != 1:
        return False
    if any("number" not in node or node["shape"] != first["shape"] for node in nodes):
        return False
    if size(first) * len(nodes) > limits.MAX_CELLS:
        return False
    vector, *others = file.read_all(nodes)
    return all(np.array_equal(vector, other) for other in others)


def _stack(file: Unpacked, frames: list[Node], shape: Sequence[int]) -> Variable:
    """Stack equal frames. The axes of the array that holds them come last."""
    are_numbers = all(dtype_kind(frame) in "biufc" for frame in frames)
    if len(frames) != math.prod(shape) or not are_numbers:
        return Variable((0,), "cells that are not all numbers", _unread)
    first = frames[0]["shape"]
    for number, frame in enumerate(frames, 1):
        if frame["shape"] != first:
            usual, odd = (" × ".join(map(str, sides)) for sides in (first, frame["shape"]))
            kind = f"frames of different sizes: the first is {usual}, and number {number} is {odd}"
            return Variable((0,), kind, _unread)
    outer = [side for side in shape if side != 1]
    inner = first if order_of(first) > 1 else [side for side in first if side != 1]

    def read() -> NDArray[Any]:
        return np.stack(file.read_all(frames), axis=-1).reshape(*inner, *outer, order="F")

    return Variable((*inner, *outer), NUMBERS, read, frame_axes=len(outer))
