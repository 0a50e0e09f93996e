"""The ORL faces, which ship with tnviz."""

import numpy as np
from PIL import Image

from tnviz.data.dataset import Dataset, unit_floats
from tnviz.paths import SAMPLE_DATA

SUBJECTS = tuple(f"s{number}" for number in range(1, 41))
SHOTS = 10


def load_orl() -> Dataset:
    """400 grey faces of 112 × 92 pixels: ten of each of 40 people."""
    names = tuple(f"{subject}/{shot}" for subject in SUBJECTS for shot in range(1, SHOTS + 1))
    pixels = np.stack([np.asarray(Image.open(SAMPLE_DATA / f"orl/{name}.png")) for name in names])
    return Dataset(
        name="ORL",
        images=unit_floats(pixels[..., None]),
        labels=np.repeat(np.arange(len(SUBJECTS)), SHOTS),
        class_names=SUBJECTS,
        image_names=names,
        credit="Olivetti Research Laboratory, later AT&T Laboratories Cambridge "
        "(Samaria and Harter, 1994).",
    )
