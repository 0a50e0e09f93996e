"""Step 4: the drawing fitted to a picture, beside the standard decompositions."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz._support.wording import error_text, shape_text
from tnviz.app.pages.draw import editor, state
from tnviz.app.pages.draw.downloads import show_downloads
from tnviz.app.pages.draw.picture import choose_picture
from tnviz.app.pages.draw.verdict import RIVALS, verdict
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.waiting import run_next
from tnviz.app.widgets.components import show_figure
from tnviz.data.modes import Modes
from tnviz.data.tensors import NamedTensor
from tnviz.experiments.budget import chart_budgets, fits_so_far
from tnviz.networks.drawing import Drawing
from tnviz.scripts.lines import fitting_each, lines

_RIVALS, _CHART = tuple(RIVALS), "Error against parameters"
_MOST_BUDGET = 6000  # of the curves, unless the drawing is larger


def show(drawing: Drawing, sidebar: DeltaGenerator) -> None:
    picture = choose_picture(drawing, sidebar)
    left, right = st.columns(2, gap="medium")
    with left:
        editor.show(drawing, 200, picture.open_sizes)
    with right:
        fit, plan = picture.fit(), state.plan_of(picture.folded)
    if isinstance(fit, str):
        right.info(fit)
        show_downloads(picture.folded, plan, ["tnviz.plot.einsum(plan, places, legs)"])
        return
    with left:
        show_figure("kept", "The picture that it keeps", partial(plot.residual, picture.plane, fit))
    shape = tuple(picture.open_sizes.values())
    tensor, size = _folded(picture.tensor, shape), fit.n_parameters
    equal = min(size, tensor.values.size)
    budgets = [equal, *(b for b in chart_budgets(shape) if b <= max(_MOST_BUDGET, 2 * size))]
    tried, pending = fits_so_far(tensor, _RIVALS, budgets, False)
    others = [each.fit for each in tried]
    with right.container(gap="xsmall"):
        is_judged = all(job.args[2] != equal for job in pending)
        judgement = verdict(fit, others) if is_judged else "Its rivals are being fitted."
        st.markdown(
            f"Your network stores **{size:,}** numbers, and its error is "
            f"**{error_text(fit.error)}**. {judgement} {picture.convergence(fit)}"
        )
        show_figure("frontier", _CHART, partial(plot.error_vs_size, [*others, fit], marked=[fit]))
        st.caption(
            "**Can you draw a better decomposition?** Lower and further left is better. The "
            f"circled dot is your network. The others are fitted to the same {shape_text(shape)} "
            "tensor, each at its best ranks for its size."
        )
        if pending:
            done = 1 - len(pending) / (len(budgets) * len(_RIVALS))
            st.progress(done, "Fitting the CPD, Tucker and the train")
    st.caption(picture.remarks(fit))
    own = ([r.spec for r in tried if r.spec.method == name] for name in _RIVALS)
    loops = (f"others += {fitting_each(specs)}" for specs in own if specs)
    code = lines(picture.code, f"x = np.reshape(np.asarray(x), {shape})", "others = []", *loops)
    figures = [
        "tnviz.plot.einsum(plan, places, legs)",
        "tnviz.plot.residual(plane, fit)",
        "tnviz.plot.error_vs_size([*others, fit], marked=[fit])",
    ]
    show_downloads(picture.folded, plan, figures, code, [fit, *others], len(pending))
    if pending:
        run_next(pending, st.empty())


@cached
def _folded(tensor: NamedTensor, shape: tuple[int, ...]) -> NamedTensor:
    values = tensor.values.reshape(shape)
    return replace(
        tensor, values=values, modes=Modes.named(None, shape), plane=(0, 1), is_image=False
    )
