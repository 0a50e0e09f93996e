"""Fills holes and removes noise with a model that validation chooses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.validation import non_negative, one_of, rank_per_mode, whole_number
from tnviz.data.modes import ModeKey
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Constraints, Method, Option, Ranks
from tnviz.decompositions.base.smoothing import FINAL_STEPS, Split, refuse_empty_slices
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.penalised.objective import Penalty
from tnviz.decompositions.solvers.penalised.roughness import smooth_modes
from tnviz.decompositions.solvers.target import Target
from tnviz.experiments.completion.scaling import Scale, scaled_split
from tnviz.experiments.completion.search import Progress, Search, shared_mode

Smooth = ModeKey | Sequence[ModeKey] | None
_MAX_RANK = 1024


def complete(
    x: ArrayLike,
    method: str = "cpd",
    ranks: int | Sequence[int] | None = None,
    *,
    smooth: Smooth = None,
    scale: Scale = None,
    penalty: float | Sequence[float] | None = None,
    init: Fit | None = None,
    max_iter: int = FINAL_STEPS,
    seed: int = 0,
    callback: Callable[[Fit], object] | None = None,
) -> Fit:
    """Fit a model that fills the holes of x, or removes its noise.

    It minimises the squared error on the known entries, plus a penalty on every factor or core G::

        ‖x − model‖² + λ · Σ ⟨G, K G⟩

    Along a smooth mode the matrix K measures roughness, and along any other mode it measures size.
    About a tenth of the known entries are held out, in holes like those of x. The ranks and the
    penalty that predict those entries best are chosen. That model is then fitted to all the known
    entries.

    Parameters
    ----------
    x : array or xarray.DataArray
        NaN marks a missing entry. If no entry is missing, the fit removes noise.
    method : {"cpd", "ll1", "tucker", "tt", "ring", "svd"}
        The model.
    ranks : int or sequence of int, optional
        The ranks, in the form that the model's own function takes. For LL1, give the pair (terms,
        rank).
    smooth : str, int or list, optional
        The modes along which neighbours are alike, such as height and width, or wavelength.
        Smoothing allows for the spacing of the labels. A wholly missing slice can be filled only if
        its mode is smooth.
    scale : str, int or False, optional
        The mode of variables that have different units. Each of its slices is centred and divided
        by its standard deviation during the fit, so that large values do not dominate. By default,
        a mode is scaled if that predicts the held-out entries clearly better. False scales no mode.
    penalty : Penalty or float, optional
        The penalty to use, such as that of an earlier fit. 0 gives plain least squares.
    init : Fit, optional
        An earlier fit, whose values fill the holes at the start. You must then give `ranks` and
        `penalty` too. By default, `scale` is that of the earlier fit.
    max_iter : int
        The most steps of the last fit.
    seed : int
        For the held-out entries.
    callback : callable, optional
        Gets the best fit so far, whenever that changes.

    Returns
    -------
    Fit
        An ordinary fit, whose `to_tensor()` has a value everywhere. Its `held_out_error` estimates
        the relative error in the holes, or the error in standard deviations if `scale_mode` names
        a mode. Its `error` covers only the known entries.

    Notes
    -----
    `held_out_error` assumes that the missing values are like the known ones. It is too low if
    values are missing because of their size, as those below a detection limit are. It is also an
    average, so a sample with very few known entries can be filled far worse.

    The fit is always in the units of x, whatever `scale` is. So the fit of a result of
    `tnviz.preprocess` is centred and scaled too, and cannot fill the raw data.

    The filled values can be negative, because `complete` has no constraint on signs.

    References
    ----------
    Yokota, Zhao and Cichocki (2016) for the smooth CPD.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3, noise=0.1)
    >>> damaged = tnviz.hide(x, 0.8)
    >>> fit = tnviz.complete(damaged, "cpd")
    >>> fit.ranks, round(tnviz.recovery_error(x, fit, damaged), 1)
    ((3,), 0.1)
    """
    model = METHODS[one_of("method", method, METHODS)]
    if scale is None and isinstance(init, Fit):
        scale = False if init.scale_mode is None else init.scale_mode
    split = split_of(x, smooth, scale, seed)
    split.warn_of_extrapolation(depth=3)
    given_ranks = None if ranks is None else _checked_ranks(model, ranks, split)
    given_penalty = None if penalty is None else _checked_penalty(penalty)
    search = Search(split, model, given_ranks, given_penalty, whole_number("max_iter", max_iter))
    if given_ranks and given_penalty:
        return search.fit_as_given(None if init is None else _values_of(init, split))
    if init is not None:
        raise InputError(
            "If you pass init, pass ranks and penalty too. Validation cannot choose the ranks or "
            "the penalty, because init was already fitted to the entries that validation would "
            "hold out."
        )
    progress = Progress()
    while not progress.fit:
        earlier = progress
        progress = search.advance(progress)
        if callback and (progress.fit or progress.best is not earlier.best):
            callback(search.fit_so_far(progress))
    return progress.fit


def split_of(x: ArrayLike, smooth: Smooth, scale: Scale, seed: int) -> Split:
    """Check a tensor that is to be filled, and choose its held-out entries and its scaling."""
    target = Target.of(x, np.float64)
    numbers = smooth_modes(target.modes, smooth)
    refuse_empty_slices(target, numbers)
    return scaled_split(target, numbers, scale, whole_number("seed", seed, minimum=0))


def _checked_ranks(method: Method, ranks: object, split: Split) -> Ranks:
    target = split.target
    shape = target.modes.shape
    if reason := method.unsupported_reason(shape):
        raise InputError(reason)
    if Option.SHARED in method.options:
        shape = Constraints(shared=shared_mode(split)).arranged(shape)
    asked = rank_per_mode(ranks, len(method.limits(shape)), "rank of the model")
    for rank in asked:
        whole_number("each of ranks", rank, maximum=_MAX_RANK)
    within = tuple(map(min, asked, method.largest(shape)))
    possible = method.possible(within, shape)
    target.warn_if_lowered(asked, possible, "this model allows no higher ranks")
    return possible


def _checked_penalty(penalty: Any) -> Penalty:
    numbers = list(penalty) if np.iterable(penalty) else [penalty]
    if not 1 <= len(numbers) <= len(Penalty._fields):
        raise InputError(f"penalty is {penalty!r}, but must be a number or a tnviz.Penalty.")
    return Penalty(*(non_negative("penalty", number) for number in numbers))


def _values_of(init: Fit, split: Split) -> Any:
    if not isinstance(init, Fit):
        raise InputError(f"init is a {type(init).__name__}, but must be a fit.")
    split.target.modes.check_same(init.modes)
    return init.to_tensor()
