"""Step 3: the evidence for a rank, which arrives rank by rank, or else the singular values."""

from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.pages.analyse.analysis import Analysis
from tnviz.app.pages.analyse.look import tensor_downloads
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.app.pages.analyse.settings import ADVISED_RANK, VIEW
from tnviz.app.pages.analyse.sidebar import choose_model, choose_ranks, preset_rank
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import run_next
from tnviz.app.saving import download_menus
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets import fitting
from tnviz.app.widgets.components import show_figure
from tnviz.data.tensors import NamedTensor
from tnviz.diagnostics.rank_advice import suggest_rank
from tnviz.diagnostics.rank_evidence import Evidence
from tnviz.plot.ranks import evidence_charts
from tnviz.plot.spec.figure import Figure
from tnviz.scripts.calls import Call, Variable


def show(prepared: Prepared, sidebar: Container) -> None:
    analysis, place_of_ranks = choose_model(prepared, sidebar)
    if not analysis.has_advice:
        analysis = choose_ranks(analysis, place_of_ranks)
        analysis.show_summary()
        figure(analysis).show("singular-values")
        analysis.show_downloads()
        return
    verdict = st.container(border=True, horizontal=True, vertical_alignment="center")
    evidence = _evidence_at_hand(analysis)
    if len(evidence) == analysis.highest:
        (rank,) = choose_ranks(analysis, place_of_ranks).ranks
        _show_advice(analysis, rank, verdict)
    else:
        if preset_rank(analysis):
            choose_ranks(analysis, place_of_ranks)
        _check_further_ranks(analysis, evidence, verdict)


def figure(analysis: Analysis) -> PageFigure:
    """Give the figure from which the model's ranks are chosen."""
    x = analysis.prepared.x
    if not analysis.has_advice:
        reading = analysis.reading.singular_values
        if analysis.tensor.n_missing:
            reading += " Missing entries are first filled in by a low-rank fit."
        spectra = Call(plot.singular_values, x).using(_singular_values)
        return PageFigure("Each mode's singular values", reading, spectra)
    advice = Variable(
        "advice",
        Call(suggest_rank, x, highest=analysis.highest, **analysis.unsmoothed.options),
        value=analysis.advice,
        then="print(advice.verdict, advice.reason)",
    )
    reading = f"{advice.value.verdict} {advice.value.reason}"
    return PageFigure("The evidence for a rank", reading, Call(plot.rank_advice, advice))


def _singular_values(tensor: NamedTensor) -> Figure:
    return plot.singular_values(fitting.spectrum(tensor))


def _evidence_at_hand(analysis: Analysis) -> list[Evidence]:
    """List the evidence from rank 1 up to the first rank that is not yet checked."""
    evidence = []
    for rank in range(1, analysis.highest + 1):
        known = fitting.evidence_at.known(analysis.tensor, rank, analysis.unsmoothed.constraints)
        if known is None:
            break
        evidence.append(known)
    return evidence


def _check_further_ranks(analysis: Analysis, evidence: list[Evidence], verdict: Container) -> None:
    done = len(evidence)
    highest = analysis.highest
    verdict.progress(done / highest, f"Fitting and checking rank {done + 1} of {highest}")
    if evidence:
        so_far = evidence_charts(evidence, highest, is_matrix=len(analysis.shape) == 2)
        show_figure("evidence", "", so_far, on_pick=ADVISED_RANK.write)
    pending = [
        partial(fitting.evidence_at, analysis.tensor, rank, analysis.unsmoothed.constraints)
        for rank in range(done + 1, highest + 1)
    ]
    run_next(pending, st.container(), is_urgent=not evidence)


def _show_advice(analysis: Analysis, rank: int, verdict: Container) -> None:
    advice = analysis.advice

    def go_on() -> None:
        # The rank goes into the link, or a later step of the preparation could move it.
        ADVISED_RANK.write(rank)
        VIEW.write("components")

    verdict.markdown(f"**{advice.verdict}** {advice.summary}", width="stretch")
    if rank == advice.rank:
        verdict.button(f"Go on with rank {rank}", type="primary", on_click=go_on)
    else:
        change = partial(ADVISED_RANK.write, advice.rank)
        verdict.button(f"Change from rank {rank} to {advice.rank}", on_click=change)
    figure(analysis).show("evidence", titled=False, picked=rank, on_pick=ADVISED_RANK.write)
    st.markdown(f"{advice.details} To choose another rank, click its point or move the slider.")

    downloads = tensor_downloads(analysis.prepared, [row._asdict() for row in advice.evidence])
    advised = {"suggested_rank": advice.rank, "is_clear": advice.is_clear}
    settings = {**downloads.settings, **analysis.unsmoothed.options, **advised}
    download_menus.show_downloads(replace(downloads, settings=settings))
