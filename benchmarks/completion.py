"""Filling holes and removing noise: errors beside plain methods. Run it with `make accuracy`.

The flower, the portrait and the fourth face of each person chose the solver's constants. The other
rows had no part in that.
"""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageOps
from sklearn.datasets import load_sample_image
from tables import print_table
from threadpoolctl import threadpool_limits

import tnviz
from tnviz._support.types import Floats
from tnviz.experiments.completion.scores import psnr

MODELS = ("cpd", "ll1", "tucker", "tt")
PICTURE = [0, 1]


def square(picture: Image.Image) -> Floats:
    return np.asarray(ImageOps.fit(picture, (128, 128), Image.Resampling.BOX)) / 255


def sample_photo(name: str) -> Floats:
    return square(Image.fromarray(load_sample_image(f"{name}.jpg")))


def faces() -> Floats:
    return np.moveaxis(tnviz.load_orl().images[::10, ..., 0], 0, -1).astype(float)


def row(
    name: str, x: Any, damaged: Any, smooth: list[int] | None, *, denoise: bool = False
) -> list[str]:
    def score(result: Any) -> str:
        if smooth == PICTURE:
            return f"{psnr(x, result, damaged):.1f}"
        return f"{tnviz.recovery_error(x, result, damaged):.3f}"

    cells = [name]
    for model in MODELS:
        is_possible = model != "ll1" or x.ndim == 3
        cells.append(score(tnviz.complete(damaged, model, smooth=smooth)) if is_possible else "")
    plain = tnviz.plain_fill(damaged, smooth=smooth, denoise=denoise)
    return [*cells, f"{score(plain)} ({plain.label.lower()})"]


def picture_rows() -> Iterator[list[str]]:
    pictures = {
        "The temple": sample_photo("china"),
        "The flower": sample_photo("flower"),
        "The portrait": square(Image.open(get_sample_data("grace_hopper.jpg"))),
        "40 faces": faces(),
    }
    for name, x in pictures.items():
        yield row(f"{name}, 80% hidden", x, tnviz.hide(x, 0.8), PICTURE)
    x = pictures["40 faces"]
    yield row("40 faces, a block of 5%", x, tnviz.hide(x, 0.05, "block"), PICTURE)
    x = pictures["The temple"]
    yield row("The temple, 20% noise", x, tnviz.add_noise(x, 0.2), PICTURE, denoise=True)


def measured_rows() -> Iterator[list[str]]:
    for name, share in (("kinetic", 0.9), ("il2", 0.8), ("serology", 0.2)):
        x = tnviz.load_bundled(name)
        yield row(f"{name}, {share:.0%} hidden", x, tnviz.hide(x, share), None)
    x = tnviz.load_bundled("kinetic")
    yield row("kinetic, 90% hidden, smooth", x, tnviz.hide(x, 0.9), [1, 2, 3])


def main() -> None:
    warnings.simplefilter("ignore")
    header = ["Case", "CPD", "LL1", "Tucker", "Train", "Plain method"]
    with threadpool_limits(1):
        print_table("Pictures, in dB", header, picture_rows())
        print_table("Measurements, as relative errors", header, measured_rows())


if __name__ == "__main__":
    main()
