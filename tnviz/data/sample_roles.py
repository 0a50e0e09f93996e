"""Proposes which modes make a sample, and which descriptors are its class and its group.

The app opens with these, in controls that show them. The package itself never guesses.
"""

import re

import numpy as np

from tnviz.data.labels import are_known
from tnviz.data.modes import Mode, Modes

_CLASS = re.compile(
    r"(?i)(class|label|category|activity|gesture|task|stimulus|condition|treatment|status|"
    r"diagnosis|species|genotype|group)(es|s)?"
)
_GROUP = re.compile(
    r"(?i)(subject|patient|participant|person|volunteer|user|donor|animal|mouse|rat|object)s?"
    r"[ _.-]?(id|name|code|number|no\.?|nr\.?)?"
)
_REPEAT = re.compile(r"(?i)(rep|repeat|replicate|repetition|recording|run|session|take|epoch)s?")
_MAX_CLASSES = 50


def names_a_class(name: str) -> bool:
    return bool(_CLASS.fullmatch(name))


def likely_sample_modes(modes: Modes) -> list[int]:
    """Give the mode of samples. If the class is a mode too, a sample has one label of each."""
    samples = modes.number(None)
    has_class_mode = any(map(names_a_class, modes.names))
    if not has_class_mode or any(map(names_a_class, modes[samples].descriptors)):
        return [samples]
    merged = [
        number
        for number, mode in enumerate(modes)
        if number == samples
        or any(pattern.fullmatch(mode.name) for pattern in (_CLASS, _GROUP, _REPEAT))
        or _is_a_trial(mode)
    ]
    return merged if len(merged) < len(modes) else [samples]


def likely_class(samples: Mode) -> str | None:
    """Choose among the descriptors that sort the samples: by its name, or else the coarsest."""
    counts = sorting_descriptors(samples)
    candidates = [name for name, count in counts.items() if count <= _MAX_CLASSES]

    def order(name: str) -> tuple[bool, bool, int]:
        return not names_a_class(name), bool(_GROUP.fullmatch(name)), counts[name]

    return min(candidates, key=order, default=None)


def likely_group(samples: Mode, classes: str | None) -> str | None:
    """Choose a descriptor that is named like a subject, and that several samples share."""
    names = (name for name in sorting_descriptors(samples) if name != classes)
    return next(filter(_GROUP.fullmatch, names), None)


def sorting_descriptors(mode: Mode) -> dict[str, int]:
    """Count the values of each descriptor that has several, and fewer than there are positions."""
    counts = {}
    for name, values in mode.descriptors.items():
        known = values[are_known(values)]
        count = len(np.unique(known))
        if 1 < count < len(known):
            counts[name] = count
    return counts


def _is_a_trial(mode: Mode) -> bool:
    """Beside a subject, a mode that is named "sample" often counts the steps of time."""
    return mode.is_named_like_samples and not mode.name.lower().startswith("sample")
