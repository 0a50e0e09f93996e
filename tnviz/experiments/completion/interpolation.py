"""Interpolation and blurring along the smooth modes, with no model of the tensor."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from tnviz._support.imports import late_import
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz.data.modes import Modes
from tnviz.decompositions.solvers.linalg import mode_products
from tnviz.decompositions.solvers.penalised.roughness import Roughness, laplacian

_MAX_STEPS = 300
_TOL = 1e-3  # of the residual of the linear system, relative to that of the start
_CHROMA_WEIGHT = 30  # how much smoother the colour of a photograph is than its brightness


def blurred(values: Floats, roughness: dict[int, Roughness], width: float) -> Floats:
    """Average the known entries with Gaussian weights. `width` is in median steps."""
    kernels: list[Floats | None] = [None] * values.ndim
    for mode, (eigenvalues, vectors) in roughness.items():
        kernels[mode] = (vectors * np.exp(-(width**2) / 2 * eigenvalues)) @ vectors.T
    known = ~np.isnan(values)
    mean = values[known].mean()
    sums = mode_products(np.where(known, values - mean, 0), kernels)
    weights = mode_products(known.astype(values.dtype), kernels)
    # Far from every known entry, the result turns to the mean.
    return mean + sums / np.maximum(weights, 1e-4)


def rough_fill(values: Floats, roughness: dict[int, Roughness]) -> Floats:
    """Fill the holes quickly, by ever wider blurs, as a start for better methods."""
    missing = np.isnan(values)
    if not roughness or not missing.any():
        return np.where(missing, np.nanmean(values), values)
    spacing = (1 - missing.mean()) ** (-1 / len(roughness))
    wide = blurred(values, roughness, 6 * spacing)
    return np.where(missing, wide + blurred(values - wide, roughness, 0.7 * spacing), values)


def interpolated(
    values: Floats,
    modes: Modes,
    roughness: dict[int, Roughness],
    order: int,
    colours: int | None = None,
) -> Floats:
    """Keep the known entries, and fill the holes so that the result is as smooth as it can be.

    Args:
        order: 1 minimises the squared slope, which is harmonic interpolation, and 2 the squared
            curvature, which is biharmonic.
        colours: a mode whose three channels share their detail.
    """
    smooth = list(roughness)
    start = rough_fill(values, roughness)
    others = [mode for mode in range(values.ndim) if mode not in (*smooth, colours)]
    axes = [*smooth, *others, *([] if colours is None else [colours])]
    points = math.prod(values.shape[mode] for mode in smooth)
    missing = np.isnan(values).transpose(axes).reshape(points, -1)
    filled = start.transpose(axes).reshape(points, -1).astype(np.float64)
    operator = _laplacian_of(modes, smooth).astype(np.float32)

    def energy_gradient(matrix: Floats) -> Floats:
        for _ in range(order):
            matrix = operator @ matrix
        if colours is not None:
            channels = matrix.reshape(-1, 3)
            mixing = np.eye(3) - (1 - 1 / _CHROMA_WEIGHT) / 3
            matrix = (channels @ mixing.astype(np.float32)).reshape(matrix.shape)
        return matrix

    # Only the columns with holes have anything to solve for.
    is_open = missing.any(axis=0) | (colours is not None)
    holes = missing[:, is_open].astype(np.float32)
    unit = np.ptp(filled) or 1
    centred = ((filled[:, is_open] - filled.mean()) / unit).astype(np.float32)

    def product(vector: Floats) -> Floats:
        report("Interpolating")
        return (energy_gradient(vector.reshape(holes.shape)) * holes).ravel()

    solvers = late_import("scipy.sparse.linalg")
    system = solvers.LinearOperator((holes.size,) * 2, product, dtype=np.float32)
    change, _ = solvers.cg(system, -product(centred.ravel()), rtol=_TOL, maxiter=_MAX_STEPS)
    filled[:, is_open] += unit * change.reshape(holes.shape)
    return filled.reshape([values.shape[mode] for mode in axes]).transpose(np.argsort(axes))


def _laplacian_of(modes: Modes, smooth: Sequence[int]) -> Any:
    """Give the Laplacian of all the smooth modes together, with the last running fastest."""
    kronsum = late_import("scipy.sparse").kronsum
    return reduce(kronsum, [laplacian(modes[mode]) for mode in reversed(smooth)]).tocsr()
