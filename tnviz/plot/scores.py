"""The accuracies of several kinds of features, from `tnviz.evaluate`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.palette import FEATURE_METHODS, GREY, INK
from tnviz._support.validation import instance_of
from tnviz._support.wording import number_text
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.summary import Gain
from tnviz.experiments.trials import Features
from tnviz.features.catalogue import BASELINE, FEATURES, FLAT
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Group, Series, Text
from tnviz.plot.spec.layout import bold, button, charts, column, row

Results = Evaluation | Mapping[str, Evaluation] | Sequence[Evaluation]


def series_of(features: Features, x: Any = (), y: Any = (), **options: Any) -> Series:
    """Make a series in the look of a kind of features: its method's colour, its output's dashes."""
    kind = FEATURES[features.kind]
    colour = FEATURE_METHODS[FLAT if features.name == FLAT else kind.method]
    dashes: Any = {"common": "dash", "weights": "dot"}.get(kind.output or "", "solid")
    return replace(Series(features.label, x, y, colour, dashes=dashes), **options)


def named(results: Results) -> dict[str, Evaluation]:
    """Name listed results by their features. Those in a dict keep their keys."""
    given = results.values() if isinstance(results, Mapping) else results
    listed = list(given) if isinstance(given, Iterable) else [given]
    features = [instance_of("each result", result, Evaluation).trial.features for result in listed]
    names = list(map(str, results)) if isinstance(results, Mapping) else _names_of(features)
    if not names or len(set(names)) < len(names):
        raise InputError(
            "results must be a dict, or a list of results that each use different features."
        )
    return dict(zip(names, listed, strict=True))


def _names_of(rows: Sequence[Features]) -> list[str]:
    """Give the features' labels, with the ranks of those that share one."""
    uses = Counter(features.label for features in rows)
    return [
        f"{features.label} {features.ranks}" if uses[features.label] > 1 else features.label
        for features in rows
    ]


def accuracies(results: Results) -> Figure:
    """Compare the test accuracy, number of features and time of several results.

    Parameters
    ----------
    results : list or dict of Evaluation
        Results of `tnviz.evaluate`. The keys of a dict name them. In a list, their features or
        ranks must differ.

    Returns
    -------
    Figure
        Each result has a row, with a dot for each split and a line at the mean. If one result has
        `features="raw"`, the others show their difference from it on the same splits. A filled dot
        means that the 95% interval of that difference excludes zero. If the classes are unbalanced,
        each row also gives its balanced accuracy, and a last row shows the accuracy of always
        predicting the commonest class.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> raw = tnviz.evaluate(samples, "raw", classifier="1-nn", repeats=3)
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> figure = tnviz.plot.accuracies([raw, result])
    """
    rows = named(results)
    baselines = (result for result in rows.values() if result.trial.features.name == BASELINE)
    raw = next(baselines, None)
    gains = _gains(rows, raw) if raw else {}
    longest = max(rows.values(), key=lambda result: len(result.outcomes))
    guesses = [longest.commonest_class] if longest.is_unbalanced else []
    scores = np.concatenate([result.accuracies for result in (*rows.values(), *guesses)])
    accuracy = Axis.of_accuracy("Per cent; a dot for each split", scores)
    reaches = [abs(gain.mean) + (gain.margin or 0) for gain in gains.values()]
    reach = min(max([1, *reaches]), 100)
    difference = Axis.spanning("Points, with the 95% interval", (-reach, reach))

    lines: list[Figure] = []
    for position, (name, result) in enumerate(rows.items()):
        symbol = series_of(result.trial.features, name="")
        cells: list[Figure | None] = [row("name", symbol, bold(name))]
        cells += _accuracy(accuracy, name, result, symbol.colour)
        cells += _gain(difference, name, gains.get(name), symbol.colour) if raw else [None, None]
        cells += _costs(result)
        lines.append(button(position, None, row("", *cells)))
    for guess in guesses:
        name = "The commonest class"
        lines.append(row("guess", row("name", name), *_accuracy(accuracy, name, guess, GREY)))
    titles = row(
        "titles",
        None,
        None,
        Text("Test accuracy"),
        None,
        Text(f"Difference from {raw.trial.features.label.lower()}" if raw else ""),
        Text("Features"),
        Text("Time"),
    )
    scales = [_strip(accuracy, "", []), None, _strip(difference, "", []) if raw else None]
    return Group("table", [titles, *lines, row("axis-labels", None, None, *scales)], "scoreboard")


def _gains(rows: Mapping[str, Evaluation], raw: Evaluation) -> dict[str, Gain]:
    """Compare with raw pixels each row that has finished some of the same splits."""
    return {
        name: result.gain(raw)
        for name, result in rows.items()
        if result is not raw and result.outcomes and raw.outcomes and result.has_splits_of(raw)
    }


def _costs(result: Evaluation) -> list[Figure]:
    if not result.outcomes:
        return []
    seconds = median(outcome.seconds for outcome in result.outcomes)
    return [Text(f"{result.n_features:,}", css="amount"), Text(f"{seconds:.2f} s", css="amount")]


def accuracy_curves(
    curves: Sequence[Mapping[int, Evaluation]], title: str, *, marked: int | None = None
) -> Figure:
    """Chart test accuracy against a rank, or against the strength of a perturbation.

    Parameters
    ----------
    curves : list of dict
        Each dict maps the values of the setting to an `Evaluation`, as `tnviz.sweep` gives it.
    title : str
        The name of the setting, for the horizontal axis.
    marked : int, optional
        A value to shade.

    Returns
    -------
    Figure
        Each point is the mean over the splits, with a bar of one standard deviation each way. The
        values are evenly spaced along the axis. Features that the setting does not affect are drawn
        as a level line.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> curve = tnviz.sweep(result, "noise", [0, 50])
    >>> figure = tnviz.plot.accuracy_curves([curve], "Noise (%)")
    """
    if not curves or not all(isinstance(curve, Mapping) and curve for curve in curves):
        raise InputError("curves must be a list of dicts, each with a result for every value.")
    values = sorted({value for curve in curves for value in curve})
    series = []
    ends = []
    for curve in curves:
        picks = sorted(curve)
        results = [instance_of("each result", curve[value], Evaluation) for value in picks]
        # A line across values that are still running would claim to know them.
        means = np.array([result.spread.mean if result.outcomes else np.nan for result in results])
        sds = np.array([(result.spread.sd or 0) if result.outcomes else 0 for result in results])
        ends += [end for end in (*(means - sds), *(means + sds)) if not np.isnan(end)]
        features = results[0].trial.features
        hints = []
        for value, mean in zip(picks, means, strict=True):
            reading = "still running" if np.isnan(mean) else f"{mean:.1f}%"
            hints.append(f"{features.label} at {value}: {reading}")
        places = [values.index(value) for value in picks]
        line = series_of(features, places, means, hints=hints, picks=picks)
        is_level = len(results) > 1 and len({result.trial for result in results}) == 1
        series.append(line if is_level else replace(line, style="curve", spread=sds))
    x = Axis.of_names(title, [number_text(value, "g") for value in values])
    shaded = (values.index(marked),) if marked in values else ()
    y = Axis.of_accuracy("Test accuracy (%)", ends)
    return charts(Chart(x, y, series, 560, 215, highlight=shaded))


def _accuracy(axis: Axis, name: str, result: Evaluation, colour: str) -> list[Figure]:
    if not result.outcomes:
        return [_reading("…"), _strip(axis, name, [])]
    mean, sd = result.spread
    scores = result.accuracies
    # Spread in height, so that splits of equal accuracy do not hide one another.
    heights = 0.56 * ((0.5 + 0.618 * np.arange(len(scores))) % 1 - 0.5)
    hints = [f"Split {number}: {score:.1f}%" for number, score in enumerate(scores, start=1)]
    dots = Series("", scores, heights, colour, "points", size=7, opacity=0.6, hints=hints)
    strip = _strip(axis, name, [dots, Series("", [mean] * 2, (-0.38, 0.38), INK)])
    details = [] if sd is None else [f"sd {sd:.1f}"]
    if result.is_unbalanced:
        details.append(f"balanced {result.balanced_accuracies.mean():.1f}")
    return [_reading(f"{mean:.1f}%", "; ".join(details)), strip]


def _gain(axis: Axis, name: str, gain: Gain | None, colour: str) -> list[Figure]:
    zero = Series("", (0, 0), (-0.5, 0.5), GREY)
    if gain is None:
        return [_reading(""), _strip(axis, name, [zero])]
    ends = np.clip(gain.mean + np.array([-1, 1]) * (gain.margin or 0), axis.start, axis.end)
    style: Any = "points" if gain.is_clear else "rings"
    dot = Series("", [gain.mean], [0], colour, style, size=10, hints=[gain.text()])
    strip = _strip(axis, name, [zero, Series("", ends, (0, 0), colour), dot])
    return [_reading(gain.text(), f"ahead in {gain.wins} of {gain.count}"), strip]


def _reading(value: str, detail: str = "") -> Figure:
    return column("figure", bold(value), Text(detail))


def _strip(axis: Axis, name: str, series: list[Series]) -> Chart:
    """Chart one row along the axis. The strip without a name carries the labels for all."""
    x = replace(axis, is_labelled=not name)
    y = replace(Axis.of_names("", [name]), is_labelled=False)
    return Chart(x, y, series, 200, 38 if name else 1, is_static=True, css="strip")
