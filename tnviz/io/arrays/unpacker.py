"""A program that lists the arrays of a MATLAB, HDF5 or NetCDF file, and hands over their values.

The libraries can crash or hang on a damaged file, so they run in a process of their own, which
`unpacking` starts. The file comes on stdin, after a line of JSON with the request. The answer is a
line of JSON, and then the bytes of the arrays. It imports nothing of tnviz.

Each array is a node with a `shape`, a `dtype` and a `number`, by which a later request can ask for
it. Small arrays are sent unasked. MATLAB's other nodes have `cells`, `fields` or a `class`.
"""

import io
import json
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

Node = dict[str, Any]
MATLAB_TYPES = {"double": "float64", "single": "float32", "logical": "bool"} | {
    f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
_SMALL_BYTES = 1_000_000
_MAX_UNASKED_BYTES = 100_000_000
_MAX_CELLS = 200_000
_MAX_DEPTH = 16
_MAX_ATTRIBUTE_SIZE = 16
ELSEWHERE = "values in other files, which tnviz does not open"
_BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable"


class Answer:
    """The arrays that are sent back."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request
        self.wanted = set(request["wanted"])
        self.sent: dict[int, NDArray[Any]] = {}
        self.count = 0
        self.unasked_bytes = 0

    def held(self, values: NDArray[Any]) -> Node:
        """Describe and send an array that is in memory already."""
        self.count += 1
        self.sent[self.count] = values
        return {"number": self.count, "shape": values.shape, "dtype": values.dtype.str}

    def offered(self, shape: Any, dtype: Any, nbytes: int, read: Callable[[], Any]) -> Node:
        """Describe an array, and send it if it is small or was asked for."""
        self.count += 1
        if self.count in self.wanted:
            self.sent[self.count] = read()
        elif not self.wanted and nbytes <= _SMALL_BYTES and self.unasked_bytes < _MAX_UNASKED_BYTES:
            with suppress(Exception):  # the damage is reported if the array is ever asked for
                self.sent[self.count] = read()
                self.unasked_bytes += self.sent[self.count].nbytes
        return {"number": self.count, "shape": shape, "dtype": np.dtype(dtype).str, "bytes": nbytes}

    def write(self, nodes: dict[str, Node], output: BinaryIO) -> None:
        places = {}
        offset = 0
        for number, values in self.sent.items():
            places[number] = values.shape, values.dtype.str, offset
            offset += values.nbytes
        output.write(json.dumps({"nodes": nodes, "places": places}).encode() + b"\n")
        for values in self.sent.values():
            output.write(values.tobytes())


def mat5(file: io.BytesIO, answer: Answer) -> dict[str, Node]:
    """Read the requested variables of a `.mat` from before v7.3. A damaged one is left out."""
    from scipy.io import loadmat

    def node(stored: Any, declared: Any) -> Node:
        if not isinstance(stored, np.ndarray):
            return {"class": "sparse"}
        if not stored.dtype.hasobject:
            # MATLAB stores whole doubles in a smaller type. `mat_dtype` undoes that, but it also
            # drops imaginary parts, so only whole numbers are taken from it.
            return answer.held(declared if stored.dtype.kind in "iu" else stored)
        if stored.size > _MAX_CELLS:
            return {"class": f"cell or struct, with over {_MAX_CELLS:,} elements"}
        if stored.dtype.names:
            fields = {name: cells(stored[name], declared[name]) for name in stored.dtype.names}
            return {"shape": stored.shape, "fields": fields}
        return {"shape": stored.shape, "cells": cells(stored, declared)}

    def cells(stored: Any, declared: Any) -> list[Node]:
        return list(map(node, stored.ravel("F"), declared.ravel("F")))

    nodes = {}
    for key, matlab_class in answer.request["classes"].items():
        with suppress(Exception):
            stored = declared = loadmat(file, variable_names=[key])[key]
            if stored.dtype.hasobject:
                declared = loadmat(file, variable_names=[key], mat_dtype=True)[key]
            elif stored.dtype.kind in "iu":
                declared = stored.astype(MATLAB_TYPES[matlab_class], copy=False)
            nodes[key] = node(stored, declared)
    return nodes


def mat73(file: io.BytesIO, answer: Answer) -> dict[str, Node]:
    """Read a v7.3 `.mat`, which is HDF5 with the axes in reverse."""
    import h5py

    def members(group: Any) -> dict[str, Any]:
        names = (name for name in group if not name.startswith("#"))
        hard = (name for name in names if isinstance(group.get(name, getlink=True), h5py.HardLink))
        return {name: group[name] for name in hard}

    def are_references(item: Any) -> bool:
        return isinstance(item, h5py.Dataset) and item.dtype == h5py.ref_dtype

    def cells(item: Any, depth: int) -> list[Node]:
        if item.size > _MAX_CELLS or _dataset_problem(item):
            return [{"class": f"cell or struct, with over {_MAX_CELLS:,} elements"}]
        return [node(root[reference], depth + 1) for reference in item[()].flat]

    def node(item: Any, depth: int) -> Node:
        matlab_class = _text(item.attrs.get("MATLAB_class", "unknown"))
        if "MATLAB_sparse" in item.attrs:
            return {"class": "sparse"}
        if depth > _MAX_DEPTH:
            return {"class": f"{matlab_class}, nested too deeply"}
        if isinstance(item, h5py.Group):
            return struct(members(item), depth)
        if "MATLAB_empty" in item.attrs:
            return answer.held(np.empty(0, "U1") if matlab_class == "char" else np.empty((0, 0)))
        if not isinstance(item, h5py.Dataset) or item.is_virtual:
            return {"other": ELSEWHERE}
        if matlab_class == "cell" and are_references(item):
            return {"shape": item.shape[::-1], "cells": cells(item, depth)}
        if matlab_class == "char":
            return _dataset_node(item, answer, item.shape[:0:-1], "U1", _matlab_texts)
        if matlab_class not in MATLAB_TYPES:
            return {"class": matlab_class}
        dtype = "complex128" if item.dtype.names else MATLAB_TYPES[matlab_class]
        return _dataset_node(item, answer, item.shape[::-1], dtype, _matlab_numbers)

    def struct(fields: dict[str, Any], depth: int) -> Node:
        # In an array of structs, each field is an array of references that has no class.
        if fields and all(
            are_references(item) and "MATLAB_class" not in item.attrs for item in fields.values()
        ):
            shape = next(iter(fields.values())).shape[::-1]
            elements = {name: cells(item, depth) for name, item in fields.items()}
            return {"shape": shape, "fields": elements}
        elements = {name: [node(item, depth + 1)] for name, item in fields.items()}
        return {"shape": (1, 1), "fields": elements}

    with h5py.File(file) as root:
        return {name: node(item, 0) for name, item in members(root).items()}


def _matlab_texts(stored: NDArray[Any], _: Any) -> NDArray[Any]:
    rows = stored.T.astype("<u2")
    return np.array([row.tobytes().decode("utf-16-le", "replace") for row in rows])


def _matlab_numbers(stored: NDArray[Any], dtype: Any) -> NDArray[Any]:
    numbers = stored["real"] + 1j * stored["imag"] if stored.dtype.names else stored
    return numbers.T.astype(dtype, copy=False)


def hdf5(file: io.BytesIO, answer: Answer) -> dict[str, Node]:
    """Read HDF5, and so NetCDF 4. A node has `attributes`, and for each axis its `dimensions`."""
    import h5py

    def visit(path: str, link: Any) -> None:
        if isinstance(link, h5py.ExternalLink):
            nodes[_text(path)] = {"other": ELSEWHERE}
        elif isinstance(link, h5py.HardLink) and isinstance(item := root[path], h5py.Dataset):
            datasets.setdefault(item, _text(path))  # one with two names is listed once

    def converted(item: Any, shape: list[int], stored: Any, _: Any) -> NDArray[Any]:
        stored = np.asarray(stored, item.dtype)
        if list(stored.shape) != shape:
            gaps = [(0, full - size) for full, size in zip(shape, stored.shape, strict=True)]
            stored = np.pad(
                stored, gaps, constant_values="" if item.dtype.hasobject else item.fillvalue
            )
        if not stored.dtype.hasobject:
            return stored
        texts = [_text(text) for text in stored.flat]
        if 4 * len(texts) * max(map(len, texts), default=0) > _MAX_UNASKED_BYTES:
            raise MemoryError
        return np.array(texts, str).reshape(stored.shape)

    def dimension(item: Any, axis: int) -> Node:
        scales = [datasets[scale] for scale in item.dims[axis].values() if scale in datasets]
        if item.is_scale and not axis:
            scales = [datasets[item]]
        elif not scales and "_Netcdf4Coordinates" in item.attrs:  # a scale can have no scales
            scales = numbered_scales.get(item.attrs["_Netcdf4Coordinates"][axis], [])
        return {"name": _text(item.dims[axis].label), "scales": scales}

    def node(item: Any) -> Node:
        if item.is_virtual:
            return {"other": ELSEWHERE}
        is_text = h5py.check_string_dtype(item.dtype) is not None
        if item.shape is None or not (is_text or item.dtype.kind in "biufc"):
            return {"other": "records or references"}
        dtype = "U1" if item.dtype.hasobject else item.dtype
        shape = []
        for own, size in zip(dimensions[item], item.shape, strict=True):
            lengths = [records.get(scale, 0) for scale in own["scales"]]
            shape.append(max([size, *lengths]))
        convert = partial(converted, item, shape)
        described = {"attributes": _attributes(item.attrs), "dimensions": dimensions[item]}
        return _dataset_node(item, answer, shape, dtype, convert) | described

    nodes: dict[str, Node] = {}
    datasets: dict[Any, str] = {}
    with h5py.File(file) as root:
        root.visititems_links(visit)
        numbered_scales = {
            int(item.attrs["_Netcdf4Dimid"]): [path]
            for item, path in datasets.items()
            if item.is_scale and "_Netcdf4Dimid" in item.attrs
        }
        dimensions = {
            item: [dimension(item, axis) for axis in range(item.ndim)]
            for item in datasets
            if not item.is_virtual
        }
        # A NetCDF dimension is as long as its longest variable. Shorter ones end in fill values.
        records = {paths[0]: 0 for paths in numbered_scales.values()}
        for item, axes in dimensions.items():
            for own, size in zip(axes, item.shape or (), strict=True):
                for scale in records.keys() & own["scales"]:
                    records[scale] = max(records[scale], size)
        for item, path in datasets.items():
            if not _text(item.attrs.get("NAME", "")).startswith(_BARE_DIMENSION):
                nodes[path.replace("_nc4_non_coord_", "")] = node(item)
    return nodes


def _dataset_node(item: Any, answer: Answer, shape: Any, dtype: Any, convert: Any) -> Node:
    if problem := _dataset_problem(item):
        return {"shape": shape, "dtype": np.dtype(dtype).str, "problem": problem}
    # A whole chunk is unpacked to read any part of it.
    nbytes = max(item.size, math.prod(shape), math.prod(item.chunks or ())) * item.dtype.itemsize
    return answer.offered(shape, dtype, nbytes, lambda: convert(item[()], dtype))


def _dataset_problem(item: Any) -> str:
    """Say why a dataset is not read. One in other files could expose the server's own."""
    import h5py

    if item.external or item.is_virtual:
        return f"keeps its {ELSEWHERE}"
    settings = item.id.get_create_plist()
    filters = (settings.get_filter(index)[0] for index in range(settings.get_nfilters()))
    if not all(map(h5py.h5z.filter_avail, filters)):
        return "has a compression that tnviz does not read. Save it with gzip (zlib), or none"
    return ""


class _ReadOnce(io.BytesIO):
    """Keeps a header from making many large variables out of the same few bytes."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.allowance = 2 * len(content)

    def read(self, size: int | None = -1) -> bytes:
        content = super().read(size)
        self.allowance -= len(content)
        if self.allowance < 0:
            raise ValueError("The variables overlap.")
        return content


def netcdf3(file: io.BytesIO, answer: Answer) -> dict[str, Node]:
    """Read classic NetCDF, into nodes like those of `hdf5`."""
    from scipy.io import netcdf_file

    def name(latin: str) -> str:  # SciPy takes UTF-8 for Latin-1
        return _text(latin.encode("latin-1"))

    nodes = {}
    for key, variable in netcdf_file(_ReadOnce(file.getvalue()), mmap=False).variables.items():
        values = variable.data
        nodes[name(key)] = answer.offered(values.shape, values.dtype, values.nbytes, values.view)
        nodes[name(key)] |= {
            "attributes": _attributes(variable._attributes),
            "dimensions": [{"name": "", "scales": [name(dim)]} for dim in variable.dimensions],
        }
    return nodes


def _attributes(stored: Any) -> dict[str, Any]:
    """Give each short attribute as a text, or as its numbers and their type."""
    attributes: dict[str, Any] = {}
    for key in stored:
        with suppress(OSError, TypeError):  # a type that h5py does not know
            values = np.ravel(stored[key])
            if values.dtype.kind in "iuf" and 0 < values.size <= _MAX_ATTRIBUTE_SIZE:
                attributes[_text(key)] = [values.tolist(), values.dtype.name]
            elif values.size == 1 and isinstance(values[0], str | bytes):
                attributes[_text(key)] = _text(values[0])
    return attributes


def _text(value: Any) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


_READERS = {"mat5": mat5, "mat73": mat73, "hdf5": hdf5, "netcdf3": netcdf3}


def main(reader: str, given: BinaryIO, output: BinaryIO) -> None:
    answer = Answer(json.loads(given.readline()))
    nodes = _READERS[reader](io.BytesIO(given.read()), answer)
    answer.write(nodes, output)


if __name__ == "__main__":
    main(sys.argv[1], sys.stdin.buffer, sys.stdout.buffer)
