"""How the papers' methods grow from 400 to 4,000 recordings. Run it with `make bench`."""

import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
import xarray
from scaling import ENOUGH_SECONDS, peak_bytes
from tables import print_table
from timing import race

import tnviz

N_CLASSES = 4
SHAPE = (6, 1000)


def recordings(count: int, missing: float) -> xarray.DataArray:
    """Plant a pattern of rank 1 for each class, under noise. A subject has twenty recordings."""
    rng = np.random.default_rng(0)
    sensors, times = (rng.standard_normal((N_CLASSES, size)) for size in SHAPE)
    classes = np.arange(count) % N_CLASSES
    values = np.einsum("ci,cj->cij", sensors, times)[classes] + rng.standard_normal((count, *SHAPE))
    values[rng.random(values.shape) < missing] = np.nan
    descriptors = {"class": ("trial", classes), "subject": ("trial", np.arange(count) // 20)}
    return xarray.DataArray(values, descriptors, ("trial", "sensor", "time"))


def one_split(x: xarray.DataArray, features: str) -> object:
    roles = {"classes": "class", "groups": "subject"}
    return tnviz.evaluate(x, features, **roles, classifier="rbf-svm", repeats=1)


WORK: dict[str, Callable[[xarray.DataArray], object]] = {
    "Sum of networks (3, 3)": lambda x: tnviz.SumOfNetworks(3).fit_transform(x),
    "Tensor stacking (3, 3)": lambda x: tnviz.TensorStacking(3).fit_transform(x),
    "LL1 individual (3, 2)": lambda x: tnviz.CommonIndividual(rank=2).fit_transform(x, x["class"]),
    "One split: sum of networks, RBF SVM": partial(one_split, features="sum"),
    "One split: flat samples, RBF SVM": partial(one_split, features="raw"),
}


def growth(work: Callable[[xarray.DataArray], object], sets: list[xarray.DataArray]) -> str:
    runs = [partial(work, x) for x in sets]
    few, many = race(*runs, threads=1, turns=3, enough_seconds=ENOUGH_SECONDS)
    small, large = map(peak_bytes, runs)
    return f"{many / few:.1f}; {large / small:.1f} ({many:.1f} s)"


def main() -> None:
    warnings.simplefilter("ignore")
    by_holes = [[recordings(count, missing) for count in (400, 4000)] for missing in (0, 0.1)]
    rows = ([name, *(growth(work, sets) for sets in by_holes)] for name, work in WORK.items())
    header = ["Work", "Time; peak memory", "With a tenth missing"]
    print_table("From 400 to 4,000 recordings of 6 × 1,000", header, rows)


if __name__ == "__main__":
    main()
