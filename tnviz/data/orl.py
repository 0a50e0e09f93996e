"""The ORL faces, which ship with tnviz."""

import os
import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tnviz._support.errors import InputError
from tnviz._support.paths import SAMPLE_DATA
from tnviz._support.wording import shape_text
from tnviz.data.archives import decode, existing_path, read_files
from tnviz.data.dataset import Dataset, unit_floats

SUBJECTS = tuple(f"s{number}" for number in range(1, 41))
SHOTS = 10
_NAMES = tuple(f"{subject}/{shot}" for subject in SUBJECTS for shot in range(1, SHOTS + 1))
_SHAPE = (112, 92)
_FILE = re.compile(r"(?:^|/)(s\d+/\d+)\.(?:pgm|png)$", re.IGNORECASE)
_REPAIR_ERROR = 3.5 / 255  # the most by which the shipped copy differs from the original


def load_orl() -> Dataset:
    """Load the 400 grey ORL faces of 112 × 92 pixels: ten of each of 40 people.

    They come with tnviz, so nothing is downloaded.

    Returns
    -------
    Dataset
        The faces. Each person is a class, named "s1" to "s40".

    References
    ----------
    Samaria and Harter (1994).

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> faces.images.shape, faces.class_names[faces.labels[10]]
    ((400, 112, 92, 1), 's2')
    """
    return _faces([np.asarray(Image.open(SAMPLE_DATA / f"orl/{name}.png")) for name in _NAMES])


def orl_copy(source: str | os.PathLike[str]) -> Dataset:
    """Load another copy of ORL from a folder or archive of files like `s1/1.pgm` or `s1/1.png`."""
    path = existing_path("source", source)
    pixels_by_name: dict[str, NDArray[np.uint8]] = {}
    for file, content in read_files(path, str(path), _FILE.search):
        pixels = np.asarray(decode(content, "L", f"{file} in {path}"))
        if pixels.shape != _SHAPE:
            sizes = f"{shape_text(pixels.shape)}, but an ORL face is {shape_text(_SHAPE)}"
            raise InputError(f"{file} in {path} is {sizes}.")
        name = _FILE.findall(file)[0].lower()
        if not np.array_equal(pixels_by_name.setdefault(name, pixels), pixels):
            raise InputError(
                f"{path} holds two different faces named {name}. Give one copy of ORL."
            )
    if absent := [name for name in _NAMES if name not in pixels_by_name]:
        raise InputError(
            f"{path} lacks {len(absent)} of the {len(_NAMES)} ORL faces, {absent[0]} among them. "
            "The faces must be PGM or PNG files named like s1/1.pgm."
        )
    faces = _faces([pixels_by_name[name] for name in _NAMES])
    gaps = np.abs(faces.images - load_orl().images).max(axis=(1, 2, 3))
    if changed := np.count_nonzero(gaps > _REPAIR_ERROR):
        note = (
            f"This copy differs from the original in {changed} of its faces. In some copies, the "
            "PGM files were damaged when their line endings were converted."
        )
        return replace(faces, notes=(note,))
    return faces


def _faces(pixels: list[NDArray[np.uint8]]) -> Dataset:
    return Dataset(
        name="ORL",
        images=unit_floats(np.stack(pixels)[..., None]),
        labels=np.repeat(np.arange(len(SUBJECTS)), SHOTS),
        class_names=SUBJECTS,
        image_names=_NAMES,
        credit="Olivetti Research Laboratory, later AT&T Laboratories Cambridge "
        "(Samaria and Harter, 1994).",
    )
