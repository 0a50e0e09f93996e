"""ENVI cubes: a header of text, beside a file of bare numbers.

Spectral Python and GDAL open only paths, and an upload is never written to disk.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.wording import counted, shape_text, shortened
from tnviz.data.labels import whole_if_possible
from tnviz.data.modes import Mode, Modes
from tnviz.io import limits
from tnviz.io.arrays.own_modes import Vector, mode_of, vector
from tnviz.io.arrays.variables import NUMBERS, Variable, missing_note
from tnviz.io.names import readable

MAX_HEADER_BYTES = 5_000_000
_DATA_ENDINGS = (".img", ".dat", ".raw", ".bin", ".bsq", ".bil", ".bip", ".sli", ".envi", ".hyspex")
_DTYPES = {"1": "u1", "2": "i2", "3": "i4", "4": "f4", "5": "f8", "6": "c8", "9": "c16"}
_DTYPES |= {"12": "u2", "13": "u4", "14": "i8", "15": "u8"}
_BYTE_ORDERS = {"0": "<", "1": ">"}
# The order in which lines (0), samples (1) and bands (2) are stored, the slowest first.
_INTERLEAVES = {"bsq": (2, 0, 1), "bil": (0, 2, 1), "bip": (0, 1, 2)}
_UNITS = {"nanometers": "nm", "micrometers": "µm", "um": "µm", "microns": "µm"}
_UNITS |= {"millimeters": "mm", "wavenumber": "1/cm", "unknown": "", "index": ""}
_BAND_LISTS = ("band names", "fwhm", "bbl", "data gain values", "data offset values")
_SCALINGS = ("reflectance scale factor", "data gain values", "data offset values")


class Header(NamedTuple):
    """A header's fields, by their names in lower case. A list is one text, without its braces."""

    name: str
    fields: Mapping[str, str]

    @classmethod
    def parse(cls, name: str, content: bytes) -> "Header | None":
        """Read a header. Other formats have a `.hdr` too, which gives None."""
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = content.decode("latin-1")
        if not text.lstrip().startswith("ENVI"):
            return None
        fields = {}
        lines = (line.strip() for line in text.splitlines() if not line.lstrip().startswith(";"))
        for line in lines:
            key, _, value = line.partition("=")
            parts = [value.strip()]
            while parts[0].startswith("{") and "}" not in parts[-1]:
                parts.append(next(lines, "}"))
            fields[" ".join(key.lower().split())] = " ".join(parts).strip("{} ")
        return cls(name, fields)

    @property
    def title(self) -> str:
        return readable(self.name)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._whole_number(key) for key in ("lines", "samples", "bands"))

    @property
    def offset(self) -> int:
        return self._whole_number("header offset") if self.fields.get("header offset") else 0

    @property
    def dtype(self) -> np.dtype[Any]:
        dtype = np.dtype(self._choice("data type", _DTYPES))
        if "byte order" not in self.fields:
            return dtype.newbyteorder("<")
        return dtype.newbyteorder(self._choice("byte order", _BYTE_ORDERS))

    @property
    def stored_axes(self) -> tuple[int, ...]:
        return (0, 1, 2) if self.shape[2] == 1 else self._choice("interleave", _INTERLEAVES)

    @property
    def file_size(self) -> int:
        return self.offset + math.prod(self.shape) * self.dtype.itemsize

    def entries(self, key: str) -> NDArray[Any]:
        """Split a list, into numbers if all its entries are."""
        texts = [text.strip() for text in self.fields.get(key, "").rstrip(", ").split(",")]
        with suppress(ValueError):
            return whole_if_possible(np.array([float(text) for text in texts]))
        return np.array(texts if any(texts) else [], object)

    def _whole_number(self, key: str) -> int:
        text = self.fields.get(key, "")
        if not (text.isdecimal() and len(text) < 19):
            raise self._fault(key, "a whole number")
        return int(text)

    def _choice(self, key: str, options: Mapping[str, Any]) -> Any:
        text = self.fields.get(key, "").lower()
        if text not in options:
            raise self._fault(key, f"one of {', '.join(options)}")
        return options[text]

    def _fault(self, key: str, wanted: str) -> InputError:
        given = repr(shortened(self.fields[key], 30)) if key in self.fields else "missing"
        return InputError(f"In {self.title}, '{key}' is {given}, but must be {wanted}.")


def is_header_name(path: str) -> bool:
    return path.lower().endswith(".hdr")


def is_data_file(path: str, size: int, header_path: str, header: Header) -> bool:
    """Tell whether a file holds a header's values: `a.hdr` serves `a`, `a.img` and the like."""
    stem = header_path[:-4].lower()
    ending = PurePosixPath(path).suffix.lower()
    if is_header_name(path) or stem not in (path.lower(), path.lower().removesuffix(ending)):
        return False
    if "tiff" in header.fields.get("file type", "").lower():
        return False
    if path.lower() == stem or ending in _DATA_ENDINGS:
        return True
    with suppress(InputError):
        return size == header.file_size
    return False


def cube(header: Header, name: str, size: int, content: Callable[[], bytes]) -> Variable:
    """Describe a cube as lines × samples × bands. `name` and `size` are its data file's."""

    def read() -> NDArray[Any]:
        limits.check_values(header.shape, name, "Save a part.")
        _check_storage(header, name, size)
        axes = header.stored_axes
        stored = np.ndarray([header.shape[n] for n in axes], header.dtype, content(), header.offset)
        values = stored.transpose(np.argsort(axes))
        return values.astype(header.dtype.newbyteorder("="), order="C").reshape(shape)

    shape = header.shape[:2] if _is_library(header) else header.shape
    decode = partial(_decoded, header, name, size)
    return Variable(shape, NUMBERS, read, modes=partial(_modes, header), decode=decode)


def _is_library(header: Header) -> bool:
    """Tell whether each line is one spectrum."""
    return "spectral library" in header.fields.get("file type", "").lower() and header.shape[2] == 1


def _check_storage(header: Header, name: str, size: int) -> None:
    for key in ("file compression", "major frame offsets", "minor frame offsets"):
        if any(header.entries(key)):
            raise InputError(
                f"{header.title} uses '{key}', which tnviz does not support. Save the cube again "
                "without that header field."
            )
    if size < header.file_size:
        raise InputError(
            f"{name} has {size:,} bytes, but {header.title} describes {shape_text(header.shape)} "
            f"entries, which need {header.file_size:,} bytes. The file is cut short, or the header "
            "belongs to another cube."
        )


def _decoded(
    header: Header, name: str, size: int, values: NDArray[Any]
) -> tuple[NDArray[Any], list[str]]:
    notes = list(_notes(header, name, size))
    ignored = header.entries("data ignore value")
    if ignored.size == 1 and ignored.dtype.kind in "if":
        with np.errstate(over="ignore"):  # a Python number is compared in the array's own type
            is_ignored = values == ignored.item()
        if count := int(is_ignored.sum()):
            notes.insert(0, missing_note(count, name, f"the ignore value {ignored.item():g}"))
            values = np.where(is_ignored, np.nan, values)
    return values, notes


def _notes(header: Header, name: str, size: int) -> Iterator[str]:
    if extra := size - header.file_size:
        yield (
            f"{name} has {counted(extra, 'byte')} more than its header describes. The end of the "
            "file was left out."
        )
    if "byte order" not in header.fields and header.dtype.itemsize > 1:
        yield f"{header.title} gives no byte order, so the usual order, little-endian, was assumed."
    for key in _SCALINGS:
        if any(header.entries(key) != (0 if "offset" in key else 1)):
            given = shortened(readable(header.fields[key]), 30)
            yield (
                f"The values are read as they are stored in the file. The header's {key} "
                f"({given}) was not applied."
            )
    bands = header.shape[1 if _is_library(header) else 2]
    for key in ("wavelength", *_BAND_LISTS):
        count = header.entries(key).size
        if count not in (0, bands) and not _is_library(header):
            yield (
                f"The header's '{key}' was left out: it lists {count:,} values for {bands:,} bands."
            )
    if bad := int(np.sum(header.entries("bbl") == 0)):
        yield (
            f"The header marks {counted(bad, 'band')} as bad. All bands are kept, and the "
            "descriptor bbl (bad band list) is 0 for each bad band."
        )


def _modes(header: Header) -> Modes:
    lines, samples, bands = header.shape
    if _is_library(header):
        names = _listed(header, "spectra names", lines)
        return Modes([mode_of("spectrum", lines, names, []), _band_mode(header, samples)])
    # ENVI calls the pixels of a line samples, but in tnviz that name marks the mode of samples.
    places = mode_of("line", lines, None, []), mode_of("pixel", samples, None, [])
    return Modes([*places, _band_mode(header, bands)])


def _band_mode(header: Header, size: int) -> Mode:
    lists = {key: listed for key in _BAND_LISTS if (listed := _listed(header, key, size))}
    if wavelengths := _listed(header, "wavelength", size):
        unit = readable(header.fields.get("wavelength units", ""))
        labels = wavelengths._replace(unit=_UNITS.get(unit.lower(), unit))
        return mode_of(
            "wavelength" if labels.can_label else "band", size, labels, [*lists.values()]
        )
    return mode_of("band", size, lists.pop("band names", None), list(lists.values()))


def _listed(header: Header, key: str, size: int) -> Vector | None:
    entries = header.entries(key)
    return vector(key, entries) if entries.size == size else None
