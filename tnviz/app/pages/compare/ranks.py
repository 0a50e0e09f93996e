"""The choice of each method's ranks: the best within one budget, unless they are set by hand."""

from dataclasses import replace

import streamlit as st

from tnviz.app.pages.compare import settings
from tnviz.app.pages.compare.comparison import Comparison
from tnviz.app.pages.compare.tensors import SelectedTensor
from tnviz.app.runtime import url_state
from tnviz.app.runtime.internals import Container
from tnviz.app.widgets.display import escaped
from tnviz.app.widgets.fitting import ranks_within
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.method import Method, Ranks
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec, budgets, default_budget
from tnviz.plot.planes import Plane


def choose_ranks(
    selected: SelectedTensor, plane: Plane, sidebar: Container, viewed: str | None
) -> Comparison:
    """Give ranks to the methods that the visitor chose, and to the one that is `viewed` alone."""
    tensor = plane.tensor
    is_group = settings.TENSOR.read() == "group"
    with sidebar:
        steps = budgets(tensor.shape)
        budget = replace(settings.BUDGET, steps=steps, default=default_budget(tensor)).show()
        names = settings.SHOWN_METHODS.show()
        by_hand = st.expander("Ranks by hand")
        # The terms of a group of faces diverge without the penalty.
        penalised = replace(settings.PENALTY, default=is_group).show()
    if viewed and viewed not in names:
        names = [*names, viewed]

    specs: dict[str, FitSpec] = {}
    unsupported: dict[str, str] = {}
    set_by_hand: list[str] = []
    for name in names:
        method = METHODS[name]
        if reason := method.unsupported_reason(tensor.shape):
            unsupported[name] = reason
            continue
        with by_hand:
            ranks, is_by_hand = _show_ranks(method, tensor, budget)
        specs[name] = FitSpec.of(name, ranks, penalised)
        if is_by_hand:
            set_by_hand.append(method.label)
    if set_by_hand:
        sidebar.caption(f"Ranks set by hand, ignoring the budget: {', '.join(set_by_hand)}.")
        sidebar.button("Follow the budget", on_click=url_state.forget, args=(list(settings.RANKS),))
    return Comparison(selected, plane, specs, unsupported, penalised, budget)


def _show_ranks(method: Method, tensor: NamedTensor, budget: int) -> tuple[Ranks, bool]:
    """Show a method's sliders. Return its ranks, and whether they were set by hand."""
    shape = tensor.shape
    labels = method.rank_names([escaped(name) for name in tensor.modes.names])
    sliders = replace(settings.RANKS[method.name], labels=labels, limits=method.limits(shape))
    asked = sliders.asked()
    if asked:
        ranks = method.possible(asked, shape)
    else:
        ranks = ranks_within(tensor, method.name, budget) or method.smallest(shape)
    st.markdown(f"**{method.label}**")
    replace(sliders, default=ranks).show()
    if asked and asked != ranks:
        st.caption(f"Lowered to {ranks}. {method.why_lowered}")
    return ranks, asked is not None
