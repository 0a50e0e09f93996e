"""One fit, taken apart."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.compare.settings import CompareSettings, fit_row, warn_of_divergence
from tnviz.app.saving.downloads import Downloads, Rows
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import literal, section
from tnviz.experiments.budget import FitSpec, fitted
from tnviz.plot.inside_fit import DEFAULT_COUNT, colourable
from tnviz.scripts.lines import call, fitting


def show(settings: CompareSettings, spec: FitSpec) -> None:
    plane, modes = settings.plane, settings.plane.tensor.modes.names
    fit = (result := fitted(plane.tensor, spec)).fit
    warn_of_divergence(settings, [fit])
    where = f"shown at {literal(plane.name)} and " if plane.name else ""
    section(
        "Terms, strongest first",
        f"{fit.term_meaning} Each is {where}scaled to ±1; its norm is relative to the tensor's.",
    )
    show_figure("terms", "The terms", partial(plot.terms, plane, fit))

    title, left, right = st.columns((2, 1, 1), vertical_alignment="bottom")
    unit, most = "term" if fit.diagonal else "column", colourable(fit)
    with title:
        reading = "The colours number each factor's own columns."
        if fit.diagonal:
            reading = "Each has norm 1, and the core has the scale."
            if fit.labelled_modes:
                carrier = modes[fit.modes.number(None) if len(fit.vectors) == len(modes) else -1]
                reading = f"Those along {literal(carrier)} have the scale, and the others norm 1."
            reading += " A colour is one term in every panel."
        section(
            "Factor vectors", f"Each line, or row of dots, is one column of a factor. {reading}"
        )
    with left:
        first = controls.slider("column", f"From {unit}", 1, 1, most, None)
    with right:
        count = controls.slider(
            "columns", "In colour", DEFAULT_COUNT, 1, most, "The rest are grey."
        )
    vectors = partial(plot.factors, fit, modes=modes, first=first, count=count)
    show_figure("vectors", "The factor vectors", vectors)

    slices = "Up to six slices. The largest 3% of entries are clipped, so that the rest show."
    diagonal = "It is zero off its diagonal, so terms do not mix. Each has its colour from above."
    section("The core", diagonal if fit.diagonal else slices)
    show_figure("core", "The core", partial(plot.core, fit, modes=modes))

    def rows() -> Rows:
        norms = fit.strengths / plane.tensor.norm
        return ({"term": at, "norm": norm} for at, norm in enumerate(norms, start=1))

    figures = [
        "tnviz.plot.terms(plane, fit)",
        call("tnviz.plot.factors", "fit", "modes=modes", first=first, count=count),
        "tnviz.plot.core(fit, modes=modes)",
    ]
    script = settings.script([f"fit = {fitting(spec)}\nprint(fit)"], figures)
    contents = "This fit's factors and core"
    settings.show_downloads(
        Downloads(lambda: fit.arrays, contents, rows, lambda: script, fit_row(result))
    )
