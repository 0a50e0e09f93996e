"""Which CPD rank the data support, and why."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from tnviz._support.notebook import HasSummary
from tnviz._support.progress import steps
from tnviz._support.validation import non_negative, whole_number
from tnviz.data.modes import ModeKey
from tnviz.data.tensors import NamedTensor, named_tensor
from tnviz.decompositions.base.method import Constraints
from tnviz.decompositions.solvers.als import MAX_STARTS
from tnviz.decompositions.solvers.constraints import Nonnegative, nonnegative_modes
from tnviz.decompositions.solvers.target import Target
from tnviz.diagnostics.rank_evidence import (
    CONSISTENT,
    Evidence,
    cpd_error,
    evidence_at,
    highest_testable_rank,
)

HIGHEST_RANK = 10
_ELBOW = 3  # how many times more a term explains than any later one
_SHARP_ELBOW = 30
_LARGEST_HIDDEN = 0.01  # what one more term may add, as a share of what the fit explains
_ALIKE = 0.6  # halves that agree less rule out a guess that only restarts support
_NEGLIGIBLE = 1e-9  # as a share of the squared norm


@dataclass(frozen=True)
class Advice(HasSummary):
    """A suggested CPD rank with its evidence, as `suggest_rank` returns it.

    Attributes
    ----------
    rank : int
        The suggested rank.
    is_clear : bool
        Whether the evidence supports that rank. If not, the rank is only a guess.
    verdict : str
        Either "Suggested CPD rank: 3." with the rank, or "No clear rank."
    summary : str
        One sentence on why this rank was suggested or guessed.
    details : str
        The measurements behind the summary, in a few sentences.
    reason : str
        The summary, followed by the details.
    evidence : list of Evidence
        What was measured at each rank, from 1 up.
    is_matrix : bool
        Whether x was a matrix. Its rank is then chosen from the errors alone.

    Examples
    --------
    >>> x = tnviz.planted_tensor(2, noise=0.05)[::3, ::3, ::2]
    >>> advice = tnviz.suggest_rank(x, highest=3)
    >>> advice.rank, advice.is_clear, len(advice.evidence)
    (2, True, 3)
    """

    rank: int
    summary: str
    details: str
    evidence: list[Evidence]
    is_clear: bool
    is_matrix: bool

    @property
    def fingerprint(self) -> Hashable:
        return self.reason, repr(self.evidence)

    @property
    def reason(self) -> str:
        return f"{self.summary} {self.details}"

    @property
    def verdict(self) -> str:
        return f"Suggested CPD rank: {self.rank}." if self.is_clear else "No clear rank."


def suggest_rank(
    x: ArrayLike,
    *,
    highest: int = HIGHEST_RANK,
    mode: ModeKey | None = None,
    nonnegative: Nonnegative = False,
    ridge: float = 0.0,
    starts: int = 1,
) -> Advice:
    """Suggest how many terms a CPD should have, and say why.

    Each rank from 1 to `highest` is fitted and checked by core consistency, split halves, random
    restarts and held-out entries. A progress bar appears if that takes over a second.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 2 or more. NaN marks a missing entry.
    highest : int
        The highest rank to try, from 2 to 50. The suggestion is always below it.
    mode : str or int, optional
        The mode to split into halves. By default it is the mode of samples.
    nonnegative : bool, str, int or list
        The non-negative modes, as in `cpd`. Every fit and check uses them.
    ridge : float
        The penalty on the terms' size, as in `cpd`. Every fit and check uses it.
    starts : int
        The number of starts behind each rank's `error`, as in `cpd`. The checks choose their own.

    Returns
    -------
    Advice
        Its `rank` is the suggestion, and its `reason` explains it. If `is_clear` is False, the rank
        is only a guess. `tnviz.plot.rank_advice` draws the evidence.

    Notes
    -----
    For the least-squares Tucker core G on the CPD's R terms, and the diagonal core I of ones::

        core consistency = 100 · (1 − ‖G − I‖² / R)

    A rank passes the checks if its core consistency is at least 80, and its split halves agree to
    at least 0.9. If there are too few samples for halves, its restarts must agree instead. The
    suggestion is the highest rank that passes and after which the error levels off. `is_clear` is
    False if held-out entries point to another rank, or if one more term would add at least 1% of
    what the fit explains.

    The suggestion aims at terms that can be interpreted. It is often far too low for compression.

    References
    ----------
    Bro and Kiers (2003) for core consistency, and Bro (1997) for choosing the rank.

    Examples
    --------
    >>> x = tnviz.planted_tensor(2, noise=0.05)[::3, ::3, ::2]
    >>> tnviz.suggest_rank(x, highest=3).verdict
    'Suggested CPD rank: 2.'
    """
    target = Target.of(x)
    tensor = named_tensor(x)
    Target.of(tensor)  # which needs two modes that are longer than 1
    highest = whole_number("highest", highest, minimum=2, maximum=50)
    starts = whole_number("starts", starts, maximum=MAX_STARTS)
    # The named tensor has lost the modes of size 1, so the others have new numbers.
    kept = [number for number, size in enumerate(target.values.shape) if size > 1]
    chosen = nonnegative_modes(target, nonnegative)
    constrained = tuple(kept.index(number) for number in chosen if number in kept)
    constraints = Constraints(constrained, non_negative("ridge", ridge), starts)
    samples = target.modes.number(mode)
    samples = kept.index(samples) if samples in kept else tensor.modes.number(None)
    errors = []

    def measure(rank: int) -> Evidence:
        errors.append(cpd_error(tensor, rank, constraints))
        return evidence_at(tensor, errors, samples, constraints)

    return advise(tensor, highest, measure)


def advise(tensor: NamedTensor, highest: int, measure: Callable[[int], Evidence]) -> Advice:
    """Advise on the evidence that `measure` gives for each rank in turn, from 1 to `highest`."""
    evidence = [measure(rank) for rank in steps(range(1, highest + 1), "Checking each rank")]
    return advice_from(evidence, len(tensor.shape) == 2, highest_testable_rank(tensor))


def advice_from(evidence: list[Evidence], is_matrix: bool, max_rank: float = math.inf) -> Advice:
    """Suggest the highest sound rank after which the error levels off, unless in doubt."""
    first, *later = evidence[:-1]
    useful = [row for row in later if row.gain > _NEGLIGIBLE and row.rank <= max_rank]
    # The checks are about how terms interact, so rank 1 passes without them.
    sound = [first, *(row for row in useful if row.consistency >= CONSISTENT and row.is_repeatable)]
    clear = [row for row in sound if _levels_off(row, evidence)]
    predictive = _predicts_best(evidence)
    if predictive and predictive.rank > max(max_rank, 1):
        predictive = None

    if clear:
        best = clear[-1]
        doubt = _doubt_of(best, evidence, predictive)
    elif is_matrix:
        doubt = "The error does not level off after any rank"
    else:
        doubt = "The error does not level off after any rank that passes the checks"

    if doubt:
        best, why = _best_guess(useful, evidence, predictive, is_matrix)
        summary = f"{doubt}. The best guess is rank {best.rank}, {why}."
    elif is_matrix:
        summary = "This is the highest rank after which the error levels off."
    else:
        summary = (
            "Of the ranks that pass the checks, this is the highest after which the error levels "
            "off."
        )
    details = _details(best, evidence, is_matrix)
    return Advice(best.rank, summary, details, evidence, not doubt, is_matrix)


def _doubt_of(best: Evidence, evidence: list[Evidence], predictive: Evidence | None) -> str:
    """Say what speaks against a rank after which the error levels off, or nothing."""
    opening = f"The error levels off after rank {best.rank}, but"
    if predictive not in (None, best):
        return f"{opening} held-out entries point to another rank"
    hidden = evidence[best.rank].gain / (1 - best.error**2 or 1)
    if hidden >= _LARGEST_HIDDEN:
        share = _percent(hidden)
        return (
            f"{opening} the noise could hide one more term, with {share} of the fit's squared norm"
        )
    return ""


def _best_guess(
    useful: list[Evidence], evidence: list[Evidence], predictive: Evidence | None, is_matrix: bool
) -> tuple[Evidence, str]:
    """Guess a rank, and say why. `useful` has those above 1 that explain anything."""
    repeatable = [row for row in useful if row.is_found_again]
    elbows = [row for row in repeatable if _gain_drop(row, evidence) >= _ELBOW]
    if predictive and (predictive.is_found_again or (not elbows and predictive.consistency > 0)):
        return predictive, "because that rank predicts held-out entries best"
    if elbows:
        return elbows[-1], "because further terms explain much less"
    alike = [row for row in repeatable if math.isnan(row.split_half) or row.split_half >= _ALIKE]
    if alike and not is_matrix:
        return alike[-1], "which is the highest rank at which repeated fits find the same terms"
    return evidence[0], "because no higher rank stands out"


def _predicts_best(evidence: list[Evidence]) -> Evidence | None:
    """Find the lowest rank whose held-out error is the least, unless that error goes on falling.

    It does so in most measured data, whose noise has some structure too.
    """
    if any(math.isnan(row.test_error) for row in evidence):
        return None
    enough = 1.0002 * min(row.test_error for row in evidence) + 1e-5
    best = next(row for row in evidence if row.test_error <= enough)
    is_last = best is evidence[-1] or _goes_on_falling(best, evidence)
    return None if is_last else best


def _gain_drop(row: Evidence, evidence: list[Evidence]) -> float:
    """Compute how many times more this rank's last term explains than any later term."""
    later_gain = max(later.gain for later in evidence[row.rank :])
    return row.gain / later_gain if later_gain > _NEGLIGIBLE else math.inf


def _levels_off(row: Evidence, evidence: list[Evidence]) -> bool:
    drop = _gain_drop(row, evidence)
    # The first term of uncentred data dwarfs the rest, however many more there are.
    is_sharp = row.rank > 1 and drop >= _SHARP_ELBOW
    return is_sharp or (drop >= _ELBOW and not _goes_on_falling(row, evidence))


def _goes_on_falling(after: Evidence, evidence: list[Evidence]) -> bool:
    return after.error > 1e-4 and evidence[-1].error < 0.85 * after.error


def _details(best: Evidence, evidence: list[Evidence], is_matrix: bool) -> str:
    following = evidence[best.rank]
    sentences = [
        f"Term {best.rank} explains {_percent(best.gain)} of the squared norm, and one more term "
        f"would explain {_percent(following.gain)}."
    ]
    if is_matrix:
        sentences.append(
            "A matrix has no unique CPD, so the rank is chosen from the fit errors alone."
        )
    else:
        sentences += [f"At rank {row.rank}, {_checks_text(row)}." for row in (best, following)]
        if math.isnan(best.split_half):
            sentences.append("There are too few samples for a split-half analysis.")
    if _goes_on_falling(best, evidence):
        last = evidence[-1]
        sentences.append(
            f"The error goes on falling, from {best.error:.3f} to {last.error:.3f} at rank "
            f"{last.rank}. That further fall matters only if your aim is compression."
        )
    return " ".join(sentences)


def _checks_text(evidence: Evidence) -> str:
    consistency = f"{evidence.consistency:.0f}" if evidence.consistency >= 0 else "below 0"
    agreeing = f"the agreement between random restarts is {evidence.agreement:.2f}"
    if math.isnan(evidence.split_half):
        return f"core consistency is {consistency} and {agreeing}"
    return (
        f"core consistency is {consistency}, {agreeing}, and the split-half agreement is "
        f"{evidence.split_half:.2f}"
    )


def _percent(gain: float) -> str:
    if gain < 1e-5:
        return "less than 0.001%"
    digits = 3 if gain > 0.1 else 2
    return f"{100 * gain:.{digits}g}%"
