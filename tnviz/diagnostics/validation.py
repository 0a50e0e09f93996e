"""Checks of a fit: split halves, cross-validation, core consistency and outlying samples."""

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
from tnviz._support.validation import one_of, whole_number
from tnviz._support.wording import counted
from tnviz.data.modes import ModeKey
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.decompositions.base.method import Constraints, Option, Ranks, TermsMethod
from tnviz.decompositions.base.terms import TermsFit
from tnviz.decompositions.cpd import CPDFit, fit_cpd
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.agreement import matched_terms
from tnviz.decompositions.solvers.als import MAX_COLUMNS, MAX_STARTS, AlsSettings
from tnviz.decompositions.solvers.constraints import Nonnegative, nonnegative_modes
from tnviz.decompositions.solvers.linalg import mode_products, unfold, unit_columns
from tnviz.decompositions.solvers.target import Target

_MIN_SAMPLES = 4
_DEPENDENT = 1e-6  # a singular value below this share of a factor's largest is rounding


class SplitHalf(float):
    """How well the terms of two halves of the samples agree, as `split_half` returns it.

    It is a float from 0 to 1: the agreement of the term that agrees least.

    Attributes
    ----------
    agreements : array
        The agreement of each term.
    halves : tuple of TermsFit
        The two fits. The second fit's terms are in the order of their partners in the first.
    mode : int
        The number of the mode that was split.

    Examples
    --------
    >>> result = tnviz.split_half(tnviz.planted_tensor(2, noise=0.1), 2)
    >>> result.agreements.round(1).tolist(), result.halves[0].shape
    ([1.0, 1.0], (40, 36, 15))
    """

    halves: tuple[TermsFit, TermsFit]
    agreements: Floats
    mode: int

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.halves, self.mode))


def split_half(
    x: ArrayLike,
    rank: int | tuple[int, int],
    mode: ModeKey | None = None,
    *,
    model: str = "cpd",
    shared: ModeKey | None = None,
    nonnegative: Nonnegative = False,
    ridge: float = 0.0,
    starts: int = 3,
    seed: int = 0,
) -> SplitHalf:
    """Check a rank by split-half analysis: fit two halves of the samples, and compare the terms.

    Each half gets a fit of its own, and their terms are matched one to one. For a pair of terms
    with the loadings a and b in each mode::

        agreement = product of |cos(a, b)| over all modes but the split one

    The result is the lowest agreement of any pair. An LL1 term has L columns in two modes. In those
    modes, the cosine is that of the largest angle between the two terms' column spaces.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor with at least 4 samples that have data. NaN marks a missing entry.
    rank : int, or pair of int
        The rank of the CPD. For LL1, give the pair (terms, rank).
    mode : str or int, optional
        The mode to split. By default it is the mode of samples.
    model : {"cpd", "ll1"}
        The decomposition.
    shared : str or int, optional
        For LL1, the shared mode, as in `ll1`.
    nonnegative : bool, str, int or list
        The non-negative modes, as in `cpd`.
    ridge : float
        The penalty on the terms' size, as in `cpd`.
    starts : int
        The number of starts for each half. The best is kept.
    seed : int
        For the split and the starts.

    Returns
    -------
    SplitHalf
        A float from 0 to 1. From about 0.9 on, every term was found again in independent samples. A
        lower value suggests too many terms, or too few samples. It also holds the two fits and each
        term's agreement, which `tnviz.plot.split_half` draws.

    References
    ----------
    Harshman and DeSarbo (1984), and Bro (1997).

    Examples
    --------
    >>> x = tnviz.load_bundled("serology")
    >>> tnviz.split_half(x, 2) > 0.9, tnviz.split_half(x, 3) > 0.9
    (True, False)
    """
    models = {name: method for name, method in METHODS.items() if isinstance(method, TermsMethod)}
    method = models[one_of("model", model, models)]
    target = Target.of(x)
    if shared is not None and Option.SHARED not in method.options:
        raise InputError(f"shared is {shared!r}, but a {method.label} has no shared mode.")
    shared = target.modes.number(shared, "shared")
    ranks = method.checked_ranks(rank, Constraints(shared=shared).arranged(target.values.shape))
    settings = AlsSettings(nonnegative_modes(target, nonnegative), ridge, seed)
    starts = whole_number("starts", starts, maximum=MAX_STARTS)
    split = target.modes.number(mode)
    count = len(observed_slices(target, split))
    if count < _MIN_SAMPLES:
        raise InputError(
            f"There are too few samples to split: {target.modes[split].name!r} has {count} with "
            f"data, but a split-half analysis needs at least {_MIN_SAMPLES}."
        )
    columns = ranks[0] if split == shared else math.prod(ranks)
    if count < 2 * columns:
        noun = "terms" if columns == ranks[0] else "columns"
        warnings.warn(
            f"Each half of the data has only {counted(count // 2, 'sample')} for {columns} "
            f"{noun}. A low agreement may then mean that there are too few samples, and not that "
            "the rank is wrong.",
            stacklevel=2,
        )
    return compare_halves(method, target, ranks, split, settings, starts, shared)


def compare_halves(
    method: TermsMethod,
    target: Target,
    ranks: Ranks,
    mode: int,
    settings: AlsSettings,
    starts: int,
    shared: int = -1,
) -> SplitHalf:
    """Do the work of `split_half`, on checked arguments."""
    dealt = np.random.default_rng(settings.seed).permutation(observed_slices(target, mode))
    halves = []
    for number in range(2):
        half = target.take(mode, np.sort(dealt[number::2]))
        # Each half has starts of its own, so that the two cannot agree by sharing one.
        own_settings = replace(settings, seed=settings.seed + number)
        halves.append(method.quiet_fit(half, ranks, own_settings, starts, shared))
    first, second = halves
    partners, agreements = matched_terms(first.factors, second.factors, [mode])
    result = SplitHalf(agreements.min())
    result.halves = first, second.reordered(partners)
    result.agreements = agreements
    result.mode = mode
    return result


def observed_slices(target: Target, mode: int) -> Indices:
    """List the positions along a mode that have any data."""
    if target.missing is None:
        return np.arange(target.values.shape[mode])
    return np.flatnonzero(~unfold(target.missing, mode).all(axis=1))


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
    """Cross-validate a CPD: measure how well each rank predicts held-out entries.

    The known entries are dealt at random into folds. Each fold in turn is hidden, and is predicted
    by a fresh fit of the rest. Over the hidden entries of all folds::

        test_error = ‖x − prediction‖ / ‖x‖

    A progress bar appears if the ranks take over a second.

    Parameters
    ----------
    x : array or xarray.DataArray
        A tensor of order 2 or more. NaN marks a missing entry.
    ranks : int or iterable of int
        The ranks to try.
    folds : int
        The number of folds, from 2 to 100.
    nonnegative : bool, str, int or list
        The non-negative modes, as in `cpd`.
    ridge : float
        The penalty on the terms' size, as in `cpd`.
    starts : int
        The number of starts for each fit. The best is kept.
    seed : int
        For the folds and the starts.

    Returns
    -------
    pandas.DataFrame
        A row for each rank, with the relative errors `train_error` and `test_error`.
        `tnviz.plot.cross_validation` draws it.

    Notes
    -----
    Past the rank that the data support, the training error still falls, but the test error does
    not. In most measured data the noise has some structure too. The test error then goes on falling
    past the true rank, so also use `split_half` or `suggest_rank`.

    References
    ----------
    Louwerse, Smilde and Kiers (1999).

    Examples
    --------
    >>> x = tnviz.planted_tensor(2, noise=0.3)[::3, ::3, ::3]
    >>> table = tnviz.cross_validate(x, [1, 2, 3], folds=3, starts=1)
    >>> int(table.test_error.idxmin())
    2
    """
    target = Target.of(x)
    listed = list(ranks) if isinstance(ranks, Iterable) else [ranks]
    if not listed:
        raise InputError("ranks is empty, but must hold at least one rank.")
    listed = [whole_number("each of ranks", rank, maximum=MAX_COLUMNS) for rank in listed]
    settings = AlsSettings(nonnegative_modes(target, nonnegative), ridge, seed)
    starts = whole_number("starts", starts, maximum=MAX_STARTS)
    entries = _observed_entries(target)
    because = "the number of observed entries, or 100"
    folds = whole_number("folds", folds, minimum=2, maximum=min(len(entries), 100), because=because)
    held = held_out(target, folds, seed)
    rows = [
        fold_errors(target, held, rank, settings, starts)
        for rank in steps(listed, "Cross-validating")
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
    # Each sums the squared errors, and the squared values.
    train = np.zeros(2)
    test = np.zeros(2)
    for places in folds:
        values = target.values.take(places).astype(np.float64)
        rest = target.with_nan()
        rest.put(places, np.nan)
        training = Target.of(rest, modes=target.modes)
        fit = fit_cpd(training, rank, settings, starts, restarts=False)
        train += np.square(training.scale) * np.array([fit.error**2, 1])
        # A fold may take all of a slice. Nothing predicts that, which counts as predicting 0.
        predicted = np.nan_to_num(fit.to_tensor().take(places))
        test += np.square([values - predicted, values]).sum(axis=1)
    test_error = math.sqrt(test[0] / test[1]) if test[1] else math.nan
    return math.sqrt(train[0] / train[1]), test_error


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
    inverses = [np.linalg.pinv(factor, _DEPENDENT) for factor in factors]
    difference = mode_products(residual, inverses)
    return float(100 * (1 - np.square(difference).sum() / len(difference)))


def outliers(fit: Fit, x: ArrayLike, mode: ModeKey | None = None) -> Any:
    """Find outliers: measure how far each sample pulls the fit, and how badly it is fitted.

    For the samples' factor A, and the mean squared residual q of each sample::

        leverage = the diagonal of A (AᵀA)⁻¹ Aᵀ
        residual = q / (the sum of q over all samples)

    Parameters
    ----------
    fit : Fit or TensorLy decomposition
        A fit of x, such as a CPD, an LL1 or a Tucker fit.
    x : array or xarray.DataArray
        The tensor that was fitted. To check new samples, use `calibrate`.
    mode : str or int, optional
        The mode whose slices are checked. By default it is the mode of samples.

    Returns
    -------
    pandas.DataFrame
        A row for each label, with its `leverage` and its `residual`. A sample without data has NaN
        in both. `tnviz.plot.outliers` draws it.

    Notes
    -----
    Leverage runs from 0 to 1, and its mean is the rank divided by the number of samples. A sample
    with a high leverage is extreme, and a leverage near 1 means that one term fits that sample
    alone. A sample with a high residual holds something that the model lacks. Look at any sample
    for which either figure is over three times the mean. These figures are not significance tests.

    References
    ----------
    Bro (1997), and Murphy, Stedmon, Graeber and Bro (2013).

    Examples
    --------
    >>> x = tnviz.planted_tensor(3, noise=0.1)
    >>> x[:, :, 7] += np.random.default_rng(0).standard_normal((40, 36))
    >>> table = tnviz.outliers(tnviz.cpd(x, 3), x)
    >>> int(table.residual.idxmax())
    7
    """
    target = Target.of(x, np.float64)
    fit = as_fit(fit, x)
    try:
        target.modes.check_same(fit.modes)
    except InputError as error:
        raise InputError(
            f"{error} For new samples, use tnviz.calibrate, and call predict on its result."
        ) from None
    fit = target.labelled(fit)
    samples = fit.modes.number(mode)
    kept = observed_slices(target, samples)
    factor = fit.vectors[fit.factor_number(samples if mode is None else mode)]
    scores = unit_columns(factor[kept])
    squares = unfold(np.square(target.with_nan() - fit.to_tensor() / target.scale), samples)
    residuals = np.nanmean(squares[kept], axis=1)
    table = np.full((len(squares), 2), np.nan)
    table[kept, 0] = np.vecdot(scores, np.linalg.pinv(scores, 1e-10).T)
    table[kept, 1] = residuals / (residuals.sum() or 1)
    index = fit.modes[samples].index
    return late_import("pandas").DataFrame(table, index, ["leverage", "residual"])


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
    ratios = excess(leverage, residual)
    order = np.argsort(-ratios, kind="stable")
    return order[ratios[order] > 1]
