"""/analyse: what is in my data, and can I trust it?"""

from dataclasses import replace
from itertools import pairwise

import streamlit as st

from tnviz._support.wording import shape_text
from tnviz.app.pages.analyse import (
    check,
    components,
    look,
    new_samples,
    prepare,
    rank,
    save,
    settings,
)
from tnviz.app.pages.analyse.new_samples import saved
from tnviz.app.pages.analyse.new_samples import settings as new_settings
from tnviz.app.pages.analyse.settings import TENSOR, VIEW
from tnviz.app.settings import left_out, preparation
from tnviz.app.settings.datasets import open_page_on, show_upload_buttons
from tnviz.app.settings.kinds import declared_in
from tnviz.app.settings.made_for import MADE_FOR_SETTING
from tnviz.app.widgets.display import escaped, heading, literal
from tnviz.app.widgets.uploads import saved_model, upload
from tnviz.app.widgets.uploads.intake import require_upload

SETTINGS = (*declared_in(settings, new_settings, left_out, preparation), MADE_FOR_SETTING)

_STEPS = {
    "look": look.show,
    "prepare": prepare.show,
    "rank": rank.show,
    "components": components.show,
    "check": check.show,
    "new": new_samples.show,
    "save": save.show,
}


def show() -> None:
    if saved_model.is_asked_for():
        saved.show()
        return
    with st.sidebar:
        kind = TENSOR.show()
        step_controls = st.container()
        foot = st.container()
    opening = foot.container()
    foot.button(
        "Open a saved model",
        icon=":material/folder_open:",
        width="stretch",
        help="Predict new samples with a model that you saved. You do not need the training data.",
        on_click=saved_model.ask_for_model,
    )
    if kind == upload.OWN:
        loaded = require_upload(may_replace=True)
        name = literal(loaded.source.name)
        with opening:
            show_upload_buttons(loaded)
        if not loaded.numbered:
            heading(
                "This page needs a tensor",
                f"{name} is loaded as images. Open other data, or read it another way.",
            )
            return
    else:
        name = TENSOR.options[kind]
        opening.button(
            "Open your own data", icon=":material/upload:", width="stretch", on_click=_open_own
        )
    prepared = preparation.prepare(kind)
    if prepared.steps:  # so that /compare opens on it
        TENSOR.write(kind)
    meaning = "Opens the Classify page with this tensor, as you have prepared it here."
    if foot.button("Classify the samples", icon=":material/target:", width="stretch", help=meaning):
        open_page_on("classify", kind)
    if prepared.tensor.credit:
        foot.caption(f"Data: {prepared.tensor.credit}")
    axes = " × ".join(map(escaped, prepared.tensor.modes.names))
    heading(
        "What is in my data, and can I trust it?",
        f"{name}: **{shape_text(prepared.tensor.shape)}**, as {axes}.",
    )
    view = replace(VIEW, default="look" if kind == upload.OWN else VIEW.default).show()
    with st.container():  # always there, so that the view below keeps its place
        if prepared.steps:
            preparation.show_steps(prepared)
    with st.container(key=f"view-{view}"):
        _STEPS[view](prepared, step_controls)
    _show_next_button(view)


def _show_next_button(view: str) -> None:
    following = dict(pairwise(VIEW.options)).get(view)
    if following:
        _number, _, title = VIEW.options[following].partition(" ")
        st.button(f"Next: {title}", on_click=VIEW.write, args=(following,))


def _open_own() -> None:
    TENSOR.choose(upload.OWN)
    upload.ask_to_replace()
