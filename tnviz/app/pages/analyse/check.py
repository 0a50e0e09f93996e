"""Step 5: outlying samples, and whether two halves give the same terms."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import capitalised, counted, shortened
from tnviz.app.pages.analyse.analysis import Analysis
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.app.pages.analyse.settings import ADVISED_RANK, SAMPLE
from tnviz.app.pages.analyse.sidebar import choose_analysis
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.saving.downloads import Rows
from tnviz.app.settings import left_out
from tnviz.app.settings.left_out import REFITS
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets.display import escaped, section
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Check
from tnviz.decompositions.base.terms import AGREED
from tnviz.diagnostics import validation
from tnviz.diagnostics.rank_evidence import MIN_SAMPLES
from tnviz.plot.spec.figure import Figure
from tnviz.scripts.calls import Call, Variable

_outliers = cached(validation.outliers)
_split_half = cached(validation.split_half)


class Outliers(NamedTuple):
    """The result of `tnviz.outliers`, by its arguments, since a DataFrame cannot key a cache."""

    fit: Fit
    tensor: NamedTensor

    @property
    def table(self) -> Any:
        return _outliers(self.fit, self.tensor)

    @property
    def columns(self) -> Floats:
        """The leverages and the residuals."""
        return self.table.to_numpy().T

    @property
    def standing_out(self) -> Indices:
        return validation.standing_out(*self.columns)


def show(prepared: Prepared, sidebar: Container) -> None:
    analysis = choose_analysis(prepared, sidebar)
    analysis.show_summary()
    numbers = _sample_numbers(analysis)
    chosen = _chosen_sample(analysis)
    chart, sample = sample_figures(analysis)

    def pick(position: int) -> None:
        SAMPLE.write(numbers[position % len(numbers)])

    left, right = st.columns((5, 2), gap="medium")
    with left:
        chart.show("outliers", titled=False, picked=chosen, on_pick=pick)
    with right:
        st.markdown(escaped(chart.reading))
        labels = analysis.samples.texts
        options = {numbers[index]: shortened(labels[index], 40) for index in analysis.scored}
        replace(SAMPLE, options=options, default=numbers[chosen]).show()
        _show_refit_button(analysis, chosen)
    sample.show("sample", titled=False)
    st.caption(sample.reading)
    halves = halves_figure(analysis)
    if isinstance(halves, str):
        section("Split halves", escaped(halves))
    else:
        halves.show("halves")

    def rows() -> Rows:
        records = outliers_of(analysis).table.to_dict("records")
        return ({"label": label, **row} for label, row in zip(labels, records, strict=True))

    analysis.show_downloads(rows)


def outliers_of(analysis: Analysis) -> Outliers:
    return Outliers(analysis.fit, analysis.tensor)


def sample_figures(analysis: Analysis) -> list[PageFigure]:
    """Give the chart of all samples, and the data, model and residual of the chosen one."""
    x = analysis.prepared.x
    fit = analysis.recorded_fit
    label = left_out.label_at(analysis.samples, _chosen_sample(analysis))
    table = Variable("table", Call(validation.outliers, fit, x), value=outliers_of(analysis))
    chart = Call(plot.outliers, table, marked=label).using(_outlier_chart)
    reading = (
        "The residual should look like noise. Any pattern in it is something that the model "
        "missed. Leave a sample out only if you can tell what is wrong with it."
    )
    return [
        PageFigure("Leverage and residual", _finding(analysis), chart),
        PageFigure("One sample", reading, Call(plot.sample, x, fit, label)),
    ]


def halves_figure(analysis: Analysis) -> PageFigure | str:
    """Give the figure, or else the reason why there is none."""
    if obstacle := _why_no_halves(analysis):
        return obstacle
    ranks = analysis.ranks
    splitting = Call(
        validation.split_half,
        analysis.prepared.x,
        ranks if len(ranks) > 1 else ranks[0],
        model=analysis.method.name,
        **analysis.unsmoothed.options,
    ).using(_split_half)
    try:
        with progress_bar():
            halves = splitting.value
    except InputError as error:
        return str(error)
    terms = len(halves.agreements)
    found_again = int((halves.agreements >= AGREED).sum())
    if found_again == terms:
        verdict = "Every term is found again"
    else:
        verdict = f"Only {found_again} of the {counted(terms, 'term')} can be found again"
    return PageFigure(
        "Split halves",
        f"{verdict} in two random halves of the samples. The lowest agreement (a cosine) is "
        f"{halves:.3f}. Two terms count as the same if their cosine is {AGREED} or more.",
        Call(plot.split_half, Variable("halves", splitting), like=analysis.recorded_fit),
    )


def _why_no_halves(analysis: Analysis) -> str:
    if Check.SPLIT_HALVES not in analysis.method.checks or analysis.why_not_unique:
        return (
            "This model's factor columns can be mixed without changing the fit, so fits to two "
            "halves of the samples need not agree."
        )
    count = len(analysis.scored)
    needed = max(MIN_SAMPLES, 2 * analysis.score_columns)
    if count < needed:
        terms = counted(len(analysis.fit.strengths), "term")
        return (
            f"There are {count} samples with values, but a split-half check of {terms} needs "
            f"{needed}."
        )
    return ""


def _show_refit_button(analysis: Analysis, chosen: int) -> None:
    def leave_out() -> None:
        if analysis.has_advice:  # which on the changed tensor must not move the rank
            ADVISED_RANK.write(analysis.ranks[0])
        modes = analysis.prepared.original.modes
        earlier = left_out.positions(REFITS, modes[modes.number(None)])
        numbers = [str(position + 1) for position in earlier]
        REFITS.write(",".join([*numbers, _sample_numbers(analysis)[chosen]]))
        SAMPLE.forget()

    obstacle = _why_none_can_go(analysis)
    st.button(
        "Leave it out and refit",
        type="primary" if chosen in outliers_of(analysis).standing_out else "secondary",
        width="stretch",
        on_click=leave_out,
        disabled=bool(obstacle),
    )
    if obstacle:
        st.caption(obstacle)


def _why_none_can_go(analysis: Analysis) -> str:
    """Say why no sample can be left out, or give "" if one can."""
    count = len(analysis.scored)
    rank = analysis.score_columns
    if count - 1 > rank:
        return ""
    way_out = "Lower the rank to leave a sample out." if count > 2 else "No sample can be left out."
    return (
        f"Without this sample, there would be {counted(count - 1, 'sample')} with values, and a "
        f"check at rank {rank} needs {rank + 1}. {way_out}"
    )


def _outlier_chart(outliers: Outliers, marked: object) -> Figure:
    return plot.outliers(outliers.table, marked=marked)


def _sample_numbers(analysis: Analysis) -> list[str]:
    """Give each sample's number in the original, so that a link names it whatever is left out."""
    modes = analysis.prepared.original.modes
    original = modes[modes.number(None)]
    numbers = {label: str(number) for number, label in enumerate(original.texts, 1)}
    return [numbers[label] for label in analysis.samples.texts]


def _chosen_sample(analysis: Analysis) -> int:
    most_outlying = int(np.nanargmax(validation.excess(*outliers_of(analysis).columns)))
    chosen = SAMPLE.picked(_sample_numbers(analysis), most_outlying)
    return chosen if chosen in analysis.scored else most_outlying


def _finding(analysis: Analysis) -> str:
    outliers = outliers_of(analysis)
    beyond = outliers.standing_out.tolist()
    if not beyond:
        return "No sample stands out: none is beyond a dashed line."
    leverage, residual = outliers.columns
    worst, *others = beyond
    finding = (
        f"{capitalised(analysis.samples.slice_name(worst))} stands out most. Its leverage is "
        f"{leverage[worst]:.2g} against a mean of {np.nanmean(leverage):.2g}, and it has "
        f"{residual[worst] / (np.nanmean(residual) or 1):.1f} times the mean residual."
    )
    if others:
        verb = "is" if len(others) == 1 else "are"
        finding += f" {len(others):,} more {verb} beyond the dashed lines."
    return finding
