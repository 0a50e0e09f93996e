"""Step 6: a model that predicts new samples, and flags those that it does not describe."""

import streamlit as st

from tnviz.app.pages.analyse.new_samples import calibrating, predictions, saving
from tnviz.app.pages.analyse.sidebar import choose_analysis
from tnviz.app.runtime.internals import Container
from tnviz.app.saving import download_menus
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets.display import escaped, section


def show(prepared: Prepared, sidebar: Container) -> None:
    with sidebar:
        calibrating.choose(prepared)
    analysis = choose_analysis(prepared, sidebar)
    use = calibrating.model_in_use(analysis)
    with st.container(gap="xsmall"):
        st.markdown(escaped(use.verdict))
        for warning in analysis.warnings:
            st.markdown(f":orange[:material/warning:] {escaped(warning)}")

    left, right = st.columns((3, 1), vertical_alignment="bottom")
    with left:
        predictions.ask_for_files()
    with right:
        saving.show_model_button(use)
    with st.container():
        predicted = predictions.show(use)
    if figure := use.validation_figure():
        figure.show("calibration")
    elif not use.model.targets:
        section("No target", calibrating.why_no_target(prepared))
    download_menus.show_downloads(saving.downloads(use, predicted, prepared.settings))
