"""Fits set against each other: side by side, by their size, and step by step."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import error_text, shape_text
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit, is_tensorly
from tnviz.decompositions.base.rank_grids import rank_grid
from tnviz.plot.networks import small_diagram
from tnviz.plot.planes import Plane, plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PAGE_WIDTH, Animation, Chart, Group, Series, Slider, Text
from tnviz.plot.spec.layout import bold, charts, column, equation, row, tile

Fits = Fit | Iterable[Fit] | Mapping[str, Fit]
_MAX_SWEEPS = 32
_SAME_SPOT = 0.01  # as a ratio of errors and of sizes


def compare(
    x: ArrayLike | Plane, fits: Fits, *, budget: float = math.inf, seconds: Sequence[float] = ()
) -> Figure:
    """Compare fits side by side: the diagram, picture, residual, error and size of each.

    Parameters
    ----------
    x : array_like or Plane
        The tensor, or a `plane` of it that chooses what the pictures show.
    fits : list or dict of Fit
        Fits of `x`, from tnviz or TensorLy. The keys of a dict name them.
    budget : float, optional
        A number of parameters. A fit with more is marked, and cannot count as the best.
    seconds : sequence of float, optional
        The time that each fit took, or NaN for one that is not finished.

    Returns
    -------
    Figure
        Each fit has a column. On screen, the lowest relative error is highlighted. The
        pictures show one plane, but the errors are those of the whole tensor. All residuals share
        one scale. Compression is the number of entries divided by the number of parameters.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> figure = tnviz.plot.compare(x, [tnviz.cpd(x, 3), tnviz.tucker(x, 3)])
    """
    shown = plane(x)
    named = _named(fits, shown.tensor)
    if np.shape(seconds) not in ((0,), (len(named),)):
        raise InputError(f"seconds is {seconds!r}, but must be a list with a time for each fit.")
    models = [shown.of_fit(fit) for _, fit in named]
    scale = shown.residual_scale(models)
    room = (144, 150)
    titles = ["Error", "Parameters", "Compression"]
    if len(seconds):
        titles.append("Time")
    original = column(
        "column original",
        _heading("Original", shown.name),
        column(
            "remark", bold(shape_text(shown.tensor.shape)), " × ".join(shown.tensor.modes.names)
        ),
        shown.picture(shown.values, room, f"The original, {shown.name}"),
        column("ramps", "Values", shown.colour_bar(), "Residuals", shown.colour_bar(scale)),
        column("facts", *map(Text, titles)),
    )
    lowest = min((fit.error for _, fit in named if fit.n_parameters <= budget), default=math.nan)
    columns = []
    for index, ((name, fit), model) in enumerate(zip(named, models, strict=True)):
        facts = _facts(fit, budget)
        if len(seconds):
            facts.append(_time_text(seconds[index]))
        is_best = fit.n_parameters <= budget and error_text(fit.error) == error_text(lowest)
        cells = (Text(fact, hint=title) for fact, title in zip(facts, titles, strict=True))
        content = (
            _heading(name, fit.ranks_text),
            row("diagram", small_diagram(fit)),
            shown.picture(model, room, f"Rebuilt by {name}"),
            shown.picture(shown.values - model, room, f"The residual of {name}", scale),
            column("facts lowest" if is_best else "facts", *cells),
        )
        columns.append(
            column("column", *content, colour=fit.colour, html={"data_method": fit.name})
        )
    count_style = {"style": f"--count:{len(named) + 1}"}
    return Group("columns", [original, *columns], "side-by-side", html=count_style)


def _facts(fit: Fit, budget: float) -> list[str]:
    """Write a fit's error, its parameters and its compression."""
    size = f"{fit.n_parameters:,}"
    if fit.n_parameters > budget:
        size += ", over budget"
    ratio = math.prod(fit.shape) / fit.n_parameters
    compression = f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:.1f}×"
    return [error_text(fit.error), size, compression]


def error_vs_size(fits: Fits, *, marked: Fits = ()) -> Figure:
    """Chart the relative error of fits against their number of parameters.

    Parameters
    ----------
    fits : list or dict of Fit
        The fits of a list are joined into a curve for each method. Each fit of a dict is a dot
        under its own name. Convert a decomposition from TensorLy with `tnviz.from_tensorly(fit, x)`
        first, so that its error is known.
    marked : list or dict of Fit, optional
        Fits to draw a ring round.

    Returns
    -------
    Figure
        At any size, the method with the lowest curve compresses the tensor best.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> fits = [method(x, rank) for method in (tnviz.cpd, tnviz.tucker) for rank in (1, 2, 3)]
    >>> figure = tnviz.plot.error_vs_size(fits, marked=fits[2])
    """
    plotted = _named(fits, least=0)
    ringed = _named(marked, least=0)
    every = [fit for _, fit in _named([fit for _, fit in (*plotted, *ringed)])]
    names = {id(fit): name for name, fit in (*ringed, *plotted)}
    # For each curve, each spot's first position in `every`, which a click reports.
    curves: dict[str, dict[tuple[int, float], int]] = {name: {} for name in names.values()}
    for index, fit in enumerate(every):
        spots = curves[names[id(fit)]]
        if index < len(plotted) or all(size != fit.n_parameters for size, _ in spots):
            spots.setdefault((fit.n_parameters, -fit.error), index)
    series = [
        Series(names[id(fit)], [fit.n_parameters], [fit.error], fit.colour, "rings", size=19)
        for _, fit in ringed
    ]
    for variant, (name, spots) in enumerate(curves.items()):
        picks = [spots[spot] for spot in sorted(spots)]
        on_curve = [every[index] for index in picks]
        sizes = [fit.n_parameters for fit in on_curve]
        errors = [fit.error for fit in on_curve]
        hints = ["\n".join(map(_hint, coinciding(every, fit))) for fit in on_curve]
        curve = Series(name, sizes, errors, on_curve[0].colour, "curve", variant, size=9)
        series.append(replace(curve, hints=hints, picks=picks))
    x = Axis.logarithmic("Parameters", [fit.n_parameters for fit in every], 9)
    y = Axis.of_errors([fit.error for fit in every])
    return charts(Chart(x, y, series, PAGE_WIDTH, 330))


def residual(x: ArrayLike | Plane, fit: Fit) -> Figure:
    """Show a tensor as what a fit keeps plus the residual that it misses.

    Parameters
    ----------
    x : array_like or Plane
        The tensor, or a `plane` of it that chooses what the pictures show.
    fit : Fit
        A fit from tnviz, or a decomposition from TensorLy.

    Returns
    -------
    Figure
        The residual has a colour scale of its own. If it looks like noise, the fit has caught the
        structure in this plane. The error is that of the whole tensor.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> figure = tnviz.plot.residual(x, tnviz.cpd(x, 3))
    """
    shown = plane(x)
    _, fit = _named([fit], shown.tensor)[0]
    model = shown.of_fit(fit)
    scale = shown.residual_scale([model])
    room = (140, 190)
    whole = tile(
        shown.picture(shown.values, room, "The original"),
        "Original",
        shown.name or shape_text(shown.tensor.shape),
    )
    kept = tile(shown.picture(model, room, "The fit"), "Kept", f"{fit.n_parameters:,} numbers")
    rest = shown.picture(shown.values - model, room, "The residual", scale)
    pictures = equation(
        whole, "=", kept, "+", tile(rest, "Residual", f"error {error_text(fit.error)}")
    )
    return column("stack fit", pictures, row("spread", shown.colour_bar(), shown.colour_bar(scale)))


def coinciding(fits: Iterable[Fit], fit: Fit) -> list[Fit]:
    """List the fits, one for each method, whose dots cover this one's or lie under it."""

    def is_near(other: Fit) -> bool:
        is_as_good = math.isclose(other.error, fit.error, rel_tol=_SAME_SPOT, abs_tol=1e-6)
        return is_as_good and math.isclose(other.n_parameters, fit.n_parameters, rel_tol=_SAME_SPOT)

    by_method = {fit.label: fit}
    for other in fits:
        if other.label != fit.label and is_near(other):
            by_method[other.label] = other
    return list(by_method.values())


class _Step(NamedTuple):
    reading: str
    error: float
    model: Floats


def rising_rank(x: ArrayLike | Plane, fits: Fits) -> Animation:
    """Animate fits of one method at several ranks, with a slider for the rank.

    Parameters
    ----------
    x : array_like or Plane
        The tensor, or a `plane` of it that chooses what the pictures show.
    fits : list or dict of Fit
        Fits of `x`, from tnviz or TensorLy. A fit with several ranks is placed on the slider by its
        highest rank.

    Returns
    -------
    Animation
        Each step shows a fit and its residual, and marks it on the curve of errors. Look for the
        rank from which the residual has no structure left.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> tnviz.plot.rising_rank(x, [tnviz.cpd(x, rank) for rank in (1, 2, 3)]).steps
    [1, 2, 3]
    """
    shown = plane(x)
    by_rank = {max(fit.model_ranks): fit for _, fit in _named(fits, shown.tensor)}
    steps = {
        rank: _Step(fit.ranks_text, fit.error, shown.of_fit(fit))
        for rank, fit in sorted(by_rank.items())
    }
    last = by_rank[max(by_rank)]
    title = "Rank" if len(last.model_ranks) == 1 else "Highest of the ranks"
    return _animation(shown, steps, list(steps), title, last.colour)


def replay(x: ArrayLike | Plane, method: Callable[..., Fit], **arguments: object) -> Animation:
    """Fit a tensor, and animate the fit sweep by sweep.

    Parameters
    ----------
    x : array_like or Plane
        The tensor, or a `plane` of it that chooses what the pictures show.
    method : callable
        A decomposition that takes a `callback`, such as `tnviz.cpd` or `tnviz.tucker`.
    **arguments
        The other arguments of `method`, such as `rank=8`.

    Returns
    -------
    Animation
        Each step shows the fit and its residual after one sweep. The curve has the error after
        every sweep, and the slider stops at a selection of them if there are many.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> figure = tnviz.plot.replay(x, tnviz.cpd, rank=3)
    """
    if not callable(method):
        raise InputError(f"method is {method!r}, but must be a function such as tnviz.cpd.")
    shown = plane(x)
    seen: list[tuple[float, Floats]] = []

    def keep(fit: Fit) -> None:
        seen.append((fit.error, shown.of_fit(fit)))

    colour = method(shown.tensor, **arguments, callback=keep).colour
    steps = {
        sweep: _Step(f"sweep {sweep} of {len(seen)}", error, model)
        for sweep, (error, model) in enumerate(seen, start=1)
    }
    return _animation(shown, steps, rank_grid(len(seen), _MAX_SWEEPS), "Sweep", colour)


def _animation(
    shown: Plane, steps: Mapping[int, _Step], stops: Sequence[int], title: str, colour: str
) -> Animation:
    """Animate steps of a fit. The curve has them all, and the slider only those in `stops`."""
    scale = shown.residual_scale(steps[stop].model for stop in stops)
    room = (175, 230)
    errors = [step.error for step in steps.values()]
    frames = []
    series = [Series("", list(steps), errors, colour)]
    for stop in stops:
        reading, error, model = steps[stop]
        fit = tile(shown.picture(model, room, "The fit"), "Fit", reading)
        rest = shown.picture(shown.values - model, room, "The residual", scale)
        both = equation(fit, "+", tile(rest, "Residual", f"error {error_text(error)}"))
        frames.append(replace(both, step=stop))
        series.append(Series("", [stop], [error], colour, "points", size=12, step=stop))
    original = tile(shown.picture(shown.values, room, "The original"), "Original", shown.name)
    bars = row("spread", shown.colour_bar(), shown.colour_bar(scale))
    pictures = column("panel", equation(original, "=", *frames), bars)
    x = Axis.counting(title, max(steps), 6)
    chart = Chart(x, Axis.of_errors(errors), series, 320, 215, is_static=True)
    slider = Slider("Drag: ", {stop: steps[stop].reading for stop in stops}, can_play=True)
    content = column("stack steps", slider, row("panels", pictures, chart))
    return Animation(content, stops[-1])


def _named(fits: Fits, x: ArrayLike | None = None, least: int = 1) -> list[tuple[str, Fit]]:
    """Name the fits. TensorLy's decompositions are converted, with their error on x."""
    given: list[object]
    if is_tensorly(fits) or not isinstance(fits, Iterable):
        given = [fits]
    elif isinstance(fits, Mapping):
        given = list(fits.values())
    else:
        given = list(fits)
    if len(given) < least or not all(isinstance(fit, Fit) or is_tensorly(fit) for fit in given):
        raise InputError("fits must be a list or a dict of fits, such as [tnviz.cpd(x, 3)].")
    converted = [as_fit(fit, x) for fit in given]
    if any(math.isnan(fit.error) for fit in converted):
        raise InputError(
            "One of the fits has no known error. Convert that fit with tnviz.from_tensorly(fit, "
            "x), which computes the error from x."
        )
    if isinstance(fits, Mapping) and not is_tensorly(fits):
        return list(zip(map(str, fits), converted, strict=True))
    return [(fit.label, fit) for fit in converted]


def _heading(name: str, detail: str) -> Group:
    return column("heading", bold(name), Text(detail))


def _time_text(seconds: float) -> str:
    if math.isnan(seconds):
        return "still fitting…"
    return f"{math.ceil(1000 * seconds)} ms" if seconds < 1 else f"{seconds:.1f} s"


def _hint(fit: Fit) -> str:
    size = f"{fit.n_parameters:,} parameters"
    return f"{fit.label}, {fit.ranks_text}: error {error_text(fit.error)} with {size}"
