"""Whether to trust a fit: its sweeps, its halves, held-out entries and outlying samples."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, GREY, INK, ORANGE, RUST, TERMS
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of
from tnviz._support.wording import shortened
from tnviz.data.modes import Mode, Modes
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.decompositions.solvers.agreement import matched_terms
from tnviz.decompositions.solvers.linalg import column_signs, unit_columns
from tnviz.diagnostics.validation import SplitHalf, outlier_limits, standing_out
from tnviz.plot.modes import ModeAxis
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Series
from tnviz.plot.spec.layout import charts, column, panel_width, remark

_MOST_NAMED = 5
_NAME_SIZE = 0.013, 0.07  # of a character, as shares of the two axes


def history(fit: Fit) -> Figure:
    """Chart a fit's error after each sweep."""
    if not (errors := (fit := as_fit(fit)).history):
        raise InputError("This fit has no history, as its sweeps were not made by tnviz.")
    hints = [f"Sweep {n}: {error:.6g}" for n, error in enumerate(errors, 1)]
    style: Any = "curve" if len(errors) < 40 else "line"
    curve = Series("", np.arange(len(errors)) + 1, errors, fit.colour, style, size=6, hints=hints)
    title = f"{fit.label}, {fit.ranks_text}: {'' if fit.converged else 'not '}converged"
    x = Axis.counting("Sweep", len(errors))
    return charts(Chart(x, Axis.of_errors(errors), [curve], 560, 220, title))


def split_half(result: SplitHalf, *, like: Fit | None = None) -> Figure:
    """Lay the terms of two halves over each other, in each mode that was not split.

    `like` is a CPD of all the samples, whose terms then give their numbers and colours.
    """
    first, second = instance_of("result", result, SplitHalf).halves
    order = np.arange(len(result.agreements))
    if like is not None:
        shapes = [
            [each.shape for at, each in enumerate(fit.factors) if at != result.mode]
            for fit in (as_fit(like), first)
        ]
        if shapes[0] != shapes[1]:
            raise InputError("like must be a CPD of the same tensor and rank as the halves.")
        order = matched_terms(as_fit(like).factors, first.factors, [result.mode])[0].astype(int)
    others = [at for at in range(len(first.shape)) if at != result.mode]
    panels, width, count = [], panel_width(len(others)), len(result.agreements)
    for at in others:
        factors = [half.factors[at][:, order] for half in result.halves]
        ours, theirs = (unit_columns(np.nan_to_num(factor)) for factor in factors)
        ours = ours * column_signs(ours)
        theirs = theirs * np.where((ours * theirs).sum(axis=0) < 0, -1, 1)
        y = Axis.spanning("Loading", np.append([ours, theirs], 0))
        ours[np.isnan(factors[0])] = theirs[np.isnan(factors[1])] = np.nan
        along, series = ModeAxis.of(first.modes[at], width), []
        for term, agreement in enumerate(result.agreements[order]):
            name, colour = f"term {term + 1}: {agreement:.3f}", TERMS[term % len(TERMS)]
            series += [
                along.series(name, theirs[:, [term]], colour, "dot", slot=(term, count)).hollow(),
                along.series(name, ours[:, [term]], colour, slot=(term, count)),
            ]
        panels.append(Chart(along.axis, y, series, width, 170))
    sizes = first.shape[result.mode], second.shape[result.mode]
    reading = (
        "Solid lines and dots are fitted on {:,} of the samples, and dotted lines and rings on the "
        "other {:,}. The number is how well a term agrees, from 0 to 1."
    )
    return column("stack", charts(*panels), remark(reading.format(*sizes)))


def cross_validation(table: Any) -> Figure:
    """Chart the errors of `tnviz.cross_validate` by rank, and shade the best prediction."""
    train, test = _columns(table, ("train_error", "test_error"), "cross_validate")
    order = np.argsort(ranks := table.index.to_numpy())
    curves = error_curves(ranks[order].tolist(), train[order].tolist(), test[order].tolist())
    best = () if np.isnan(test).all() else (float(ranks[np.nanargmin(test)]),)
    x = Axis.counting("CPD rank", int(ranks.max()))
    return charts(Chart(x, error_axis(train, test), curves, 560, 240, highlight=best))


def error_curves(
    ranks: Sequence[int], fitted: Sequence[float], held: Sequence[float]
) -> list[Series]:
    curves = []
    named = ("fitted entries", fitted, ORANGE), ("held-out entries", held, BLUE)
    for variant, (name, errors, colour) in enumerate(named):
        hints = [f"Rank {r}, {name}: {e:.4g}" for r, e in zip(ranks, errors, strict=True)]
        shown = np.minimum(errors, 1.5)
        curves.append(Series(name, ranks, shown, colour, "curve", variant, size=7, hints=hints))
    return curves


def error_axis(*errors: Any) -> Axis:
    """Make an axis that stops at 1.5, since a wild fit can miss held-out entries by any amount."""
    known = np.concatenate(errors)
    return Axis.of_errors(np.minimum(known[~np.isnan(known)], 1.5).tolist())


def outliers(table: Any, *, marked: object = None) -> Figure:
    """Chart each sample's leverage against its residual, from `tnviz.outliers`.

    The dashed lines are at three times the means, and the samples furthest beyond them are named.
    `marked` is the label of one to ring.
    """
    leverage, residual = _columns(table, ("leverage", "residual"), "outliers")
    mode: Mode = Modes.of(table)[0]
    residual, texts = 100 * residual, mode.texts
    known, beyond = np.flatnonzero(~np.isnan(leverage)), standing_out(leverage, residual)
    limits = np.minimum(outlier_limits(leverage, residual), [1, 100]).tolist()
    x = Axis.spanning("Leverage", [0, min(1.06 * max(*leverage[known], limits[0]), 1)], 6)
    y = Axis.spanning("Residual (% of all)", [0, 1.2 * max(*residual[known], limits[1])], 5)
    series = [
        Series("", [limits[0]] * 2, [y.start, y.end], dashes="dash"),
        Series("", [x.start, x.end], [limits[1]] * 2, dashes="dash"),
    ]
    for own, colour in ((np.setdiff1d(known, beyond), GREY), (beyond, RUST)):
        hints = [
            f"{mode.slice_name(at)}\nleverage {leverage[at]:.3f}, residual {residual[at]:.3g}%"
            for at in own.tolist()
        ]
        points = leverage[own], residual[own]
        series.append(Series("", *points, colour, "points", hints=hints, picks=own.tolist()))
    names, named = [shortened(text, 16) for text in texts], list[int]()
    for at in beyond[:_MOST_NAMED].tolist():
        if not any(
            abs(leverage[at] - leverage[n]) < _NAME_SIZE[0] * x.end * len(names[at] + names[n]) / 2
            and abs(residual[at] - residual[n]) < _NAME_SIZE[1] * y.end
            for n in named
        ):
            named.append(at)
    above = residual[named] + 0.085 * y.end
    series.append(Series("", leverage[named], above, INK, "text", hints=[names[n] for n in named]))
    if marked is not None:
        ringed = [mode.position(marked)]
        series.append(Series("", leverage[ringed], residual[ringed], BLUE, "rings", size=18))
    reading = (
        f"Each dot is one {mode.name}. Those on the right pull the fit towards them, and those on "
        "top are described badly. The dashed lines are at three times the means."
    ) + " So few have a high leverage anyway, so its line marks a term of one's own." * (
        limits[0] >= 0.99
    )
    return column("stack", charts(Chart(x, y, series, 620, 190)), remark(reading))


def _columns(table: Any, names: tuple[str, str], function: str) -> list[Floats]:
    if not set(names) <= set(getattr(table, "columns", ())) or not len(table):
        raise InputError(f"table must be a DataFrame from tnviz.{function}, with at least one row.")
    return [table[name].to_numpy(float) for name in names]
