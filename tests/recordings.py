"""Planted recordings with classes and subjects, for the tests of the papers' methods."""

import numpy as np
import xarray

ACTIVITIES = ("run", "sit", "walk")


def recordings(subjects=6, repeats=3, missing=0.0, noise=0.3, shape=(4, 30)):
    """Each activity is a signed pattern of rank 1. The samples lie along the middle mode."""
    rng = np.random.default_rng(0)
    subject, activity, _ = np.indices((subjects, len(ACTIVITIES), repeats)).reshape(3, -1)
    patterns = np.ones(len(ACTIVITIES))
    for size in shape:
        vectors = rng.standard_normal((len(ACTIVITIES), size))
        patterns = np.einsum("c...,ci->c...i", patterns, vectors)
    values = patterns[activity] + noise * rng.standard_normal((len(activity), *shape))
    values[rng.random(values.shape) < missing] = np.nan
    names = ("sensor", "time", "band", "side")[: len(shape)]
    coordinates = {
        "recording": [f"r{number + 1:03}" for number in range(len(activity))],
        "sensor": [f"axis {letter}" for letter in "abcdefghijklmnop"[: shape[0]]],
        "activity": ("recording", np.array(ACTIVITIES)[activity]),
        "subject": ("recording", [f"s{number + 1}" for number in subject]),
    }
    if len(shape) > 1:
        coordinates["time"] = 10 * np.arange(shape[1])
    x = xarray.DataArray(values, coordinates, ("recording", *names))
    return x.transpose("sensor", "recording", ...)


def long_csv(x, without=()):
    table = x.transpose("recording", ...).to_dataframe("value").reset_index().round(4)
    columns = ["recording", "subject", "activity", "sensor", "time", "value"]
    return table[[name for name in columns if name not in without]].to_csv(index=False).encode()


def counted_trials():
    """A long CSV in which each subject's trials count from 1 in a random order, and its tensor."""
    x = recordings(4, 2).round(4).transpose("recording", ...)
    rng = np.random.default_rng(0)
    trials = np.concatenate([rng.permutation(6) + 1 for _ in range(4)])
    x = x.assign_coords(trial=("recording", trials)).sortby(["subject", "trial"])[:-1]
    table = x.to_dataframe("value").reset_index()
    return table[["subject", "trial", "activity", "sensor", "time", "value"]].to_csv(index=False), x
