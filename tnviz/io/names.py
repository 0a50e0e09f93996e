"""Names of files and classes, as people read and sort them."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from natsort import natsort_keygen, ns

from tnviz._support.types import Indices

natural = natsort_keygen(alg=ns.PATH | ns.IGNORECASE)
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")  # which XML, and so SVG, cannot hold


def readable(name: str) -> str:
    """Make a name printable: compose its accents, and write a non-UTF-8 byte as `\\x81`."""
    text = name.encode(errors="surrogateescape").decode(errors="backslashreplace")
    return _CONTROLS.sub(lambda m: ascii(m[0])[1:-1], unicodedata.normalize("NFC", text))


def numbered(names: Sequence[str]) -> tuple[tuple[str, ...], Indices]:
    """Give the distinct names in natural order, and each name's position among them."""
    distinct = sorted(set(names), key=lambda name: (natural(name), name))
    if all(re.fullmatch("-?[0-9]{1,18}", name) for name in distinct):
        distinct.sort(key=int)
    positions = {name: position for position, name in enumerate(distinct)}
    return tuple(distinct), np.array([positions[name] for name in names])
