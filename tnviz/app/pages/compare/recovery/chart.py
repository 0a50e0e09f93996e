"""One method's errors against its rank, with the penalty and without."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

import tnviz
from tnviz import plot
from tnviz.app.pages.compare.recovery import searches
from tnviz.app.pages.compare.recovery.damaging import Damage
from tnviz.app.pages.compare.recovery.searches import Job
from tnviz.app.pages.compare.settings import VIEWED_METHOD
from tnviz.app.runtime.internals import Container
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import section
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.solvers.penalised.objective import Penalty
from tnviz.experiments.completion.plain import PlainFill
from tnviz.scripts.calls import Call, Code, Step, Variable

TITLE = "Error against rank"


def reserve_place(damage: Damage) -> Container:
    """Show the heading, and keep room for the chart, so that the page does not jump later."""
    seen, unseen = (
        ("noisy data", "clean data") if damage.is_noise else ("known entries", "hidden ones")
    )
    section(
        TITLE,
        f"Without a penalty, a higher rank lowers the error on the {seen}, but soon overfits: the "
        f"error on the {unseen} rises. The ring marks the rank that validation chose from the "
        f"{seen} alone.",
    )
    return st.container(key="overfitting-place")


def show(
    damage: Damage, fits: Mapping[str, Variable[Fit]], rival: Variable[PlainFill]
) -> list[Job]:
    """Chart the fits that are at hand, and give the jobs that make the others."""
    labels = {name: fit.value.label for name, fit in fits.items()}
    method = replace(VIEWED_METHOD, options=labels, default=next(iter(labels))).show()
    chosen = fits[method]
    problem = damage.problem
    all_ranks = searches.chart_ranks(problem, chosen.value)
    assert chosen.value.penalty
    finished = []
    pending: list[Job] = []
    for ranks in all_ranks:
        for penalty in (Penalty(0.0), chosen.value.penalty):
            if fit := searches.fit_at.known(problem, method, ranks, penalty):
                finished.append(fit)
            else:
                pending.append(partial(searches.fit_at, problem, method, ranks, penalty))

    one_fit = Call(
        tnviz.complete,
        damage.damaged,
        method,
        Code("ranks"),
        **damage.arguments(chosen.value.scale_mode),
        penalty=Code("penalty"),
        max_iter=searches.CURVE_STEPS,
    )
    loop = """
        curves = [
            $fit
            for ranks in $ranks
            for penalty in (0, $chosen.penalty)
        ]
    """
    curves = Step(loop, fit=one_fit, ranks=all_ranks, chosen=chosen).defines("curves", finished)
    chart = Call(plot.overfitting, damage.truth, damage.damaged, curves, chosen=chosen, rival=rival)
    with st.container():
        show_figure("overfitting", TITLE, chart)
    return pending
