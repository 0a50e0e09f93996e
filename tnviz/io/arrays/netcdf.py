"""The variables of a NetCDF or HDF5 file. xarray decodes them by the CF conventions."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz.data.modes import SAMPLES_ATTRIBUTE, Mode, Modes
from tnviz.io import limits
from tnviz.io.arrays.own_modes import Vector, mode_of, vector
from tnviz.io.arrays.unpacker import Node
from tnviz.io.arrays.unpacking import Unpacked, dtype_kind, require_h5py
from tnviz.io.arrays.variables import NUMBERS, TEXT, Opener, Variable, missing_note

_FILLS = ("_FillValue", "missing_value")
# What NetCDF leaves in an entry that was never written, if the variable names no other value.
_DEFAULT_FILLS = {
    "float32": 9.969209968386869e36,
    "float64": 9.969209968386869e36,
    "int16": -32767,
    "int32": -2147483647,
}
_NAMING_ATTRIBUTES = ("coordinates", "bounds", "climatology")


def netcdf_variables(opener: Opener, name: str) -> dict[str, Variable]:
    """List the variables by their paths, such as `run 1/signal`."""
    with opener() as stream:
        start = stream.read(4)
    if start == b"CDF\x05":
        raise InputError(
            f"{name} is in NetCDF's CDF-5 format, which tnviz does not read. "
            "Convert it with nccopy -k nc4."
        )
    if start.startswith(b"CDF"):
        file = Unpacked(opener, name, "netcdf3")
    else:
        require_h5py(name, "an HDF5 or NetCDF 4 file", "save it as NetCDF 3 or .npz")
        file = Unpacked(opener, name, "hdf5")
    limits.check_variable_count(len(file.nodes), name)
    named = {
        _short(word)
        for node in file.nodes.values()
        for attribute in _NAMING_ATTRIBUTES
        for word in _text_attribute(node, attribute).split()
    }
    return {
        path: _variable(file, path, node)._replace(is_auxiliary=_short(path) in named)
        for path, node in file.nodes.items()
    }


def _variable(file: Unpacked, path: str, node: Node) -> Variable:
    if "other" in node:
        return Variable((0,), node["other"], partial(np.empty, 0))
    if dtype_kind(node) in "SU":
        return Variable(_shape(node), TEXT, partial(_texts, file, node))
    has_modes = any(axis["name"] or axis["scales"] for axis in node["dimensions"])
    return Variable(
        _shape(node),
        NUMBERS,
        partial(file.read, node),
        modes=partial(_modes, file, path) if has_modes else None,
        decode=partial(_decoded, _short(path), node),
    )


def _are_characters(node: Node) -> bool:
    """Tell whether the last axis runs along each text, as NetCDF 3 stores them."""
    return node["dtype"] == "|S1" and len(node["shape"]) > 1


def _shape(node: Node) -> tuple[int, ...]:
    return tuple(node["shape"][:-1] if _are_characters(node) else node["shape"])


def _texts(file: Unpacked, node: Node) -> NDArray[Any]:
    values = file.read(node)
    return values.view(f"S{values.shape[-1]}")[..., 0] if _are_characters(node) else values


def _decoded(name: str, node: Node, stored: NDArray[Any]) -> tuple[NDArray[Any], list[str]]:
    """Turn fill values into NaN and undo any packing, and say so."""
    if stored.dtype.kind not in "iuf":
        return stored, []
    attributes = {
        key: value if isinstance(value, str) else np.array(*value)
        for key, value in node["attributes"].items()
    }
    fills = [fill for key in _FILLS for fill in _numbers(attributes.get(key))]
    is_netcdf = all(axis["scales"] for axis in node["dimensions"])
    if is_netcdf and "_FillValue" not in attributes and stored.dtype.name in _DEFAULT_FILLS:
        fills.append(_DEFAULT_FILLS[stored.dtype.name])
    notes = []
    is_missing = np.zeros(stored.shape, bool)
    for fill in dict.fromkeys(fills):
        with np.errstate(over="ignore"):  # a Python number is compared in the array's own type
            is_fill = (stored == fill) & ~is_missing
        if count := int(is_fill.sum()):
            notes.append(missing_note(count, name, f"the fill value {fill:g}"))
            is_missing |= is_fill
    notes += _notes_on_range(name, attributes, stored, is_missing)

    packing: dict[str, Any] = {}
    for key, neutral in (("scale_factor", 1), ("add_offset", 0)):
        given = _numbers(attributes.get(key))
        if len(given) > 1:
            notes.append(
                f"The attribute {key} of {name} was not applied, because that attribute holds "
                "several numbers instead of one."
            )
        elif given and given[0] != neutral:
            packing[key] = np.float64(given[0])
    if packing:
        scale = packing.get("scale_factor", 1)
        offset = packing.get("add_offset", 0)
        notes.append(
            f"{name} was rescaled as its file specifies: stored value × {scale:g} + {offset:g}."
        )
    if stored.dtype.kind != "f" and isinstance(attributes.get("_Unsigned"), str):
        packing["_Unsigned"] = _text_attribute(node, "_Unsigned").lower()
    values = _by_cf(stored, packing) if packing else stored
    if is_missing.any():
        values = np.where(is_missing, np.nan, values)
    return values, notes


def _notes_on_range(
    name: str, attributes: dict[str, Any], stored: NDArray[Any], is_missing: NDArray[Any]
) -> Iterator[str]:
    """Count the values outside the valid range. Files often state it wrongly, so they are kept."""
    bounds = _numbers(attributes.get("valid_range"))
    lows = bounds[:1] or _numbers(attributes.get("valid_min"))
    highs = bounds[1:] or _numbers(attributes.get("valid_max"))
    if (lows or highs) and "_Unsigned" not in attributes:
        low = lows[0] if lows else -np.inf
        high = highs[0] if highs else np.inf
        if count := np.count_nonzero(((stored < low) | (stored > high)) & ~is_missing):
            yield (
                f"The file gives {low:g} to {high:g} as the valid range of {name}. Values outside "
                f"that range ({count:,} of {stored.size:,}) were kept."
            )


def _numbers(attribute: Any) -> list[Any]:
    """List an attribute's numbers. Some programs write a number as a text."""
    if isinstance(attribute, str):
        with suppress(ValueError):
            return [float(attribute)]
    return attribute.tolist() if isinstance(attribute, np.ndarray) else []


def _by_cf(stored: NDArray[Any], attributes: dict[str, Any]) -> NDArray[Any]:
    xarray = late_import("xarray")
    native = stored.astype(stored.dtype.newbyteorder("="), copy=False)
    dataset = xarray.Dataset({"values": ([f"axis {n}" for n in range(native.ndim)], native)})
    dataset["values"].attrs = attributes
    with warnings.catch_warnings(action="ignore"):
        return xarray.decode_cf(dataset, decode_timedelta=False)["values"].to_numpy()


def _modes(file: Unpacked, path: str) -> Modes:
    node = file.nodes[path]
    axes = zip(node["dimensions"], node["shape"], strict=True)
    return Modes(_mode(file, path, number, *axis) for number, axis in enumerate(axes, 1))


def _mode(file: Unpacked, path: str, number: int, dimension: Node, size: int) -> Mode:
    """Label an axis by its first scale. Any other vector along it describes it."""
    scales = dimension["scales"]
    group = path.rpartition("/")[0]
    name = dimension["name"] or (_short(scales[0]) if scales else f"mode {number}")
    if not scales:  # a vector may still have the axis's name
        scales = [f"{group}/{name}".removeprefix("/")]
    vectors = {}
    for other, node in file.nodes.items():
        if "number" not in node or _shape(node) != (size,) or dtype_kind(node) == "c":
            continue
        is_along = scales[0] in node["dimensions"][0]["scales"]
        is_in_reach = f"/{path}".startswith(f"/{other}".rpartition("/")[0] + "/")
        if other in scales or (is_along and is_in_reach):
            vectors[other] = _vector(file, other, node)
    # Without a scale, one list of distinct names can only be meant as the labels.
    texts = [key for key in vectors if vectors[key].values.dtype.kind == "U"]
    names = [key for key in texts if vectors[key].can_label]
    key = names[0] if len(names) == 1 and scales[0] not in vectors else scales[0]
    labels = vectors.pop(key, None)
    mode = mode_of(name, size, labels, list(vectors.values()))
    scale_attributes = file.nodes.get(scales[0], {}).get("attributes", {})
    return replace(mode, holds_samples=SAMPLES_ATTRIBUTE in scale_attributes)


def _vector(file: Unpacked, path: str, node: Node) -> Vector:
    name = _short(path)
    if dtype_kind(node) in "SU":
        return vector(name, _texts(file, node))
    values, _ = _decoded(name, node, file.read(node))
    unit = _text_attribute(node, "units") or _text_attribute(node, "unit")
    if " since " in unit:
        calendar = _text_attribute(node, "calendar") or "standard"
        # Times that NumPy's dates cannot hold, as in a year of 360 days, stay numbers.
        with suppress(ValueError, OverflowError, ImportError):
            dates = _by_cf(values, {"units": unit, "calendar": calendar})
            if dates.dtype.kind == "M":
                return vector(name, dates)
    return vector(name, values, "" if unit == "1" else unit)


def _text_attribute(node: Node, name: str) -> str:
    value = node.get("attributes", {}).get(name)
    return value.strip() if isinstance(value, str) else ""


def _short(path: str) -> str:
    return path.rpartition("/")[2]
