"""What is measured at each CPD rank, to choose among them."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from tnviz._support.cache import cached
from tnviz._support.errors import InputError
from tnviz.data.sampling import evenly_spaced
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.method import Constraints
from tnviz.decompositions.cpd import AGREED, CPDFit, fit_cpd
from tnviz.decompositions.solvers.als import AlsSettings
from tnviz.decompositions.solvers.target import Target
from tnviz.diagnostics import validation

STARTS, CONSISTENT = 4, 80
MOST_ENTRIES = 100_000  # that the checks use
FEWEST_SAMPLES = 10  # from which split halves count. A half also needs a sample for each term.
_FOLDS, _MOST_SWEEPS = 5, 120


class Evidence(NamedTuple):
    """What was measured at one CPD rank.

    Attributes:
        gain: the share of the squared norm that its last term adds.
        agreement: that of a typical start with the best.
        split_half: NaN if there are too few samples.
        test_error: the relative error on a fifth of the entries, held out from a fit of the rest.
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


@cached
def cpd_of(tensor: NamedTensor, rank: int, constraints: Constraints) -> CPDFit:
    """Give the fit that `cpd` gives, without its warnings."""
    settings = AlsSettings(constraints.nonnegative, constraints.ridge)
    return fit_cpd(Target.of(tensor), rank, settings, constraints.starts)


@cached
def evidence_at(tensor: NamedTensor, rank: int, mode: int, constraints: Constraints) -> Evidence:
    """Fit and check one rank. `mode` holds the samples."""
    error, *lower = (cpd_of(tensor, each, constraints).error for each in range(rank, 0, -1))
    gain = max(min(lower, default=1) ** 2 - error**2, 0)
    target = _thinned(Target.of(tensor, np.float64))
    settings = AlsSettings(constraints.nonnegative, constraints.ridge, max_iter=_MOST_SWEEPS)
    consistency, agreement, halves, test_error = 100.0, 1.0, math.nan, math.nan
    if target.values.ndim > 2:  # a matrix's CPD is not unique, so these checks say nothing of it
        fit = validation.quiet_cpd(target, rank, settings, STARTS)
        consistency = validation.core_consistency(target.scale * target.with_nan(), fit)
        # The median ignores a single start that ended in a local minimum.
        agreement = float(np.median(sorted(fit.start_agreements)[:-1]))
        if len(validation.observed_slices(target, mode)) >= max(FEWEST_SAMPLES, 2 * rank):
            with suppress(InputError):  # a half may be all zero
                halves = float(validation.compare_halves(target, rank, mode, settings, 2))
    with suppress(InputError):  # and so may what a fold leaves
        fold = validation.held_out(target, _FOLDS, 0)[:1]
        test_error = validation.fold_errors(target, fold, rank, settings, 2)[1]
    return Evidence(rank, error, gain, consistency, agreement, halves, test_error)


def _thinned(target: Target) -> Target:
    """Keep evenly spaced slices of the longest modes, until few enough entries are left."""
    shape = target.values.shape
    longest = max(shape)
    while math.prod(min(size, longest) for size in shape) > MOST_ENTRIES:
        longest = int(0.95 * longest)
    with suppress(InputError):  # the slices that are kept may be all zero
        for mode in (mode for mode, size in enumerate(shape) if size > longest):
            target = target.take(mode, evenly_spaced(np.arange(shape[mode]), longest))
    return target
