"""Step 3: the evidence for a rank, which arrives rank by rank."""

from functools import partial
from itertools import takewhile

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz.app.pages.analyse.analysis import (
    Analysis,
    PageFigure,
    choose_model,
    choose_ranks,
    preset_rank,
    script,
)
from tnviz.app.runtime import url_state
from tnviz.app.runtime.waiting import run_next
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.fitting import evidence_at
from tnviz.app.widgets.preparation import Prepared
from tnviz.plot.ranks import evidence_charts
from tnviz.scripts.lines import call


def show(prepared: Prepared, sidebar: DeltaGenerator) -> None:
    analysis, place = choose_model(prepared, sidebar)
    if not analysis.is_cpd:
        analysis = choose_ranks(analysis, place)
        analysis.show_summary()
        (shown := figure(analysis)).show("singular-values")
        analysis.show_downloads([shown], lambda: [{"parameters": analysis.fit.n_parameters}])
        return
    tensor, samples = analysis.tensor, analysis.tensor.modes.number(None)
    jobs = [(tensor, rank + 1, analysis.constraints) for rank in range(analysis.highest)]
    known = list(filter(None, takewhile(bool, (evidence_at.known(*job) for job in jobs))))
    verdict = st.container(border=True, horizontal=True, vertical_alignment="center")
    pick = partial(url_state.write, "cpd-rank")
    if len(known) < len(jobs):
        if preset_rank(analysis):
            choose_ranks(analysis, place)
        verdict.progress(
            len(known) / len(jobs), f"Fitting and checking rank {len(known) + 1} of {len(jobs)}"
        )
        if known:
            so_far = evidence_charts(known, len(jobs), len(tensor.shape) == 2)
            show_figure("evidence", "", so_far, on_pick=pick)
        pending = (partial(evidence_at, *job) for job in jobs[len(known) :])
        run_next(pending, st.container(), is_urgent=not known)
        return

    advice, (rank,) = analysis.advice, choose_ranks(analysis, place).ranks
    verdict.markdown(f"**{advice.verdict}** {advice.summary}", width="stretch")
    if rank == advice.rank:
        # The rank goes into the link, or a later step of the preparation could move it.
        go_on = partial(url_state.update, {"view": "components", "cpd-rank": str(rank)})
        verdict.button(f"Go on with rank {rank}", type="primary", on_click=go_on)
    else:
        verdict.button(
            f"Change from rank {rank} to {advice.rank}", on_click=pick, args=(advice.rank,)
        )
    (shown := figure(analysis)).show("evidence", titled=False, picked=rank, on_pick=pick)
    st.markdown(f"{advice.details} To take another rank, click its point or move the slider.")
    downloads = Downloads(
        lambda: {"X": tensor.values, **tensor.modes.arrays},
        "The prepared tensor and its labels",
        lambda: (each._asdict() for each in advice.evidence),
        lambda: script(prepared.code(), [shown]),
        {
            **prepared.settings,
            **analysis.options,
            "suggested_rank": advice.rank,
            "is_clear": advice.is_clear,
        },
    )
    download_menus.show_downloads(downloads)


def figure(analysis: Analysis) -> PageFigure:
    if not analysis.is_cpd:
        reading = "A cliff marks that mode's Tucker rank."
        if analysis.tensor.n_missing:
            reading += " A small fit fills the missing entries first."
        spectra = partial(plot.singular_values, analysis.tensor)
        return PageFigure(
            "Each mode's singular values", reading, spectra, "tnviz.plot.singular_values(x)"
        )
    advice = analysis.advice
    asking = call("tnviz.suggest_rank", "x", highest=analysis.highest, **analysis.options)
    return PageFigure(
        "The evidence for a rank",
        f"{advice.verdict} {advice.reason}",
        partial(plot.rank_advice, advice),
        "tnviz.plot.rank_advice(advice)",
        f"advice = {asking}\nprint(advice.verdict, advice.reason)",
    )
