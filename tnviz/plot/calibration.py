"""A model that takes new samples: its cross-validation, its predictions, and one sample's fit."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.palette import GREY, RUST, SKY
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import instance_of
from tnviz._support.wording import capitalised, number_text, power_of_ten_text, shortened
from tnviz.data.modes import Mode, Modes
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.calibration.model import COVERAGE, Calibration
from tnviz.plot.measurements import data_and_model
from tnviz.plot.modes import value_text
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Cell, Chart, Series, Sheet
from tnviz.plot.spec.layout import charts, column, panel_width, remark

MAX_ROWS = 200
_MAX_HINTS = 2000


def calibration(model: Calibration) -> Figure:
    """Chart each target's cross-validated predictions against its measured values, beside PLS.

    Parameters
    ----------
    model : Calibration
        A model that has a target. A saved model has no training samples to chart, so it gives only
        the table of errors.

    Returns
    -------
    Figure
        Perfect predictions would lie on the dashed line.

    Examples
    --------
    >>> model = tnviz.calibrate(tnviz.load_bundled("mixtures"), 3, target="dye A")
    >>> figure = tnviz.plot.calibration(model)
    """
    errors = instance_of("model", model, Calibration).validation
    checked = errors.index[errors["samples"] > 0].tolist()
    if not checked:
        raise InputError("The model has no target that could be cross-validated.")
    table = model.cross_validated
    parts = [_errors_table(errors), remark(f"Root mean squared errors, from {model.folds}.")]
    if table is not None:
        width = 460 if len(checked) == 1 else panel_width(len(checked))
        colour = METHODS[model.method].fit.colour
        panels = (_against_measured(table.loc[name], name, colour, width) for name in checked)
        parts.insert(0, charts(*panels))
    return column("stack predictions-table errors", *parts)


def _errors_table(errors: Any) -> Figure:
    headings = [Cell(capitalised(name)) for name in errors.columns]
    targets = []
    rows = []
    for name, (*own, count) in zip(errors.index, errors.to_numpy(), strict=True):
        power = _power_of_thousand(np.array(own))
        targets.append(Cell(_in_power(shortened(name, 40), power)))
        rows.append(
            [*(Cell(_rounded(error / 10.0**power)) for error in own), Cell(f"{count:,.0f}")]
        )
    return Sheet(headings, targets, rows, "The cross-validated errors")


def _against_measured(table: Any, target: str, colour: str, width: int) -> Chart:
    measured, ours, pls, _ = table.to_numpy().T
    samples = Modes.of(table)[0]
    is_shown = ~np.isnan(measured)
    values = np.concatenate([measured, ours[is_shown], pls[is_shown]])
    # Concentrations such as 0.0000025 would crowd the ticks.
    power = _power_of_thousand(values)
    x = Axis.around(_in_power("Measured", power), values / 10.0**power, 260, logarithmic=False)
    y = replace(x, title=_in_power("Predicted", power))
    series = [Series("", [x.start, x.end], [x.start, x.end], GREY, dashes="dash")]
    size = 5 if samples.size > 100 else 7

    def dots(name: str, predicted: Floats, own_colour: str) -> Series:
        hints = _hints(samples, name, measured, predicted)
        points = measured / 10.0**power, predicted / 10.0**power
        return Series(name, *points, own_colour, "points", size=size, hints=hints)

    series += [dots("PLS", pls, SKY).hollow(), dots(table.columns[1], ours, colour)]
    return Chart(x, y, series, width, 190, shortened(target, 36))


def _power_of_thousand(values: Floats) -> int:
    largest = float(np.abs(np.nan_to_num(values)).max()) or 1
    return 0 if 0.01 <= largest < 1e5 else 3 * math.floor(math.log10(largest) / 3)


def _in_power(name: str, power: int) -> str:
    return f"{name} (× {power_of_ten_text(power)})" if power else name


def _hints(samples: Mode, name: str, measured: Floats, predicted: Floats) -> list[str]:
    if samples.size > _MAX_HINTS:
        return []
    return [
        f"{shortened(samples.slice_name(row), 60)}\n"
        f"measured {value_text(measured[row])}, {name} {value_text(predicted[row])}"
        for row in range(samples.size)
    ]


def new_samples(model: Calibration, new: ArrayLike, *, refit: bool = False) -> Figure:
    """List the predictions for new samples in a table, with the flagged ones first.

    Parameters
    ----------
    model : Calibration
    new, refit
        As in `Calibration.predict`.

    Returns
    -------
    Figure
        It has up to 200 rows.

    Examples
    --------
    >>> model = tnviz.calibrate(tnviz.load_bundled("mixtures"), 3, target="dye A")
    >>> figure = tnviz.plot.new_samples(model, tnviz.load_bundled("new mixtures"))
    """
    table = instance_of("model", model, Calibration).predict(new, refit=refit)
    samples = Modes.of(table)[0]
    scores = list(model.coefficients.columns[:-1])
    powers = {target: _power_of_thousand(table[target].to_numpy()) for target in model.targets}
    headings = [_in_power(shortened(target, 28), power) for target, power in powers.items()]
    headings = ["Flag", *headings, "Residual", "Leverage", *map(capitalised, scores)]
    records = table.to_dict("records")
    order = flagged_first(table)[:MAX_ROWS].tolist()
    rows = []
    for position in order:
        record = records[position]
        texts = [
            capitalised(record["reason"]) or "None",
            *(_with_interval(record, target, 10.0**power) for target, power in powers.items()),
            *(_rounded(record[name]) for name in ("residual", "leverage", *scores)),
        ]
        tint = RUST if record["flagged"] else None
        rows.append([Cell(text, tint, pick=position) for text in texts])
    labels = [
        Cell(shortened(samples.texts[row], 32), hint=samples.slice_name(row), pick=row)
        for row in order
    ]
    columns = [Cell(heading) for heading in headings]
    sheet = Sheet(columns, labels, rows, "The predictions for the new samples")
    return column("stack predictions-table", sheet, remark(_reading(model, len(table))))


def flagged_first(table: Any) -> Indices:
    """Order the rows of `Calibration.predict`: the flagged ones, and then the rest as they came."""
    return np.argsort(~table["flagged"].to_numpy(), kind="stable")


def _reading(model: Calibration, count: int) -> str:
    limits = model.limits
    sentences = [
        f"A sample is flagged if its residual exceeds {_rounded(limits['residual'])} or its "
        f"leverage exceeds {_rounded(limits['leverage'])}."
    ]
    if model.validation["samples"].any():
        sentences.append(f"Samples that are not flagged get a {COVERAGE:.0%} prediction interval.")
    if count > MAX_ROWS:
        sentences.append(f"These are the first {MAX_ROWS} of {count:,} samples.")
    return " ".join(sentences)


def _with_interval(record: dict[str, Any], target: str, unit: float) -> str:
    """Write a prediction to the second digit of its margin."""
    predicted = record[target] / unit
    margin = record[f"{target} high"] / unit - predicted
    if record["flagged"] or not margin > 0:
        return _rounded(predicted)
    decimals = min(max(1 - math.floor(math.log10(margin)), 0), 6)
    return number_text(predicted, f"z,.{decimals}f") + f" ± {margin:,.{decimals}f}"


def _rounded(value: float) -> str:
    return "" if np.isnan(value) else number_text(float(f"{value:.3g}"), "z,g")


def new_sample(model: Calibration, new: ArrayLike, label: object, *, refit: bool = False) -> Figure:
    """Chart one new sample's data, the model of it, and the residual.

    Parameters
    ----------
    model : Calibration
    new, refit
        As in `Calibration.predict`.
    label : str or number
        The sample's label, or in a plain array its position from 0.

    Returns
    -------
    Figure
        The values are masked, centred and scaled as the model takes them. A peak in the residual
        is something that the training samples lacked.

    Examples
    --------
    >>> model = tnviz.calibrate(tnviz.load_bundled("mixtures"), 3)
    >>> figure = tnviz.plot.new_sample(model, tnviz.load_bundled("new mixtures"), "n4")
    """
    prepared = instance_of("model", model, Calibration).prepare(new)
    modes = Modes.of(prepared)
    along = modes.number(model.sample_mode)
    position = modes[along].position(label)
    sample = prepared.isel({model.sample_mode: [position]})
    rebuilt = model.reconstruct(sample, refit=refit)
    name = capitalised(modes[along].slice_name(position))
    colour = METHODS[model.method].fit.colour
    data = sample.values.squeeze(along)
    title = f"{shortened(name, 28)}, as prepared" if modes.preparation else shortened(name, 40)
    return data_and_model(data, rebuilt.values.squeeze(along), model.modes, name, colour, title)
