"""A paper's tables beside our measurements, from `tnviz.reproduce`."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tnviz._support.palette import BLUE, GREY, INK, ORANGE, RUST
from tnviz._support.validation import instance_of, one_of
from tnviz.experiments.papers.claims import Verdict
from tnviz.experiments.papers.reproduction import Reproduction
from tnviz.experiments.papers.tables import Cell, Table
from tnviz.experiments.summary import Spread
from tnviz.experiments.trials import Trial
from tnviz.plot.scores import series_of
from tnviz.plot.spec.axes import Axis
from tnviz.plot.spec.figure import Figure
from tnviz.plot.spec.kinds import Chart, Group, Series, Text
from tnviz.plot.spec.layout import bold, cell, column, legend, line, row, table

TABLES = ("published", "baselines", "tuned")
# One figure near chance would squeeze all the others together, so it is written at the edge.
_LOWEST_PLOTTED = 50
_MARKS = {Verdict.HOLDS: ("✓", BLUE), Verdict.IN_PART: ("◐", ORANGE), Verdict.FAILS: ("✗", RUST)}
_PUBLISHED = Series("published", (), (), INK, "rings", variant=2, size=10)
_MEASURED = Series("measured", (), (), INK, "points", size=10)


def paper_table(
    run: Reproduction, name: str = "published", *, links: Mapping[Trial, str] | None = None
) -> Figure:
    """Show one table of a paper's reproduction.

    Parameters
    ----------
    run : Reproduction
        A result of `tnviz.reproduce`.
    name : {"published", "baselines", "tuned"}, default "published"
        The paper's own table, the fair baselines that tnviz adds, or the best settings that tuning
        found.
    links : dict, optional
        An address for every `Trial` in the table. Each cell then links to its trial's address.

    Returns
    -------
    Figure
        Each cell has the measured accuracy in per cent, as mean ± sd over the splits. The published
        table has a plot above it, with rings for the published figures and dots for the measured
        ones. The other tables mark the best cell of each column.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> figure = tnviz.plot.paper_table(run, "baselines")  # doctest: +SKIP
    """
    paper = instance_of("run", run, Reproduction).paper
    shown = paper.tables[TABLES.index(one_of("name", name, TABLES))]
    spreads = {
        entry: Spread.of(run.accuracies[entry.trial])
        for entry in shown.cells
        if run.accuracies.get(entry.trial)
    }
    header = [cell(), *(cell(bold(title), header="col") for title in shown.columns)]
    rows = []
    for title in shown.rows:
        entries = [shown[title, heading] for heading in shown.columns]
        symbol = series_of(entries[0].trial.features)
        cells = [_result_cell(entry, name, spreads, links) for entry in entries]
        rows.append([cell(row("name", symbol, title), header="row"), *cells])
    if name != "published":
        return table("results", header, *rows)
    key = legend([_PUBLISHED, replace(_MEASURED, name="measured ± sd")], toggles=False)
    plots = _dot_plots(shown, spreads)
    return column("stack", key, table("results published", header, plots, *rows))


def _result_cell(
    entry: Cell, table_name: str, spreads: Mapping[Cell, Spread], links: Mapping[Trial, str] | None
) -> Group:
    trial = entry.trial
    accuracy = spreads[entry].text().replace("± ", "±\xa0") if entry in spreads else "…"
    if table_name == "tuned":
        detail = trial.summary
    elif entry.published:
        detail = f"published {entry.published:g}"
    else:
        detail = ""
    hint = f"Open in Classify: {trial.features.label}; {trial.summary}"
    link = {"href": links[trial], "title": hint} if links else {}
    content = column("", bold(accuracy), Text(detail), tag="a", html=link)
    is_marked = table_name != "published" and _is_best(entry, spreads)
    return cell(content, css="best" if is_marked else "")


def _is_best(entry: Cell, spreads: Mapping[Cell, Spread]) -> bool:
    """Tell whether no other cell of its column shows a higher mean."""
    means = {
        other: round(spread.mean, 1)
        for other, spread in spreads.items()
        if other.column == entry.column
    }
    return entry in means and means[entry] == max(means.values())


def findings(run: Reproduction) -> Figure:
    """List a paper's claims, each with its verdict and the evidence for it.

    Parameters
    ----------
    run : Reproduction
        A result of `tnviz.reproduce`.

    Returns
    -------
    Figure
        A ± in the evidence is half the 95% interval of a difference. `tnviz.Verdict` says what each
        verdict means.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> figure = tnviz.plot.findings(run)  # doctest: +SKIP
    """
    paper = instance_of("run", run, Reproduction).paper
    items = []
    for verdict, claim, evidence in paper.findings(run.accuracies):
        mark, colour = _MARKS.get(verdict, ("?", GREY))
        text = line("", bold(claim), " ", evidence.replace(" ± ", "\xa0±\xa0"))
        items.append(column("finding", line("badge", f"{mark} {verdict}", colour=colour), text))
    return column("stack", *items)


def _dot_plots(shown: Table, spreads: Mapping[Cell, Spread]) -> list[Group]:
    """Give the row of charts that stands above the table's columns, after their shared scale."""
    accuracies = [entry.published or 0 for entry in shown.cells]
    for mean, sd in spreads.values():
        accuracies += [mean - (sd or 0), mean + (sd or 0)]
    plotted = [accuracy for accuracy in accuracies if accuracy >= _LOWEST_PLOTTED]
    x = Axis("", 0, 1, {}, is_labelled=False)
    y = Axis.of_accuracy("Test accuracy (%)", plotted, 7)
    charts = [Chart(x, y, [], 52, 235, is_static=True)]
    unlabelled = replace(y, is_labelled=False)
    places = np.linspace(0.24, 0.76, len(shown.rows))
    for title in shown.columns:
        series = []
        for name, place in zip(shown.rows, places, strict=True):
            entry = shown[name, title]
            published = Spread(entry.published or 0, None)
            series.append(_dot(entry, _PUBLISHED, published, place, -1, y))
            if entry in spreads:
                series.append(_dot(entry, _MEASURED, spreads[entry], place, 1, y))
        charts.append(Chart(x, unlabelled, series, 138, 235, is_static=True, css="strip"))
    return [cell(chart, css="plots") for chart in charts]


def _dot(entry: Cell, look: Series, spread: Spread, place: float, side: int, y: Axis) -> Series:
    """Mark an accuracy to the left (-1) or right (1) of a place. Below the axis, write it."""
    colour = series_of(entry.trial.features).colour
    mean, sd = spread
    if mean < y.start:
        return Series("", [place + 0.17 * side], [y.start], colour, "text", hints=[f"↓{mean:.3g}"])
    return replace(
        look,
        x=[place + 0.06 * side],
        y=[mean],
        colour=colour,
        spread=[sd] if sd else None,
        hints=[f"{entry.row}, {entry.column}: {look.name} {mean:.2f}"],
    )
