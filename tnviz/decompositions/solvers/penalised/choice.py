"""The order in which ranks and penalties are tried, given the error of each on held-out entries.

A plan is a generator. It yields a candidate, is sent that candidate's error, and returns the best.
"""

import math
from collections.abc import Generator, Sequence
from typing import NamedTuple

from tnviz.decompositions.solvers.penalised.objective import Penalty

_FIRST_PENALTY = Penalty(0.03, 2.0, 16.0)
_CHROMAS = [1, 4, 16, 64]
# The mantissas of the strengths on offer. A long step skips one of them.
_DIGITS = (1, 2, 3, 6)
_STRENGTHS = [float(f"{digit}e{power}") for power in range(-9, 1) for digit in _DIGITS]
_REACHES = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 3, 4, 6, 8, 11, 16, 22, 32, 45, 64, 90, 128]
_GAIN = 0.002  # the share of the error that a change of the penalty must take off
_RANK_GAIN = 0.005  # and that a higher rank must
_CLEAR_GAIN = 0.1  # while higher ranks gain so much, the penalty matters little
_CLEAR_LOSS = 0.03
_FINE_LEVELS = 16  # up to which every level is tried near the best


class Candidate(NamedTuple):
    """A level of the ranks, and a penalty."""

    level: int
    penalty: Penalty


class Precision(NamedTuple):
    """What the held-out entries can tell.

    Attributes:
        exact: the error below which nothing is to be gained.
        chance: the share of the error that a trial can gain by luck alone.
    """

    exact: float
    chance: float


class Tried(NamedTuple):
    candidate: Candidate
    error: float


Plan = Generator[Candidate, float, Tried]


def plan(
    levels: Sequence[int],
    penalty: Penalty | None,
    *,
    is_smooth: bool,
    has_colours: bool,
    precision: Precision,
) -> Plan:
    """Double the rank while that helps, and tune the penalty on the way unless one is given.

    Args:
        levels: those on offer, in rising order.
    """
    planner = _Planner(levels, is_tuned=penalty is None, is_smooth=is_smooth, precision=precision)
    strength, reach, chroma = _FIRST_PENALTY
    first = Penalty(strength, reach if is_smooth else 0.0, chroma if has_colours else 1.0)
    return planner.search(first if penalty is None else penalty, has_colours=has_colours)


def replayed(planned: Plan, errors: Sequence[float]) -> Candidate | Tried:
    """Give a plan's next candidate after these errors, or its result if it has ended."""
    try:
        candidate = next(planned)
        for error in errors:
            candidate = planned.send(error)
    except StopIteration as end:
        return end.value
    return candidate


class _Planner:
    def __init__(
        self, levels: Sequence[int], *, is_tuned: bool, is_smooth: bool, precision: Precision
    ) -> None:
        self.levels = levels
        self.is_tuned = is_tuned
        self.is_smooth = is_smooth
        self.exact, self.chance = precision
        self.errors: dict[Candidate, float] = {}

    def search(self, penalty: Penalty, *, has_colours: bool) -> Plan:
        first, *higher = _doubling(self.levels)
        best = yield from self._tried(Candidate(first, penalty))
        failures = 0
        for level in higher:
            tried = yield from self._tried(best.candidate._replace(level=level))
            if not self._gains(tried, best, _CLEAR_GAIN) or not self.is_smooth:
                tried = yield from self._stronger_or_weaker(tried, 2)
            # Wide holes need a long reach before a higher rank can help.
            if (
                self.is_smooth
                and not self._gains(tried, best, _RANK_GAIN)
                and level <= 2 * _FINE_LEVELS
            ):
                tried = yield from self._along(tried, "reach", _REACHES, 2)
            # The data's own rank may lie between two that were tried, and higher ones must beat it.
            if not self._gains(tried, best, _CLEAR_GAIN) and not failures:
                best = yield from self._refined(best, below=level)
            failures = 0 if self._gains(tried, best, _RANK_GAIN) else failures + 1
            best = best if failures else tried
            if best.error < self.exact or failures > (level <= _FINE_LEVELS):
                break
        best = yield from self._stronger_or_weaker(best, 2)
        best = yield from self._refined(best, below=2 * best.candidate.level)
        if has_colours:
            best = yield from self._along(best, "chroma", _CHROMAS, 1)
        for step in (2, 1):
            if self.is_smooth:
                best = yield from self._along(best, "reach", _REACHES, step)
            best = yield from self._stronger_or_weaker(best, step)
        return best

    def _gains(self, tried: Tried, over: Tried, share: float) -> bool:
        share = max(share, self.chance)
        return tried.error < (1 - share) * over.error and over.error >= 3 * self.exact

    def _tried(self, candidate: Candidate) -> Plan:
        if candidate not in self.errors:
            error = yield candidate
            self.errors[candidate] = error if math.isfinite(error) else math.inf
        return Tried(candidate, self.errors[candidate])

    def _stronger_or_weaker(self, start: Tried, step: int) -> Plan:
        return self._along(start, "strength", _STRENGTHS, step)

    def _along(self, start: Tried, name: str, values: Sequence[float], step: int) -> Plan:
        """Lower one number of the penalty while that helps, or else raise it.

        A wrong strength does the most harm, so its steps must together gain more than chance would.
        """
        best = start
        for direction in (-step, step) if self.is_tuned else ():
            stride = direction
            while best.error >= self.exact:
                penalty = best.candidate.penalty
                position = values.index(getattr(penalty, name)) + stride
                if not 0 <= position < len(values):
                    break
                changed = penalty._replace(**{name: float(values[position])})
                tried = yield from self._tried(best.candidate._replace(penalty=changed))
                if not tried.error < (1 - _GAIN) * best.error or best.error < 3 * self.exact:
                    break
                stride = 2 * direction if self._gains(tried, best, 3 * _CLEAR_GAIN) else direction
                best = tried
            if best is not start and (name != "strength" or self._gains(best, start, _GAIN)):
                break
            best = start
        return best

    def _refined(self, start: Tried, below: int) -> Plan:
        """Lower a low level while that loses nothing. Failing that, raise it while that gains."""
        own = start.candidate.level
        if own > _FINE_LEVELS:
            return start
        best = start
        for level in reversed([level for level in self.levels if level < own]):
            tried = yield from self._tried(best.candidate._replace(level=level))
            lowest = min(start, best, key=_error)
            # A slight loss may be that of one start, so lower levels are still tried.
            if self._gains(lowest, tried, _CLEAR_LOSS):
                break
            if not self._gains(lowest, tried, _RANK_GAIN):
                best = tried
        for level in [level for level in self.levels if own < level < below and best is start]:
            tried = yield from self._tried(best.candidate._replace(level=level))
            if not self._gains(tried, best, _RANK_GAIN) or level > _FINE_LEVELS:
                break
            best = tried
        return best


def _doubling(levels: Sequence[int]) -> list[int]:
    coarse = [levels[min(1, len(levels) - 1)]]
    for level in levels:
        if level >= 2 * coarse[-1] or level == levels[-1] > coarse[-1]:
            coarse.append(level)
    return coarse


def _error(tried: Tried) -> float:
    return tried.error
