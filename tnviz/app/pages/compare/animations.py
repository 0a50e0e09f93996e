"""The two animations: a rising rank, and a fit sweep by sweep."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from tnviz import plot
from tnviz.app.pages.compare.settings import CompareSettings
from tnviz.app.saving.downloads import Downloads, Rows
from tnviz.app.widgets.animation import show_animation
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec, fitted, rising_specs
from tnviz.plot.spec.kinds import Chart
from tnviz.scripts.lines import Script, call, fitting_each, function_name


def show_rising(settings: CompareSettings, spec: FitSpec) -> None:
    tensor = settings.plane.tensor
    specs = rising_specs(spec, tensor.shape)
    fits = [fitted(tensor, each).fit for each in specs]
    show_animation("animation", partial(plot.rising_rank, settings.plane, fits), frame=None)
    if len(fits) == 1:
        st.caption("This fit has rank 1, so there is nothing to drag. Raise the budget first.")
    else:
        st.caption(
            f"Each step is a fit of its own, from rank 1 up to {fits[-1].ranks_text}, "
            f"which the sidebar sets. The error is over {settings.selected.whole}."
        )
    script = settings.script(
        [f"fits = {fitting_each(specs)}"], ["tnviz.plot.rising_rank(plane, fits)"]
    )
    rows = [{"ranks": fit.model_ranks, "error": fit.error} for fit in fits]
    _show_downloads(settings, spec, [fit.error for fit in fits], rows, script)


def show_replay(settings: CompareSettings, spec: FitSpec) -> None:
    replay = partial(plot.replay, settings.plane, METHODS[spec.method].function, **spec.arguments)
    animation = show_animation("animation", replay, frame=None)
    errors = np.asarray(next(animation.find(Chart)).series[0].y).tolist()
    if len(errors) == 1:
        st.caption("There is little to replay: one pass gives this fit.")
    else:
        st.caption(
            f"A sweep updates every factor once, and this fit stops after {len(errors)} of them. "
            f"The curve has them all, and the slider stops at {len(animation.steps)}."
        )
    figure = call("tnviz.plot.replay", "plane", function_name(spec), **spec.arguments)
    rows = [{"sweep": n, "ranks": spec.ranks, "error": e} for n, e in enumerate(errors, start=1)]
    _show_downloads(settings, spec, errors, rows, settings.script([], [figure]))


def _show_downloads(
    settings: CompareSettings, spec: FitSpec, errors: Sequence[float], rows: Rows, script: Script
) -> None:
    downloads = Downloads(
        lambda: {**fitted(settings.plane.tensor, spec).fit.arrays, "errors": errors},
        "The last fit's factors, and the errors",
        lambda: rows,
        lambda: script,
        {"method": METHODS[spec.method].fit.label, "ridge": spec.ridge},
    )
    settings.show_downloads(downloads)
