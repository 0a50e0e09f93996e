"""Step 4: the drawing fitted to a picture, beside the standard decompositions."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz._support.wording import error_text, shape_text
from tnviz.app.pages.draw import editor
from tnviz.app.pages.draw.downloads import CHART, Record
from tnviz.app.pages.draw.picture import Picture, convergence_remark
from tnviz.app.pages.draw.sidebar import choose_picture
from tnviz.app.pages.draw.verdict import RIVALS, verdict
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import run_next
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.fitting import fits_so_far
from tnviz.data.modes import Modes
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.experiments.budget import TimedFit, chart_budgets
from tnviz.networks.drawing import Drawing
from tnviz.scripts.calls import Call, Code, Step, Variable
from tnviz.scripts.steps import fitting_each

_MAX_BUDGET = 6000  # of the curves, unless the drawing is larger


def show(drawing: Drawing, sidebar: Container) -> None:
    picture = choose_picture(drawing, sidebar)
    record = Record(picture.folded)
    record.list_diagram()
    left, right = st.columns(2, gap="medium")
    with left:
        editor.show(drawing, 200, picture.open_sizes)
    with right:
        fit = picture.fit()
    if isinstance(fit, str):
        right.info(fit)
        record.show_downloads()
        return
    with left:
        kept = Call(plot.residual, picture.plane, picture.fit_variable)
        show_figure("kept", "The picture that it keeps", kept)

    tensor = _folded(picture.tensor, fit.folded_shape)
    equal_budget = min(fit.n_parameters, tensor.values.size)
    max_budget = max(_MAX_BUDGET, 2 * fit.n_parameters)
    budgets = [equal_budget]
    budgets += [budget for budget in chart_budgets(tensor.shape) if budget <= max_budget]
    tried, pending = fits_so_far(tensor, tuple(RIVALS), budgets, False)
    others = [timed.fit for timed in tried]
    is_judged = all(job.args[2] != equal_budget for job in pending)
    with right.container(gap="xsmall"):
        judgement = (
            verdict(fit, others)
            if is_judged
            else "Other decompositions are being fitted for comparison."
        )
        st.markdown(
            f"Your network stores **{fit.n_parameters:,}** numbers, and its error is "
            f"**{error_text(fit.error)}**. {judgement} {convergence_remark(fit)}"
        )
        fits = _all_fits(picture, tensor, tried)
        show_figure(
            "frontier", CHART, Call(plot.error_vs_size, fits, marked=[picture.fit_variable])
        )
        st.caption(
            "**Can you draw a better decomposition?** Lower and further left is better. The "
            "circled dot is your network. The other dots are fits to the same "
            f"{shape_text(tensor.shape)} tensor, each with the best ranks for its storage size."
        )
        if pending:
            done = 1 - len(pending) / (len(budgets) * len(RIVALS))
            st.progress(done, "Fitting the CPD, Tucker and the tensor train")
    st.caption(picture.remarks(fit))
    record.show_downloads([fit, *others], unfinished=len(pending))
    if pending:
        run_next(pending, st.empty())


def _all_fits(
    picture: Picture, tensor: NamedTensor, tried: Sequence[TimedFit]
) -> Variable[list[Fit]]:
    """Record the rivals' fits of the folded tensor, and then the drawing's own."""
    folding = Code("np.reshape(np.asarray($x), $shape)", x=picture.x, shape=tensor.shape)
    folded = Variable("folded", folding, value=tensor)
    loops = {}
    for method in RIVALS:
        specs = [timed.spec for timed in tried if timed.spec.method == method]
        if specs:
            loops[method] = fitting_each(folded, specs)
    statements = ["fits = []", *(f"fits += ${method}" for method in loops), "fits.append($fit)"]
    step = Step("\n".join(statements), fit=picture.fit_variable, **loops)
    return step.defines("fits", [*(timed.fit for timed in tried), picture.fitting.value])


@cached
def _folded(tensor: NamedTensor, shape: tuple[int, ...]) -> NamedTensor:
    values = tensor.values.reshape(shape)
    modes = Modes.named(None, shape)
    return replace(tensor, values=values, modes=modes, plane=(0, 1), is_image=False)
