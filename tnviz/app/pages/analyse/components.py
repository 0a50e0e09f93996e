"""Step 4: a row for each term, with its scores beside what is known of the samples."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz._support.wording import shortened
from tnviz.app.pages.analyse.analysis import Analysis, PageFigure, choose_analysis
from tnviz.app.runtime import url_state
from tnviz.app.saving.downloads import Rows
from tnviz.app.widgets import controls
from tnviz.app.widgets.preparation import Prepared
from tnviz.data.modes import Mode
from tnviz.diagnostics.descriptors import CLOSE, MAX_GROUPS, are_known
from tnviz.scripts.lines import call

_BEST = "best"


def show(prepared: Prepared, sidebar: DeltaGenerator) -> None:
    analysis = choose_analysis(prepared, sidebar)
    if (samples := analysis.samples).descriptors:
        named = {str(at): shortened(name, 40) for at, name in enumerate(samples.descriptors, 1)}
        with sidebar:
            controls.menu(
                "colour",
                "Colour the scores by",
                {controls.NONE: "Nothing"} | named,
                _usual_colour(samples),
            )
            options = {_BEST: "What each goes with best", controls.NONE: "The samples in order"}
            meaning = (
                f"The best is the descriptor with the highest |r| or AUC, if that reaches {CLOSE}."
            )
            controls.menu("against", "Plot them against", options | named, _BEST, meaning)
    analysis.show_summary()
    first, *others = shown = figures(analysis)
    first.show("components", titled=False)
    st.caption(first.reading)
    for each in others:
        each.show("core")

    def rows() -> Rows:
        for mode in analysis.tensor.modes:
            table = analysis.fit.loadings(mode.name).to_dict("records")
            yield from (
                {"mode": mode.name, "label": label, **row}
                for label, row in zip(mode.texts, table, strict=True)
            )

    analysis.show_downloads(shown, rows)


def figures(analysis: Analysis) -> list[PageFigure]:
    samples, fit = analysis.samples, analysis.fit
    named = {str(at): name for at, name in enumerate(samples.descriptors, 1)}
    colour, against = url_state.read("colour") or "", url_state.read("against") or ""
    colour = colour if colour in (*named, controls.NONE) else _usual_colour(samples)
    options = {
        "colour_by": named.get(colour),
        "against": named.get(against, False if against == controls.NONE else None),
    }
    options = {name: each for name, each in options.items() if each is not None}
    reading = (
        "Each row is one term, the strongest first. Its scores say how much of it each sample has, "
        "and its loadings, of norm 1, what it looks like."
    )
    if not analysis.is_cpd:
        reading = (
            "Each row has one column of each factor, of norm 1. They do not form a term, as the "
            "core below mixes every column with all those of the other modes."
        )
    if samples.descriptors:
        reading += (
            " r is the correlation. The AUC says how well the scores tell a group from the rest: "
            "0.5 is chance, and 1 is perfect. These figures describe your samples. They are not "
            "significance tests."
        )
    drawing = partial(plot.components, fit, **options)  # type: ignore[arg-type]
    found = [
        PageFigure(
            "The components", reading, drawing, call("tnviz.plot.components", "fit", **options)
        )
    ]
    if not analysis.is_cpd:
        reading = "Up to six slices. An entry is the weight of one column from each mode."
        found.append(
            PageFigure("The core", reading, partial(plot.core, fit), "tnviz.plot.core(fit)")
        )
    return found


def _usual_colour(samples: Mode) -> str:
    """Take the first descriptor that sorts the samples into a few named groups."""
    for number, values in enumerate(samples.descriptors.values(), 1):
        groups = set(values[are_known(values)].tolist())
        if values.dtype.kind == "U" and 1 < len(groups) <= min(MAX_GROUPS, samples.size - 1):
            return str(number)
    return controls.NONE
