"""Fills holes and removes noise with a model that validation chooses."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.validation import non_negative, one_of, rank_per_mode, whole_number
from tnviz.data.modes import ModeKey
from tnviz.data.statistics import mean_squares
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Constraints, Method, Option, Ranks
from tnviz.decompositions.base.smoothing import FINAL_STEPS, Split, refuse_empty_slices
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.penalised.objective import Penalty
from tnviz.decompositions.solvers.penalised.roughness import smooth_modes
from tnviz.decompositions.solvers.target import Target
from tnviz.experiments.completion.search import Progress, Search, shared_mode

Smooth = ModeKey | Sequence[ModeKey] | None
_MAX_RANK = 1024
_MUCH_SMALLER = 30  # times, in root mean square


def complete(
    x: ArrayLike,
    method: str = "cpd",
    ranks: int | Sequence[int] | None = None,
    *,
    smooth: Smooth = None,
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
    penalty : Penalty or float, optional
        The penalty to use, such as that of an earlier fit. 0 gives plain least squares.
    init : Fit, optional
        An earlier fit, whose values fill the holes at the start. You must then give `ranks` and
        `penalty` too.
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
        the relative error in the holes. Its `error` covers only the known entries.

    Notes
    -----
    `held_out_error` assumes that the missing values are like the known ones. It is too low if
    values are missing because of their size, as those below a detection limit are. It is also an
    average, so a sample with very few known entries can be filled far worse.

    Large values dominate both the fit and `held_out_error`. If the slices along a mode have
    different units, divide each slice by its size, and multiply the result back, as in the second
    example. The fit is always in the units of x. So the fit of a result of `tnviz.preprocess` is
    centred and scaled too, and cannot fill the raw data.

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

    Here each receptor gets the same weight, whatever its unit.

    >>> damaged = tnviz.hide(tnviz.load_bundled("serology")[:40], 0.2)
    >>> sizes = (damaged**2).mean(["sample", "antigen"]) ** 0.5
    >>> fit = tnviz.complete(damaged / sizes, "cpd", 2)
    >>> filled = damaged.fillna(fit.to_xarray() * sizes)
    """
    model = METHODS[one_of("method", method, METHODS)]
    split = split_of(x, smooth, seed)
    split.warn_of_extrapolation(depth=3)
    if note := unequal_sizes_note(split):
        warnings.warn(note, stacklevel=2)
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


def split_of(x: ArrayLike, smooth: Smooth, seed: int) -> Split:
    """Check a tensor that is to be filled, and choose its held-out entries."""
    target = Target.of(x, np.float64)
    numbers = smooth_modes(target.modes, smooth)
    refuse_empty_slices(target, numbers)
    return Split(target, numbers, whole_number("seed", seed, minimum=0))


def unequal_sizes_note(split: Split) -> str:
    """Name a mode that is not smooth and most of whose slices are dwarfed by the rest, if any."""
    values = split.target.with_nan()
    limit = np.nanmean(np.square(values)) / _MUCH_SMALLER**2
    for number, mode in enumerate(split.target.modes):
        if number in split.smooth:
            continue
        squares = mean_squares(np.moveaxis(values, number, 0))
        n_small = np.count_nonzero((squares > 0) & (squares < limit))
        if n_small > mode.size / 2:
            return (
                f"Along {mode.name}, {n_small} of the {mode.size} slices are over {_MUCH_SMALLER} "
                "times smaller than the data as a whole. Missing entries in those slices may be "
                "filled badly, even if the validation error is low. If the slices have different "
                "units, first divide each slice by its typical magnitude."
            )
    return ""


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
