"""A fit read term by term, with the scores beside what else is known of the samples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, CLASSES, GREY, QUARTERS, TERMS
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import and_list, capitalised, number_text, shortened, some_of
from tnviz.data.labels import Labels, are_known, are_numbers, label_texts
from tnviz.data.modes import Mode, ModeKey
from tnviz.decompositions.base.fit import Diagonal, Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.diagnostics.descriptors import MAX_GROUPS, association, closest
from tnviz.plot.modes import ModeAxis, value_text
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PAGE_WIDTH, Chart, Series
from tnviz.plot.spec.layout import bold, column, legend, line, panel_width, remark, row

_MAX_ROWS = 16
_MAX_BARS = 60
_HEIGHT = 105
_FLAT = 0.9  # a loading that stays above this share of its maximum has no peak


class _Group(NamedTuple):
    """Samples that share a colour."""

    name: str
    colour: str
    members: Indices


def components(
    fit: Fit,
    *,
    colour_by: str | None = None,
    against: str | bool = True,
    mode: ModeKey | None = None,
    scale: ModeKey | None = None,
) -> Figure:
    """Chart a fit term by term: the scores of the samples, and the loadings in each other mode.

    Parameters
    ----------
    fit : Fit
        A fit from tnviz, or a decomposition from TensorLy.
    colour_by : str, optional
        A descriptor of the samples, by which to colour the scores. A numeric descriptor is cut into
        quarters, each with its own colour.
    against : str or bool, default True
        The descriptor to plot the scores against. True chooses the best descriptor for each term,
        if its `|r|` or AUC reaches 0.9. False plots the scores in the order of the samples.
    mode : str or int, optional
        The mode that has the scores. By default it is the mode of samples.
    scale : str or int, optional
        The mode that carries each term's size. By default it is `mode`.

    Returns
    -------
    Figure
        It has a row for each term, up to 16 rows. The scores say how much of the term each sample
        has, and the loadings say what the term looks like. An LL1 term has a row for each of its
        parts, and each row repeats the column that the parts share. A sample without values is left
        out, and is named below the charts.

    Notes
    -----
    The title of the scores gives Pearson's r for a descriptor of numbers. For 2 to 8 groups it
    gives the best area under the ROC curve (AUC) of one group against the rest. These figures
    describe your samples. They are not significance tests.

    Examples
    --------
    >>> fit = tnviz.cpd(tnviz.load_bundled("mixtures"), 3)
    >>> figure = tnviz.plot.components(fit, colour_by="batch", against="dye A")
    """
    fit = as_fit(fit)
    if len(fit.vectors) < len(fit.shape):
        raise InputError(
            "This chart needs components that have one vector for each mode, as in a CPD. A "
            f"{fit.label} fit has no such components. Use tnviz.plot.factors."
        )
    diagonal = fit.diagonal
    scored = fit.modes.number(mode)
    scaled = scored if diagonal and scale is None else scale
    vectors = fit.scaled_vectors(scaled)
    if diagonal:
        vectors[fit.term_mode] = vectors[fit.term_mode][:, diagonal.terms]
    has_scores = np.asarray(~np.isnan(vectors[scored]).all(axis=1))
    samples = _with_scores(fit.modes[scored], has_scores)
    vectors[scored] = vectors[scored][has_scores]
    groups = None if colour_by is None else _groups(_descriptor(samples, "colour_by", colour_by))
    if not isinstance(against, bool):
        _descriptor(samples, "against", against)

    order = [scored, *(other for other in range(len(vectors)) if other != scored)]
    width = PAGE_WIDTH // 4 - 12 if len(order) == 4 else panel_width(len(order))
    rows = []
    score_series: list[Series] = []
    for index in range(min(max(matrix.shape[1] for matrix in vectors), _MAX_ROWS)):
        term = int(diagonal.terms[index]) if diagonal else index
        # One colour for each thing: groups have taken the terms' colours.
        colour = BLUE if groups else TERMS[term % len(TERMS)]
        panels = []
        for number in order:
            if index >= vectors[number].shape[1]:
                continue
            values = vectors[number][:, index]
            role = _role(fit, number, index)
            if number == scored:
                coloured = groups or [_Group("", colour, np.arange(samples.size))]
                panels.append(_scores(samples, values, coloured, against, width, role))
                score_series += panels[-1].series
            else:
                panels.append(_loadings(fit.modes[number], values, colour, width, role))
        name = f"Term {term + 1}" if diagonal else f"Column {index + 1}"
        rows.append(column("component", line("", bold(name)), row("abreast", *panels)))

    key = None
    if colour_by is not None:
        key = legend(score_series)
        key = replace(key, items=[bold(shortened(colour_by, 40)), *key.items])
    sizes = None
    if diagonal and diagonal.has_parts and fit.modes.number(scaled) == fit.term_mode:
        sizes = _sizes_of_parts(diagonal, fit.strengths)
    unscored = _without_scores(fit.modes[scored], np.flatnonzero(~has_scores))
    return column("stack charts components", key, *rows, sizes, unscored)


def _role(fit: Fit, mode: int, index: int) -> str:
    """Say for a chart's title which part of its term a column is, if terms have parts."""
    diagonal = fit.diagonal
    if not diagonal or not diagonal.has_parts:
        return ""
    return ", shared" if mode == fit.term_mode else f", part {diagonal.parts[index] + 1}"


def _sizes_of_parts(diagonal: Diagonal, strengths: Floats) -> Figure:
    """List the parts' sizes, which no chart shows if the shared mode has the scale."""
    relative = diagonal.relative(strengths)
    terms = []
    for term in np.unique(diagonal.terms[:_MAX_ROWS]):
        sizes = [f"{size:.2f}" for size in relative[diagonal.terms == term]]
        terms.append(f"{and_list(sizes)} in term {term + 1}")
    return remark(f"The norm of each part, relative to its term: {'; '.join(terms)}.")


def _with_scores(samples: Mode, has_scores: NDArray[np.bool_]) -> Mode:
    if has_scores.all():
        return samples
    if samples.labels is None:  # numbered first, so that the others keep their places
        samples = replace(samples, labels=np.arange(samples.size) + 1)
    return samples.take(np.flatnonzero(has_scores))


def _without_scores(samples: Mode, positions: Indices) -> Figure | None:
    if not len(positions):
        return None
    names = [shortened(samples.slice_name(position), 60) for position in positions.tolist()]
    return remark(f"Left out because all values are missing: {some_of(names, 20)}.")


def _descriptor(samples: Mode, argument: str, name: object) -> Labels:
    if not isinstance(name, str) or name not in samples.descriptors:
        known = some_of(list(map(repr, samples.descriptors)) or ["none"], 12)
        raise InputError(
            f"{argument} is {name!r}, but must be a descriptor of {samples.name!r}. Its "
            f"descriptors are: {known}."
        )
    return samples.descriptors[name]


def _groups(values: Labels) -> list[_Group]:
    """Group by value, or many numbers by quarters. Groups past the palette become one."""
    if are_numbers(values) and len(np.unique(values[np.isfinite(values)])) > len(QUARTERS):
        return _quarters(values)
    names, levels = _levels(values)
    if len(names) > MAX_GROUPS:
        names = [*names[: MAX_GROUPS - 1], "the others"]
        levels = levels.clip(0, MAX_GROUPS - 1)
    return [
        _Group(name, CLASSES[level], np.flatnonzero(levels == level))
        for level, name in enumerate(names)
    ]


def _quarters(values: Labels) -> list[_Group]:
    is_known = np.isfinite(values)
    cuts = np.unique(np.quantile(values[is_known], (0.25, 0.5, 0.75), method="lower"))
    quarters = np.searchsorted(cuts, values)
    groups = []
    for quarter, colour in enumerate(QUARTERS):
        members = np.flatnonzero(is_known & (quarters == quarter))
        if members.size:
            ends = values[members].min(), values[members].max()
            texts = dict.fromkeys(number_text(end, "z,.4g") for end in ends)
            groups.append(_Group(" to ".join(texts), colour, members))
    if not is_known.all():
        groups.append(_Group("unknown", GREY, np.flatnonzero(~is_known)))
    return groups


def _levels(values: Labels) -> tuple[list[str], Indices]:
    """List the distinct values, numbers rising and texts as they come, and each one's number."""
    texts = np.where(are_known(values), label_texts(values), "unknown").tolist()
    order = range(len(texts)) if values.dtype.kind == "U" else np.argsort(values)
    distinct = dict.fromkeys(texts[index] for index in order)
    levels = {text: level for level, text in enumerate(distinct)}
    return list(levels), np.array([levels[text] for text in texts])


def _scores(
    samples: Mode,
    scores: Floats,
    groups: Sequence[_Group],
    against: str | bool,
    width: int,
    role: str,
) -> Chart:
    descriptor = against if isinstance(against, str) else None
    if against is True and (best := closest(scores, samples)):
        descriptor = best.descriptor
    title = f"Scores{role}"
    hints = [shortened(samples.slice_name(index), 80) for index in range(samples.size)]
    if descriptor is None:
        along = ModeAxis.of(samples, width - 35)
        axis = along.axis
        places = along.places
    else:
        values = samples.descriptors[descriptor]
        axis, places = _descriptor_axis(descriptor, values, width)
        for index, text in enumerate(label_texts(values)):
            hints[index] += f"\n{descriptor}: {text}"
        if measured := association(scores, descriptor, values):
            title += f": {measured.text}"
    for index, score in enumerate(scores):
        hints[index] += f"\nscore {value_text(score)}"

    are_few = samples.size <= 30
    series = [
        Series(
            name,
            places[members],
            scores[members],
            colour,
            "points",
            variant,
            size=8 if are_few else 5,
            opacity=1 if are_few else 0.8,
            hints=[hints[member] for member in members],
        )
        for variant, (name, colour, members) in enumerate(groups)
    ]
    y = Axis.spanning("Score", np.append(scores, 0), 3)
    return Chart(axis, y, series, width, _HEIGHT, title)


def _descriptor_axis(name: str, values: Labels, width: int) -> tuple[Axis, Floats]:
    """Give the axis of a descriptor, and each sample's place on it."""
    heading = shortened(capitalised(name), 34)
    if are_numbers(values) and np.isfinite(values).any():
        numbers = values.astype(float)
        known = numbers[np.isfinite(numbers)]
        return Axis.around(heading, known, width - 90, logarithmic=False), numbers
    if values.dtype.kind == "M":
        dated = ModeAxis.of(Mode(heading, len(values), values), width - 35)
        return dated.axis, dated.places
    names, levels = _levels(values)
    axis = ModeAxis.evenly(Mode(heading, len(names), np.array(names)), width - 35).axis
    spread = (np.arange(len(levels)) * 0.618 + 0.5) % 1 - 0.5  # evenly, but in no order
    is_crowded = np.bincount(levels)[levels] > 3
    return axis, np.where(is_crowded, levels + 0.6 * spread, levels)


def _loadings(mode: Mode, values: Floats, colour: str, width: int, role: str) -> Chart:
    along = ModeAxis.of(mode, width - 35)
    series = along.series("", values[:, None], colour)
    if along.axis.is_named and along.has_categories and mode.size <= _MAX_BARS:
        series = replace(series, style="bars")
    title = shortened(capitalised(mode.name), 16) + role
    peak = int(np.nanargmax(np.abs(values)))
    is_spectrum = mode.is_numeric and not along.has_categories and not mode.is_counted
    stands_out = values[peak] > 0 and np.nanmin(values) < _FLAT * values[peak]
    if is_spectrum and stands_out and _has_both_neighbours(along, values, peak):
        title += f": peak at {mode.texts[peak]} {mode.unit}".rstrip()
    y = Axis.spanning("Loading", np.append(values, 0), 3)
    return Chart(along.axis, y, [series], width, _HEIGHT, title)


def _has_both_neighbours(along: ModeAxis, values: Floats, position: int) -> bool:
    """Tell whether there is a value on each side. At an end or a gap, a peak may lie beyond."""
    order = np.argsort(along.places)
    place = order.tolist().index(position)
    if place in (0, len(order) - 1, *along.gaps, *(along.gaps - 1)):
        return False
    return not np.isnan(values[order[[place - 1, place + 1]]]).any()
