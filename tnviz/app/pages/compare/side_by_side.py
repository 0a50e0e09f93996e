"""The chosen methods' fits in columns, and their error against parameters."""

import math
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.compare.settings import CompareSettings, fit_row, warn_of_divergence
from tnviz.app.runtime.waiting import run_next
from tnviz.app.saving.downloads import Downloads, Rows
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, section
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import TimedFit, chart_budgets, fits_so_far, fitted, preview
from tnviz.plot.fits import coinciding
from tnviz.scripts.lines import Script, fitting, fitting_each, lines, listing

_CHART = "Error against parameters"


def show(settings: CompareSettings) -> None:
    tensor = settings.plane.tensor
    results = [preview(tensor, spec) for spec in settings.specs.values()]
    if not results:
        st.info(" ".join([*settings.unsupported.values(), "Choose a method in the sidebar."]))
        return
    fits, seconds = [each.fit for each in results], [each.seconds for each in results]
    columns = partial(plot.compare, settings.plane, fits, budget=settings.budget, seconds=seconds)
    show_figure("columns", "Fits and residuals", columns)
    if any(map(math.isnan, seconds)):  # finish the fits while their previews are on show
        for spec in settings.specs.values():
            fitted(tensor, spec)
        st.rerun()
    warn_of_divergence(settings, fits)
    st.caption(_how_to_read(settings))

    budgets = chart_budgets(tensor.shape)
    # By method, since a click reports a position, and the script lists them so.
    tried, pending = fits_so_far(tensor, list(settings.specs), budgets, settings.penalised)
    others = [each.fit for each in tried]

    def use_ranks(at: int) -> None:
        plotted = [*others, *fits]
        for fit in coinciding(plotted, plotted[at % len(plotted)]):
            controls.write_numbers(fit.name, fit.model_ranks)

    section(
        _CHART,
        "Lower and further left is better. Rings mark the fits above; click a point to use its "
        "ranks there. Drag to zoom, and double-click to return.",
    )
    chart = partial(plot.error_vs_size, others, marked=fits)
    show_figure("frontier", _CHART, chart, on_pick=use_ranks)
    settings.show_downloads(_downloads(settings, results, tried, len(pending)))
    state = f"Trying a budget of {pending[0].args[2]:,}" if pending else "Tried every budget"
    st.progress(1 - len(pending) / (len(budgets) * len(settings.specs)), state)
    if pending:
        run_next(pending, st.empty())


def _how_to_read(settings: CompareSettings) -> str:
    tensor = settings.plane.tensor
    sentences = [
        f"Above is each fit and below what it misses. {escaped(settings.plane.directions)}",
        f"The error is over {settings.selected.whole}.",
        *(METHODS[name].remark for name in settings.specs),
        *settings.unsupported.values(),
        f"{tensor.n_missing:,} entries are missing, and hatched where shown."
        * bool(tensor.n_missing),
    ]
    return " ".join(filter(None, sentences))


def _downloads(
    settings: CompareSettings, results: list[TimedFit], tried: list[TimedFit], unfinished: int
) -> Downloads:
    def rows() -> Rows:
        yield from ({"shown_in": "columns", **fit_row(r), "seconds": r.seconds} for r in results)
        yield from ({"shown_in": "chart", **fit_row(each)} for each in tried)

    def script() -> Script:
        own = [[r.spec for r in tried if r.spec.method == name] for name in settings.specs]
        loops = (f"others += {fitting_each(specs)}" for specs in own if specs)
        steps = [
            lines(f"fits = {listing(fitting(r.spec) for r in results)}", 'print(*fits, sep="\\n")'),
            lines("others = []  # each method's best ranks within a range of budgets", *loops),
        ]
        columns = f"tnviz.plot.compare(plane, fits, budget={settings.budget})"
        return settings.script(steps, [columns, "tnviz.plot.error_vs_size(others, marked=fits)"])

    return Downloads(
        lambda: {name: values for each in results for name, values in each.fit.arrays.items()},
        "Every method's factors and core",
        rows,
        script,
        unfinished=unfinished,
        unfinished_figure=_CHART,
    )
