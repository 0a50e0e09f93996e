"""Five colours as mixtures of three (Kisil, Calvi, Cichocki and Mandic, 2018)."""

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.types import Floats

# A row for each sample: how much red, green and blue it has.
SAMPLES = np.array([[0.5, 0.5, 0.5], [1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 0.5, 0.125]])


def blended_bases(share: float) -> Floats:
    """Give red, green and blue as rows, each with `share` of the next added."""
    return np.eye(3) + share * np.roll(np.eye(3), 1, axis=1)


def weights_on_bases(colours: ArrayLike, bases: Floats) -> Floats:
    """Give the weights that mix each colour exactly."""
    return np.linalg.solve(bases.T, np.asarray(colours, float).T).T
