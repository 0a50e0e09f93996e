"""Makes a calibration of measured samples."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError, OpenChoice
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import one_of, real_tensor, refuse_infinities, whole_number
from tnviz._support.wording import counted, some_of
from tnviz.data.labels import are_known, plain_labels
from tnviz.data.modes import Mode, ModeKey, Modes
from tnviz.data.statistics import CENTRE, SCALE, Statistics, statistics_of
from tnviz.decompositions.base.method import Method, Option
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.constraints import Nonnegative
from tnviz.experiments.calibration.cross_validation import HeldOut, cross_validate
from tnviz.experiments.calibration.folds import SPLITS, Folds
from tnviz.experiments.calibration.limits import limits_of
from tnviz.experiments.calibration.model import OWN_COLUMNS, Accuracy, Calibration, Description
from tnviz.experiments.calibration.regression import needed_samples
from tnviz.experiments.calibration.targets import Targets, in_order_of, targets_of
from tnviz.experiments.calibration.training import Recipe, Trained, train

_MODELS = {name: method for name, method in METHODS.items() if method.reading}
_OWN_TERM = 0.9  # a leverage


def calibrate(
    x: ArrayLike,
    rank: int | Sequence[int],
    target: Any = None,
    *,
    nonnegative: Nonnegative = False,
    smooth: ModeKey | Sequence[ModeKey] | None = None,
    centre: ModeKey | Sequence[ModeKey] | None = None,
    scale: ModeKey | Sequence[ModeKey] | None = None,
    folds: int = 5,
    split: str = "shuffled",
    groups: Any = None,
    mode: ModeKey | None = None,
    model: str = "cpd",
    shared: ModeKey | None = None,
    starts: int = 3,
    seed: int = 0,
) -> Calibration:
    """Fit a model that makes predictions for new samples, and cross-validate it.

    The samples are centred, scaled and decomposed. Each target is then regressed on the scores of
    the one term that predicts it best. The scores of all terms are used if they predict clearly
    better. Every fold of the cross-validation repeats all these steps. An entry that is missing in
    every training sample is masked in new samples too.

    Parameters
    ----------
    x : xarray.DataArray or array
        The training samples. NaN marks a missing entry. A result of `tnviz.preprocess` brings its
        own centring and scaling.
    rank : int or sequence of int
        The rank of the CPD. For LL1, give the pair (terms, rank). For Tucker, give a rank for each
        mode.
    target : str, list, array, dict or pandas object, optional
        What to predict: the names of descriptors, or the values themselves. NaN marks an unknown
        value, and its sample still helps to fit the loadings. Without a target, the model gives
        scores and flags.
    nonnegative, smooth, shared, starts
        As in `tnviz.cpd` and `tnviz.ll1`.
    centre, scale
        As in `tnviz.preprocess`.
    folds : int
        The number of folds. If it equals the number of samples, one sample is left out at a time.
    split : {"shuffled", "contiguous"}
        Contiguous folds keep neighbours together, which is the honest test if a process drifts.
    groups : str or array, optional
        A descriptor such as the batch, or its values. Each group stays in one fold.
    mode : str or int, optional
        The mode of samples. In a plain array it is by default the centred mode, or else the last.
        It must be given if the first and the last axis of a plain array have the same size.
    model : {"cpd", "ll1", "tucker"}
        The decomposition.
    seed : int
        For the folds and the starts.

    Returns
    -------
    Calibration
        Its `validation` compares the model's errors with those of partial least squares (PLS) and
        of always predicting the mean.

    Notes
    -----
    A new sample's scores t are its least-squares weights on the fixed loadings. A target is then
    predicted as::

        y = b₀ + Σ_r b_r · t_r

    Usually only one b_r is not zero, and b₀ is zero unless the data need an intercept. Trust the
    model only if `validation` shows a far lower error than that of predicting the mean.

    References
    ----------
    Bro (1997) for calibration by CPD scores, and Olivieri (2008) for the second-order advantage.

    Examples
    --------
    >>> model = tnviz.calibrate(tnviz.load_bundled("mixtures"), 3, target="dye A", nonnegative=True)
    >>> table = model.predict(tnviz.load_bundled("new mixtures"))
    >>> table.index[table.flagged].tolist()
    ['n4', 'n7']
    """
    values = real_tensor(x)
    refuse_infinities("x", values)
    modes = Modes.of(x)
    along = _sample_mode(modes, mode, centre)
    method = _MODELS[one_of("model", model, _MODELS)]
    seed = whole_number("seed", seed, minimum=0)
    earlier = _earlier_statistics(modes, along)
    across, within = _preparation(modes, along, centre, scale, earlier)
    arguments = _arguments(method, rank, shared, nonnegative=nonnegative, starts=starts, seed=seed)
    if along in modes.numbers(smooth, "smooth"):
        raise InputError(
            "smooth includes the mode of samples, but a new sample has no neighbours to smooth "
            "over. Leave that mode out of smooth."
        )
    arguments["smooth"] = smooth
    is_nonnegative = along in modes.numbers(nonnegative, "nonnegative")
    if Option.SHARED in method.options and shared is None:
        arguments["shared"] = along
    recipe = Recipe(along, across, within, method, arguments, is_nonnegative)

    kept = _with_values(values, modes, along)
    targets = {name: own[kept] for name, own in targets_of(target, modes[along]).items()}
    _check_targets(targets, recipe)
    codes, grouped_by = _groups(groups, modes[along])
    folds = whole_number("folds", folds, minimum=2)
    dealing = Folds(folds, one_of("split", split, SPLITS), codes[kept], grouped_by, seed)
    values = values.take(kept, along)
    modes = Modes(replace(own, preparation="") for own in modes.take(along, kept))

    trained = train(recipe, values, modes, targets)
    score_names = tuple(trained.fit.loadings(along).columns)
    _check_names(list(targets), score_names)
    held = cross_validate(recipe, values, modes, targets, dealing, len(score_names))
    folds_text = dealing.describe(np.arange(len(kept)))
    ranks_text = method.ranks_text(trained.fit.model_ranks)
    about = Description(method.name, method.label, ranks_text, score_names, len(kept), folds_text)
    return _calibration(trained, held, targets, about, modes[along], earlier)


def _calibration(
    trained: Trained,
    held: HeldOut,
    targets: Targets,
    about: Description,
    samples: Mode,
    earlier: Statistics | None,
) -> Calibration:
    predictor, fit, projection = trained
    statistics = predictor.statistics
    size = float(np.sqrt(np.nanmean(statistics.mean_squares)))
    if earlier:
        # Its mask is known from the same samples, and is the stricter.
        statistics = earlier.followed_by(statistics).masked()
    predictor = replace(predictor, statistics=replace(statistics, mean_squares=np.empty(0)))

    # Without a sample that has a term of its own, its fold would lack a whole substance.
    is_held_out = ~np.isnan(held.residuals) & (predictor.leverage(projection.scores) < _OWN_TERM)
    residuals = np.where(is_held_out, held.residuals, projection.residuals)
    is_scored = projection.counts > 0
    limits = limits_of(
        residuals[is_scored], projection.covariances[is_scored], projection.counts[is_scored], size
    )
    rows = zip(
        targets,
        held.errors().tolist(),
        held.counts.tolist(),
        held.deviations().tolist(),
        strict=True,
    )
    accuracies = {
        name: Accuracy(error, pls_error, mean_error, count, deviation)
        for name, (error, pls_error, mean_error), count, deviation in rows
    }
    along = statistics.layout.position
    scale = along if fit.diagonal else None
    loadings = tuple(own for mode, own in enumerate(fit.scaled_vectors(scale)) if mode != along)
    return Calibration(predictor, limits, accuracies, about, loadings, (samples, held))


def _sample_mode(modes: Modes, mode: ModeKey | None, centre: object) -> int:
    """Find the mode of samples as `preprocess` does, but ask if a plain array leaves it open."""
    if mode is not None:
        return modes.number(mode)
    if earlier := statistics_of(modes):
        return earlier.layout.position
    across = modes.numbers(centre, "centre")
    if modes.are_labelled:
        return modes.number(None)
    if len(across) == 1:
        return across[0]
    if modes[0].size == modes[-1].size:
        raise OpenChoice(
            f"The first and the last axis of x both have size {modes[0].size}, so either could "
            "hold the samples.",
            "Pass mode=0 or mode=-1.",
        )
    return modes.number(None)


def _earlier_statistics(modes: Modes, along: int) -> Statistics | None:
    statistics = statistics_of(modes, along)
    if modes.preparation and statistics is None:
        raise InputError(
            "x was centred or scaled, but no longer carries the means and scales that must also "
            "be applied to new samples. Pass the data as it was measured, and use the arguments "
            "centre= and scale= to preprocess it."
        )
    return statistics


def _preparation(
    modes: Modes, along: int, centre: object, scale: object, earlier: Statistics | None
) -> tuple[list[int], list[int]]:
    """Give the modes to centre across and to scale within. Each fold repeats earlier steps too."""
    across = set(modes.numbers(centre, "centre"))
    within = set(modes.numbers(scale, "scale"))
    if earlier:
        by_axis = [along, *(mode for mode in range(len(modes)) if mode != along)]
        across |= {by_axis[axis] for axis in earlier.steps(CENTRE)}
        within |= {by_axis[axis] for axis in earlier.steps(SCALE)}
    return sorted(across), sorted(within)


def _arguments(method: Method, rank: Any, shared: object, **options: Any) -> dict[str, Any]:
    """Give the arguments of the method's function."""
    if shared is not None and Option.SHARED not in method.options:
        raise InputError(f"shared is {shared!r}, but a {method.label} has no shared mode.")
    ranks = (rank,) if len(method.keywords) == 1 else rank
    if method.keywords and (
        not isinstance(ranks, tuple | list) or len(ranks) != len(method.keywords)
    ):
        raise InputError(f"rank is {rank!r}, but for {method.label} must be (terms, rank).")
    arguments = {**method.arguments(ranks), "nonnegative": options["nonnegative"]}
    if Option.STARTS in method.options:
        arguments |= {"starts": options["starts"], "seed": options["seed"]}
    if shared is not None:
        arguments["shared"] = shared
    return arguments


def _with_values(values: Floats, modes: Modes, along: int) -> Indices:
    """List the samples that have any value, and name the others in a warning."""
    is_empty = np.isnan(np.moveaxis(values, along, 0)).reshape(modes[along].size, -1).all(axis=1)
    kept = np.flatnonzero(~is_empty)
    if len(kept) < 2:
        count = counted(len(kept), "sample")
        raise InputError(f"x has {count} with values, but a calibration needs at least 2.")
    if is_empty.any():
        names = [
            modes[along].slice_name(position) for position in np.flatnonzero(is_empty).tolist()
        ]
        message = (
            f"x is wholly missing at {some_of(names, 50)}. The calibration leaves those samples "
            "out."
        )
        warnings.warn(message, stacklevel=3)
    return kept


def _check_targets(targets: Targets, recipe: Recipe) -> None:
    needed = needed_samples(is_centred=recipe.is_centred)
    for name, target in targets.items():
        known = target[~np.isnan(target)]
        if len(known) < needed:
            raise InputError(
                f"The target {name!r} is known for {counted(len(known), 'sample')} with values, "
                f"but this regression needs {needed}."
            )
        if np.ptp(known) == 0:
            raise InputError(
                f"The target {name!r} is {known[0]:g} in every sample, so nothing can be learned."
            )


def _check_names(targets: list[str], score_names: Sequence[str]) -> None:
    ends = [f"{name} {end}" for name in targets for end in ("low", "high")]
    for name in targets:
        if name in (*OWN_COLUMNS, *score_names, *ends):
            raise InputError(
                f"The target {name!r} has the same name as another column in the table of "
                "predictions. Rename the target."
            )


def _groups(groups: Any, samples: Mode) -> tuple[Indices, str]:
    """Give a code for each sample's group, and the groups' name."""
    if groups is None:
        return np.arange(samples.size), ""
    if isinstance(groups, str):
        if groups not in samples.descriptors:
            offered = some_of(list(map(repr, samples.descriptors)) or ["none"], 12)
            raise InputError(
                f"groups is {groups!r}, but {samples.name} has no such descriptor. Its "
                f"descriptors are: {offered}."
            )
        name, labels = groups, samples.descriptors[groups]
    else:
        name, labels = "group", plain_labels(np.ravel(in_order_of(samples, groups, "groups")))
    if len(labels) != samples.size:
        count = counted(len(labels), "value")
        raise InputError(f"groups has {count}, but there are {samples.size:,} samples.")
    unknown = [samples.texts[position] for position in np.flatnonzero(~are_known(labels))]
    if unknown:
        raise InputError(
            f"{samples.name} {some_of(unknown)} has no {name}. Give every sample a group, or "
            "leave out the samples that have none."
        )
    distinct, codes = np.unique(labels, return_inverse=True)
    if len(distinct) < 2:
        raise InputError(
            f"All samples have the same {name}, but cross-validation by group needs at least two "
            "groups."
        )
    return codes, name
