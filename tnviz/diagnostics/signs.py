"""Whether a tensor's terms are non-negative, judged by fitting them with and without that rule.

Positive entries do not settle it: a baseline can lift terms of either sign above zero.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import error_text
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.terms import DIVERGING
from tnviz.decompositions.cpd import CPDFit, best_fit
from tnviz.decompositions.solvers.als import AlsSettings, AlsSolver
from tnviz.decompositions.solvers.constraints import negative_share
from tnviz.decompositions.solvers.target import Target
from tnviz.diagnostics.rank_evidence import highest_testable_rank, side_within

NOISE_SHARE = 0.01  # of the squared norm, up to which negative entries are taken for noise
_MAX_RANK = 7
_MAX_ENTRIES = 10_000
_QUICK = AlsSettings(max_iter=40)
_ELBOW = 3  # how many times more a term explains than any later one
_NEGLIGIBLE = 1e-6  # of the squared norm: about what rounding to three digits leaves


class SignAdvice(NamedTuple):
    """Whether to keep every mode non-negative, and a sentence with the evidence."""

    is_nonnegative: bool
    reason: str


def advise_on_signs(tensor: NamedTensor) -> SignAdvice:
    """Advise non-negative terms, unless negative entries or a clearly better free fit rule it out.

    A free fit always has the lower error, since it also follows some of the noise and of whatever
    the model lacks. It is clearly better only if it leads by more than those two can explain.
    """
    target = Target.of(tensor, np.float64)
    share = negative_share(target)
    if share >= NOISE_SHARE:
        return SignAdvice(False, f"Negative entries hold {share:.0%} of the squared norm.")
    if len(tensor.shape) == 2:
        return SignAdvice(
            False,
            "For a matrix, the data cannot show whether the terms are non-negative. If the terms "
            "stand for amounts or spectra, make both modes non-negative.",
        )
    highest = min(highest_testable_rank(tensor) + 1, _MAX_RANK)
    if highest < 3:
        return SignAdvice(
            True, "The values are positive. The tensor is too small for a trial fit with two terms."
        )

    target = _subsample(target)
    fits = _free_fits(target, highest)
    unexplained = np.minimum.accumulate([1, *(fit.error**2 for fit in fits)])
    gains = [before - after for before, after in pairwise(unexplained.tolist())]
    ranks = _telling_ranks(fits, gains)
    if not ranks:
        return SignAdvice(
            True, "The values are positive, and a trial fit without constraints diverged."
        )

    trials = []
    for rank in ranks:
        free = fits[rank - 1]
        constrained = _constrained_fit(target, free)
        lead = constrained.error**2 - free.error**2 - _noise_followed(target, free) - _NEGLIGIBLE
        if lead > max(gains[rank:]) and lead > _gain_of_one_more(target, free):
            return SignAdvice(False, _trial_text(constrained, free, "clearly worse than"))
        trials.append(_trial_text(constrained, free, "about as well as"))
    return SignAdvice(True, trials[0])


def _trial_text(constrained: CPDFit, free: CPDFit, comparison: str) -> str:
    return (
        f"In a trial at rank {free.ranks[0]}, non-negative terms fit {comparison} unconstrained "
        f"terms (error {error_text(constrained.error)} against {error_text(free.error)})."
    )


def _free_fits(target: Target, highest: int) -> list[CPDFit]:
    solvers = (AlsSolver(target, [1] * rank, _QUICK) for rank in range(1, highest + 1))
    return [best_fit(solver, [], starts=1) for solver in solvers]


def _telling_ranks(fits: list[CPDFit], gains: list[float]) -> list[int]:
    """List the ranks after which the error levels off, or else give the highest.

    Too few terms take signs to stand in for the rest. Terms that diverge have signs that mean
    nothing, and a single term of positive data has none.
    """
    sound = [rank for rank in range(2, len(fits)) if fits[rank - 1].cancellation <= DIVERGING]
    later_gains = {rank: max(gains[rank:]) + _NEGLIGIBLE for rank in sound}
    drops = {rank: gains[rank - 1] / later_gains[rank] for rank in sound}
    elbows = [rank for rank in sound if drops[rank] >= _ELBOW]
    return sorted(elbows, key=drops.__getitem__, reverse=True) or sound[-1:]


def _constrained_fit(target: Target, free: CPDFit) -> CPDFit:
    """Start from the free terms too, so that a local minimum is not blamed on the constraint."""
    settings = AlsSettings(nonnegative=range(target.values.ndim), max_iter=100)
    solver = AlsSolver(target, [1] * free.ranks[0], settings)
    start = [np.abs(factor) for factor in _as_start(target, free)]
    return best_fit(solver, [solver.run(start)], starts=2)


def _gain_of_one_more(target: Target, free: CPDFit) -> float:
    """Add a term to a fit and go on. A fresh start can end in a local minimum, and gain nothing."""
    solver = AlsSolver(target, [1] * (free.ranks[0] + 1), AlsSettings(max_iter=100))
    start = [
        np.column_stack([factor, 0.01 * solver.rng.standard_normal(len(factor))])
        for factor in _as_start(target, free)
    ]
    return free.error**2 - solver.run(start).end.error ** 2


def _as_start(target: Target, fit: CPDFit) -> list[Floats]:
    *leading, weights = fit.zero_filled.factors
    return [*leading, weights / target.scale]


def _noise_followed(target: Target, fit: CPDFit) -> float:
    """Estimate the share of the squared norm that a fit explains by following noise."""
    entries = int(np.count_nonzero(~np.isnan(target.with_nan())))
    free_numbers = fit.ranks[0] * (sum(fit.shape) - len(fit.shape) + 1)
    return fit.error**2 * free_numbers / max(entries - free_numbers, 1)


def _subsample(target: Target) -> Target:
    """Draw slices of the longest modes at random. Even steps could meet only one of two groups."""
    shape = target.values.shape
    longest = side_within(shape, _MAX_ENTRIES)
    rng = np.random.default_rng(0)
    drawn = target
    try:
        for mode, size in enumerate(shape):
            drawn = drawn.take(mode, np.sort(rng.permutation(size)[:longest]))
    except InputError:  # the draw met only zeros
        return target
    return drawn
