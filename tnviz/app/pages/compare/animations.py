"""The two animations: a rising rank, and a fit sweep by sweep."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from tnviz import plot
from tnviz.app.pages.compare.comparison import Comparison
from tnviz.app.pages.compare.settings import FRAME
from tnviz.app.saving.downloads import Downloads, Rows
from tnviz.app.widgets.animation import show_animation
from tnviz.app.widgets.fitting import fitted
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec, rising_specs
from tnviz.plot.spec.kinds import Chart
from tnviz.scripts.calls import Call, Variable
from tnviz.scripts.steps import fitting_each


def show_rising(comparison: Comparison, spec: FitSpec) -> None:
    tensor = comparison.plane.tensor
    specs = rising_specs(spec, tensor.shape)
    fits = [fitted(tensor, step).fit for step in specs]
    recorded = Variable("fits", fitting_each(comparison.x, specs), value=fits)
    rising = Call(plot.rising_rank, comparison.recorded_plane, recorded)
    show_animation("animation", rising, FRAME)
    if len(fits) == 1:
        st.caption("This fit has rank 1, so there is nothing to animate. Raise the budget first.")
    else:
        st.caption(
            "Each step is a separate fit, from rank 1 up to the sidebar's ranks "
            f"({fits[-1].ranks_text}). The error is measured over {comparison.selected.whole}."
        )
    rows = [{"ranks": fit.model_ranks, "error": fit.error} for fit in fits]
    _show_downloads(comparison, spec, [fit.error for fit in fits], rows)


def show_replay(comparison: Comparison, spec: FitSpec) -> None:
    function = METHODS[spec.method].function
    replay = Call(plot.replay, comparison.recorded_plane, function, **spec.arguments)
    animation = show_animation("animation", replay, FRAME)
    curve = next(animation.find(Chart)).series[0]
    errors = np.asarray(curve.y).tolist()
    if len(errors) == 1:
        st.caption("This fit is computed in one pass, so there is little to replay.")
    else:
        st.caption(
            f"A sweep updates every factor once, and this fit takes {len(errors)} sweeps. The "
            f"curve shows every sweep, and the slider lets you view {len(animation.steps)} of the "
            "sweeps."
        )
    rows = [
        {"sweep": sweep, "ranks": spec.ranks, "error": error}
        for sweep, error in enumerate(errors, start=1)
    ]
    _show_downloads(comparison, spec, errors, rows)


def _show_downloads(
    comparison: Comparison, spec: FitSpec, errors: Sequence[float], rows: Rows
) -> None:
    downloads = Downloads(
        lambda: {**fitted(comparison.plane.tensor, spec).fit.arrays, "errors": errors},
        "The last fit's factors, and the errors",
        lambda: rows,
        settings={"method": METHODS[spec.method].label, "ridge": spec.ridge},
    )
    comparison.show_downloads(downloads)
