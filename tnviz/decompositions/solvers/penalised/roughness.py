"""The roughness of values along a mode, by the true spacing of its labels."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.types import Floats
from tnviz.data.modes import Mode, Modes

MAX_SIZE = 4096  # of a smooth mode, whose eigenvectors are a dense matrix
_COLOUR_NAMES = ("colour", "color", "channel", "rgb", "mode 3")
_SHORTEST_STEP = 1e-3  # of the median step


class Roughness(NamedTuple):
    """The eigenvalues and eigenvectors of a mode's `laplacian`."""

    values: Floats
    vectors: Floats

    @classmethod
    def along(cls, mode: Mode) -> "Roughness":
        order, diagonal, beside = _tridiagonal(mode)
        values, vectors = late_import("scipy.linalg").eigh_tridiagonal(diagonal, beside)
        return cls(np.maximum(values, 0), np.ascontiguousarray(vectors[np.argsort(order)]))


def smooth_modes(modes: Modes, smooth: object) -> tuple[int, ...]:
    """Find the modes that `smooth` names, and refuse those whose labels have no spacing."""
    numbers = modes.numbers(smooth, "smooth")
    for number in numbers:
        if reason := why_not_smooth(modes[number]):
            raise InputError(f"smooth includes the mode {modes[number].name!r}, but {reason}.")
    return tuple(number for number in numbers if modes[number].size > 1)


def colour_mode(modes: Modes, smooth: Collection[int]) -> int | None:
    """Find the mode of a picture's red, green and blue. Without labels, any mode of 3 may be it."""
    for number, mode in enumerate(modes if len(smooth) == 2 else ()):
        could_be = mode.labels is None or mode.name.lower() in _COLOUR_NAMES
        if mode.size == 3 and number not in smooth and could_be:
            return number
    return None


def why_not_smooth(mode: Mode) -> str:
    """Say why a mode cannot be smooth, or nothing if it can."""
    if mode.size > MAX_SIZE:
        return f"a smooth mode can have at most {MAX_SIZE:,} positions"
    if mode.labels is not None and mode.labels.dtype.kind not in "ifM":
        return "its labels are names, and smoothing needs numeric coordinates"
    places = _places(mode)
    if not np.isfinite(places).all() or len(np.unique(places)) < mode.size:
        return "its coordinates must all be known and distinct"
    return ""


def laplacian(mode: Mode) -> Any:
    """Give the sparse matrix L for which fᵀ L f sums (f₊ − f)² / step over all neighbours.

    Steps are in units of the median step, so evenly spaced labels give plain differences.
    """
    order, diagonal, beside = _tridiagonal(mode)
    matrix = late_import("scipy.sparse").diags_array([beside, diagonal, beside], offsets=[-1, 0, 1])
    positions = np.argsort(order)
    return matrix.tocsr()[positions][:, positions]


def label_order(mode: Mode) -> Any:
    """Give the positions of a smooth mode in the order of their labels."""
    return np.argsort(_places(mode))


def _tridiagonal(mode: Mode) -> tuple[Any, Floats, Floats]:
    """Give the order that sorts the labels, and the Laplacian's two diagonals in that order."""
    order = label_order(mode)
    steps = np.diff(_places(mode)[order])
    weights = 1 / np.maximum(steps / np.median(steps), _SHORTEST_STEP)
    return order, np.append(weights, 0) + np.append(0, weights), -weights


def _places(mode: Mode) -> Floats:
    labels = mode.labels
    if labels is None:
        return np.arange(float(mode.size))
    if labels.dtype.kind == "M":
        return (labels - labels[0]) / np.timedelta64(1, "s")
    return labels.astype(np.float64)
