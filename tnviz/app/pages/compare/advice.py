"""A suggested rank, and the evidence for it."""

import streamlit as st

import tnviz
from tnviz import plot
from tnviz.app.pages.compare.comparison import Comparison
from tnviz.app.pages.compare.settings import RANKS, VIEW
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.saving.downloads import Arrays, Downloads
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import section
from tnviz.app.widgets.fitting import advise, spectrum
from tnviz.decompositions.base.method import Constraints
from tnviz.decompositions.methods import ADVISED
from tnviz.diagnostics.rank_advice import Advice
from tnviz.experiments.budget import FitSpec
from tnviz.plot.planes import Plane
from tnviz.plot.spec.figure import Figure
from tnviz.scripts.calls import Call, Variable


def show(comparison: Comparison) -> None:
    tensor = comparison.plane.tensor
    ridge = FitSpec.of(ADVISED.name, (1,), comparison.penalised).ridge
    with progress_bar():
        advice = advise(tensor, Constraints(ridge=ridge))
    _show_verdict(advice)
    recorded = Variable(
        "advice",
        Call(tnviz.suggest_rank, comparison.x, ridge=ridge),
        value=advice,
        then="print(advice.verdict, advice.reason)",
    )
    show_figure("evidence", "The evidence", Call(plot.rank_advice, recorded), on_pick=_use_rank)

    title = "Each mode's singular values"
    section(
        title,
        "A sharp drop in a mode's singular values marks that mode's Tucker rank. An exact CPD's "
        "rank is at least the largest Tucker rank.",
    )
    spectra = Call(plot.singular_values, comparison.recorded_plane).using(_singular_values)
    show_figure("singular-values", title, spectra)

    def arrays() -> Arrays:
        by_mode = enumerate(spectrum(tensor).singular_values, start=1)
        return {f"singular_values_{mode}": values for mode, values in by_mode}

    downloads = Downloads(
        arrays,
        "Each mode's singular values, with the tensor scaled to norm 1",
        lambda: (evidence._asdict() for evidence in advice.evidence),
        settings={"suggested_rank": advice.rank, "is_clear": advice.is_clear, "ridge": ridge},
    )
    comparison.show_downloads(downloads)


def _show_verdict(advice: Advice) -> None:
    box = st.container(border=True, horizontal=True, vertical_alignment="center")
    box.markdown(f"**{advice.verdict}** {advice.reason}", width="stretch")
    rank = advice.rank
    if advice.is_clear:
        box.button(f"Use rank {rank}", type="primary", on_click=_use_rank, args=(rank,))
    elif rank > 1:
        box.button(f"Try rank {rank}", on_click=_use_rank, args=(rank,))


def _use_rank(rank: int) -> None:
    RANKS[ADVISED.name].write([rank])
    VIEW.write("columns")


def _singular_values(plane: Plane) -> Figure:
    """Draw them from the cached HOSVD, which the ranks within a budget have already used."""
    return plot.singular_values(spectrum(plane.tensor))
