"""The chosen methods' fits in columns, and their error against parameters."""

import math
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.compare.comparison import Comparison, fit_row
from tnviz.app.pages.compare.settings import RANKS
from tnviz.app.runtime.waiting import run_next
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, section
from tnviz.app.widgets.fitting import fits_so_far, fitted, preview
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import TimedFit, chart_budgets
from tnviz.plot.fits import coinciding
from tnviz.scripts.calls import Call, Step, Variable
from tnviz.scripts.steps import fitting, fitting_each

_CHART = "Error against parameters"


def show(comparison: Comparison) -> None:
    tensor = comparison.plane.tensor
    specs = list(comparison.specs.values())
    if not specs:
        st.info(" ".join([*comparison.unsupported.values(), "Choose a method in the sidebar."]))
        return
    results = [preview(tensor, spec) for spec in specs]
    fits = Variable(
        "fits",
        [fitting(comparison.x, spec) for spec in specs],
        value=[result.fit for result in results],
        then='print(*fits, sep="\\n")',
    )
    seconds = [result.seconds for result in results]
    columns = Call(plot.compare, comparison.recorded_plane, fits, budget=comparison.budget)
    timed = partial(plot.compare, seconds=seconds)
    show_figure("columns", "Fits and residuals", columns.using(timed))
    if any(map(math.isnan, seconds)):  # finish the fits while their previews are on show
        for spec in specs:
            fitted(tensor, spec)
        st.rerun()
    comparison.warn_of_divergence(fits.value)
    st.caption(_how_to_read(comparison))

    budgets = chart_budgets(tensor.shape)
    tried, pending = fits_so_far(tensor, list(comparison.specs), budgets, comparison.penalised)
    _show_chart(_recorded_others(comparison, tried), fits)
    comparison.show_downloads(_downloads(results, tried, len(pending)))
    state = f"Trying a budget of {pending[0].args[2]:,}" if pending else "Tried every budget"
    st.progress(1 - len(pending) / (len(budgets) * len(specs)), state)
    if pending:
        run_next(pending, st.empty())


def _how_to_read(comparison: Comparison) -> str:
    plane = comparison.plane
    sentences = [
        "Each fit is shown above its residual (the data minus the fit). "
        f"{escaped(plane.directions)}",
        f"The error is measured over {comparison.selected.whole}.",
        *(METHODS[name].remark for name in comparison.specs),
        *comparison.unsupported.values(),
    ]
    if plane.tensor.n_missing:
        sentences.append(f"Missing entries ({plane.tensor.n_missing:,}) are hatched where shown.")
    return " ".join(filter(None, sentences))


def _recorded_others(comparison: Comparison, tried: list[TimedFit]) -> Variable[list[Fit]]:
    """Record the chart's fits, with a loop for each method."""
    lines = ["others = []  # each method's best ranks within a range of budgets"]
    loops = {}
    for name in comparison.specs:
        if specs := [result.spec for result in tried if result.spec.method == name]:
            lines.append(f"others += ${name}")
            loops[name] = fitting_each(comparison.x, specs)
    return Step("\n".join(lines), **loops).defines("others", [result.fit for result in tried])


def _show_chart(others: Variable[list[Fit]], fits: Variable[list[Fit]]) -> None:
    def use_ranks(position: int) -> None:
        plotted = [*others.value, *fits.value]
        for fit in coinciding(plotted, plotted[position % len(plotted)]):
            RANKS[fit.name].write(fit.model_ranks)

    section(
        _CHART,
        "Lower and further left is better. Rings mark the fits above. Click a point to refit with "
        "its ranks. Drag to zoom, and double-click to zoom out.",
    )
    chart = Call(plot.error_vs_size, others, marked=fits)
    show_figure("frontier", _CHART, chart, on_pick=use_ranks)


def _downloads(results: list[TimedFit], tried: list[TimedFit], unfinished: int) -> Downloads:
    def arrays() -> Arrays:
        return {name: values for result in results for name, values in result.fit.arrays.items()}

    def rows() -> Rows:
        for result in results:
            yield {"shown_in": "columns", **fit_row(result), "seconds": result.seconds}
        for result in tried:
            yield {"shown_in": "chart", **fit_row(result)}

    contents = "Every method's factors and core"
    return Downloads(arrays, contents, rows, unfinished=unfinished, unfinished_figure=_CHART)
