"""Measured values over their true axes: slices, the missing entries, and one sample's fit."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.palette import GREY, MEASURED, RUST
from tnviz._support.types import Floats
from tnviz._support.validation import real_tensor
from tnviz._support.wording import capitalised, shortened
from tnviz.data.modes import Mode, ModeKey, Modes
from tnviz.data.tensors import longest_modes
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.from_tensorly import as_fit
from tnviz.plot.heatmap_charts import heatmap_chart, scale_key
from tnviz.plot.modes import ModeAxis
from tnviz.plot.planes import plane
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Scale, Series
from tnviz.plot.spec.layout import charts, column, panel_width, remark, row

SLICES = 6


def heatmaps(
    x: ArrayLike, *, axes: tuple[ModeKey, ModeKey] | None = None, at: Sequence[int] | None = None
) -> Figure:
    """Chart up to six slices of a tensor as heat maps over their labels.

    Parameters
    ----------
    x : array_like or xarray.DataArray
        The tensor.
    axes : pair of str or int, optional
        The two modes of a slice. By default they are the two longest, other than the mode of
        samples.
    at : sequence of int, optional
        The position of the first slice along each other mode, from 0. The next slices follow it
        along the mode of samples. By default the row starts at the first sample, and any further
        mode is fixed where the values are largest.

    Returns
    -------
    Figure
        All the slices share one colour scale, which clips the most extreme values. Missing entries
        have a colour of their own.

    Examples
    --------
    >>> figure = tnviz.plot.heatmaps(tnviz.load_bundled("mixtures"), at=[6])
    """
    values = real_tensor(x)
    modes = Modes.of(x)
    shown = longest_modes(modes) if axes is None else modes.numbers(axes, "each of axes")
    first = plane(values, axes=tuple(shown), at=at)  # type: ignore[arg-type]
    tensor = first.tensor
    others = tensor.other_modes
    positions = [list(first.position)]
    if others:
        samples = modes.number(None)
        moving = others.index(samples) if samples in others else 0
        size = modes[others[moving]].size
        asked = 0 if at is None else at[moving]
        start = max(min(asked, size - SLICES), 0)
        positions = [
            [*first.position[:moving], index, *first.position[moving + 1 :]]
            for index in range(start, min(start + SLICES, size))
        ]
    planes = [tensor.picture(values[tensor.selection(position)])[..., 0] for position in positions]
    scale = _scale_of(*planes)
    room = (panel_width(len(planes)), 130 if others else 300)
    panels = (
        heatmap_chart(matrix, modes, shown, scale, room, _slice_name(modes, others, position))
        for matrix, position in zip(planes, positions, strict=True)
    )
    return column("stack", row("abreast", *panels), scale_key(planes, ("Value", scale)))


def missing(x: ArrayLike) -> Figure:
    """Chart where a tensor's entries are missing.

    Parameters
    ----------
    x : array_like or xarray.DataArray
        The tensor, in which NaN marks a missing entry.

    Returns
    -------
    Figure
        The heat map gives the percentage of slices that lack each entry. A region at 100% is
        missing from every slice. Each other mode has a chart of the percentage that is missing at
        each of its labels.

    Examples
    --------
    >>> x = tnviz.planted_tensor(rank=3)
    >>> x[:10, :10, :5] = np.nan
    >>> figure = tnviz.plot.missing(x)
    """
    per_cent = 100.0 * np.isnan(real_tensor(x))
    modes = Modes.of(x)
    shown = longest_modes(modes)
    width = panel_width(len(modes) - 1)
    scale = Scale(0, 100, stops=("#e9ebef", RUST))
    shares = per_cent.mean(axis=_other_modes(modes, shown))
    panels = [heatmap_chart(shares, modes, shown, scale, (width, 150), "In a slice", "% missing")]
    for number in _other_modes(modes, shown):
        along = ModeAxis.of(modes[number], width - 60)
        shares = per_cent.mean(axis=_other_modes(modes, [number]))
        y = Axis.spanning("Missing (%)", [0, max(shares.max(), 1)])
        series = [along.series("", shares[:, None], RUST)]
        title = f"By {shortened(modes[number].name, 24)}"
        panels.append(Chart(along.axis, y, series, width, 150, title))
    return column("stack", row("abreast", *panels), scale_key([], ("Missing (%)", scale)))


def masked(before: ArrayLike, after: ArrayLike, axes: tuple[int, int]) -> Figure:
    """Chart what a mask keeps beside what it takes, each averaged over all modes but `axes`."""
    values = real_tensor(before)
    modes = Modes.of(before)
    shown = sorted(axes)
    others = _other_modes(modes, shown)
    counts = (~np.isnan(values)).sum(others)
    means = np.nansum(values, others) / np.where(counts > 0, counts, np.nan)
    is_masked = np.isnan(real_tensor(after)).all(others)
    planes = {
        "Kept": np.where(is_masked, np.nan, means),
        "Masked": np.where(is_masked, means, np.nan),
    }
    scale = _scale_of(means)
    room = (panel_width(2), 150)
    panels = [
        heatmap_chart(matrix, modes, shown, scale, room, name) for name, matrix in planes.items()
    ]
    return column("stack", row("abreast", *panels), scale_key([], ("Mean value", scale)))


def sample(x: ArrayLike, fit: Fit, label: object, *, mode: ModeKey | None = None) -> Figure:
    """Chart one sample's data, the fit's model of it, and the residual.

    Parameters
    ----------
    x : array_like or xarray.DataArray
        The tensor that was fitted.
    fit : Fit
        A fit from tnviz, or a decomposition from TensorLy.
    label : str or number
        The sample's label, or in a plain array its position from 0.
    mode : str or int, optional
        The mode that has this label. By default it is the mode of samples.

    Returns
    -------
    Figure
        The residual has a scale of its own. If it looks like noise, the fit describes this sample
        well. For a tensor of order 4 or more, the figure shows the sample's slice with the largest
        residual.

    Examples
    --------
    >>> x = tnviz.load_bundled("mixtures")
    >>> figure = tnviz.plot.sample(x, tnviz.cpd(x, 3), "m07")
    """
    values = real_tensor(x)
    fit = as_fit(fit, x)
    modes = Modes.of(x)
    modes.check_same(fit.modes)
    if not modes.are_labelled:
        modes = fit.modes
    along = modes.number(mode)
    position = modes[along].position(label)
    selection = [slice(None)] * len(modes)
    selection[along] = slice(position, position + 1)
    data = values[tuple(selection)].squeeze(along)
    model = fit.part(selection).squeeze(along)
    name = capitalised(modes[along].slice_name(position))
    return data_and_model(data, model, modes.without(along), name, fit.colour)


def data_and_model(
    data: Floats, model: Floats, modes: Modes, name: str, colour: str, title: str = "Data"
) -> Figure:
    """Chart one sample with these modes, beside its model and the residual."""
    if len(modes) == 1:
        return _sample_curves(data, model, modes[0], name, colour)
    return _sample_heatmaps(data, model, modes, name, title)


def _sample_curves(data: Floats, model: Floats, mode: Mode, name: str, colour: str) -> Figure:
    along = ModeAxis.of(mode, 400)

    def chart(title: str, series: list[Series], values: ArrayLike) -> Chart:
        y = Axis.spanning("Value", np.nan_to_num(np.append(values, 0)))
        return Chart(along.axis, y, series, panel_width(2), 150, title)

    residual = data - model
    both = [
        along.series("data", data[:, None], GREY),
        along.series("model", model[:, None], colour),
    ]
    return charts(
        chart(name, both, [data, model]),
        chart("Residual", [along.series("residual", residual[:, None], RUST)], residual),
    )


def _sample_heatmaps(data: Floats, model: Floats, modes: Modes, name: str, title: str) -> Figure:
    shown = sorted(np.argsort(np.negative(modes.shape), kind="stable")[:2].tolist())
    squares = np.nansum(np.square(data - model), axis=tuple(shown))
    worst = tuple(map(int, np.unravel_index(squares.argmax(), squares.shape)))
    data = np.moveaxis(data, shown, (-2, -1))[worst]
    model = np.moveaxis(model, shown, (-2, -1))[worst]
    model = np.where(np.isnan(data), np.nan, model)  # a guess in a hole could swamp the scale
    scale = _scale_of(data, model)
    signed = Scale.shared(data - model, min_limit=1e-4 * scale.high)
    room = (panel_width(3), 120)
    panels = [
        heatmap_chart(data, modes, shown, scale, room, title),
        heatmap_chart(model, modes, shown, scale, room, "Model"),
        heatmap_chart(data - model, modes, shown, signed, room, "Residual"),
    ]
    caption = f"{name}."
    if worst:
        where = _slice_name(modes, _other_modes(modes, shown), worst)
        caption += f" The slice with the largest residual is shown: {where}."
    key = scale_key([data], ("Data and model", scale), ("Residual", signed))
    return column("stack", row("abreast", *panels), key, remark(caption, "centred"))


def _other_modes(modes: Modes, numbers: Sequence[int]) -> tuple[int, ...]:
    return tuple(number for number in range(len(modes)) if number not in numbers)


def _slice_name(modes: Modes, others: Sequence[int], position: Sequence[int]) -> str:
    names = (modes[mode].slice_name(index) for mode, index in zip(others, position, strict=True))
    return shortened(capitalised(", ".join(names)), 44)


def _scale_of(*planes: Floats) -> Scale:
    """Take the signed colours if both signs matter. Extremes are clipped, so the rest show."""
    known = np.concatenate([matrix[np.isfinite(matrix)] for matrix in planes])
    if not known.any():
        return Scale(stops=MEASURED)
    low, high = np.quantile(known, (0.002, 0.998), method="nearest").tolist()
    if low >= high:
        low = min(known.min(), 0)
        high = max(known.max(), 0)
    if low < -0.1 * high:
        return Scale.signed(float(f"{max(-low, high):.2g}"))
    return Scale(0 if low < 0.1 * high else low, high, stops=MEASURED)
