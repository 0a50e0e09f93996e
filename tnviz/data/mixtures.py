"""Synthetic fluorescence of three dyes: samples to calibrate on, and new ones to predict."""

import numpy as np

from tnviz._support.types import Floats
from tnviz.data.modes import Mode, Modes
from tnviz.data.tensors import NamedTensor

_EMISSION = np.arange(400, 601, 5)  # nm
_EXCITATION = np.arange(280, 381, 5)
# Each substance's peak and width in emission, and then in excitation.
_DYES = {"dye A": (470, 24, 315, 16), "dye B": (500, 30, 340, 18), "dye C": (535, 26, 305, 20)}
_CONTAMINANT = (452, 20, 332, 12)
_NOISE = 0.15
_DOSING_ERROR = 0.08  # between a concentration as recorded and as it is
_N_TRAINING = 40
_N_BATCHES = 5
_N_NEW = 8


def mixtures() -> NamedTensor:
    """Make 40 mixtures with concentrations from 1 to 10, in five batches."""
    rng = np.random.default_rng(0)
    amounts = rng.uniform(1, 10, (_N_TRAINING, len(_DYES))).round(1)
    labels = [f"m{number + 1:02}" for number in range(_N_TRAINING)]
    batches = np.repeat(list("VWXYZ"), _N_TRAINING // _N_BATCHES)
    return _tensor(_measured(amounts, rng), labels, amounts, batch=batches)


def new_mixtures() -> NamedTensor:
    """Make 8 more. The fourth has a contaminant, and the seventh far more of dye C than any."""
    rng = np.random.default_rng(1)
    amounts = rng.uniform(2, 9, (_N_NEW, len(_DYES))).round(1)
    amounts[6, 2] = 24
    values = _measured(amounts, rng)
    values[3] += 4 * _landscape(*_CONTAMINANT)
    return _tensor(values, [f"n{number + 1}" for number in range(_N_NEW)], amounts)


def _measured(amounts: Floats, rng: np.random.Generator) -> Floats:
    dosed = amounts + _DOSING_ERROR * rng.standard_normal(amounts.shape)
    clean = np.tensordot(dosed, [_landscape(*dye) for dye in _DYES.values()], 1)
    return clean + _NOISE * rng.standard_normal(clean.shape)


def _landscape(emitted: float, spread: float, absorbed: float, width: float) -> Floats:
    emission = np.exp(-0.5 * np.square((_EMISSION - emitted) / spread))
    excitation = np.exp(-0.5 * np.square((_EXCITATION - absorbed) / width))
    return np.outer(emission, excitation)


def _tensor(values: Floats, labels: list[str], amounts: Floats, **more: Floats) -> NamedTensor:
    descriptors = dict(zip(_DYES, amounts.T, strict=True)) | more
    modes = [
        Mode("sample", len(labels), np.array(labels), descriptors=descriptors),
        Mode("emission", len(_EMISSION), _EMISSION, "nm"),
        Mode("excitation", len(_EXCITATION), _EXCITATION, "nm"),
    ]
    return NamedTensor(values, Modes(modes), (1, 2), len(_DYES), credit="Synthetic, by tnviz.")
