"""What models make of a tensor with holes or noise, beside the truth."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, INK, OLIVE, ORANGE
from tnviz._support.types import Floats
from tnviz._support.validation import real_tensor
from tnviz._support.wording import error_text, shape_text
from tnviz.data.slice_scaling import SliceScaling
from tnviz.decompositions.base.fit import Fit
from tnviz.experiments.completion.plain import PlainFill
from tnviz.experiments.completion.scores import psnr, recovery_error
from tnviz.plot.planes import Plane, plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Dashes, Group, Series, Text
from tnviz.plot.spec.layout import bold, charts, column

Result = Fit | PlainFill
_ROOM = (144, 150)
_ROUNDING = 1e-6  # of a value that was saved in single precision
_MAX_ERROR = 3  # on the chart. A fit without a penalty can miss by any amount.


class Task(NamedTuple):
    """What was done to the truth, and so what a result is scored on."""

    has_hidden: bool
    has_noise: bool

    @classmethod
    def of(cls, truth: Floats, damaged: Floats) -> "Task":
        if damaged.shape != truth.shape:
            shapes = f"{shape_text(damaged.shape)}, but x is {shape_text(truth.shape)}"
            raise InputError(f"damaged is {shapes}.")
        has_hidden = (np.isnan(damaged) & ~np.isnan(truth)).any()
        is_changed = np.abs(damaged - truth) > _ROUNDING * np.abs(truth)
        return cls(bool(has_hidden), bool(is_changed.any()))

    @property
    def has_truth(self) -> bool:
        return self.has_hidden or self.has_noise

    @property
    def names(self) -> tuple[str, str]:
        """What the error against the truth is over, and what the fit's own error is over."""
        if self.has_noise and not self.has_hidden:
            return "clean data", "noisy data"
        return "hidden entries", "known entries"


def fills(
    x: ArrayLike | Plane,
    damaged: ArrayLike,
    results: Iterable[Result],
    *,
    unfinished: Collection[str] = (),
) -> Figure:
    """Show each method's recovery in a column, beside the damaged data and the truth.

    Parameters
    ----------
    x : array, xarray.DataArray or Plane
        The truth. If it is the same as `damaged`, there are no true errors to show.
    damaged : array or xarray.DataArray
        What the methods were given.
    results : list or dict of Fit or PlainFill
        From `tnviz.complete` and `tnviz.plain_fill`.
    unfinished : list of str
        The labels of the results that are still being fitted. They get no scores.

    Returns
    -------
    Figure
        Each column has the recovered picture, its errors, and a picture of what it misses. The
        pictures of what is missed share one colour scale. If the damage is only holes, without
        noise, the known entries are shown as they are. If all the results have the same
        `scale_mode`, the pictures and the errors are in standard deviations (SD).

    Examples
    --------
    >>> x = tnviz.planted_tensor(3)
    >>> damaged = tnviz.hide(x, 0.8)
    >>> figure = tnviz.plot.fills(x, damaged, [tnviz.complete(damaged), tnviz.plain_fill(damaged)])
    """
    original = plane(x)
    tensor = original.tensor
    given = real_tensor(damaged)
    task = Task.of(tensor.values, given)
    listed = _listed(results)
    seen = tensor.picture(given[tensor.selection(original.position)])
    pictures = [_on_plane(result, original) for result in listed]
    scale_mode = _common_scale_mode(listed)
    shown = original
    if scale_mode is not None and not tensor.is_image:
        shown, (seen, *pictures) = _standardised(original, given, scale_mode, [seen, *pictures])
    if not task.has_noise:
        pictures = [np.where(np.isnan(seen), picture, seen) for picture in pictures]
    scale = shown.residual_scale(pictures)

    true_name, own_name = task.names
    titles = ["Validation", own_name.capitalize()]
    if task.has_truth:
        titles.insert(0, true_name.capitalize())
    detail = shown.name
    # Hatching would swamp a picture with scattered holes, and cannot mark one channel of a pixel.
    if tensor.is_image and _are_scattered(np.isnan(seen)):
        seen = np.nan_to_num(seen)
        detail = "in black"
    first = [
        _heading("Noisy" if task.has_noise else "With holes", detail),
        shown.picture(seen, _ROOM, f"The damaged data, {shown.name}"),
        column("facts errors", *map(Text, titles)),
    ]
    if task.has_truth:
        first += [_heading("The truth", ""), shown.picture(shown.values, _ROOM, "The original")]
    columns = [column("column original", *first)]

    finished = [result for result in listed if result.label not in unfinished]
    scores = {id(result): _scores(original, given, result, task, scale_mode) for result in finished}
    lowest = min((own[0].error for own in scores.values()), default=math.nan)
    for result, picture in zip(listed, pictures, strict=True):
        own = scores.get(id(result))
        texts = [score.text for score in own] if own else ["fitting…", "", ""][: len(titles)]
        cells = (Text(text, hint=title) for text, title in zip(texts, titles, strict=True))
        is_best = own and not unfinished and own[0].error == lowest
        content = [
            _heading(
                result.label, result.ranks_text if isinstance(result, Fit) else result.setting
            ),
            shown.picture(picture, _ROOM, f"Recovered by {result.label}"),
            column("facts errors lowest" if is_best else "facts errors", *cells),
        ]
        if task.has_truth:
            missed = shown.picture(
                shown.values - picture, _ROOM, f"Missed by {result.label}", scale
            )
            content += [_heading("", "What it misses"), missed]
        colour = result.colour if isinstance(result, Fit) else OLIVE
        columns.append(column("column", *content, colour=colour))

    rows = 2 + len(titles) + 2 * task.has_truth
    style = {"style": f"--count:{len(columns)};--rows:{rows};--facts:{len(titles)}"}
    unit = "" if shown is original else " (SD)"
    bars = [Group("row", [f"Values{unit}", shown.colour_bar()], "item")]
    if task.has_truth:
        bars.append(Group("row", [f"Missed{unit}", shown.colour_bar(scale)], "item"))
    if unit:
        bars.append(Group("row", ["SD: standard deviation"], "item"))
    table = Group("columns", columns, "side-by-side", html=style)
    return column("stack", table, Group("row", bars, "key scales"))


def _standardised(
    shown: Plane, given: Floats, mode: int, pictures: Sequence[Floats]
) -> tuple[Plane, list[Floats]]:
    """Standardise a plane and pictures of it, so that variables with small units can be seen."""
    tensor = shown.tensor
    scaling = SliceScaling.of(given, mode)
    means, spreads = (
        tensor.picture(np.broadcast_to(values, tensor.shape)[tensor.selection(shown.position)])
        for values in (scaling.means, scaling.spreads)
    )
    standardised = replace(tensor, values=scaling.standardised(tensor.values))
    converted: list[Floats] = [(picture - means) / spreads for picture in pictures]
    return replace(shown, tensor=standardised), converted


def _are_scattered(missing: NDArray[np.bool_]) -> bool:
    borders = np.count_nonzero(missing[1:] != missing[:-1]) / missing.size
    return bool(borders > 0.08 or (missing.any(axis=2) != missing.all(axis=2)).any())


class _Score(NamedTuple):
    error: float
    text: str


def score_text(error: float, scale: int | None) -> str:
    """Write an error, which is in standard deviations if the mode `scale` was scaled."""
    if math.isnan(error):
        return ""
    return error_text(error) if scale is None else f"{error_text(error)} SD"


def _common_scale_mode(results: Iterable[Result]) -> int | None:
    """Give the mode that all the results scaled, if they agree on one."""
    modes = {result.scale_mode for result in results}
    return modes.pop() if len(modes) == 1 else None


def _scores(
    shown: Plane, given: Floats, result: Result, task: Task, scale: int | None
) -> list[_Score]:
    values = result.to_tensor()
    own_error = recovery_error(given, values, scale=scale)
    scores = [
        _Score(result.held_out_error, score_text(result.held_out_error, result.scale_mode)),
        _Score(own_error, score_text(own_error, scale)),
    ]
    if not task.has_truth:
        return scores
    truth = shown.tensor.values
    error = recovery_error(truth, values, given, scale=scale)
    text = score_text(error, scale)
    if shown.tensor.is_image:
        text += f" ({psnr(truth, values, given):.1f} dB)"
    return [_Score(error, text), *scores]


def _on_plane(result: Result, shown: Plane) -> Floats:
    if isinstance(result, Fit):
        return shown.of_fit(result)
    values = result.to_tensor()
    Task.of(shown.tensor.values, values)
    return shown.tensor.picture(values[shown.tensor.selection(shown.position)])


def _listed(results: Iterable[Result]) -> list[Result]:
    if isinstance(results, Mapping):
        results = results.values()
    listed = list(results) if isinstance(results, Iterable) else [results]
    if not listed or not all(isinstance(result, Fit | PlainFill) for result in listed):
        raise InputError("results must be a list of results of tnviz.complete or tnviz.plain_fill.")
    return listed


def _heading(name: str, detail: str) -> Group:
    return column("heading", bold(name) if name else None, Text(detail, hint=detail or None))


def overfitting(
    x: ArrayLike,
    damaged: ArrayLike,
    fits: Sequence[Fit],
    *,
    chosen: Fit | None = None,
    rival: PlainFill | None = None,
) -> Figure:
    """Chart the fits' errors on the known and on the hidden entries, against their rank.

    Parameters
    ----------
    x, damaged : array or xarray.DataArray
        The truth, and what the fits were given.
    fits : list of Fit
        Fits of one method at several ranks. Fits with and without a penalty get separate curves.
    chosen : Fit, optional
        The fit that validation chose. It is ringed.
    rival : PlainFill, optional
        A plain fill to compare with. Its error is drawn as a horizontal line.

    Returns
    -------
    Figure
        A fit overfits where its error on the known entries falls, and that on the hidden ones
        rises.

    Examples
    --------
    >>> x = tnviz.planted_tensor(3, noise=0.3)
    >>> damaged = tnviz.hide(x, 0.9)
    >>> fits = [tnviz.complete(damaged, "cpd", rank, penalty=0) for rank in (1, 3, 8)]
    >>> figure = tnviz.plot.overfitting(x, damaged, fits)
    """
    truth = real_tensor(x)
    given = real_tensor(damaged)
    true_name, own_name = (name.split()[0] for name in Task.of(truth, given).names)
    every = [*fits, *filter(None, [chosen])] if isinstance(fits, Iterable) else []
    if not every or not all(isinstance(fit, Fit) for fit in every):
        raise InputError("fits must be a list of fits, such as those of tnviz.complete.")
    scale = _common_scale_mode(every)

    def true_error(result: Result) -> float:
        return recovery_error(truth, result, given, scale=scale)

    def own_error(fit: Fit) -> float:
        return fit.error if scale is None else recovery_error(given, fit, scale=scale)

    series = []
    for is_penalised in (False, True):
        by_rank = {_rank(fit): fit for fit in every if _is_penalised(fit) == is_penalised}
        if not by_rank:
            continue
        own = [by_rank[rank] for rank in sorted(by_rank)]
        ending = "with penalty" if is_penalised else "no penalty"
        dashes: Dashes = "solid" if is_penalised else "dash"
        series += [
            _curve(f"{own_name}, {ending}", own, list(map(own_error, own)), ORANGE, dashes),
            _curve(f"{true_name}, {ending}", own, list(map(true_error, own)), BLUE, dashes),
        ]
    ranks = sorted(map(_rank, every))
    if rival:
        level = [true_error(rival)] * 2
        series.append(
            Series(rival.label.lower(), [ranks[0], ranks[-1]], level, OLIVE, dashes="dot")
        )
    if chosen:
        place = [_rank(chosen)], [min(true_error(chosen), _MAX_ERROR)]
        series.append(Series("chosen by validation", *place, INK, "rings", size=18))
    errors = np.concatenate([np.asarray(own.y, float) for own in series])
    # An error near 0 on the known entries would squeeze the curves that matter.
    true_lowest = min(min(np.asarray(own.y, float)) for own in series if own.colour == BLUE)
    y = Axis.of_errors(np.maximum(errors, true_lowest / 8).tolist())
    if scale is not None:
        y = replace(y, title="Error in standard deviations")
    title = "Rank" if len(every[0].model_ranks) == 1 else "Highest of the ranks"
    x_axis = Axis.logarithmic(f"{title} ({every[0].label})", ranks, 9)
    whole_ticks = {tick: text for tick, text in x_axis.ticks.items() if tick == round(tick)}
    return charts(Chart(replace(x_axis, ticks=whole_ticks), y, series, 760, 240))


def _rank(fit: Fit) -> int:
    return max(fit.model_ranks)


def _is_penalised(fit: Fit) -> bool:
    return bool(fit.penalty and fit.penalty.strength)


def _curve(
    name: str, fits: Sequence[Fit], errors: list[float], colour: str, dashes: Dashes
) -> Series:
    pairs = zip(fits, errors, strict=True)
    hints = [f"{fit.ranks_text}, {name}: {error_text(error)}" for fit, error in pairs]
    ranks = list(map(_rank, fits))
    shown = np.minimum(errors, _MAX_ERROR)
    return Series(
        name, ranks, shown, colour, "curve", int(dashes == "dash"), dashes, 7, hints=hints
    )
