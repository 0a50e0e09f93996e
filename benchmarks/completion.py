"""Filling holes and removing noise: errors beside plain methods, and speed beside TensorLy.

The flower, the portrait and the fourth face of each person chose the solver's constants. The other
rows had no part in that.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.cbook import get_sample_data
from PIL import Image, ImageOps
from sklearn.datasets import load_sample_image
from tables import print_table
from tensorly import tucker_to_tensor
from tensorly.decomposition import parafac, tucker
from threadpoolctl import threadpool_limits
from timing import race, ratio

import tnviz
from tnviz._support.types import Floats
from tnviz.experiments.completion.scores import psnr

MODELS = ("cpd", "ll1", "tucker", "tt")
PICTURE = [0, 1]
SWEEPS = 100  # TensorLy's default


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


class Reached(Exception):
    pass


def speed_row(
    name: str, x: Floats, share: float, method: str, ranks: Any, smooth: Any
) -> list[str]:
    """Time each side until its error on the hidden entries is within 1% of TensorLy's lowest.

    TensorLy is stopped at its best by the truth, which a user could not do.
    """
    damaged = tnviz.hide(x, share)
    known = ~np.isnan(damaged)
    filled = np.where(known, damaged, np.nanmean(damaged))

    def theirs(sweeps: int) -> Floats:
        options = {"n_iter_max": sweeps, "tol": 0, "mask": known, "random_state": 0}
        if method == "cpd":
            return parafac(filled, ranks, init="random", **options).to_tensor()
        return tucker_to_tensor(tucker(filled, ranks, **options))

    errors = {n: tnviz.recovery_error(x, theirs(n), damaged) for n in (3, 6, 12, 25, 50, SWEEPS)}
    goal = 1.01 * min(errors.values())
    sweeps = next(count for count, error in errors.items() if error <= goal)
    ours = partial(tnviz.complete, damaged, method, ranks, smooth=smooth)
    seen: list[float] = []
    ours(callback=lambda fit: seen.append(tnviz.recovery_error(x, fit, damaged)))
    cells = [name, f"{seen[-1]:.3f} / {min(errors.values()):.3f}"]
    if min(seen) > goal:
        return [*cells, "not reached", ""]
    needed = next(count for count, error in enumerate(seen, 1) if error <= goal)
    to_goal, whole, their_time = race(
        partial(stopped, ours, needed), ours, partial(theirs, sweeps), threads=1, turns=3
    )
    return [*cells, ratio(to_goal, their_time), ratio(whole, their_time)]


def stopped(complete: Callable[..., object], fits: int) -> None:
    """Run until so many fits have been reported."""
    reported = []

    def count(fit: tnviz.Fit) -> None:
        reported.append(fit)
        if len(reported) == fits:
            raise Reached

    try:
        complete(callback=count)
    except Reached:
        return


def speed_rows() -> Iterator[list[str]]:
    kinetic = tnviz.load_bundled("kinetic").values
    temple = sample_photo("china")
    yield speed_row("Kinetic, 90%, CPD 6", kinetic, 0.9, "cpd", 6, None)
    yield speed_row("Kinetic, 90%, Tucker 6", kinetic, 0.9, "tucker", [6] * 4, None)
    yield speed_row("40 faces, 80%, CPD 40", faces(), 0.8, "cpd", 40, PICTURE)
    yield speed_row("40 faces, 80%, Tucker 20", faces(), 0.8, "tucker", [20] * 3, PICTURE)
    yield speed_row("The temple, 80%, CPD 12", temple, 0.8, "cpd", 12, PICTURE)
    yield speed_row("The temple, 80%, Tucker 12", temple, 0.8, "tucker", [12, 12, 3], PICTURE)


def main() -> None:
    warnings.simplefilter("ignore")
    header = ["Case", "CPD", "LL1", "Tucker", "Train", "Plain method"]
    with threadpool_limits(1):
        print_table("Pictures, in dB", header, picture_rows())
        print_table("Measurements, as relative errors", header, measured_rows())
        header = ["Case", "Hidden error, ours / TensorLy's", "Speed", "Our whole search"]
        print_table("To TensorLy's error on the hidden entries", header, speed_rows())


if __name__ == "__main__":
    main()
