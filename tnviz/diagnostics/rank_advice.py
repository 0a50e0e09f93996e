"""Which CPD rank the data support, and why."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz.cache import cached
from tnviz.checks import Floats, non_negative, real_array
from tnviz.data.tensors import NamedTensor, plain_tensor
from tnviz.decompositions.als import AlsSettings
from tnviz.decompositions.budget import FitSpec, fitted
from tnviz.decompositions.cpd import CPDFit, cpd_from_random_start
from tnviz.decompositions.fit import Target
from tnviz.decompositions.linalg import mode_products
from tnviz.decompositions.spectrum import spectrum
from tnviz.imports import late_import
from tnviz.notebook import HasSummary

HIGHEST_RANK = 10
STARTS = 5
CONSISTENT, AGREED = 80, 0.9
_ELBOW, _SHARP_ELBOW = 3, 30  # how many times more a term explains than any later one
_CORE_SIDE = 16
_NEGLIGIBLE = 1e-9  # as a share of the squared norm


class Evidence(NamedTuple):
    """What was measured at one CPD rank. `gain` is the share of the squared norm that it adds."""

    rank: int
    error: float
    gain: float
    consistency: float
    agreement: float

    @property
    def passes_checks(self) -> bool:
        return self.consistency >= CONSISTENT and self.agreement >= AGREED


@dataclass(frozen=True)
class Advice(HasSummary):
    """A suggested rank. Unless it `is_clear`, it is only a guess, and `reason` says so."""

    rank: int
    reason: str
    evidence: list[Evidence]
    is_clear: bool
    is_matrix: bool

    @property
    def fingerprint(self) -> Hashable:
        return self.reason, tuple(self.evidence)

    @property
    def verdict(self) -> str:
        return f"Suggested CPD rank: {self.rank}." if self.is_clear else "No clear rank."


def suggest_rank(x: ArrayLike, *, ridge: float = 0.0) -> Advice:
    """Suggest a CPD `rank` below 10, with `is_clear`, a `reason` and each rank's `evidence`.

    The errors in the evidence are those of `cpd(x, rank, ridge=ridge)`.
    """
    values = real_array("x", x)
    Target.of(values.squeeze())  # for its checks
    return advise(plain_tensor(values), non_negative("ridge", ridge))


@cached
def advise(tensor: NamedTensor, ridge: float = 0.0) -> Advice:
    """Suggest the highest rank that passes both checks and after which the error levels off."""
    evidence, is_matrix = _evidence(tensor, ridge), len(tensor.shape) == 2
    useful = [each for each in evidence[:-1] if each.gain > _NEGLIGIBLE or each.rank == 1]
    # Both checks are about how terms interact, so rank 1 passes without them.
    passing = [each for each in useful if each.passes_checks or each.rank == 1]
    if clear := [each for each in passing if _levels_off(each, evidence)]:
        best = clear[-1]
        return Advice(best.rank, _reason(best, evidence, is_matrix), evidence, True, is_matrix)

    agreed = [each for each in useful[1:] if each.agreement >= AGREED]
    if elbows := [each for each in agreed if _gain_drop(each, evidence) >= _ELBOW]:
        best = elbows[-1]
        guess = f"The best guess is {best.rank}, after which terms explain much less."
    elif agreed and not is_matrix:
        best = agreed[-1]
        guess = f"The best guess is {best.rank}, the highest rank at which the restarts agree."
    else:
        best, guess = useful[0], "No rank above 1 stands out."
    checks = "" if is_matrix else " that passes both checks"
    doubt = f"The error does not level off after any rank{checks}. {guess}"
    reason = f"{doubt} {_reason(best, evidence, is_matrix)}"
    return Advice(best.rank, reason, evidence, False, is_matrix)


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


def _evidence(tensor: NamedTensor, ridge: float) -> list[Evidence]:
    # So low a rank lies almost wholly in the HOSVD's leading block, where restarts are cheap.
    core = spectrum(tensor).core[(slice(_CORE_SIDE),) * len(tensor.shape)]
    target, left = Target.of(core), 1.0
    evidence = []
    for rank in range(1, HIGHEST_RANK + 1):
        error = fitted(tensor, FitSpec("cpd", (rank,), ridge)).fit.error
        gain = max(left - error**2, 0)
        evidence.append(Evidence(rank, error, gain, *_checks(core, target, rank)))
        left = min(left, error**2)
    return evidence


def _checks(core: Floats, target: Target, rank: int) -> tuple[float, float]:
    """Give the best restart's core consistency, and how well the other restarts agree with it."""
    if core.ndim == 2:  # the SVD is the best fit, and the one that is unique
        return 100, 1
    settings = (AlsSettings(seed=seed, tol=1e-4, max_iter=200) for seed in range(STARTS))
    fits = (cpd_from_random_start(target, rank, each) for each in settings)
    best, *others = sorted(fits, key=lambda fit: fit.error)
    # The median ignores a single start that ended in a local minimum.
    agreed = float(np.median([agreement(best, other) for other in others]))
    return core_consistency(core, best), agreed


def _reason(best: Evidence, evidence: list[Evidence], is_matrix: bool) -> str:
    following, last = evidence[best.rank], evidence[-1]
    sentences = [
        f"Term {best.rank} explains {_percent(best.gain)} of the squared norm, and one more would "
        f"explain {_percent(following.gain)}."
    ]
    if is_matrix:
        sentences += ["A matrix has no unique CPD, so the rank is chosen from its singular values."]
    else:
        sentences.append(f"At rank {best.rank}, {_checks_text(best)}.")
        sentences.append(f"At rank {following.rank}, {_checks_text(following)}.")
    if _goes_on_falling(best, evidence):
        sentences.append(
            f"The error goes on falling, from {best.error:.3f} to {last.error:.3f} at rank "
            f"{last.rank}, so take a higher rank to compress."
        )
    return " ".join(sentences)


def _checks_text(evidence: Evidence) -> str:
    consistency = f"{evidence.consistency:.0f}" if evidence.consistency >= 0 else "below 0"
    return f"core consistency is {consistency} and restarts agree to {evidence.agreement:.2f}"


def _percent(gain: float) -> str:
    return "less than 0.001%" if gain < 1e-5 else f"{100 * gain:.{3 if gain > 0.1 else 2}g}%"


def core_consistency(x: Floats, fit: CPDFit) -> float:
    """Compute 100 · (1 − ||G − I||² / R), where G is the best Tucker core on the factors.

    A CPD claims that G is the diagonal I. Near 100, letting the terms interact would gain nothing;
    near or below 0, there are too many terms.
    """
    # The score depends on which factor carries the scale, so all carry an equal share.
    share = fit.strengths ** (1 / x.ndim)
    core = mode_products(x, [np.linalg.pinv(_unit(f) * share) for f in fit.factors])
    core[np.diag_indices(len(core), core.ndim)] -= 1
    return float(100 * (1 - np.square(core).sum() / len(core)))


def agreement(first: CPDFit, second: CPDFit) -> float:
    """Match two fits' terms, and give the cosine of the least similar pair: 1 if all agree."""
    pairs = zip(first.factors, second.factors, strict=True)
    cosines = np.abs(np.prod([_unit(a).T @ _unit(b) for a, b in pairs], axis=0))
    matched = late_import("scipy.optimize").linear_sum_assignment(cosines, maximize=True)
    return float(cosines[matched].min())


def _unit(factor: Floats) -> Floats:
    norms = np.linalg.norm(factor, axis=0)
    return factor / np.where(norms > 0, norms, 1)
