"""Fits set against each other: side by side, by their size, and step by step."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import error_text, shape_text
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import from_tensorly, is_tensorly
from tnviz.decompositions.base.rank_grids import rank_grid
from tnviz.plot.networks import small_diagram
from tnviz.plot.planes import Plane, plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PAGE_WIDTH, Animation, Chart, Group, Series, Slider, Text
from tnviz.plot.spec.layout import bold, charts, column, equation, row, tile

Fits = Fit | Iterable[Fit] | Mapping[str, Fit]
_MOST_SWEEPS = 32
_SAME_SPOT = 0.01  # as a ratio of errors and of sizes


def compare(
    x: ArrayLike | Plane, fits: Fits, *, budget: float = math.inf, seconds: Sequence[float] = ()
) -> Figure:
    """Set fits of x in columns: each one's diagram, picture, residual, error and size.

    Args:
        fits: a list of fits, or a dict that names them.
        budget: a number of parameters. A fit with more is marked, and cannot be the best.
        seconds: the time that each fit took, or NaN for one that is not finished.
    """
    named = _named(fits, (shown := plane(x)).tensor)
    models, shape = [shown.of_fit(fit) for _, fit in named], shown.tensor.shape
    scale, room = shown.residual_scale(models), (144, 150)
    if np.shape(seconds) not in ((0,), (len(named),)):
        raise InputError(f"seconds is {seconds!r}, but must be a list with a time for each fit.")
    titles = ["Error", "Parameters", "Compression", *["Time"] * (len(seconds) > 0)]
    original = column(
        "column original",
        _heading("Original", shown.name),
        column("remark", bold(shape_text(shape)), " × ".join(shown.tensor.modes.names)),
        shown.picture(shown.values, room, f"The original, {shown.name}"),
        column("ramps", "Values", shown.colour_bar(), "Residuals", shown.colour_bar(scale)),
        column("facts", *map(Text, titles)),
    )
    lowest = min((fit.error for _, fit in named if fit.n_parameters <= budget), default=math.nan)
    columns = []
    for at, ((name, fit), model) in enumerate(zip(named, models, strict=True)):
        count, ratio = fit.n_parameters, math.prod(shape) / fit.n_parameters
        facts = [
            error_text(fit.error),
            f"{count:,}" + ", over budget" * (count > budget),
            f"{ratio:,.{0 if ratio >= 10 else 1}f}×",
            *map(_time_text, seconds[at : at + 1]),
        ]
        is_best = count <= budget and facts[0] == error_text(lowest)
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


def error_vs_size(fits: Fits, *, marked: Fits = ()) -> Figure:
    """Chart error against parameters, with a curve for each method and rings on `marked` fits.

    The fits of a dict are not joined: each is a dot, under its name.
    """
    plotted, ringed = _named(fits, least=0), _named(marked, least=0)
    every = [fit for _, fit in _named([fit for _, fit in (*plotted, *ringed)])]
    names = {id(fit): name for name, fit in (*ringed, *plotted)}
    # Each spot's first position in `every`, which a click reports.
    spots: dict[str, dict[tuple[int, float], int]] = {name: {} for name in names.values()}
    for at, fit in enumerate(every):
        own = spots[names[id(fit)]]
        if at < len(plotted) or all(size != fit.n_parameters for size, _ in own):
            own.setdefault((fit.n_parameters, -fit.error), at)
    series = []
    for variant, (name, own) in enumerate(spots.items()):
        picks = [own[spot] for spot in sorted(own)]
        hints = ["\n".join(map(_hint, coinciding(every, every[at]))) for at in picks]
        points = [every[at].n_parameters for at in picks], [every[at].error for at in picks]
        curve = Series(name, *points, every[picks[0]].colour, "curve", variant, size=9)
        series.append(replace(curve, hints=hints, picks=picks))
    rings = [
        Series(names[id(f)], [f.n_parameters], [f.error], f.colour, "rings", size=19)
        for _, f in ringed
    ]
    x = Axis.logarithmic("Parameters", [fit.n_parameters for fit in every], 9)
    y = Axis.of_errors([fit.error for fit in every])
    return charts(Chart(x, y, [*rings, *series], PAGE_WIDTH, 330))


def residual(x: ArrayLike | Plane, fit: Fit) -> Figure:
    """Show x as the picture that a fit keeps, plus the residual that it misses."""
    ((_, fit),) = _named([fit], (shown := plane(x)).tensor)
    model, room = shown.of_fit(fit), (140, 190)
    scale, size = shown.residual_scale([model]), f"{fit.n_parameters:,} numbers"
    whole = tile(
        shown.picture(shown.values, room, "The original"),
        "Original",
        shown.name or shape_text(shown.tensor.shape),
    )
    kept = tile(shown.picture(model, room, "The fit"), "Kept", size)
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

    return list({each.label: each for each in (fit, *filter(is_near, fits), fit)}.values())


class _Step(NamedTuple):
    reading: str
    error: float
    model: Floats


def rising_rank(x: ArrayLike | Plane, fits: Fits) -> Animation:
    """Animate separate fits of x by one method, with a slider for their highest rank."""
    shown = plane(x)
    by_rank = {max(fit.model_ranks): fit for _, fit in _named(fits, shown.tensor)}
    steps = {n: _Step(f.ranks_text, f.error, shown.of_fit(f)) for n, f in sorted(by_rank.items())}
    last = by_rank[max(by_rank)]
    title = "Rank" if len(last.model_ranks) == 1 else "Highest of the ranks"
    return _animation(shown, steps, list(steps), title, last.colour)


def replay(x: ArrayLike | Plane, method: Callable[..., Fit], **arguments: object) -> Animation:
    """Fit x and animate it sweep by sweep, as in `replay(x, tnviz.cpd, rank=8)`."""
    if not callable(method):
        raise InputError(f"method is {method!r}, but must be a function such as tnviz.cpd.")
    shown, seen = plane(x), list[tuple[float, Floats]]()

    def keep(fit: Fit) -> None:
        seen.append((fit.error, shown.of_fit(fit)))

    colour = method(shown.tensor, **arguments, callback=keep).colour
    steps = {n: _Step(f"sweep {n} of {len(seen)}", *each) for n, each in enumerate(seen, start=1)}
    return _animation(shown, steps, rank_grid(len(seen), _MOST_SWEEPS), "Sweep", colour)


def _animation(
    shown: Plane, steps: Mapping[int, _Step], stops: Sequence[int], title: str, colour: str
) -> Animation:
    """The curve has all the steps, and the slider only those in `stops`."""
    scale, room = shown.residual_scale(steps[at].model for at in stops), (175, 230)
    frames, errors = [], [each.error for each in steps.values()]
    series = [Series("", list(steps), errors, colour)]
    for at in stops:
        reading, error, model = steps[at]
        fit = tile(shown.picture(model, room, "The fit"), "Fit", reading)
        rest = shown.picture(shown.values - model, room, "The residual", scale)
        both = equation(fit, "+", tile(rest, "Residual", f"error {error_text(error)}"))
        frames.append(replace(both, step=at))
        series.append(Series("", [at], [error], colour, "points", size=12, step=at))
    original = tile(shown.picture(shown.values, room, "The original"), "Original", shown.name)
    bars = row("spread", shown.colour_bar(), shown.colour_bar(scale))
    pictures = column("panel", equation(original, "=", *frames), bars)
    x = Axis.counting(title, max(steps), 6)
    chart = Chart(x, Axis.of_errors(errors), series, 320, 215, is_static=True)
    slider = Slider("Drag: ", {at: steps[at].reading for at in stops}, can_play=True)
    content = column("stack steps", slider, row("panels", pictures, chart))
    return Animation(content, stops[-1])


def _named(fits: Fits, x: ArrayLike | None = None, least: int = 1) -> list[tuple[str, Fit]]:
    """Name the fits. TensorLy's decompositions are converted, with their error on x."""
    fits = [cast(Fit, fits)] if is_tensorly(fits) else fits
    given = fits.values() if isinstance(fits, Mapping) else fits
    listed = list(given) if isinstance(given, Iterable) else [given]
    if len(listed) < least or not all(isinstance(f, Fit) or is_tensorly(f) for f in listed):
        raise InputError("fits must be a list or a dict of fits, such as [tnviz.cpd(x, 3)].")
    listed = [each if isinstance(each, Fit) else from_tensorly(each, x) for each in listed]
    if any(math.isnan(each.error) for each in listed):
        raise InputError("A fit's error is unknown. Convert it by tnviz.from_tensorly(fit, x).")
    names = map(str, fits) if isinstance(fits, Mapping) else (each.label for each in listed)
    return list(zip(names, listed, strict=True))


def _heading(name: str, detail: str) -> Group:
    return column("heading", bold(name), Text(detail))


def _time_text(seconds: float) -> str:
    if math.isnan(seconds):
        return "still fitting…"
    return f"{math.ceil(1000 * seconds)} ms" if seconds < 1 else f"{seconds:.1f} s"


def _hint(fit: Fit) -> str:
    size = f"{fit.n_parameters:,} parameters"
    return f"{fit.label}, {fit.ranks_text}: error {error_text(fit.error)} with {size}"
