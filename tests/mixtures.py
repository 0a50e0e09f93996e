"""Planted mixtures whose amounts are known, as tensors and as the files that a lab would have."""

import numpy as np
import xarray

EMISSION = np.arange(300, 420, 5)
EXCITATION = np.arange(240, 300, 5)
PEAKS = [(330, 255), (355, 275), (385, 262)]


def landscape(emitted, absorbed):
    emission = np.exp(-np.square((EMISSION - emitted) / 22))
    return np.outer(emission, np.exp(-np.square((EXCITATION - absorbed) / 14)))


def mixtures(count, seed=0, noise=0.02, prefix="s", amounts=None):
    """Samples of three substances. `a` and `b` are the amounts of the first two."""
    rng = np.random.default_rng(seed)
    amounts = rng.uniform(1, 5, (count, 3)) if amounts is None else np.asarray(amounts, float)
    values = np.tensordot(amounts, [landscape(*peak) for peak in PEAKS], 1)
    coords = {
        "sample": [f"{prefix}{number + 1}" for number in range(count)],
        "emission": ("emission", EMISSION, {"units": "nm"}),
        "excitation": ("excitation", EXCITATION, {"units": "nm"}),
        "a": ("sample", amounts[:, 0]),
        "b": ("sample", amounts[:, 1]),
    }
    values += noise * rng.standard_normal(values.shape)
    return xarray.DataArray(values, coords, ("sample", "emission", "excitation"))


def with_holes(x, share, seed=0):
    return x.where(np.random.default_rng(seed).random(x.shape) > share)


def long_csv(x, descriptors=("a",)):
    table = x.to_dataframe("intensity").reset_index()
    columns = ["sample", *descriptors, "emission", "excitation", "intensity"]
    return table[columns].to_csv(index=False).encode()


def matrix_csvs(x):
    """A file for each sample, with emission down and excitation across."""
    return {
        f"{label}.csv": x.sel(sample=label).to_pandas().rename_axis(None).to_csv().encode()
        for label in x["sample"].values
    }
