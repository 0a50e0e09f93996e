"""Synthetic recordings, in which a strong common part hides the classes."""

import numpy as np

from tnviz._support.types import Floats
from tnviz.data.modes import Mode, Modes
from tnviz.data.tensors import NamedTensor

CLASSES = ("grasp", "lift", "pinch", "point", "push", "wave")
N_COMMON = 3
_N_SUBJECTS = 10
_N_REPEATS = 4
_N_CHANNELS = 8
_TIMES = np.arange(100) * 10  # ms
_COMMON_SIZE = 20  # as a root mean square, where a class's own burst has 1
_NOISE = 1


def signals() -> NamedTensor:
    """Make 240 recordings: three common terms of rank 2, a weak burst for the class, and noise.

    The terms' weights are positive. They differ between subjects, and say nothing of the class.
    """
    rng = np.random.default_rng(0)
    subjects, classes, _ = np.indices((_N_SUBJECTS, len(CLASSES), _N_REPEATS)).reshape(3, -1)
    count = len(classes)

    usual_weights = rng.uniform(0.1, 1, (_N_SUBJECTS, N_COMMON))
    weights = usual_weights[subjects] * rng.uniform(0.75, 1.25, (count, N_COMMON))
    common = np.tensordot(weights, _common_terms(rng), axes=1)
    own = _bursts(rng)[classes] * rng.uniform(0.7, 1.3, (count, 1, 1))
    values = _COMMON_SIZE * common + own + _NOISE * rng.standard_normal(own.shape)

    descriptors = {
        "gesture": np.array(CLASSES)[classes],
        "subject": np.array([f"s{subject + 1:02}" for subject in subjects]),
    }
    channels = np.array([f"c{channel + 1}" for channel in range(_N_CHANNELS)])
    modes = [
        Mode("trial", count, np.arange(count) + 1, descriptors=descriptors),
        Mode("channel", _N_CHANNELS, channels),
        Mode("time", len(_TIMES), _TIMES, "ms"),
    ]
    return NamedTensor(values, Modes(modes), (1, 2), 2 * N_COMMON, credit="Synthetic, by tnviz.")


def _common_terms(rng: np.random.Generator) -> Floats:
    """Make slow waves that reach each channel with a size and a phase of its own."""
    cycles = np.array([1, 2, 4])[:, None, None]
    phases = rng.uniform(0, 2 * np.pi, (N_COMMON, _N_CHANNELS, 1))
    sizes = rng.uniform(0.3, 1, (N_COMMON, _N_CHANNELS, 1))
    return _unit_size(sizes * np.sin(2 * np.pi * cycles * _TIMES / 1000 + phases))


def _bursts(rng: np.random.Generator) -> Floats:
    """Make a short fast wave for each class, with its own time and mix of channels."""
    delays = _TIMES - np.linspace(150, 850, len(CLASSES))[:, None, None]
    waves = np.exp(-np.square(delays / 90)) * np.cos(2 * np.pi * delays / 80)
    return _unit_size(rng.standard_normal((len(CLASSES), _N_CHANNELS, 1)) * waves)


def _unit_size(patterns: Floats) -> Floats:
    return patterns / np.sqrt(np.square(patterns).mean(axis=(1, 2), keepdims=True))
