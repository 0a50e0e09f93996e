"""Which CPD rank the data support, and why."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

from numpy.typing import ArrayLike

from tnviz._support.notebook import HasSummary
from tnviz._support.progress import steps
from tnviz._support.validation import non_negative, whole_number
from tnviz.data.modes import ModeKey
from tnviz.data.tensors import NamedTensor, named_tensor
from tnviz.decompositions.cpd import MOST_STARTS, Nonnegative
from tnviz.decompositions.solvers.constraints import nonnegative_modes
from tnviz.decompositions.solvers.target import Target
from tnviz.diagnostics.rank_evidence import CONSISTENT, Constraints, Evidence, evidence_at

HIGHEST_RANK = 10
_ELBOW, _SHARP_ELBOW = 3, 30  # how many times more a term explains than any later one
_LARGEST_HIDDEN = 0.01  # what one more term may add, as a share of what the fit explains
_ALIKE = 0.6  # halves that agree less rule out a guess that only restarts support
_NEGLIGIBLE = 1e-9  # as a share of the squared norm


@dataclass(frozen=True)
class Advice(HasSummary):
    """A suggested rank. Unless it `is_clear`, it is only a guess, and `summary` says so."""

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
    """Suggest a CPD `rank` below `highest`, with `is_clear`, a `reason` and each rank's `evidence`.

    Every fit and check uses `nonnegative` and `ridge`, and the errors in the evidence are those
    of `cpd` with those and `starts`. `mode` is split in halves; by default it is the samples'.
    """
    target, tensor = Target.of(x), named_tensor(x)
    Target.of(tensor)  # which needs two modes that are longer than 1
    highest = whole_number("highest", highest, least=2, most=50)
    starts = whole_number("starts", starts, most=MOST_STARTS)
    kept = [at for at, each in enumerate(target.modes) if each.size > 1]
    constrained = (kept.index(at) for at in nonnegative_modes(target, nonnegative) if at in kept)
    constraints = Constraints(tuple(constrained), non_negative("ridge", ridge), starts)
    samples = target.modes.number(mode)
    return advise(tensor, constraints, highest, kept.index(samples) if samples in kept else None)


def advise(
    tensor: NamedTensor,
    constraints: Constraints,
    highest: int = HIGHEST_RANK,
    mode: int | None = None,
) -> Advice:
    ranks = steps(range(1, highest + 1), "Checking each rank")
    evidence = [evidence_at(tensor, r, tensor.modes.number(mode), constraints) for r in ranks]
    return advice_from(evidence, len(tensor.shape) == 2, most_testable_rank(tensor))


def most_testable_rank(tensor: NamedTensor) -> int:
    """Give the highest rank whose CPD has fewer free numbers than the tensor has entries."""
    known, shape = tensor.values.size - tensor.n_missing, tensor.shape
    return min(shape) - 1 if len(shape) == 2 else (known - 1) // (sum(shape) - len(shape) + 1)


def advice_from(evidence: list[Evidence], is_matrix: bool, most: float = math.inf) -> Advice:
    """Suggest the highest sound rank after which the error levels off, unless in doubt."""
    first, *later = evidence[:-1]
    useful = [first, *(each for each in later if each.gain > _NEGLIGIBLE and each.rank <= most)]
    # The checks are about how terms interact, so rank 1 passes without them.
    consistent = (each for each in useful[1:] if each.consistency >= CONSISTENT)
    sound = [useful[0], *(each for each in consistent if each.is_repeatable)]
    clear = [each for each in sound if _levels_off(each, evidence)]
    predictive = _predicts_best(evidence)
    if predictive and predictive.rank > max(most, 1):
        predictive = None
    hidden = evidence[clear[-1].rank].gain / (1 - clear[-1].error ** 2 or 1) if clear else 0
    checks = "" if is_matrix else " that passes the checks"
    if clear and predictive in (None, clear[-1]) and hidden < _LARGEST_HIDDEN:
        best = clear[-1]
        summary = (
            f"It is the highest rank{checks}{' and' * bool(checks)} after which the error levels "
            "off."
        )
        details = _details(best, evidence, is_matrix)
        return Advice(best.rank, summary, details, evidence, True, is_matrix)

    doubt = f"The error does not level off after any rank{checks}"
    if clear:
        doubt = f"The error levels off after rank {clear[-1].rank}, but " + (
            f"the noise could hide a term with {_percent(hidden)} of the fit's squared norm"
            if predictive in (None, clear[-1])
            else "held-out entries point to another rank"
        )
    repeatable = [each for each in useful[1:] if each.is_found_again]
    elbows = [each for each in repeatable if _gain_drop(each, evidence) >= _ELBOW]
    if predictive and (predictive.is_found_again or (not elbows and predictive.consistency > 0)):
        best, why = predictive, "which predicts held-out entries best"
    elif elbows:
        best, why = elbows[-1], "after which terms explain much less"
    elif (alike := [e for e in repeatable if not e.split_half < _ALIKE]) and not is_matrix:
        best, why = alike[-1], "the highest rank whose terms are found again"
    else:
        best, why = useful[0], "as no higher rank stands out"
    summary = f"{doubt}; the best guess is {best.rank}, {why}."
    return Advice(
        best.rank, summary, _details(best, evidence, is_matrix), evidence, False, is_matrix
    )


def _predicts_best(evidence: list[Evidence]) -> Evidence | None:
    """Find the lowest rank whose held-out error is the least, unless that error goes on falling.

    It does so in most measured data, whose noise has some structure too.
    """
    if any(math.isnan(each.test_error) for each in evidence):
        return None
    enough = 1.0002 * min(each.test_error for each in evidence) + 1e-5
    best = next(each for each in evidence if each.test_error <= enough)
    is_last = best is evidence[-1] or _goes_on_falling(best, evidence)
    return None if is_last else best


def _gain_drop(at: Evidence, evidence: list[Evidence]) -> float:
    """Compute how many times more this rank's last term explains than any later term."""
    later = max(each.gain for each in evidence[at.rank :])
    return at.gain / later if later > _NEGLIGIBLE else math.inf


def _levels_off(at: Evidence, evidence: list[Evidence]) -> bool:
    # The first term of uncentred data dwarfs the rest, however many more there are.
    is_sharp = at.rank > 1 and _gain_drop(at, evidence) >= _SHARP_ELBOW
    return is_sharp or (_gain_drop(at, evidence) >= _ELBOW and not _goes_on_falling(at, evidence))


def _goes_on_falling(after: Evidence, evidence: list[Evidence]) -> bool:
    return after.error > 1e-4 and evidence[-1].error < 0.85 * after.error


def _details(best: Evidence, evidence: list[Evidence], is_matrix: bool) -> str:
    following, last = evidence[best.rank], evidence[-1]
    sentences = [
        f"Term {best.rank} explains {_percent(best.gain)} of the squared norm, and one more would "
        f"explain {_percent(following.gain)}."
    ]
    if is_matrix:
        sentences += ["A matrix has no unique CPD, so the rank is chosen from its errors alone."]
    else:
        sentences += [f"At rank {each.rank}, {_checks_text(each)}." for each in (best, following)]
        sentences += ["There are too few samples for split halves."] * math.isnan(best.split_half)
    if _goes_on_falling(best, evidence):
        sentences.append(
            f"The error goes on falling, from {best.error:.3f} to {last.error:.3f} at rank "
            f"{last.rank}, which matters only if the aim is to compress."
        )
    return " ".join(sentences)


def _checks_text(evidence: Evidence) -> str:
    consistency = f"{evidence.consistency:.0f}" if evidence.consistency >= 0 else "below 0"
    agreeing = f"short restarts agree to {evidence.agreement:.2f}"
    if math.isnan(evidence.split_half):
        return f"core consistency is {consistency} and {agreeing}"
    return f"core consistency is {consistency}, {agreeing} and halves to {evidence.split_half:.2f}"


def _percent(gain: float) -> str:
    return "less than 0.001%" if gain < 1e-5 else f"{100 * gain:.{3 if gain > 0.1 else 2}g}%"
