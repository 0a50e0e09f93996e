"""The pictures that Pillow would round to other levels: 16-bit PNG, and PGM or PPM of any depth."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import late_import

_PNG_START = b"\x89PNG"
_PNG_DEPTH_POSITION = 24
_GAP = rb"(?:\s|#[^\r\n]*+)++"  # white space and comments
_NETPBM_HEADER = re.compile(rb"P([2356])%b(\d+)%b(\d+)%b(\d+)\s" % (_GAP, _GAP, _GAP))


def type_max(content: bytes) -> int | None:
    """Give the highest value that such a file declares, or None for any other file."""
    if content.startswith(_PNG_START):
        return 65535 if content[_PNG_DEPTH_POSITION] == 16 else None
    header = _NETPBM_HEADER.match(content)
    return int(header[4]) if header and int(header[4]) != 255 else None


def levels(content: bytes, count: int, shape: tuple[int, int]) -> NDArray[Any]:
    """Decode the stored values as (count, height, width, channels), with any alpha last."""
    if header := _NETPBM_HEADER.match(content):
        return _netpbm_levels(header, shape)
    codecs = late_import("imagecodecs")
    decode = codecs.apng_decode if count > 1 else codecs.png_decode
    return decode(content).reshape(count, *shape, -1)


def _netpbm_levels(header: re.Match[bytes], shape: tuple[int, int]) -> NDArray[Any]:
    kind = header[1]
    highest = int(header[4])
    sizes = (1, *shape, 3 if kind in b"36" else 1)
    raster = header.string[header.end() :]
    if kind in b"23":  # written as text
        values = np.array(re.sub(rb"#[^\r\n]*", b"", raster).split(), np.uint16)
    else:
        values = np.frombuffer(raster, ">u2" if highest > 255 else "u1", math.prod(sizes))
    return values[: math.prod(sizes)].reshape(sizes)
