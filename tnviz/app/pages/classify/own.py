"""The visitor's own picture, as each row's classifier sees it."""

from functools import partial

import numpy as np
import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.uploads.picture import choose_image, own_image
from tnviz.experiments.explanation import explain
from tnviz.scripts.lines import Script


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


def with_picture(downloads: Downloads, state: ClassifyState) -> Downloads:
    """Add the visitor's picture, if there is one, and what each row's classifier makes of it."""
    dataset, trials = state.dataset, state.trials
    if not (image := own_image(dataset)):
        return downloads

    def verdicts() -> list[tuple[str, list[str]]]:
        """List each row's predicted class, and the names of its nearest training images."""
        found = (explain(dataset, trial, image.values) for trial in trials.values())
        names = np.array(dataset.image_names)
        return [
            (dataset.class_names[each.predicted], names[each.in_features.images].tolist())
            for each in found
        ]

    def arrays() -> Arrays:
        predicted, nearest = zip(*verdicts(), strict=True)
        return {"rows": list(trials), "predicted": predicted, "nearest": nearest}

    def rows() -> Rows:
        for trial, (predicted, nearest) in zip(trials.values(), verdicts(), strict=True):
            yield {
                "split": 1,
                **trial.settings,
                "tensor": trial.features.tensor,
                "seed": trial.split.seed,
                "predicted": predicted,
                **{f"nearest_{number}": name for number, name in enumerate(nearest, start=1)},
            }

    return image.added_to(downloads, arrays, rows)
