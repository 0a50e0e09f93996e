"""Which CPD rank the data support, and why."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats, real_array
from tnviz.comparison.spectrum import spectrum
from tnviz.data.tensors import NamedTensor, plain_tensor
from tnviz.decompositions.als import Settings
from tnviz.decompositions.cpd import cpd_from_random_start
from tnviz.decompositions.diagnostics import agreement, core_consistency
from tnviz.decompositions.fit import Target
from tnviz.memo import memo

HIGHEST_RANK = 10
STARTS = 5
CONSISTENT, AGREED = 80, 0.9
_ELBOW = 3  # times what the next term explains
_CORE_SIDE = 16
_NOTHING = 1e-9  # of the squared norm


class Evidence(NamedTuple):
    """`gain` is the share of the squared norm that this rank explains beyond the last."""

    rank: int
    error: float
    gain: float
    consistency: float
    agreement: float

    @property
    def is_sound(self) -> bool:
        return self.consistency >= CONSISTENT and self.agreement >= AGREED


@dataclass(frozen=True)
class Advice:
    rank: int
    reason: str
    evidence: list[Evidence]


def suggest_rank(x: ArrayLike) -> Advice:
    """A CPD rank below 10 for `x`, with the `reason` and each rank's `evidence`."""
    values = real_array("x", x)
    Target.of(values.squeeze())  # for its checks
    return advise(plain_tensor(values))


@memo(megabytes=1)
def advise(tensor: NamedTensor) -> Advice:
    """The highest sound rank after which the error levels off, or else the highest sound one.

    Rank 1 is always sound. Where only it is, yet the error goes on falling, consistency is waived.
    """
    evidence = _evidence(tensor)
    first, *higher = evidence[:-1]
    higher = [each for each in higher if each.gain > _NOTHING]
    sound = [first, *(each for each in higher if each.is_sound)]
    if is_tentative := bool(len(sound) == 1 and higher and _goes_on_falling(first, evidence)):
        agreed = [each for each in higher if each.agreement >= AGREED]
        best = (agreed or higher[:1])[-1]
    else:
        elbows = [each for each in sound if each.gain >= _ELBOW * evidence[each.rank].gain]
        best = (elbows or sound)[-1]
    doubt = "No rank above 1 passes both checks, so this is a guess, led by the restarts. "
    return Advice(best.rank, doubt * is_tentative + _reason(tensor, best, evidence), evidence)


def _goes_on_falling(after: Evidence, evidence: list[Evidence]) -> bool:
    return after.error > 1e-4 and evidence[-1].error < 0.85 * after.error


def _evidence(tensor: NamedTensor) -> list[Evidence]:
    # So few terms lie almost wholly in the HOSVD's corner, where a fit costs next to nothing.
    core = spectrum(tensor).core[(slice(_CORE_SIDE),) * len(tensor.shape)]
    target, left = Target.of(core), 1.0
    evidence = []
    for rank in range(1, HIGHEST_RANK + 1):
        error, consistency, agreed = _measure(core, target, rank)
        squared = max(1 - target.scale**2 * (1 - error**2), 0)
        evidence.append(Evidence(rank, squared**0.5, max(left - squared, 0), consistency, agreed))
        left = min(left, squared)
    return evidence


def _measure(core: Floats, target: Target, rank: int) -> tuple[float, float, float]:
    if core.ndim == 2:  # the SVD is the best fit, and the one that is unique
        return float(np.linalg.norm(np.linalg.svdvals(target.values)[rank:])), 100, 1
    settings = (Settings(seed=seed, tol=1e-4, max_iter=200) for seed in range(STARTS))
    fits = (cpd_from_random_start(target, rank, each) for each in settings)
    best, *others = sorted(fits, key=lambda fit: fit.error)
    # The median forgives a start that ended in a local minimum.
    agreed = float(np.median([agreement(best, other) for other in others]))
    return best.error, core_consistency(core, best), agreed


def _reason(tensor: NamedTensor, best: Evidence, evidence: list[Evidence]) -> str:
    following, last = evidence[best.rank], evidence[-1]
    sentences = [
        f"Term {best.rank} explains {_share(best.gain)} of the squared norm, and one more would "
        f"explain {_share(following.gain)}."
    ]
    if len(tensor.shape) == 2:
        sentences.append("A matrix has no unique CPD, so only its singular values speak.")
    else:
        sentences.append(f"At rank {best.rank}, {_soundness(best)}.")
        sentences.append(f"At rank {following.rank}, {_soundness(following)}.")
    if _goes_on_falling(best, evidence):
        sentences.append(
            f"The error goes on falling, from {best.error:.3f} to {last.error:.3f} at rank "
            f"{last.rank}, so take a higher rank to compress."
        )
    return " ".join(sentences)


def _soundness(evidence: Evidence) -> str:
    consistency = f"{evidence.consistency:.0f}" if evidence.consistency >= 0 else "below 0"
    return f"core consistency is {consistency} and restarts agree to {evidence.agreement:.2f}"


def _share(gain: float) -> str:
    return "less than 0.001%" if gain < 1e-5 else f"{100 * gain:.{3 if gain > 0.1 else 2}g}%"
