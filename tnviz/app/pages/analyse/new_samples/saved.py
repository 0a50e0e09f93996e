"""A saved model in place of the analysis. It needs no training data."""

from functools import partial

import streamlit as st

import tnviz
from tnviz._support.wording import and_list
from tnviz.app.pages.analyse import files
from tnviz.app.pages.analyse.new_samples import predictions, saving
from tnviz.app.pages.analyse.new_samples.model_in_use import ModelInUse
from tnviz.app.pages.analyse.new_samples.predictions import Predicted
from tnviz.app.pages.analyse.new_samples.settings import SAVED
from tnviz.app.saving import download_menus
from tnviz.app.saving.download_menus import save_button
from tnviz.app.widgets.display import escaped, heading, literal
from tnviz.app.widgets.uploads import saved_model
from tnviz.scripts.calls import Call, Variable
from tnviz.scripts.script import Script

_TITLE = "What does the model say of new samples?"


def show() -> None:
    back = ":material/arrow_back:"
    st.sidebar.button("Back to the analysis", icon=back, width="stretch", on_click=SAVED.forget)
    opened = saved_model.opened()
    if not opened:
        heading(
            _TITLE,
            "Open a model that you saved in the step **New samples**, or from Python. You can "
            "upload new samples along with the model.",
        )
        predictions.ask_for_files("A saved model, as .npz")
        return
    model = opened.model
    use = ModelInUse(Variable("model", Call(tnviz.load_model, opened.name), value=model))
    extents = escaped(and_list(mode.extent for mode in model.modes))
    summary = " × ".join(map(escaped, model.summary.split(" × ")))
    heading(_TITLE, f"{literal(opened.name)} is a {summary}, as {extents}.")
    st.markdown(escaped(use.verdict))
    predictions.ask_for_files("New samples, or another saved model")
    with st.container():
        predicted = predictions.show(use)
    if figure := use.validation_figure():
        figure.show("calibration")
    with st.sidebar:
        if predicted:
            _show_files(use, predicted, opened.name)
        st.button("Close the model", width="stretch", on_click=saved_model.forget_model)
    download_menus.show_downloads(saving.downloads(use, predicted, {"model file": opened.name}))


def _show_files(use: ModelInUse, predicted: Predicted, name: str) -> None:
    figures = [*predicted.figures(), *filter(None, [use.validation_figure()])]
    steps = [f"Opened {name}.", *saving.sentences(use, predicted)]
    code = Script([figure.call for figure in figures], saving.steps(use, predicted)).text()
    workbook = partial(files.workbook_of, saving.sheets(use, predicted), steps)
    report = partial(files.report_page, f"Predictions by {name}", steps, [], figures, code)
    st.caption("Take the predictions away.")
    with st.container(horizontal=True, gap="xsmall"):
        save_button("Workbook", workbook, "predictions.xlsx")
        save_button("Report", report, "predictions.html")
        save_button("Script", lambda: code, "predict.py")
