"""Step 4: a row for each term, with its scores beside what is known of the samples."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz._support.wording import shortened
from tnviz.app.pages.analyse.analysis import Analysis
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.app.pages.analyse.settings import AGAINST, BEST, COLOUR
from tnviz.app.pages.analyse.sidebar import choose_analysis
from tnviz.app.runtime.internals import Container
from tnviz.app.saving.downloads import Rows
from tnviz.app.settings.kinds import NONE, Menu
from tnviz.app.settings.preparation import Prepared
from tnviz.data.labels import are_known
from tnviz.data.modes import Mode
from tnviz.diagnostics.descriptors import MAX_GROUPS
from tnviz.scripts.calls import Call

_OF_DESCRIPTORS = (
    "r is the correlation. The AUC says how well the scores tell a group from the rest: 0.5 is "
    "chance, and 1 is perfect. Both numbers describe your samples, and are not significance tests."
)


def show(prepared: Prepared, sidebar: Container) -> None:
    analysis = choose_analysis(prepared, sidebar)
    if analysis.samples.descriptors:
        with sidebar:
            for menu in _menus(analysis.samples):
                menu.show()
    analysis.show_summary()
    components, *cores = figures(analysis)
    components.show("components", titled=False)
    st.caption(components.reading)
    for core in cores:
        core.show("core")

    def rows() -> Rows:
        for number, mode in enumerate(analysis.tensor.modes):
            records = analysis.loadings(number).to_dict("records")
            for label, row in zip(mode.texts, records, strict=True):
                yield {"mode": mode.name, "label": label, **row}

    analysis.show_downloads(rows)


def figures(analysis: Analysis) -> list[PageFigure]:
    """Give the components, and the core unless it is diagonal."""
    fit = analysis.recorded_fit
    names = _descriptor_names(analysis.samples)
    colour, against = (menu.read() for menu in _menus(analysis.samples))
    drawing = Call(
        plot.components,
        fit,
        colour_by=names.get(colour),
        against=names.get(against, against == BEST),
    )
    reading = analysis.reading.components
    if names:
        reading = f"{reading} {_OF_DESCRIPTORS}"
    components = PageFigure("The components", reading, drawing)
    if analysis.fit.diagonal:
        return [components]
    reading = (
        "Up to six slices of the core are shown. Each entry weights the outer product of one "
        "column from each factor."
    )
    return [components, PageFigure("The core", reading, Call(plot.core, fit))]


def _descriptor_names(samples: Mode) -> dict[str, str]:
    """Give the descriptors by their numbers in a link."""
    return {str(number): name for number, name in enumerate(samples.descriptors, 1)}


def _menus(samples: Mode) -> tuple[Menu, Menu]:
    """Give the settings of the scores' colour and axis, with the samples' descriptors on offer."""
    labels = {number: shortened(name, 40) for number, name in _descriptor_names(samples).items()}
    colour = replace(COLOUR, options={**COLOUR.options, **labels}, default=_usual_colour(samples))
    against = replace(AGAINST, options={**AGAINST.options, **labels})
    return colour, against


def _usual_colour(samples: Mode) -> str:
    """Take the first descriptor that sorts the samples into a few named groups."""
    for number, values in enumerate(samples.descriptors.values(), 1):
        groups = set(values[are_known(values)].tolist())
        if values.dtype.kind == "U" and 1 < len(groups) <= min(MAX_GROUPS, samples.size - 1):
            return str(number)
    return NONE
