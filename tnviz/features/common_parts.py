"""Splits images into common and individual parts (Kisil, Calvi, Cichocki and Mandic, 2018)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tnviz._support.types import Floats
from tnviz._support.validation import one_of, whole_number
from tnviz.decompositions.base.terms import RIDGE, TermsFit
from tnviz.decompositions.cpd import cpd
from tnviz.decompositions.ll1 import ll1
from tnviz.decompositions.solvers.linalg import weights_on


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
    """Images as weighted sums of common bases, plus what is left.

    Attributes:
        images: (n, height, width, channels).
        bases: (R, height, width, channels).
        weights: (n, R), none negative.
    """

    images: Floats
    bases: Floats
    weights: Floats

    def of(self, selection: int | slice | list[int]) -> "Parts":
        """Select the parts of some of the images."""
        chosen = np.atleast_1d(np.arange(len(self.images))[selection])
        return Parts(self.images[chosen], self.bases, self.weights[chosen])

    @property
    def common(self) -> Floats:
        return np.tensordot(self.weights, self.bases, axes=1)

    @property
    def individual(self) -> Floats:
        return self.images - self.common

    @property
    def errors(self) -> Floats:
        """||individual|| / ||image|| for each image; 0 for a black one."""
        norms = _norms(self.images)
        return _norms(self.individual) / np.where(norms > 0, norms, 1)

    @cached_property
    def error(self) -> float:
        """||individual|| / ||images||, over all the images together."""
        return float(np.linalg.norm(_norms(self.individual)) / np.linalg.norm(_norms(self.images)))


class CommonBases(NamedTuple):
    """Fitted bases, with the attributes of a `CommonIndividual` but no need of scikit-learn."""

    method: str
    rank: int
    bases_: Floats


def common_bases(images: Floats, method: str, terms: int, rank: int, seed: int) -> CommonBases:
    """Find what a group of images shares. A colour image counts as one height × 3·width matrix.

    Each basis is scaled so that its largest magnitude is 1, the white of an image.
    """
    decompose = METHODS[one_of("method", method, METHODS)].decompose
    terms = whole_number("terms", terms)
    stacked = np.moveaxis(images.reshape(*images.shape[:2], -1), 0, -1)
    bases = decompose(stacked, terms, rank, nonnegative_weights=True, ridge=RIDGE, seed=seed).bases
    peaks = np.abs(bases).max(axis=(1, 2))
    bases = bases / np.where(peaks > 0, peaks, 1)[:, None, None]
    return CommonBases(method, rank, bases.reshape(terms, *images.shape[1:]).astype(images.dtype))


def split_on_bases(bases: Floats, images: Floats) -> Parts:
    """Give any images their non-negative least-squares weights on known bases."""
    basis_rows = bases.reshape(len(bases), -1)
    image_rows = images.reshape(len(images), -1)
    weights = weights_on(basis_rows, image_rows, nonnegative=True)
    return Parts(images, bases, weights.astype(images.dtype))


def _norms(images: Floats) -> Floats:
    return np.linalg.norm(images.reshape(len(images), -1), axis=1)
