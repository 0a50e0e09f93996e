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
_LOOKS = {
    "published": Series("published", (), (), INK, "rings", variant=2, size=10),
    "measured ± sd": Series("measured", (), (), INK, "points", size=10),
}


def paper_table(
    run: Reproduction, name: str = "published", *, links: Mapping[Trial, str] | None = None
) -> Figure:
    """Show the "published" table below a dot plot of it, or the "baselines" or the "tuned" one.

    `links` makes each trial's cell a link to that address.
    """
    paper = instance_of("run", run, Reproduction).paper
    shown = paper.tables[TABLES.index(one_of("name", name, TABLES))]
    done = (each for each in shown.cells if run.accuracies.get(each.trial))
    spreads = {each: Spread.of(run.accuracies[each.trial]) for each in done}

    def entry(each: Cell) -> Group:
        means = {c: round(s.mean, 1) for c, s in spreads.items() if c.column == each.column}
        is_best = name != "published" and each in means and means[each] == max(means.values())
        figure = bold(spreads[each].text().replace("± ", "±\xa0") if each in spreads else "…")
        detail = f"published {each.published:g}" if each.published else ""
        content = column("", figure, Text(each.trial.summary if name == "tuned" else detail))
        hint = f"Open in Classify: {each.trial.features.label}; {each.trial.summary}"
        link = {"href": links[each.trial], "title": hint} if links else {}
        return cell(replace(content, tag="a", html=link), css="best" * is_best)

    rows = []
    for title in shown.rows:
        cells = [shown[title, each] for each in shown.columns]
        symbol = series_of(cells[0].trial.features)
        rows.append([cell(row("name", symbol, title), header="row"), *map(entry, cells)])
    header = [cell(), *(cell(bold(title), header="col") for title in shown.columns)]
    if name != "published":
        return table("results", header, *rows)
    key = legend([replace(each, name=word) for word, each in _LOOKS.items()], toggles=False)
    plots = _dot_plots(shown, spreads)
    return column("stack", key, table("results published", header, plots, *rows))


def findings(run: Reproduction) -> Figure:
    """List the paper's claims, each with its verdict and the evidence for it."""
    items, paper = [], instance_of("run", run, Reproduction).paper
    for verdict, claim, evidence in paper.findings(run.accuracies):
        mark, colour = _MARKS.get(verdict, ("?", GREY))
        text = line("", bold(claim), " ", evidence.replace(" ± ", "\xa0±\xa0"))
        items.append(column("finding", line("badge", f"{mark} {verdict}", colour=colour), text))
    return column("stack", *items)


def _dot_plots(shown: Table, spreads: Mapping[Cell, Spread]) -> list[Group]:
    """Give the row of charts that stands above the table's columns, after their shared scale."""
    figures = [each.published or 0 for each in shown.cells]
    figures += [mean + side * (sd or 0) for mean, sd in spreads.values() for side in (-1, 1)]
    y = Axis.of_accuracy("Test accuracy (%)", [f for f in figures if f >= _LOWEST_PLOTTED], 7)
    x = Axis("", 0, 1, {}, is_labelled=False)
    cells = [cell(Chart(x, y, [], 52, 235, is_static=True), css="plots")]
    y = replace(y, is_labelled=False)
    for title in shown.columns:
        series = []
        for name, left in zip(shown.rows, np.linspace(0.24, 0.76, len(shown.rows)), strict=True):
            own = shown[name, title]
            colour = series_of(own.trial.features).colour
            found = [Spread(own.published or 0, None), *filter(None, [spreads.get(own)])]
            for (mean, sd), look, side in zip(found, _LOOKS.values(), (-1, 1), strict=False):
                hint, bar = f"{name}, {title}: {look.name} {mean:.2f}", [sd] if sd else None
                mark = replace(look, x=[left + 0.06 * side], y=[mean], spread=bar, hints=[hint])
                if mean < y.start:
                    edge = [left + 0.17 * side], [y.start]
                    mark = Series("", *edge, style="text", hints=[f"↓{mean:.3g}"])
                series.append(replace(mark, colour=colour))
        cells.append(cell(Chart(x, y, series, 138, 235, is_static=True, css="strip"), css="plots"))
    return cells
