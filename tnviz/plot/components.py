"""A fit read term by term, with the scores beside what else is known of the samples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.palette import BLUE, CLASSES, GREY, QUARTERS, TERMS
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import capitalised, number_text, shortened, some_of
from tnviz.data.modes import Labels, Mode, ModeKey, are_numbers, label_texts
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.diagnostics.descriptors import MAX_GROUPS, are_known, association, closest
from tnviz.plot.modes import ModeAxis
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import PAGE_WIDTH, Chart, Series
from tnviz.plot.spec.layout import bold, column, legend, line, panel_width, remark, row

_MOST_ROWS, _MOST_BARS, _HEIGHT = 16, 60, 105
_FLAT = 0.9  # a loading that stays above this share of its maximum has no peak
Grouping = list[tuple[str, str, Indices]]  # each group's name, colour and samples


def components(
    fit: Fit,
    *,
    colour_by: str | None = None,
    against: str | bool = True,
    mode: ModeKey | None = None,
    scale: ModeKey | None = None,
) -> Figure:
    """Chart a row for each of up to 16 terms: its scores, and its loadings in each other mode.

    A sample without values has no scores. It is left out, and named below the charts.

    Args:
        colour_by: a descriptor of the samples. Numbers are coloured by quarters.
        against: the descriptor to plot the scores against. True takes for each term the one that
            it goes with best, if |r| or the AUC reaches 0.9. False takes the samples' own order.
        mode: the one that has the scores; by default the samples'.
        scale: the one that carries each term's size; by default `mode`.
    """
    fit = as_fit(fit)
    counts = [each.shape[1] for each in fit.vectors]
    if len(counts) < len(fit.shape) or (fit.diagonal and len(set(counts)) > 1):
        raise InputError(
            f"A term of a {fit.label} fit is not one vector for each mode. Use factors."
        )
    at = fit.modes.number(mode)
    vectors = fit.scaled_vectors(at if fit.diagonal and scale is None else scale)
    has_scores = ~np.isnan(vectors[at]).all(axis=1)
    unscored = _without_scores(fit.modes[at], np.flatnonzero(~has_scores))
    samples = fit.modes[at]
    if unscored:  # numbered first, so that a plain array's samples keep their places
        samples = samples if fit.labelled_modes else _numbered(samples)
        samples = samples.take(np.flatnonzero(has_scores))
        vectors[at] = vectors[at][has_scores]
    groups = None if colour_by is None else _groups(_descriptor(samples, "colour_by", colour_by))
    if not isinstance(against, bool):
        _descriptor(samples, "against", against)
    order = [at, *(other for other in range(len(counts)) if other != at)]
    width = PAGE_WIDTH // 4 - 12 if len(order) == 4 else panel_width(len(order))
    rows, scored = [], list[Series]()
    for term in range(min(max(counts), _MOST_ROWS)):
        # One colour for each thing: groups have taken the terms' colours.
        colour, panels = BLUE if groups else TERMS[term % len(TERMS)], []
        for n in (n for n in order if term < counts[n]):
            values = vectors[n][:, term]
            if n == at:
                own = groups or [("", colour, np.arange(samples.size))]
                panels.append(_scores(samples, values, own, against, width))
                scored += panels[0].series
            else:
                panels.append(_loadings(fit.modes[n], values, colour, width))
        name = f"Term {term + 1}" if fit.diagonal else f"Column {term + 1}"
        rows.append(column("component", line("", bold(name)), row("abreast", *panels)))
    key = legend(scored)
    key = replace(key, items=[bold(shortened(colour_by or "", 40)), *key.items])
    return column("stack charts components", key if groups else None, *rows, unscored)


def _without_scores(samples: Mode, positions: Indices) -> Figure | None:
    if not len(positions):
        return None
    names = [shortened(samples.slice_name(at), 60) for at in positions.tolist()]
    return remark(f"Not shown or counted, for want of values: {some_of(names, 20)}.")


def _numbered(mode: Mode) -> Mode:
    return replace(mode, labels=np.arange(mode.size) + 1)


def _descriptor(samples: Mode, argument: str, name: object) -> Labels:
    if not isinstance(name, str) or name not in samples.descriptors:
        known = some_of(list(map(repr, samples.descriptors)) or ["none"], 12)
        found = f"{argument} is {name!r}, but must be a descriptor of {samples.name!r}."
        raise InputError(f"{found} It has {known}.")
    return samples.descriptors[name]


def _groups(values: Labels) -> Grouping:
    """Group by value, or many numbers by quarters. Groups past the palette become one."""
    if are_numbers(values) and len(np.unique(known := values[np.isfinite(values)])) > len(QUARTERS):
        cuts = np.unique(np.quantile(known, (0.25, 0.5, 0.75), method="lower"))
        quarters = np.where(np.isfinite(values), np.searchsorted(cuts, values), -1)
        found = [("unknown", GREY, np.flatnonzero(quarters < 0))]
        for at, colour in enumerate(QUARTERS):
            own = values[members := np.flatnonzero(quarters == at)]
            ends = (number_text(end, "z,.4g") for end in np.sort(own)[[0, -1] if own.size else []])
            found.append((" to ".join(dict.fromkeys(ends)), colour, members))
        return [each for each in (*found[1:], found[0]) if each[2].size]
    names, levels = _levels(values)
    if len(names) > MAX_GROUPS:
        names, levels = [*names[: MAX_GROUPS - 1], "the others"], levels.clip(0, MAX_GROUPS - 1)
    return [(name, CLASSES[at], np.flatnonzero(levels == at)) for at, name in enumerate(names)]


def _levels(values: Labels) -> tuple[list[str], Indices]:
    """List the distinct values, numbers rising and texts as they come, and each one's number."""
    texts = np.where(are_known(values), label_texts(values), "unknown").tolist()
    order = np.argsort(values) if values.dtype.kind != "U" else range(len(texts))
    numbers = {text: at for at, text in enumerate(dict.fromkeys(texts[n] for n in order))}
    return list(numbers), np.array([numbers[text] for text in texts])


def _scores(
    samples: Mode, scores: Floats, groups: Grouping, against: str | bool, width: int
) -> Chart:
    name = against if isinstance(against, str) else None
    if against is True and (best := closest(scores, samples)):
        name = best.descriptor
    along, title = ModeAxis.of(samples, width - 35), "Scores"
    axis, places, described = along.axis, along.places, [""] * samples.size
    if name is not None:
        values, heading = samples.descriptors[name], shortened(capitalised(name), 34)
        described = [f"\n{name}: {text}" for text in label_texts(values)]
        if are_numbers(values) and np.isfinite(values).any():
            known = values[np.isfinite(values)]
            axis, places = Axis.around(heading, known, width - 90, logarithmic=False), values
        elif values.dtype.kind == "M":
            dated = ModeAxis.of(Mode(heading, len(values), values), width - 35)
            axis, places = dated.axis, dated.places
        else:
            names, members = _levels(values)
            axis = ModeAxis.evenly(Mode(heading, len(names), np.array(names)), width - 35).axis
            spread = (np.arange(len(members)) * 0.618 + 0.5) % 1 - 0.5  # evenly, but in no order
            places = members + 0.6 * spread * (np.bincount(members)[members] > 3)
        if found := association(scores, name, values):
            title += f": {found.text}"
    series, size = [], 8 if samples.size <= 30 else 5
    for variant, (group, colour, own) in enumerate(groups):
        hints = [
            f"{shortened(samples.slice_name(at), 80)}{described[at]}\n"
            f"score {number_text(scores[at], 'z,.4g' if abs(scores[at]) < 1e4 else ',.0f')}"
            for at in own.tolist()
        ]
        points = Series(group, places[own], scores[own], colour, "points", variant, hints=hints)
        series.append(replace(points, size=size, opacity=1 if size > 5 else 0.8))
    return Chart(
        axis, Axis.spanning("Score", np.append(scores, 0), 3), series, width, _HEIGHT, title
    )


def _loadings(mode: Mode, values: Floats, colour: str, width: int) -> Chart:
    along, title = ModeAxis.of(mode, width - 35), shortened(capitalised(mode.name), 16)
    series: Sequence[Series] = [along.series("", values[:, None], colour)]
    if along.axis.is_named and along.has_categories and mode.size <= _MOST_BARS:
        series = [replace(series[0], style="bars")]
    peak = int(np.nanargmax(np.abs(values)))
    is_spectrum = mode.is_numeric and not along.has_categories and not mode.is_counted
    stands_out = values[peak] > 0 and np.nanmin(values) < _FLAT * values[peak]
    if is_spectrum and stands_out and _has_both_neighbours(along, values, peak):
        title += f": peak at {mode.texts[peak]} {mode.unit}".rstrip()
    return Chart(
        along.axis, Axis.spanning("Loading", np.append(values, 0), 3), series, width, _HEIGHT, title
    )


def _has_both_neighbours(along: ModeAxis, values: Floats, position: int) -> bool:
    """Tell whether there is a value on each side. At an end or a gap, a peak may lie beyond."""
    order = np.argsort(along.places)
    place = order.tolist().index(position)
    if place in (0, len(order) - 1, *along.gaps, *(along.gaps - 1)):
        return False
    return not np.isnan(values[order[[place - 1, place + 1]]]).any()
