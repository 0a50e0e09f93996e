"""The visitor's own picture, as each row's classifier sees it."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz.app.components import show_figure
from tnviz.app.own.picture import choose_image
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.scripts import Script


def show(state: ClassifyState) -> Script:
    left, right = st.columns((1, 2), gap="medium")
    with left:
        image = choose_image(state.dataset)
    ready = [each for trial in state.trials.values() if (each := state.result(trial, 1)).outcomes]
    with right:
        if not image or not ready:
            st.markdown(
                "Take or upload a picture, and frame it as the set's images are framed. You will "
                "see what each kind of features keeps of it, its nearest training images, and what "
                "it is taken for."
            )
            return Script([], [])
        show_figure("new-image", "Your picture", partial(plot.new_image, ready, image.values))
        st.caption(
            "The classifiers are those of the first split. Nothing is trained on your picture."
        )
    return Script([image.code], ["tnviz.plot.new_image([*results.values()], image)"])
