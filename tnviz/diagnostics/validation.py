"""Checks of a CPD: split halves, cross-validation, core consistency and outlying samples."""

import math
import warnings
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.imports import late_import
from tnviz._support.progress import steps
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import whole_number
from tnviz._support.wording import counted
from tnviz.data.modes import ModeKey
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.cpd import MOST_STARTS, CPDFit, Nonnegative, fit_cpd, matched_terms
from tnviz.decompositions.from_tensorly import as_fit
from tnviz.decompositions.solvers.als import MAX_COLUMNS, AlsSettings
from tnviz.decompositions.solvers.constraints import nonnegative_modes
from tnviz.decompositions.solvers.linalg import mode_products, unfold, unit_columns
from tnviz.decompositions.solvers.target import Target

_FEWEST_SAMPLES = 4
_DEPENDENT = 1e-6  # a singular value below this share of a factor's largest is rounding


class SplitHalf(float):
    """The agreement of two halves' terms, from 0 to 1: that of the term that agrees least.

    Attributes:
        halves: the two fits. The second's terms are in the order of their partners in the first.
        agreements: that of each term.
        mode: the number of the mode that was split.
    """

    halves: tuple[CPDFit, CPDFit]
    agreements: Floats
    mode: int

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.halves, self.mode))


def split_half(
    x: ArrayLike,
    rank: int,
    mode: ModeKey | None = None,
    *,
    nonnegative: Nonnegative = False,
    ridge: float = 0.0,
    starts: int = 3,
    seed: int = 0,
) -> SplitHalf:
    """Fit a CPD to each of two random halves of the samples, and measure how their terms agree.

    Terms are matched, and each pair's cosines in all the other modes are multiplied. The result is
    the lowest such product. From about 0.9 on, every term is found again in independent samples.

    Args:
        mode: the one to split; by default the samples'.
        seed: for the split and the starts. The other arguments are as in `cpd`.
    """
    target, rank = Target.of(x), whole_number("rank", rank, most=MAX_COLUMNS)
    settings = AlsSettings(nonnegative_modes(target, nonnegative), ridge, seed)
    at, starts = target.modes.number(mode), whole_number("starts", starts, most=MOST_STARTS)
    count, name = len(observed_slices(target, at)), target.modes[at].name
    if count < _FEWEST_SAMPLES:
        raise InputError(
            f"There are too few samples to split: {name!r} has {count} with data, but needs at "
            f"least {_FEWEST_SAMPLES}."
        )
    if count < 2 * rank:
        warnings.warn(
            f"A half has only {counted(count // 2, 'sample')} for {rank} terms, so a low agreement "
            "may say more about their number than about the rank.",
            stacklevel=2,
        )
    return compare_halves(target, rank, at, settings, starts)


def compare_halves(
    target: Target, rank: int, mode: int, settings: AlsSettings, starts: int
) -> SplitHalf:
    dealt = np.random.default_rng(settings.seed).permutation(observed_slices(target, mode))
    # Each half has starts of its own, so that the two cannot agree by sharing one.
    first, second = (
        quiet_cpd(target.take(mode, np.sort(dealt[n::2])), rank, own, starts)
        for n, own in enumerate((settings, replace(settings, seed=settings.seed + 1)))
    )
    partners, agreements = matched_terms(first.factors, second.factors, [mode])
    second = replace(second, factors=tuple(factor[:, partners] for factor in second.factors))
    result = SplitHalf(agreements.min())
    result.halves, result.agreements, result.mode = (first, second), agreements, mode
    return result


def observed_slices(target: Target, mode: int) -> Indices:
    if target.missing is None:
        return np.arange(target.values.shape[mode])
    return np.flatnonzero(~unfold(target.missing, mode).all(axis=1))


def quiet_cpd(target: Target, rank: int, settings: AlsSettings, starts: int) -> CPDFit:
    """Fit without warnings, since a check is meant to try ranks that do not converge."""
    return fit_cpd(target, rank, settings, starts, restarts=False)


def cross_validate(
    x: ArrayLike,
    ranks: int | Iterable[int],
    *,
    folds: int = 5,
    nonnegative: Nonnegative = False,
    ridge: float = 0.0,
    starts: int = 2,
    seed: int = 0,
) -> Any:
    """Measure how well a CPD of each rank predicts entries that it was not fitted on.

    The observed entries are dealt into `folds` at random, and each fold is held out in turn. The
    other arguments are as in `cpd`.

    Returns:
        A `pandas.DataFrame` by rank, with the relative `train_error` and `test_error` of all folds.
        Past the rank that the data support, the first still falls and the second no longer does.
    """
    target, listed = Target.of(x), list(ranks) if isinstance(ranks, Iterable) else [ranks]
    if not listed:
        raise InputError("ranks is empty, but must hold at least one rank.")
    listed = [whole_number("each of ranks", rank, most=MAX_COLUMNS) for rank in listed]
    settings = AlsSettings(nonnegative_modes(target, nonnegative), ridge, seed)
    starts, entries = whole_number("starts", starts, most=MOST_STARTS), _observed_entries(target)
    because = "the number of observed entries, or 100"
    folds = whole_number("folds", folds, least=2, most=min(len(entries), 100), because=because)
    held = held_out(target, folds, seed)
    rows = [
        fold_errors(target, held, r, settings, starts) for r in steps(listed, "Cross-validating")
    ]
    pandas = late_import("pandas")
    return pandas.DataFrame(rows, pandas.Index(listed, name="rank"), ["train_error", "test_error"])


def held_out(target: Target, folds: int, seed: int) -> list[Indices]:
    """Deal the observed entries into folds, as positions in the flattened tensor."""
    return np.array_split(np.random.default_rng(seed).permutation(_observed_entries(target)), folds)


def fold_errors(
    target: Target, folds: list[Indices], rank: int, settings: AlsSettings, starts: int
) -> tuple[float, float]:
    """Fit without each fold in turn. Give the relative error on the rest, and on the folds."""
    train, test = np.zeros(2), np.zeros(2)  # squared errors, and squared values
    for places in folds:
        values, rest = target.values.take(places).astype(np.float64), target.with_nan()
        rest.put(places, np.nan)
        training = Target.of(rest, modes=target.modes)
        fit = quiet_cpd(training, rank, settings, starts)
        train += np.square(training.scale) * np.array([fit.error**2, 1])
        # A fold may take all of a slice. Nothing predicts that, which counts as predicting 0.
        predicted = np.nan_to_num(fit.to_tensor().take(places))
        test += np.square([values - predicted, values]).sum(axis=1)
    return math.sqrt(train[0] / train[1]), math.sqrt(test[0] / test[1]) if test[1] else math.nan


def _observed_entries(target: Target) -> Indices:
    missing = target.missing
    return np.arange(target.values.size) if missing is None else np.flatnonzero(~missing)


def core_consistency(x: Floats, fit: CPDFit) -> float:
    """Compute 100 · (1 − ||G − I||² / R), where G is the best Tucker core on the factors.

    A CPD claims that G is the diagonal I. Near 100, letting the terms interact would gain nothing;
    near or below 0, there are too many terms. The fit fills in any missing entries. Where a
    factor has more columns than its rank, many cores are best, and G is the one nearest to I.
    """
    residual = np.nan_to_num(x - fit.to_tensor())
    # The score depends on which factor carries the scale, so all carry an equal share.
    share = fit.strengths ** (1 / x.ndim)
    factors = (unit_columns(factor) * share for factor in fit.zero_filled.factors)
    # I rebuilds the fit, so G − I is the least-squares core of the residual.
    difference = mode_products(residual, [np.linalg.pinv(each, _DEPENDENT) for each in factors])
    return float(100 * (1 - np.square(difference).sum() / len(difference)))


def outliers(fit: Fit, x: ArrayLike, mode: ModeKey | None = None) -> Any:
    """Measure how far each sample pulls the fit, and how badly the fit describes it.

    Args:
        fit: a fit of x, ours or TensorLy's.
        mode: by default the samples'.

    Returns:
        A `pandas.DataFrame` by label. `leverage` is the diagonal of A (AᵀA)⁻¹ Aᵀ for that mode's
        factor A: from 0 to 1, with a mean of rank / samples. `residual` is the sample's mean
        squared residual, as a share of the sum over all. A sample without data has NaN in both.
    """
    target = Target.of(x, np.float64)
    fit = as_fit(fit, x)
    target.modes.check_same(fit.modes)
    fit = target.labelled(fit)
    at = fit.modes.number(mode)
    scores, kept = (
        fit.vectors[fit.factor_number(at if mode is None else mode)],
        observed_slices(target, at),
    )
    squares = unfold(np.square(target.with_nan() - fit.to_tensor() / target.scale), at)
    residuals, scores = np.nanmean(squares[kept], axis=1), unit_columns(scores[kept])
    table = np.full((len(squares), 2), np.nan)
    table[kept, 0] = np.vecdot(scores, np.linalg.pinv(scores, 1e-10).T)
    table[kept, 1] = residuals / (residuals.sum() or 1)
    return late_import("pandas").DataFrame(table, fit.modes[at].index, ["leverage", "residual"])


def outlier_limits(leverage: Floats, residual: Floats) -> tuple[float, float]:
    """Give three times each mean. Among few samples, the first is that of a term of one's own."""
    mean = float(np.nanmean(leverage))
    return min(3 * mean, max(0.99, 1.05 * mean)), 3 * float(np.nanmean(residual))


def excess(leverage: Floats, residual: Floats) -> Floats:
    """Give each sample's leverage or residual over its limit, whichever is higher."""
    limits = outlier_limits(leverage, residual)
    return np.fmax(leverage / (limits[0] or 1), residual / (limits[1] or 1))


def standing_out(leverage: Floats, residual: Floats) -> Indices:
    """List the samples that are beyond either limit, the most extreme first."""
    order = np.argsort(-(ratios := excess(leverage, residual)), kind="stable")
    return order[ratios[order] > 1]
