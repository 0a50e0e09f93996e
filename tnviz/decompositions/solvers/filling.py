"""Fits with holes by a solver for complete tensors: each sweep's model fills them for the next."""

import math
from collections.abc import Callable
from copy import copy
from functools import partial, reduce

import numpy as np

from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import non_negative, whole_number
from tnviz.decompositions.solvers.als import cpd_model
from tnviz.decompositions.solvers.hole_trial import Callback, fit_with_trial
from tnviz.decompositions.solvers.linalg import mode_products
from tnviz.decompositions.solvers.target import AnyFit, Target

_MAX_FIRST_SWEEPS = 20
_FIRST_TOL = 2e-3


class Filling:
    """The tensor that a solver should fit next, and how good its last model was.

    Attributes:
        tensor: the target's values. If it has holes this is a copy, which `update` changes.
        error: the last model's relative error on the known entries.
        loss: the same with the penalty on the holes. No sweep raises it.
    """

    def __init__(self, target: Target) -> None:
        self.target = target
        self.holes = target.holes
        self.tensor = target.values.copy() if self.holes else target.values
        self.error = math.inf
        self.loss = math.inf
        self._weight = self.holes.weight() if self.holes else 0.0
        self._centre()
        if self.holes and self.holes.is_penalised:
            self._fill_from_one_term()

    def copy(self) -> "Filling":
        """Give a filling whose updates leave this one as it is."""
        other = copy(self)
        if self.holes:
            other.tensor = self.tensor.copy()
        return other

    def update(self, model: Callable[[slice], Floats]) -> None:
        """Measure a model, and fill the holes from it. `model` builds a range of the first mode."""
        holes = self.holes
        if holes is None:
            self.error = self.loss = self.target.error(model)
            return
        if holes.centred:
            whole = model(slice(None))
            residual, _ = holes.without_offsets(self.target.values - whole)
            self.error = float(np.linalg.norm(residual))
            np.add(whole, residual, out=self.tensor)
        else:
            self.error = self.target.error(model, fill=self.tensor)
        filled = self.tensor.take(holes.places)
        self.loss = math.sqrt(self.error**2 + self._weight * holes.distance(filled))
        self._weight = holes.weight(self.loss)
        self.tensor.put(holes.places, holes.pulled(filled, self._weight))
        self._centre()

    def _fill_from_one_term(self) -> None:
        """Improve on the guesses, or a solver would spend its weakest term on their errors."""
        largest = np.unravel_index(np.abs(self.tensor).argmax(), self.tensor.shape)
        # The start is that entry alone, which no other start is sure to overlap.
        vectors = [
            (np.arange(size) == position).astype(self.tensor.dtype)
            for size, position in zip(self.tensor.shape, largest, strict=True)
        ]
        for _ in range(_MAX_FIRST_SWEEPS):
            report("Fitting")
            last_loss = self.loss
            norm = _improve_term(self.tensor, vectors)
            first, *others = vectors
            rest = reduce(np.multiply.outer, others)
            self.update(partial(_term_rows, norm * first, rest))
            if last_loss - self.loss < _FIRST_TOL * self.loss:
                break
        self.error = self.loss = math.inf

    def _centre(self) -> None:
        if self.holes:
            for mode in self.holes.centred:
                self.holes.centre(self.tensor, mode, mode)


def _improve_term(tensor: Floats, vectors: list[Floats]) -> float:
    """Update a rank-1 term's unit vectors in place by a power iteration, and give its norm."""
    for mode in range(tensor.ndim):
        rows = [None if other == mode else vector[None] for other, vector in enumerate(vectors)]
        product = mode_products(tensor, rows).ravel()
        norm = float(np.linalg.norm(product))
        vectors[mode] = product / (norm or 1)
    return norm


def _term_rows(first: Floats, rest: Floats, rows: slice) -> Floats:
    return np.multiply.outer(first[rows], rest)


def fit_by_filling(
    target: Target,
    sweep: Callable[[Filling], AnyFit],
    tol: float,
    max_iter: int,
    callback: Callback[AnyFit],
    rank: int,
) -> AnyFit:
    """Repeat a direct method until the holes settle. Without holes, it runs once.

    Args:
        sweep: fits the filling's tensor, updates the filling and gives the fit.
        rank: the model's highest.
    """
    tol = non_negative("tol", tol)
    max_iter = whole_number("max_iter", max_iter)
    solve = partial(_repeated, sweep=sweep, tol=tol, max_iter=max_iter)
    return fit_with_trial(target, solve, callback, partial(cpd_model, rank=rank))


def _repeated(
    target: Target,
    callback: Callback[AnyFit],
    sweep: Callable[[Filling], AnyFit],
    tol: float,
    max_iter: int,
) -> AnyFit:
    filling = Filling(target)
    errors = []
    for _ in range(max_iter):
        report("Fitting")
        last_loss = filling.loss
        fit = sweep(filling)
        errors.append(fit.error)
        if callback:
            callback(target.finished(fit))
        converged = target.holes is None or last_loss - filling.loss < tol
        if converged:
            break
    return target.finished(fit).after(errors, converged)
