"""What is measured at each CPD rank, to choose among them."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz.data.sampling import evenly_spaced
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.method import Constraints, Shape
from tnviz.decompositions.base.terms import AGREED
from tnviz.decompositions.cpd import CPDMethod, fit_cpd, max_testable_rank
from tnviz.decompositions.solvers.als import AlsSettings
from tnviz.decompositions.solvers.target import Target
from tnviz.diagnostics import validation

CONSISTENT = 80  # the core consistency from which a rank passes
MIN_SAMPLES = 10  # from which split halves count. A half also needs a sample for each term.
_STARTS = 4
_MAX_ENTRIES = 100_000  # that the checks use
_FOLDS = 5
_MAX_SWEEPS = 120


class Evidence(NamedTuple):
    """What `suggest_rank` measured at one CPD rank.

    Attributes
    ----------
    rank : int
        The rank.
    error : float
        The relative error of the fit that `cpd` gives.
    gain : float
        The share of the squared norm that this rank explains beyond the lower ranks.
    consistency : float
        The core consistency, which is at most 100. A rank needs at least 80 to pass.
    agreement : float
        How well a typical random start agrees with the best start, from 0 to 1.
    split_half : float
        How well the fits of two halves of the samples agree, from 0 to 1. It is NaN if there are
        too few samples, or if x is a matrix.
    test_error : float
        The relative error on a fifth of the entries, which were held out from a fit of the rest.

    Examples
    --------
    >>> x = tnviz.planted_tensor(2, noise=0.05)[::3, ::3, ::2]
    >>> evidence = tnviz.suggest_rank(x, highest=2).evidence[1]
    >>> evidence.rank, round(evidence.consistency), round(evidence.split_half, 1)
    (2, 100, 1.0)
    """

    rank: int
    error: float
    gain: float
    consistency: float
    agreement: float
    split_half: float
    test_error: float

    @property
    def is_repeatable(self) -> bool:
        """Halves that agree are the stronger proof: their samples differ, as do their starts."""
        return (self.agreement if math.isnan(self.split_half) else self.split_half) >= AGREED

    @property
    def is_found_again(self) -> bool:
        """By restarts or by halves. Noise hits a half harder, so it can back up a guess."""
        return self.agreement >= AGREED or self.is_repeatable


def cpd_error(tensor: NamedTensor, rank: int, constraints: Constraints) -> float:
    """Give the error of the fit that `cpd` gives, without its warnings."""
    settings = AlsSettings(constraints.nonnegative, constraints.ridge)
    return fit_cpd(Target.of(tensor), rank, settings, constraints.starts).error


def evidence_at(
    tensor: NamedTensor, errors: Sequence[float], mode: int, constraints: Constraints
) -> Evidence:
    """Check one rank.

    Args:
        errors: the `cpd_error` at each rank, from 1 up to the one to check.
        mode: the one that holds the samples.
    """
    rank = len(errors)
    *lower, error = errors
    gain = max(min(lower, default=1) ** 2 - error**2, 0)
    target = _thinned(Target.of(tensor, np.float64))
    settings = AlsSettings(constraints.nonnegative, constraints.ridge, max_iter=_MAX_SWEEPS)
    consistency = 100.0
    agreement = 1.0
    halves = math.nan
    if target.values.ndim > 2:  # a matrix's CPD is not unique, so these checks say nothing of it
        fit = fit_cpd(target, rank, settings, _STARTS, restarts=False)
        consistency = validation.core_consistency(target.scale * target.with_nan(), fit)
        # The median ignores a single start that ended in a local minimum.
        agreement = float(np.median(sorted(fit.start_agreements)[:-1]))
        if len(validation.observed_slices(target, mode)) >= max(MIN_SAMPLES, 2 * rank):
            with suppress(InputError):  # a half may be all zero
                halves = float(
                    validation.compare_halves(CPDMethod(), target, (rank,), mode, settings, 2)
                )
    test_error = math.nan
    with suppress(InputError):  # and so may what a fold leaves
        fold = validation.held_out(target, _FOLDS, 0)[:1]
        test_error = validation.fold_errors(target, fold, rank, settings, 2)[1]
    return Evidence(rank, error, gain, consistency, agreement, halves, test_error)


def highest_testable_rank(tensor: NamedTensor) -> int:
    """Give the highest rank whose CPD has fewer free numbers than the tensor has entries."""
    return max_testable_rank(tensor.shape, tensor.values.size - tensor.n_missing)


def side_within(shape: Shape, entries: int) -> int:
    """Find a length to cut the longest modes to, so that at most so many entries are left."""
    longest = max(shape)
    while math.prod(min(size, longest) for size in shape) > entries:
        longest = int(0.95 * longest)
    return longest


def _thinned(target: Target) -> Target:
    """Keep evenly spaced slices of the longest modes, until few enough entries are left."""
    shape = target.values.shape
    longest = side_within(shape, _MAX_ENTRIES)
    with suppress(InputError):  # the slices that are kept may be all zero
        for mode, size in enumerate(shape):
            if size > longest:
                target = target.take(mode, evenly_spaced(np.arange(size), longest))
    return target
