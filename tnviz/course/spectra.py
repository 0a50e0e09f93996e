"""Mixtures of two substances, and what happens when a decomposition's two terms are blended."""

import numpy as np

from tnviz._support.cache import cached
from tnviz._support.types import Floats
from tnviz.decompositions.cpd import cpd
from tnviz.decompositions.solvers.linalg import column_signs, unfold, unit_columns

EMISSION, EXCITATION = np.arange(300, 451, 5), np.arange(240, 301, 5)
PEAKS, WIDTHS = ((345, 395), (260, 280)), (24, 12)  # in emission, and in excitation
AMOUNTS = np.array([[9, 1], [7, 3], [5, 4], [4, 6], [2, 7]])


def true_spectra(mode: int) -> Floats:
    wavelengths = (EMISSION, EXCITATION)[mode][:, None]
    return unit_columns(np.exp(-np.square((wavelengths - PEAKS[mode]) / WIDTHS[mode]) / 2))


def mixtures() -> Floats:
    """Give emission × excitation × sample, with a little noise."""
    x = np.einsum("ir,jr,kr->ijk", true_spectra(0), true_spectra(1), AMOUNTS)
    return x + 0.005 * np.random.default_rng(0).standard_normal(x.shape)


def singular_vectors() -> tuple[Floats, float]:
    """Give the unfolding's first two, with the error of the matrix that they span."""
    u, values, _ = np.linalg.svd(unfold(mixtures(), 0), full_matrices=False)
    return (u * column_signs(u))[:, :2], float(np.linalg.norm(values[2:]) / np.linalg.norm(values))


@cached
def blended(degrees: float) -> tuple[Floats, float, float]:
    """Blend the CPD's emission spectra. Give them, and the error as a matrix and as a CPD."""
    x, angle = mixtures(), np.radians(degrees)
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    matrix, (a, b, c) = unfold(x, 0), cpd(x, 2, nonnegative=True).factors
    a, b = unit_columns(a) @ rotation, b @ rotation
    for _ in range(200):
        c = np.einsum("ijk,ir,jr->kr", x, a, b) @ np.linalg.pinv((a.T @ a) * (b.T @ b))
        b = np.einsum("ijk,ir,kr->jr", x, a, c) @ np.linalg.pinv((a.T @ a) * (c.T @ c))
    missed = matrix - a @ np.linalg.pinv(a) @ matrix, x - np.einsum("ir,jr,kr->ijk", a, b, c)
    first, second = (float(np.linalg.norm(each) / np.linalg.norm(x)) for each in missed)
    return a, first, second
