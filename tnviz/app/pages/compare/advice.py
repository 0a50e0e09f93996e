"""A suggested rank, and the evidence for it."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.compare.settings import CompareSettings
from tnviz.app.runtime import url_state
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.saving.downloads import Downloads
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import section
from tnviz.diagnostics.rank_advice import advise
from tnviz.diagnostics.rank_evidence import Constraints
from tnviz.diagnostics.spectrum import spectrum
from tnviz.experiments.budget import FitSpec
from tnviz.scripts.lines import call


def show(settings: CompareSettings) -> None:
    tensor = settings.plane.tensor
    ridge = FitSpec.of("cpd", (1,), settings.penalised).ridge
    with progress_bar():
        advice = advise(tensor, Constraints(ridge=ridge))

    def use(rank: int = advice.rank) -> None:
        url_state.write("cpd", rank)
        url_state.write("view", "columns")

    verdict = st.container(border=True, horizontal=True, vertical_alignment="center")
    verdict.markdown(f"**{advice.verdict}** {advice.reason}", width="stretch")
    if advice.is_clear:
        verdict.button(f"Use rank {advice.rank}", type="primary", on_click=use)
    elif advice.rank > 1:
        verdict.button(f"Try rank {advice.rank}", on_click=use)
    show_figure("evidence", "The evidence", partial(plot.rank_advice, advice), on_pick=use)
    section(
        "Each mode's singular values",
        "A cliff marks that mode's Tucker rank. An exact CPD needs at least as many terms.",
    )
    spectra = partial(plot.singular_values, settings.plane)
    show_figure("singular-values", "Each mode's singular values", spectra)
    asking = f"advice = {call('tnviz.suggest_rank', 'x', ridge=ridge or None)}"
    steps = [f"{asking}\nprint(advice.verdict, advice.reason)"]
    figures = ["tnviz.plot.rank_advice(advice)", "tnviz.plot.singular_values(plane)"]
    downloads = Downloads(
        lambda: {
            f"singular_values_{n}": v for n, v in enumerate(spectrum(tensor).singular_values, 1)
        },
        "Each mode's singular values, of the tensor at norm 1",
        lambda: (each._asdict() for each in advice.evidence),
        lambda: settings.script(steps, figures),
        {"suggested_rank": advice.rank, "is_clear": advice.is_clear, "ridge": ridge},
    )
    settings.show_downloads(downloads)
