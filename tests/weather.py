"""Planted measurements of eight variables in different units."""

import numpy as np
import xarray

SPREADS = np.array([10, 6, 15, 2, 0.3, 40, 0.01, 200])
MEANS = np.array([1013, 285, 70, 5, 0.6, 180, 0.04, 400])
VARIABLES = ["pressure", "temperature", "humidity", "wind", "cloud", "bearing", "ozone", "sun"]


def standardised_weather(seed=0, noise=0.1):
    """Plant six terms, of which each variable has only a few."""
    rng = np.random.default_rng(seed)
    stations = rng.normal(size=(30, 6))
    hours = rng.normal(size=(24, 6))
    variables = rng.normal(size=(8, 6)) * (rng.random((8, 6)) < 0.35)
    variables += np.eye(8, 6) + np.eye(8, 6, -6)
    clean = np.einsum("ir,jr,kr->ijk", stations, hours, variables)
    return clean / clean.std((0, 1)) + noise * rng.normal(size=clean.shape)


def weather():
    stations = [f"S{number}" for number in range(1, 31)]
    labels = {"station": stations, "hour": np.arange(1, 25), "variable": VARIABLES}
    return xarray.DataArray(standardised_weather() * SPREADS + MEANS, labels, list(labels))
