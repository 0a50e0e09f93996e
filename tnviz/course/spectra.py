"""Mixtures of two substances, and what happens when a decomposition's two terms are blended."""

from typing import Any, NamedTuple

import numpy as np

import tnviz
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import column_signs, unfold, unit_columns
from tnviz.scripts.calls import Call, Step, Variable

EMISSION = np.arange(300, 451, 5)
EXCITATION = np.arange(240, 301, 5)
# Both in emission, and then in excitation.
PEAKS = ((345, 395), (260, 280))
WIDTHS = (24, 12)
REFITS = 200
AMOUNTS = np.array([[9, 1], [7, 3], [5, 4], [4, 6], [2, 7]])


class Blend(NamedTuple):
    """Blended emission spectra, with the errors that remain once all else is refitted."""

    spectra: Floats
    error_as_matrix: float
    error_as_cpd: float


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


def recorded_fit() -> Variable[Any]:
    """Record the CPD of the mixtures, which a script makes as `x`."""
    making = Step(
        """
        def spectra(wavelengths, peaks, width):
            bells = np.exp(-(((wavelengths[:, None] - peaks) / width) ** 2) / 2)
            return bells / np.linalg.norm(bells, axis=0)

        emission = spectra(np.arange(300, 451, 5), $emission_peaks, $emission_width)
        excitation = spectra(np.arange(240, 301, 5), $excitation_peaks, $excitation_width)
        x = np.einsum("ir,jr,kr->ijk", emission, excitation, $amounts)
        x += 0.005 * np.random.default_rng(0).standard_normal(x.shape)
        """,
        emission_peaks=PEAKS[0],
        emission_width=WIDTHS[0],
        excitation_peaks=PEAKS[1],
        excitation_width=WIDTHS[1],
        amounts=AMOUNTS,
    )
    return Variable("fit", Call(tnviz.cpd, making.defines("x", mixtures()), 2, nonnegative=True))


def blended(degrees: float) -> Blend:
    """Blend the CPD's emission spectra by a rotation."""
    x = mixtures()
    angle = np.radians(degrees)
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    a, b, c = recorded_fit().value.factors
    a = unit_columns(a) @ rotation
    b = b @ rotation
    for _ in range(REFITS):
        c = np.einsum("ijk,ir,jr->kr", x, a, b) @ np.linalg.pinv((a.T @ a) * (b.T @ b))
        b = np.einsum("ijk,ir,kr->jr", x, a, c) @ np.linalg.pinv((a.T @ a) * (c.T @ c))
    matrix = unfold(x, 0)
    missed_as_matrix = np.linalg.norm(matrix - a @ np.linalg.pinv(a) @ matrix)
    missed_as_cpd = np.linalg.norm(x - np.einsum("ir,jr,kr->ijk", a, b, c))
    norm = np.linalg.norm(x)
    return Blend(a, float(missed_as_matrix / norm), float(missed_as_cpd / norm))


def blending_step(degrees: float) -> Step:
    """Record the statements that print the errors of `blended`."""
    return Step(
        """
        t = np.radians($degrees)
        rotation = np.array([[np.cos(t), -np.sin(t)], [np.sin(t), np.cos(t)]])
        a, b, c = $fit.factors
        a = a / np.linalg.norm(a, axis=0) @ rotation
        b = b @ rotation
        for _ in range($refits):  # refit the other two modes
            c = np.einsum("ijk,ir,jr->kr", x, a, b) @ np.linalg.pinv((a.T @ a) * (b.T @ b))
            b = np.einsum("ijk,ir,kr->jr", x, a, c) @ np.linalg.pinv((a.T @ a) * (c.T @ c))
        matrix = x.reshape(len(x), -1)
        as_matrix = a @ np.linalg.pinv(a) @ matrix
        for missed in matrix - as_matrix, x - np.einsum("ir,jr,kr->ijk", a, b, c):
            print(f"error {np.linalg.norm(missed) / np.linalg.norm(x):.3f}")
        """,
        degrees=degrees,
        fit=recorded_fit(),
        refits=REFITS,
    )
