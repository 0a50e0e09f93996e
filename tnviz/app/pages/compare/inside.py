"""One fit, taken apart."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz.app.pages.compare.comparison import Comparison, fit_row
from tnviz.app.pages.compare.settings import FIRST_COLUMN, N_COLUMNS
from tnviz.app.saving.downloads import Downloads, Rows
from tnviz.app.settings.kinds import keywords
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import literal, section
from tnviz.app.widgets.fitting import fitted
from tnviz.decompositions.base.fit import Fit
from tnviz.experiments.budget import FitSpec
from tnviz.plot.inside_fit import colourable
from tnviz.scripts.calls import Call, Variable
from tnviz.scripts.steps import fitting


def show(comparison: Comparison, spec: FitSpec) -> None:
    plane = comparison.plane
    result = fitted(plane.tensor, spec)
    fit = result.fit
    recorded = Variable("fit", fitting(comparison.x, spec), value=fit, then="print(fit)")
    comparison.warn_of_divergence([fit])
    where = f"shown at {literal(plane.name)} and " if plane.name else ""
    section(
        "Terms, strongest first",
        f"{fit.term_meaning} Each term is {where}scaled to ±1. Norms are given relative to the "
        "tensor's norm.",
    )
    show_figure("terms", "The terms", Call(plot.terms, comparison.recorded_plane, recorded))

    _show_factors(recorded, comparison.modes)

    if fit.diagonal:
        reading = (
            "The core is zero off its diagonal, so terms do not mix. Each term has the same "
            "colour as above."
        )
    else:
        reading = (
            "Up to six slices are shown. The colour scale clips the largest 3% of entries, so "
            "that smaller entries are visible."
        )
    section("The core", reading)
    show_figure("core", "The core", Call(plot.core, recorded, modes=comparison.modes))

    def rows() -> Rows:
        norms = fit.strengths / plane.tensor.norm
        return ({"term": term, "norm": norm} for term, norm in enumerate(norms, start=1))

    contents = "This fit's factors and core"
    comparison.show_downloads(
        Downloads(lambda: fit.arrays, contents, rows, settings=fit_row(result))
    )


def _show_factors(recorded: Variable[Fit], modes: Variable[tuple[str, ...]]) -> None:
    fit = recorded.value
    label = "From term" if fit.diagonal else FIRST_COLUMN.label
    first = replace(FIRST_COLUMN, label=label, maximum=colourable(fit))
    count = replace(N_COLUMNS, maximum=colourable(fit))
    title, left, right = st.columns((2, 1, 1), vertical_alignment="bottom")
    with title:
        reading = _how_to_read_factors(fit, modes.value)
        section(
            "Factor vectors", f"Each line, or row of dots, is one column of a factor. {reading}"
        )
    with left:
        first.show()
    with right:
        count.show()
    vectors = Call(plot.factors, recorded, modes=modes, **keywords(first, count))
    show_figure("vectors", "The factor vectors", vectors)


def _how_to_read_factors(fit: Fit, modes: tuple[str, ...]) -> str:
    if not fit.diagonal:
        return "Colours only tell apart the columns within each factor."
    scale = "Each column has norm 1, and the core carries the scale."
    if fit.labelled_modes:
        has_every_mode = len(fit.vectors) == len(modes)
        carrier = modes[fit.modes.number(None) if has_every_mode else -1]
        scale = f"The columns along {literal(carrier)} carry the scale, and the others have norm 1."
    return f"{scale} Each term has the same colour in every panel."
