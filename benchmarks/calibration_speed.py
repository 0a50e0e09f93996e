"""Predicting new samples beside one fit. Run it with `make bench`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from calibration import loaded, sugar_model
from tables import print_table
from timing import race

import tnviz


def speed_rows(sugar: Any) -> Iterator[list[str]]:
    fit = partial(tnviz.cpd, tnviz.preprocess(sugar, centre="sample"), 4)
    model = sugar_model(sugar)
    new = sugar[np.arange(1000) % len(sugar)]
    holed = new.where(np.random.default_rng(0).random(new.shape) < 0.8)
    for name, samples in (("complete", new), ("each with its own holes", holed)):
        ours, fitting = race(partial(model.predict, samples), fit, threads=1, turns=5)
        yield [name, f"{ours / fitting:.2f} ({1000 * ours:.0f} ms)"]


if __name__ == "__main__":
    rows = speed_rows(loaded("sugar"))
    print_table("Predicting 1,000 samples of sugar", ["Samples", "In fits"], rows)
