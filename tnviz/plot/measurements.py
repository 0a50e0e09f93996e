"""Measured values over their true axes: slices, the missing entries, and one sample's fit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.palette import GREY, MEASURED, MISSING, RUST
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import real_tensor
from tnviz._support.wording import capitalised, shortened
from tnviz.data.modes import Mode, ModeKey, Modes
from tnviz.data.sampling import evenly_spaced
from tnviz.data.tensors import longest_modes
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.plot.modes import ModeAxis
from tnviz.plot.planes import plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, ColourBar, Heatmap, Scale, Series, Text
from tnviz.plot.spec.layout import charts, column, panel_width, remark, row

SLICES = 6
_MOST_NAMES = 16
_MOST_CELLS, _MOST_HINTS = 400, 5000  # along one side of a heatmap; in all of it


def heatmaps(
    x: ArrayLike, *, axes: tuple[ModeKey, ModeKey] | None = None, at: Sequence[int] | None = None
) -> Figure:
    """Chart up to six slices in a row over their labels, on one scale.

    Args:
        axes: the two modes of a slice. By default they are the longest, other than the samples'.
        at: where the first slice lies along each other mode, from 0. The rest follow it along the
            samples' mode. By default that is the first sample, where the values are largest.
    """
    values, modes = real_tensor(x), Modes.of(x)
    shown = longest_modes(modes) if axes is None else modes.numbers(axes, "each of axes")
    first = plane(values, axes=tuple(shown), at=at)  # type: ignore[arg-type]
    others, positions = first.tensor.other_modes, [list(first.position)]
    if others:
        moving = others.index(samples) if (samples := modes.number(None)) in others else 0
        size = modes[others[moving]].size
        start = max(min(0 if at is None else at[moving], size - SLICES), 0)
        positions = [
            [*first.position[:moving], n, *first.position[moving + 1 :]]
            for n in range(start, min(start + SLICES, size))
        ]
    planes = [first.tensor.picture(values[first.tensor.selection(p)])[..., 0] for p in positions]
    scale, room = _scale_of(*planes), (panel_width(len(planes)), 130 if others else 300)
    panels = (
        _heatmap(each, modes, shown, scale, room, _slice_name(modes, others, position))
        for each, position in zip(planes, positions, strict=True)
    )
    return column("stack", row("abreast", *panels), _key(planes, ("Value", scale)))


def missing(x: ArrayLike) -> Figure:
    """Chart the share of entries that are missing: over a slice, and along each other mode."""
    holes, modes = 100.0 * np.isnan(real_tensor(x)), Modes.of(x)
    shown, every = longest_modes(modes), set(range(len(modes)))
    width, scale = panel_width(len(modes) - 1), Scale(0, 100, stops=("#e9ebef", RUST))
    shares = holes.mean(axis=tuple(every - set(shown)))
    panels = [_heatmap(shares, modes, shown, scale, (width, 150), "In a slice", "% missing")]
    for at in sorted(every - set(shown)):
        along, shares = ModeAxis.of(modes[at], width - 60), holes.mean(axis=tuple(every - {at}))
        y = Axis.spanning("Missing (%)", [0, max(shares.max(), 1)])
        series = [along.series("", shares[:, None], RUST)]
        panels.append(
            Chart(along.axis, y, series, width, 150, f"By {shortened(modes[at].name, 24)}")
        )
    return column("stack", row("abreast", *panels), _key([], ("Missing (%)", scale)))


def masked(before: ArrayLike, after: ArrayLike, axes: tuple[int, int]) -> Figure:
    """Chart what a mask keeps beside what it takes, each averaged over all modes but `axes`."""
    values, modes = real_tensor(before), Modes.of(before)
    shown = sorted(axes)
    others = tuple(at for at in range(len(modes)) if at not in shown)
    counts = (~np.isnan(values)).sum(others)
    means = np.nansum(values, others) / np.where(counts > 0, counts, np.nan)
    is_masked = np.isnan(real_tensor(after)).all(others)
    planes = {
        "Kept": np.where(is_masked, np.nan, means),
        "Masked": np.where(is_masked, means, np.nan),
    }
    scale, room = _scale_of(means), (panel_width(2), 150)
    panels = (_heatmap(each, modes, shown, scale, room, title) for title, each in planes.items())
    return column("stack", row("abreast", *panels), _key([], ("Mean value", scale)))


def sample(x: ArrayLike, fit: Fit, label: object, *, mode: ModeKey | None = None) -> Figure:
    """Chart one sample's data, the fit's model of it, and the residual.

    Of a tensor of order 4 or more, it takes the sample's slice with the largest residual.

    Args:
        label: the sample's, or in a plain array its position from 0.
        mode: by default the samples'.
    """
    values, fit = real_tensor(x), as_fit(fit, x)
    Modes.of(x).check_same(fit.modes)
    modes = Modes.of(x) if Modes.of(x).are_labelled else fit.modes
    position = modes[along := modes.number(mode)].position(label)
    cut = [
        slice(position, position + 1) if at == along else slice(None) for at in range(len(modes))
    ]
    data, model = values[tuple(cut)].squeeze(along), fit.part(cut).squeeze(along)
    name, rest = modes[along].slice_name(position), Modes(modes[:along] + modes[along + 1 :])
    if len(rest) == 1:
        axis, width = ModeAxis.of(rest[0], 400), panel_width(2)
        both = [
            axis.series("data", data[:, None], GREY),
            axis.series("model", model[:, None], fit.colour),
        ]
        left = [axis.series("residual", (data - model)[:, None], RUST)]
        ranges = (np.nan_to_num(np.append(each, 0)) for each in ([data, model], data - model))
        panels = zip(ranges, (both, left), (capitalised(name), "Residual"), strict=True)
        return charts(
            *(Chart(axis.axis, Axis.spanning("Value", r), s, width, 150, t) for r, s, t in panels)
        )

    shown = sorted(np.argsort(np.negative(rest.shape), kind="stable")[:2].tolist())
    others = [at for at in range(len(rest)) if at not in shown]
    squares = np.nansum(np.square(data - model), axis=tuple(shown))
    worst = list(map(int, np.unravel_index(squares.argmax(), squares.shape)))
    data, model = (np.moveaxis(each, shown, (-2, -1))[tuple(worst)] for each in (data, model))
    model = np.where(np.isnan(data), np.nan, model)  # a guess in a hole could swamp the scale
    scale = _scale_of(data, model)
    signed = Scale.shared(data - model, least=1e-4 * scale.high)
    parts = ("Data", data, scale), ("Model", model, scale), ("Residual", data - model, signed)
    maps = (_heatmap(v, rest, shown, s, (panel_width(3), 120), title) for title, v, s in parts)
    where = f" This is its slice with the largest residual: {_slice_name(rest, others, worst)}."
    key = _key([data], ("Data and model", scale), ("Residual", signed))
    return column(
        "stack",
        row("abreast", *maps),
        key,
        remark(f"{capitalised(name)}.{where if others else ''}", "centred"),
    )


def _slice_name(modes: Modes, others: Sequence[int], position: Sequence[int]) -> str:
    names = (modes[mode].slice_name(at) for mode, at in zip(others, position, strict=True))
    return shortened(capitalised(", ".join(names)), 44)


def _scale_of(*planes: Floats) -> Scale:
    """Take the signed colours if both signs matter. Extremes are clipped, so the rest show."""
    known = np.concatenate([each[np.isfinite(each)] for each in planes])
    if not known.any():
        return Scale(stops=MEASURED)
    low, high = np.quantile(known, (0.002, 0.998), method="nearest").tolist()
    low, high = (low, high) if low < high else (min(known.min(), 0), max(known.max(), 0))
    if low < -0.1 * high:
        return Scale.signed(float(f"{max(-low, high):.2g}"))
    return Scale(0 if low < 0.1 * high else low, high, stops=MEASURED)


def _key(planes: Sequence[Floats], *scales: tuple[str, Scale]) -> Figure:
    items = [row("item", Text(name), ColourBar(scale)) for name, scale in scales]
    if any(np.isnan(each).any() for each in planes):
        items.append(row("item", Series("", [], [], MISSING, "bars"), "Missing"))
    return row("key scales", *items)


def _heatmap(
    values: Floats,
    modes: Modes,
    shown: Sequence[int],
    scale: Scale,
    size: tuple[int, int],
    title: str,
    unit: str = "",
) -> Chart:
    """Chart a matrix of the modes `shown`. The first runs across, unless it is the samples'."""
    across, up = (modes[at] for at in shown)
    if across.is_named_like_samples or across.labels is None:
        across, up, values = up, across, values.T
    if up.labels is not None and not up.is_numeric and up.size <= _MOST_NAMES:
        size = size[0], max(size[1], 14 * up.size)  # room for each name
    (x, columns, x_edges), (y, rows, y_edges) = (
        _cells(across, size[0] - 90),
        _cells(up, size[1], 0.45),
    )
    hints: str | list[list[str]]
    if (x.is_named or y.is_named or not _is_even(x_edges, y_edges)) and len(rows) * len(
        columns
    ) <= _MOST_HINTS:
        names = [
            [shortened(m.slice_name(at), 60) if at >= 0 else "a gap" for at in own.tolist()]
            for m, own in ((across, columns), (up, rows))
        ]
        hints = [[f"{a}, {b}" for a in names[0]] for b in names[1]]
    else:
        places = (
            f"{mode.name.translate(dict.fromkeys(map(ord, '{}')))} {{{letter}}}"
            for mode, axis, letter in ((across, x, "x"), (up, y, "y"))
            if not axis.is_named
        )
        hints = ", ".join([*places, f"value {{z}}{unit}"])
    cells = np.where((columns >= 0)[:, None] & (rows >= 0), values[np.ix_(columns, rows)], np.nan)
    heatmap = Heatmap(cells.T, scale, edges=(x_edges, y_edges), hints=hints)
    return Chart(x, y, [], *size, title, [heatmap])


def _is_even(*edges: Floats) -> bool:
    """Tell whether each label lies in the middle of its cell, which is what a hover reports."""
    return all(np.allclose(np.diff(each), each[1] - each[0], 1e-3, 0) for each in edges)


def _cells(mode: Mode, room: float, tick_room: float = 1) -> tuple[Axis, Indices, Floats]:
    """Give a heatmap's axis, the positions that it shows in order, and their cells' edges.

    The position of a gap is -1.
    """
    along = ModeAxis.of(mode, room / tick_room if mode.is_numeric else room)
    steps = np.delete(np.diff(np.sort(along.places)), along.gaps - 1)
    if (
        along.axis.is_log
        or along.axis.is_named
        or not len(steps)
        or steps.max() >= 30 * steps.min()
    ):
        along = ModeAxis.evenly(mode, room)
    kept = evenly_spaced(np.argsort(along.places, kind="stable"), _MOST_CELLS)
    places = along.places[kept]
    ends = 2 * places[[0, -1]] - places[[1, -2]] if len(kept) > 1 else places + np.array([-1, 1])
    padded = np.concatenate([ends[:1], places, ends[1:]])
    edges = (padded[1:] + padded[:-1]) / 2
    for at in along.gaps[::-1] if len(kept) == mode.size else ():  # an empty cell fills each
        sides = [2 * places[at - 1] - edges[at - 1], 2 * places[at] - edges[at + 1]]
        edges, kept = np.insert(np.delete(edges, at), at, sides), np.insert(kept, at, -1)
    ticks = {at: text for at, text in along.axis.ticks.items() if edges[0] <= at <= edges[-1]}
    return replace(along.axis, start=edges[0], end=edges[-1], ticks=ticks), kept, edges
