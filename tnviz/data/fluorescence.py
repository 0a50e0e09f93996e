"""Finds the emission and the excitation among a tensor's modes."""

import re
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from tnviz._support.types import Floats
from tnviz.data.modes import Mode
from tnviz.data.tensors import NamedTensor

_EMISSION = re.compile(r"(?<![a-z])em(is+(ion)?)?(ax)?(?![a-z])|emission", re.IGNORECASE)
_EXCITATION = re.compile(r"(?<![a-z])exc?(it)?(ax)?(?![a-z])|excitation", re.IGNORECASE)
_NEAR = 0.25  # of a mode's span: how close two modes must come for scatter to reach them
_RIDGE = 0.05  # of a mode's span: about how far scatter reaches to either side


class Wavelengths(NamedTuple):
    """The numbers of two modes, and what tells them apart."""

    emission: int
    excitation: int
    told_by: Literal["names", "signal", "choice"]

    def with_emission(self, mode: int) -> "Wavelengths":
        """Swap the two, if that makes this mode the emission."""
        if mode == self.excitation:
            return Wavelengths(self.excitation, self.emission, "choice")
        return self


def wavelength_modes(tensor: NamedTensor) -> Wavelengths | None:
    """Find two modes of numbers that come close, and whose units do not differ.

    A name such as "Em" or "excitation" says which is which. Without one, the signal does, since
    light is emitted at longer wavelengths than those that excite it.
    """
    modes = tensor.modes
    candidates = [
        number
        for number, mode in enumerate(modes)
        if mode.is_numeric and not mode.is_counted and number != modes.number(None)
    ]
    pairs = [
        (first, second)
        for first, second in combinations(candidates, 2)
        if _can_scatter(modes[first], modes[second])
    ]
    if not pairs:
        return None

    def likelihood(pair: tuple[int, int]) -> tuple[int, bool]:
        first = modes[pair[0]]
        second = modes[pair[1]]
        return abs(_role(first) - _role(second)), first.unit == second.unit

    first, second = max(pairs, key=likelihood)
    if _role(modes[first]) > _role(modes[second]):
        return Wavelengths(first, second, "names")
    if _role(modes[first]) < _role(modes[second]):
        return Wavelengths(second, first, "names")
    if _is_signal_above(tensor, first, second):
        return Wavelengths(first, second, "signal")
    return Wavelengths(second, first, "signal")


def is_named_as_wavelength(mode: Mode) -> bool:
    return _role(mode) != 0


def _role(mode: Mode) -> int:
    """Give 1 for a mode that is named as the emission, −1 for the excitation, and otherwise 0."""
    return bool(_EMISSION.search(mode.name)) - bool(_EXCITATION.search(mode.name))


def _can_scatter(first: Mode, second: Mode) -> bool:
    if first.unit and second.unit and first.unit.lower() != second.unit.lower():
        return False
    ours = _numbers(first)[:, None]
    theirs = _numbers(second)
    gaps = (ours - theirs, ours - 2 * theirs, 2 * ours - theirs)
    reach = _NEAR * max(np.ptp(ours), np.ptp(theirs))
    return any(np.abs(gap).min() <= reach for gap in gaps)


def _is_signal_above(tensor: NamedTensor, first: int, second: int) -> bool:
    """Tell whether more of the signal lies where `first` exceeds `second`, a later mode."""
    others = tuple(mode for mode in range(len(tensor.shape)) if mode not in (first, second))
    signal = np.nansum(np.abs(tensor.values), axis=others)
    ours = _numbers(tensor.modes[first])
    theirs = _numbers(tensor.modes[second])
    gaps = ours[:, None] - theirs
    ridge = _RIDGE * min(np.ptp(ours), np.ptp(theirs))
    return bool(signal[gaps > ridge].sum() >= signal[gaps < -ridge].sum())


def _numbers(mode: Mode) -> Floats:
    return np.asarray(mode.labels, float)
