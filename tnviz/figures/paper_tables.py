"""A paper's tables, and the dot plot of published beside measured."""

from collections.abc import Mapping, Sequence

import numpy as np

from tnviz.experiments.papers.claims import Finding, Verdict
from tnviz.experiments.papers.tables import Accuracies, Cell, Table
from tnviz.experiments.summary import Spread
from tnviz.experiments.trials import Trial
from tnviz.figures.axes import Axis
from tnviz.figures.features_style import colour_of, swatch
from tnviz.figures.markup import Markup, div, svg, tag

# One figure near chance would squeeze all the others together, so it is written at the edge.
_LOWEST_PLOTTED = 50
_VERDICT_MARKS = {
    Verdict.HOLDS: "✓",
    Verdict.IN_PART: "◐",
    Verdict.UNCLEAR: "?",
    Verdict.UNTESTED: "?",
    Verdict.FAILS: "✗",
}


def published_board(table: Table, accuracies: Accuracies, links: Mapping[Trial, str]) -> Markup:
    """The dot plot, with each column of it above the same column of the table."""
    spreads = _spreads(table, accuracies)
    figures = [cell.published or 0 for cell in table.cells]
    figures += [s.mean + side * (s.sd or 0) for s in spreads.values() for side in (-1, 1)]
    axis = Axis.of_accuracy("Test accuracy (%)", [f for f in figures if f >= _LOWEST_PLOTTED], 7)
    plots = (
        tag("td", _dot_plot(axis, [table[row, column] for row in table.rows], spreads))
        for column in table.columns
    )
    details = {cell: f"published {cell.published:g}" for cell in table.cells}
    plot_row = tag("tr", tag("td", _scale(axis)), *plots, class_="plots")
    return _table(table, spreads, details, links, plot_row)


def baselines_board(table: Table, accuracies: Accuracies, links: Mapping[Trial, str]) -> Markup:
    return _table(table, _spreads(table, accuracies), {}, links, marks_best=True)


def tuned_board(table: Table, accuracies: Accuracies, links: Mapping[Trial, str]) -> Markup:
    details = {cell: cell.trial.summary for cell in table.cells}
    return _table(table, _spreads(table, accuracies), details, links, marks_best=True)


def findings_board(findings: Sequence[Finding]) -> Markup:
    items = (
        div(
            "finding",
            div(
                f"badge {each.verdict.name.lower()}",
                f"{_VERDICT_MARKS[each.verdict]} {each.verdict}",
            ),
            div("", tag("b", each.statement), " ", each.evidence.replace(" ± ", "\xa0±\xa0")),
        )
        for each in findings
    )
    return div("stack", *items)


def _spreads(table: Table, accuracies: Accuracies) -> dict[Cell, Spread]:
    return {c: Spread.of(accuracies[c.trial]) for c in table.cells if accuracies.get(c.trial)}


def _table(
    table: Table,
    spreads: Mapping[Cell, Spread],
    details: Mapping[Cell, str],
    links: Mapping[Trial, str],
    *above: Markup,
    marks_best: bool = False,
) -> Markup:
    def entry(cell: Cell) -> Markup:
        means = {c: round(s.mean, 1) for c, s in spreads.items() if c.column == cell.column}
        is_best = marks_best and cell in means and means[cell] == max(means.values())
        figure = tag("b", spreads[cell].text().replace("± ", "±\xa0") if cell in spreads else "…")
        hint = f"Open in Classify: {cell.trial.features.label}; {cell.trial.summary}"
        link = tag(
            "a", figure, tag("span", details.get(cell, "")), href=links[cell.trial], title=hint
        )
        return tag("td", link, class_="best" if is_best else None)

    def row(title: str) -> Markup:
        cells = [table[title, column] for column in table.columns]
        name = div("name", swatch(cells[0].trial.features.kind), title)
        return tag("tr", tag("th", name, scope="row"), *map(entry, cells))

    header = tag("tr", tag("td"), *(tag("th", title, scope="col") for title in table.columns))
    return tag("table", header, *above, *map(row, table.rows), class_="results")


def _dot_plot(axis: Axis, cells: Sequence[Cell], spreads: Mapping[Cell, Spread]) -> Markup:
    marks = [
        tag("line", x2="100%", y1=_height(axis, t), y2=_height(axis, t), class_="outline")
        for t in axis.ticks
    ]
    for cell, left in zip(cells, np.linspace(24, 76, len(cells)), strict=True):
        colour, spread = colour_of(cell.trial.features.kind), spreads.get(cell)
        name = f"{cell.row}, {cell.column}"
        figures = [(cell.published or 0, left - 5, _published_mark, "published", "end")]
        if spread:
            figures.append((spread.mean, left + 5, _measured_mark, "measured", "start"))
            if spread.sd and spread.mean >= axis.start:
                x, (y1, y2) = (
                    f"{left + 5:g}%",
                    (_height(axis, spread.mean + d) for d in (-spread.sd, spread.sd)),
                )
                marks.append(tag("line", x1=x, x2=x, y1=y1, y2=y2, stroke=colour, stroke_width=2))
        for value, across, mark, hint, side in figures:
            parts = [tag("title", f"{name}: {hint} {value:.2f}"), mark(colour)]
            if value < axis.start:
                parts[1] = tag("text", f"↓{value:.3g}", y=-8, fill=colour, text_anchor=side)
            marks.append(tag("svg", *parts, x=f"{across:g}%", y=_height(axis, value)))
    description = f"Published and measured accuracy with {cells[0].column}"
    return tag("svg", *marks, class_="plot", role="img", aria_label=description)


def _height(axis: Axis, value: float) -> str:
    return axis.reversed().share(float(np.clip(value, axis.start, axis.end)))


def _published_mark(colour: str) -> Markup:
    return tag("path", d="M0 -6 6 0 0 6 -6 0Z", stroke=colour, stroke_width=2, class_="paper")


def _measured_mark(colour: str) -> Markup:
    return tag("circle", r=5, fill=colour)


def _scale(axis: Axis) -> Markup:
    ticks = (
        tag("text", text, x="100%", y=_height(axis, at), text_anchor="end", class_="faint")
        for at, text in axis.ticks.items()
    )
    title = tag("text", axis.title, transform="translate(-30) rotate(-90)", text_anchor="middle")
    marks = {"published": _published_mark, "measured ± sd": _measured_mark}
    legend = (
        div("item", svg((-8, -8, 16, 16), "", mark("currentColor")), name)
        for name, mark in marks.items()
    )
    return div(
        "scale",
        div("stack", *legend),
        tag(
            "svg", *ticks, tag("svg", title, x="100%", y="50%", class_="axis-title"), class_="plot"
        ),
    )
