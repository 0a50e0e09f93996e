"""Splits samples into common and individual parts (Kisil, Calvi, Cichocki and Mandic, 2018)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz._support.validation import one_of, whole_number
from tnviz.data.modes import Modes
from tnviz.decompositions.base.terms import RIDGE, TermsFit
from tnviz.decompositions.cpd import cpd
from tnviz.decompositions.ll1 import ll1
from tnviz.decompositions.solvers.linalg import weights_on
from tnviz.features.stacks import sample_stack, zero_filled_rows

# On planted signals, one start in ten gave two terms the same wave and missed another.
_STARTS_IF_SIGNED = 3


class BasisMethod(NamedTuple):
    """A way to find bases: `decompose(x, terms, rank, **options)`, which may ignore `rank`."""

    label: str
    decompose: Callable[..., TermsFit]
    has_rank: bool


def _cpd(x: Floats, terms: int, _rank: int, **options: object) -> TermsFit:
    return cpd(x, terms, **options)  # type: ignore[arg-type]


METHODS = {
    "cpd": BasisMethod("CPD", _cpd, has_rank=False),
    "ll1": BasisMethod("LL1", ll1, has_rank=True),
}


@dataclass(frozen=True, eq=False)
class Parts:
    """Samples as weighted sums of common bases, plus what is left.

    Attributes:
        samples, bases: each stacked along a first axis. NaN marks a sample's missing entry.
        weights: (n, R), none negative.
    """

    samples: Floats
    bases: Floats
    weights: Floats

    def of(self, selection: int | slice | list[int]) -> "Parts":
        """Select the parts of some of the samples."""
        chosen = np.atleast_1d(np.arange(len(self.samples))[selection])
        return Parts(self.samples[chosen], self.bases, self.weights[chosen])

    @property
    def common(self) -> Floats:
        return np.tensordot(self.weights, self.bases, axes=1)

    @property
    def individual(self) -> Floats:
        return self.samples - self.common

    @property
    def errors(self) -> Floats:
        """||individual|| / ||sample|| for each sample; 0 for one of zeros."""
        norms = _norms(self.samples)
        return _norms(self.individual) / np.where(norms > 0, norms, 1)

    @cached_property
    def error(self) -> float:
        """||individual|| / ||samples||, over all the samples together."""
        return float(np.linalg.norm(_norms(self.individual)) / np.linalg.norm(_norms(self.samples)))


class CommonBases(NamedTuple):
    """Fitted bases, with the attributes of a `CommonIndividual` but no need of scikit-learn."""

    method: str
    rank: int
    bases_: Floats
    sample_modes_: Modes


def common_bases(samples: Any, method: str, terms: int, rank: int, seed: int) -> CommonBases:
    """Find what a group of samples shares. Each counts as a matrix: its first mode by the others.

    Each basis is scaled so that its largest magnitude is 1. So weights have the samples' unit.
    """
    decompose = METHODS[one_of("method", method, METHODS)].decompose
    terms = whole_number("terms", terms)
    stack, modes = sample_stack(samples)
    matrices = stack.reshape(*stack.shape[:2], -1)
    bases = np.zeros((terms, *matrices.shape[1:]))

    # Wholly missing slices say nothing of the bases, which stay zero there.
    is_known = ~np.isnan(matrices)
    members, rows, columns = (is_known.any(axis=axes) for axes in ((1, 2), (0, 2), (0, 1)))
    if not is_known.all():
        matrices = matrices[np.ix_(members, rows, columns)]
        if whole_number("rank", rank) <= min(bases.shape[1:]):
            rank = min(rank, *matrices.shape[1:])
    stacked = np.moveaxis(matrices, 0, -1)
    starts = _STARTS_IF_SIGNED if np.nanmin(stacked) < 0 else 1
    options = {"nonnegative_weights": True, "ridge": RIDGE, "seed": seed, "starts": starts}
    fit = decompose(stacked, terms, rank, **options)
    bases[:, np.outer(rows, columns)] = fit.bases.reshape(terms, -1)

    peaks = np.abs(bases).max(axis=(1, 2))
    bases = bases / np.where(peaks > 0, peaks, 1)[:, None, None]
    return CommonBases(method, rank, bases.reshape(terms, *modes.shape).astype(stack.dtype), modes)


def split_on_bases(bases: Floats, samples: Floats) -> Parts:
    """Give any samples their non-negative least-squares weights on known bases."""
    basis_rows = bases.reshape(len(bases), -1)
    sample_rows = samples.reshape(len(samples), -1)
    weights = np.nan_to_num(weights_on(basis_rows, sample_rows, nonnegative=True))
    return Parts(samples, bases, weights.astype(samples.dtype))


def _norms(samples: Floats) -> Floats:
    return np.linalg.norm(zero_filled_rows(samples), axis=1)
