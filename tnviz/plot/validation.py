"""Whether to trust a fit: its sweeps, its halves, held-out entries and outlying samples."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, GREY, INK, ORANGE, RUST, TERMS
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import instance_of
from tnviz._support.wording import shortened
from tnviz.data.modes import Mode, Modes
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.decompositions.base.terms import by_term, side_by_side
from tnviz.decompositions.solvers.agreement import matched_terms
from tnviz.decompositions.solvers.linalg import column_signs, unit_columns
from tnviz.diagnostics.validation import SplitHalf, outlier_limits, standing_out
from tnviz.plot.modes import ModeAxis
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Series
from tnviz.plot.spec.layout import charts, column, panel_width, remark

_MAX_NAMED = 5
# The size of a character, as shares of the two axes.
_CHARACTER_WIDTH = 0.013
_CHARACTER_HEIGHT = 0.07


def history(fit: Fit) -> Figure:
    """Chart a fit's relative error after each sweep.

    Parameters
    ----------
    fit : Fit
        A fit that tnviz made. One that was imported from TensorLy has no history.

    Returns
    -------
    Figure
        The title says whether the fit converged. If the curve is still falling at its end, fit
        again with a higher `max_iter`.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> figure = tnviz.plot.history(tnviz.cpd(x, 3))
    """
    fit = as_fit(fit)
    errors = fit.history
    if not errors:
        raise InputError("This fit has no history, because tnviz did not fit it.")
    hints = [f"Sweep {sweep}: {error:.6g}" for sweep, error in enumerate(errors, 1)]
    style: Any = "curve" if len(errors) < 40 else "line"
    curve = Series("", np.arange(len(errors)) + 1, errors, fit.colour, style, size=6, hints=hints)
    ending = "converged" if fit.converged else "not converged"
    title = f"{fit.label}, {fit.ranks_text}: {ending}"
    x = Axis.counting("Sweep", len(errors))
    return charts(Chart(x, Axis.of_errors(errors), [curve], 560, 220, title))


def split_half(result: SplitHalf, *, like: Fit | None = None) -> Figure:
    """Chart the terms that two halves of the samples give, one over the other.

    Parameters
    ----------
    result : SplitHalf
        A result of `tnviz.split_half`.
    like : Fit, optional
        A fit of all the samples, with the same model and rank. The terms then take their numbers
        and colours from it.

    Returns
    -------
    Figure
        Each mode that was not split has a chart. One half is drawn solid, and the other dotted. The
        legend gives each term's agreement, from 0 to 1. From 0.9 on, both halves have found the
        same term.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3, noise=0.2)
    >>> figure = tnviz.plot.split_half(tnviz.split_half(x, 3))
    """
    first, second = instance_of("result", result, SplitHalf).halves
    terms = len(result.agreements)
    order = np.arange(terms) if like is None else _order_of(as_fit(like), first, result.mode)
    first = first.reordered(order)
    second = second.reordered(order)
    unsplit = [mode for mode in range(len(first.shape)) if mode != result.mode]
    width = panel_width(len(unsplit))
    panels = []
    for mode in unsplit:
        solid, dotted = _overlaid(first.factors[mode], second.factors[mode], terms)
        y = Axis.spanning("Loading", np.append(np.nan_to_num([solid, dotted]), 0))
        along = ModeAxis.of(first.modes[mode], width)
        series = []
        for term, agreement in enumerate(result.agreements[order]):
            name = f"term {term + 1}: {agreement:.3f}"
            colour = TERMS[term % len(TERMS)]
            series += [
                along.series(name, dotted[term], colour, "dot", slot=(term, terms)).hollow(),
                along.series(name, solid[term], colour, slot=(term, terms)),
            ]
        panels.append(Chart(along.axis, y, series, width, 170))
    reading = (
        f"Solid lines and dots show the fit to {first.shape[result.mode]:,} of the samples. "
        f"Dotted lines and rings show the fit to the other {second.shape[result.mode]:,}. The "
        "number beside each term is the agreement of the two fits, from 0 to 1."
    )
    if first.diagonal.has_parts:
        reading += (
            " A term's parts are not unique, so the parts in the second fit were recombined to "
            "match the parts in the first."
        )
    return column("stack", charts(*panels), remark(reading))


def _order_of(like: Fit, half: Fit, split: int) -> Indices:
    """Find the partner in a half of each term of a fit of all the samples."""

    def shapes(fit: Fit) -> list[tuple[int, ...]]:
        unsplit = [factor.shape for mode, factor in enumerate(fit.factors) if mode != split]
        return [*unsplit, fit.ranks]

    if shapes(like) != shapes(half):
        raise InputError("like must be a fit of the same tensor, model and rank as the halves.")
    return matched_terms(like.factors, half.factors, [split])[0]


def _overlaid(first: Floats, second: Floats, terms: int) -> tuple[Floats, Floats]:
    """Give each term's columns in two factors, at norm 1 and as alike as the model allows."""
    solid = unit_columns(np.nan_to_num(first))
    solid = solid * column_signs(solid)
    dotted = unit_columns(np.nan_to_num(second))
    if first.shape[1] == terms:
        dotted = dotted * np.where((solid * dotted).sum(axis=0) < 0, -1, 1)
    else:
        spans = by_term(dotted, terms)
        projected = spans @ (np.linalg.pinv(spans) @ by_term(solid, terms))
        dotted = unit_columns(side_by_side(projected))
    solid[np.isnan(first)] = np.nan
    dotted[np.isnan(second)] = np.nan
    return by_term(solid, terms), by_term(dotted, terms)


def cross_validation(table: Any) -> Figure:
    """Chart the errors of a cross-validation against the CPD rank.

    Parameters
    ----------
    table : pandas.DataFrame
        A result of `tnviz.cross_validate`.

    Returns
    -------
    Figure
        One curve is the error on the fitted entries, and the other on the held-out entries. The
        rank with the lowest held-out error is shaded. If that error rises again, the further terms
        fit noise. Errors above 1.5 are drawn at 1.5.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=2, noise=0.1)[::3, ::3, ::3]
    >>> figure = tnviz.plot.cross_validation(tnviz.cross_validate(x, [1, 2], folds=3))
    """
    train, test = _columns(table, ("train_error", "test_error"), "cross_validate")
    ranks = table.index.to_numpy()
    order = np.argsort(ranks)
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
        points = zip(ranks, errors, strict=True)
        hints = [f"Rank {rank}, {name}: {error:.4g}" for rank, error in points]
        shown = np.minimum(errors, 1.5)
        curves.append(Series(name, ranks, shown, colour, "curve", variant, size=7, hints=hints))
    return curves


def error_axis(*errors: Any) -> Axis:
    """Make an axis that stops at 1.5, since a wild fit can miss held-out entries by any amount."""
    known = np.concatenate(errors)
    return Axis.of_errors(np.minimum(known[~np.isnan(known)], 1.5).tolist())


def outliers(table: Any, *, marked: object = None) -> Figure:
    """Chart each sample's residual against its leverage, to find outliers.

    Parameters
    ----------
    table : pandas.DataFrame
        A result of `tnviz.outliers`.
    marked : str or number, optional
        The label of a sample to draw a ring round.

    Returns
    -------
    Figure
        Samples on the right pull the fit towards themselves, and those at the top are fitted badly.
        The dashed lines are at three times the means. With few samples the line for leverage is at
        about 0.99, where a sample has a term to itself. Up to five of the samples beyond the lines
        are named.

    Examples
    --------
    >>> x = tnviz.load_bundled("mixtures")
    >>> figure = tnviz.plot.outliers(tnviz.outliers(tnviz.cpd(x, 3), x), marked="m07")
    """
    leverage, residual = _columns(table, ("leverage", "residual"), "outliers")
    mode: Mode = Modes.of(table)[0]
    residual = 100 * residual
    known = np.flatnonzero(~np.isnan(leverage))
    beyond = standing_out(leverage, residual)
    limits = outlier_limits(leverage, residual)
    leverage_limit, residual_limit = np.minimum(limits, [1, 100]).tolist()
    x = Axis.spanning("Leverage", [0, min(1.06 * max(*leverage[known], leverage_limit), 1)], 6)
    highest = min(1.2 * max(*residual[known], residual_limit), 100)
    y = Axis.spanning("Residual (% of all)", [0, highest], 5)
    series = [
        Series("", [leverage_limit] * 2, [y.start, y.end], dashes="dash"),
        Series("", [x.start, x.end], [residual_limit] * 2, dashes="dash"),
    ]
    for members, colour in ((np.setdiff1d(known, beyond), GREY), (beyond, RUST)):
        picks = members.tolist()
        hints = [
            f"{mode.slice_name(index)}\n"
            f"leverage {leverage[index]:.3f}, residual {residual[index]:.3g}%"
            for index in picks
        ]
        points = leverage[members], residual[members]
        series.append(Series("", *points, colour, "points", hints=hints, picks=picks))
    names = {index: shortened(mode.texts[index], 16) for index in beyond[:_MAX_NAMED].tolist()}
    named = _without_overlaps(names, leverage / x.end, residual / y.end)
    above = residual[named] + 0.085 * y.end
    texts = [names[index] for index in named]
    series.append(Series("", leverage[named], above, INK, "text", hints=texts))
    if marked is not None:
        ringed = [mode.position(marked)]
        series.append(Series("", leverage[ringed], residual[ringed], BLUE, "rings", size=18))
    reading = (
        f"Each dot is one {mode.name}. Dots on the right influence the fit strongly, and dots at "
        "the top are fitted badly. The dashed lines mark three times the mean leverage and three "
        "times the mean residual."
    )
    if leverage_limit >= 0.99:
        reading += (
            " With so few samples, every leverage is high. So the line marks instead the leverage "
            "at which one sample alone determines a term."
        )
    return column("stack", charts(Chart(x, y, series, 620, 190)), remark(reading))


def _without_overlaps(names: dict[int, str], across: Floats, up: Floats) -> list[int]:
    """Choose the samples to name, in order. Their places are shares of the two axes."""

    def overlap(first: int, second: int) -> bool:
        width = _CHARACTER_WIDTH * len(names[first] + names[second]) / 2
        is_beside = abs(across[first] - across[second]) >= width
        return not is_beside and abs(up[first] - up[second]) < _CHARACTER_HEIGHT

    named: list[int] = []
    for index in names:
        if not any(overlap(index, earlier) for earlier in named):
            named.append(index)
    return named


def _columns(table: Any, names: tuple[str, str], function: str) -> list[Floats]:
    if not set(names) <= set(getattr(table, "columns", ())) or not len(table):
        raise InputError(f"table must be a DataFrame from tnviz.{function}, with at least one row.")
    return [table[name].to_numpy(float) for name in names]
