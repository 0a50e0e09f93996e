"""Step 5: outlying samples, and whether two halves give the same terms."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.wording import capitalised, counted, shortened
from tnviz.app.pages.analyse.analysis import Analysis, PageFigure, choose_analysis, keep_rank
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.saving.downloads import Rows
from tnviz.app.widgets import controls, left_out
from tnviz.app.widgets.display import escaped, section
from tnviz.app.widgets.preparation import Prepared
from tnviz.decompositions.base.terms import AGREED
from tnviz.diagnostics import validation
from tnviz.diagnostics.rank_evidence import MIN_SAMPLES
from tnviz.plot.spec.figure import Figure
from tnviz.scripts.lines import call

outliers, _split_half = cached(validation.outliers), cached(validation.split_half)


def show(prepared: Prepared, sidebar: DeltaGenerator) -> None:
    analysis = choose_analysis(prepared, sidebar)
    analysis.show_summary()
    samples, table = analysis.samples, outliers(analysis.fit, analysis.tensor)
    original = prepared.original.modes[prepared.original.modes.number(None)]
    numbers, chosen = _numbers(analysis), _chosen(analysis)

    def leave_out() -> None:
        keep_rank(analysis)
        earlier = [at + 1 for at in left_out.positions("refits", original)]
        url_state.write("refits", ",".join([*map(str, earlier), numbers[chosen]]))
        url_state.forget(["sample"])

    chart, sample = shown = sample_figures(analysis)
    left, right = st.columns((5, 2), gap="medium")
    with left:
        chart.show(
            "outliers",
            titled=False,
            picked=chosen,
            on_pick=lambda at: url_state.write("sample", numbers[at % len(numbers)]),
        )
    with right:
        st.markdown(escaped(chart.reading))
        options = {numbers[at]: shortened(samples.texts[at], 40) for at in analysis.scored}
        controls.menu("sample", "Click a dot, or choose one", options, numbers[chosen])
        obstacle = _why_none_can_go(analysis)
        st.button(
            "Leave it out and refit",
            type="primary"
            if chosen in validation.standing_out(*table.to_numpy().T)
            else "secondary",
            width="stretch",
            on_click=leave_out,
            disabled=bool(obstacle),
        )
        if obstacle:
            st.caption(obstacle)
    sample.show("sample", titled=False)
    st.caption(sample.reading)
    if isinstance(halves := halves_figure(analysis), str):
        section("Split halves", escaped(halves))
    else:
        halves.show("halves")
        shown.append(halves)

    def rows() -> Rows:
        return (
            {"label": label, **row}
            for label, row in zip(samples.texts, table.to_dict("records"), strict=True)
        )

    analysis.show_downloads(shown, rows)


def sample_figures(analysis: Analysis) -> list[PageFigure]:
    """Give the chart of all samples, and the data, model and residual of the chosen one."""
    tensor, fit, samples, at = analysis.tensor, analysis.fit, analysis.samples, _chosen(analysis)
    label = np.asarray(samples.labels)[at].item() if samples.is_numeric else samples.texts[at]
    reading = (
        "A good residual is noise. Structure in it is something that the model lacks. Leave a "
        "sample out only if you can tell what is wrong with it."
    )
    return [
        PageFigure(
            "Leverage and residual",
            _finding(analysis),
            partial(_outlier_chart, fit, tensor, label),
            call("tnviz.plot.outliers", "table", marked=label),
            "table = tnviz.outliers(fit, x)",
        ),
        PageFigure(
            "One sample",
            reading,
            partial(plot.sample, tensor, fit, label),
            call("tnviz.plot.sample", "x", "fit", repr(label)),
        ),
    ]


def halves_figure(analysis: Analysis) -> PageFigure | str:
    """Give the figure, or else the reason why there is none."""
    if not analysis.is_cpd or len(analysis.tensor.shape) == 2:
        return (
            "This model's columns can be rotated without changing the fit, so those of two halves "
            "need not agree."
        )
    (rank,) = analysis.ranks
    count = len(analysis.scored)
    if count < (needed := max(MIN_SAMPLES, 2 * rank)):
        return (
            f"There are {count} samples with values, and two halves need {needed} to say anything "
            f"of {counted(rank, 'term')}."
        )
    try:
        halves = _split_half(analysis.tensor, rank, **analysis.options)
    except InputError as error:
        return str(error)
    found = int((halves.agreements >= AGREED).sum())
    verdict = (
        "Every term is found again"
        if found == rank
        else f"Only {found} of the {counted(rank, 'term')} can be found again"
    )
    return PageFigure(
        "Split halves",
        f"{verdict} in two random halves of the samples. The least alike agrees to {halves:.3f}, "
        f"and from {AGREED} on it counts as the same.",
        partial(plot.split_half, halves, like=analysis.fit),
        "tnviz.plot.split_half(halves, like=fit)",
        f"halves = {call('tnviz.split_half', 'x', str(rank), **analysis.options)}",
    )


def _why_none_can_go(analysis: Analysis) -> str:
    """Say why no sample can be left out, or give "" if one can."""
    count = len(analysis.scored)
    rank = analysis.ranks[0 if analysis.is_cpd else analysis.tensor.modes.number(None)]
    if count - 1 > rank:
        return ""
    way_out = "Lower the rank to leave one out." if count > 2 else "None can be left out."
    return (
        f"That would leave {counted(count - 1, 'sample')} with values, and a check at rank {rank} "
        f"needs {rank + 1}. {way_out}"
    )


def _outlier_chart(fit: Any, tensor: Any, label: object) -> Figure:
    return plot.outliers(outliers(fit, tensor), marked=label)


def _numbers(analysis: Analysis) -> list[str]:
    """Give each sample's number in the original, so that a link names it whatever is left out."""
    modes = analysis.prepared.original.modes
    numbers = {text: str(at) for at, text in enumerate(modes[modes.number(None)].texts, 1)}
    return [numbers[text] for text in analysis.samples.texts]


def _chosen(analysis: Analysis) -> int:
    leverage, residual = outliers(analysis.fit, analysis.tensor).to_numpy().T
    most = int(np.nanargmax(validation.excess(leverage, residual)))
    chosen = controls.picked("sample", _numbers(analysis), most)
    return chosen if chosen in analysis.scored else most


def _finding(analysis: Analysis) -> str:
    leverage, residual = outliers(analysis.fit, analysis.tensor).to_numpy().T
    if not len(beyond := validation.standing_out(leverage, residual)):
        return "No sample stands out: none is beyond a dashed line."
    at, others = int(beyond[0]), len(beyond) - 1
    finding = (
        f"{capitalised(analysis.samples.slice_name(at))} stands out most, with a leverage of "
        f"{leverage[at]:.2g} against a mean of {np.nanmean(leverage):.2g}, and "
        f"{residual[at] / (np.nanmean(residual) or 1):.1f} times the mean residual."
    )
    if others:
        finding += f" {others:,} more {'is' if others == 1 else 'are'} beyond the lines."
    return finding
