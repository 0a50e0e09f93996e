"""Step 7: the workbook, the report, the figures and the script."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.navigation import page_named
from tnviz.app.pages.analyse import check, components, files, look, rank
from tnviz.app.pages.analyse.analysis import Analysis
from tnviz.app.pages.analyse.new_samples import calibrating, predictions, saving
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.app.pages.analyse.sidebar import choose_analysis
from tnviz.app.runtime.internals import Container
from tnviz.app.saving.download_menus import save_button
from tnviz.app.settings import left_out, preparation
from tnviz.app.settings.kinds import declared_in
from tnviz.app.settings.made_for import MADE_FOR_SETTING
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets.components import list_figure
from tnviz.scripts.calls import Variable
from tnviz.scripts.script import Script


class _Card(NamedTuple):
    """A file on offer, with the label of its button."""

    title: str
    contents: str
    label: str
    file_name: str
    make: Callable[[], str | bytes]


class _Calibration(NamedTuple):
    """What the step New samples adds to the files, if it is in use."""

    additions: files.Additions = files.Additions()
    figures: Sequence[PageFigure] = ()
    script_steps: Sequence[Variable[Any]] = ()
    remarks: Sequence[str] = ()


def show(prepared: Prepared, sidebar: Container) -> None:
    analysis = choose_analysis(prepared, sidebar)
    analysis.show_summary()
    grid = st.grid(4, min_column_width=200)
    figures, remarks = _every_figure(analysis)
    calibration = _calibration(analysis)
    figures += calibration.figures
    remarks += calibration.remarks
    drawn = {figure.title: list_figure(figure.title, figure.call) for figure in figures}
    steps = [analysis.recorded_fit, *calibration.script_steps]
    code = Script([figure.call for figure in figures], steps).text()
    cards = [
        _Card(
            "Workbook",
            "A sheet for each mode, with its scores or loadings, and any predictions.",
            "Excel .xlsx",
            "analyse.xlsx",
            partial(files.workbook, analysis, calibration.additions),
        ),
        _Card(
            "Report",
            "Every step, finding and figure, as one page that opens offline.",
            "HTML",
            "report.html",
            partial(files.report, analysis, calibration.additions, figures, remarks, code),
        ),
        _Card(
            "Figures",
            f"All {len(drawn)}, each as PNG, SVG and PDF.",
            "Zip",
            "figures.zip",
            partial(files.figures_zip, drawn),
        ),
        _Card(
            "Script",
            "Reproduces these numbers and figures. If you uploaded data, put it beside the script.",
            "Python .py",
            "analyse.py",
            lambda: code,
        ),
    ]
    for card in cards:
        with grid.container(
            border=True, height="stretch", gap="xsmall", vertical_alignment="distribute"
        ):
            st.markdown(f"**{card.title}**  \n{card.contents}")
            save_button(card.label, card.make, card.file_name)
    st.code(code, wrap_lines=True)
    st.page_link(
        page_named("compare"),
        label="Try other decompositions of this tensor",
        icon=":material/arrow_forward:",
        query_params=_link_to_prepared(prepared),
    )
    analysis.show_downloads(more_steps=calibration.script_steps)


def _calibration(analysis: Analysis) -> _Calibration:
    if not calibrating.is_in_use(analysis.prepared):
        return _Calibration()
    try:
        use = calibrating.model_in_use(analysis)
    except InputError as error:
        return _Calibration(remarks=[f"No calibration. {error}"])
    remarks = []
    try:
        predicted = predictions.predicted(use)
    except InputError as error:
        predicted = None
        remarks.append(f"No predictions. {error.args[0]}")
    figures = list(filter(None, [use.validation_figure()]))
    if predicted:
        figures += predicted.figures()
    additions = files.Additions(saving.sheets(use, predicted), saving.sentences(use, predicted))
    return _Calibration(additions, figures, saving.steps(use, predicted), remarks)


def _every_figure(analysis: Analysis) -> tuple[list[PageFigure], list[str]]:
    """Give the figures of all the steps, and a remark on any that cannot be made."""
    figures = [look.slices_figure(analysis.prepared)]
    if analysis.tensor.n_missing:
        figures.append(look.missing_figure(analysis.prepared))
    figures.append(rank.figure(analysis))
    figures += components.figures(analysis)
    figures += check.sample_figures(analysis)
    halves = check.halves_figure(analysis)
    if isinstance(halves, str):
        return figures, [f"No split halves. {halves}"]
    return [*figures, halves], []


def _link_to_prepared(prepared: Prepared) -> dict[str, str]:
    link = {"tensor": str(prepared.source["tensor"])}
    for setting in (*declared_in(left_out, preparation), MADE_FOR_SETTING):
        if text := setting.text():
            link[setting.name] = text
    return link
