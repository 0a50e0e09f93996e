"""All methods' fits in columns, and their error against parameters."""

from functools import partial

import streamlit as st

from tnviz.comparison.fits import Choice, Result, chart_budgets, fitted, points_within
from tnviz.comparison.methods import METHODS
from tnviz.exports.compare.side_by_side import FRONTIER, of_results
from tnviz.figures.compare.columns import columns_board
from tnviz.figures.compare.frontier import frontier_chart
from tnviz.figures.compare.plane import Plane
from tnviz.figures.markup import Markup, drawn
from tnviz.ui import controls
from tnviz.ui.components import board
from tnviz.ui.display import section
from tnviz.ui.pages.compare.lineup import Lineup, warn_of_divergence
from tnviz.ui.waiting import run_next


@drawn
def _columns(plane: Plane, choices: dict[str, Choice | str], budget: int) -> Markup:
    results = {
        name: choice if isinstance(choice, str) else fitted(plane.tensor, choice)
        for name, choice in choices.items()
    }
    return columns_board(plane, results, budget)


def show(lineup: Lineup) -> None:
    board("columns", _columns(lineup.plane, lineup.choices, lineup.budget))
    choices = (choice for choice in lineup.choices.values() if isinstance(choice, Choice))
    results = [fitted(lineup.plane.tensor, choice) for choice in choices]
    warn_of_divergence(lineup, results)
    st.caption(_how_to_read(lineup))
    _show_frontier(lineup, results)


def _how_to_read(lineup: Lineup) -> str:
    tensor = lineup.plane.tensor
    gaps = f" {tensor.gaps:,} entries are missing, and hatched where shown." if tensor.gaps else ""
    flat = (
        "sees each slice as one long vector" if len(tensor.shape) > 2 else "is the plain SVD here"
    )
    ll1 = " Within a budget LL1 takes L ≥ 2, as L = 1 is the CPD." if len(tensor.shape) == 3 else ""
    return (
        f"Above is each fit and below what it misses. {lineup.plane.directions} "
        f"The error is over {lineup.subject.whole}. Flat SVD, the reference, {flat}.{ll1}{gaps}"
    )


def _show_frontier(lineup: Lineup, results: list[Result]) -> None:
    tensor = lineup.plane.tensor
    steps = chart_budgets(tensor.shape)
    asked = [(tensor, name, budget, lineup.penalised) for budget in steps for name in METHODS]
    known = [points_within.known(*each) for each in asked]
    points = {at: point for at, found in enumerate(known) for point in found or ()}
    pending = [partial(points_within, *a) for a, k in zip(asked, known, strict=True) if k is None]

    def select(at: int) -> None:
        if point := points.get(at):
            controls.write_numbers(point.choice.method, point.choice.ranks)

    section(
        "Error against parameters",
        "Lower and further left is better. Rings mark the fits above; click a point to use its "
        "ranks there.",
    )
    current = [each.point for each in results]
    board("frontier", frontier_chart(points, current, steps), on_pick=select)
    lineup.offer(
        of_results(lineup.subject, results, list(points.values())).waiting_for(
            len(pending), only=FRONTIER
        )
    )
    done = len(asked) - len(pending)
    state = f"Trying a budget of {pending[0].args[2]:,}" if pending else "Tried every budget"
    st.progress(done / len(asked), state)
    if pending:
        run_next(pending, st.empty())
