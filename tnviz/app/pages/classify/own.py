"""The visitor's own picture, as each row's classifier sees it."""

import streamlit as st

from tnviz import plot
from tnviz.app.pages.classify.scoreboard import Scoreboard
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime.shared_trials import STEPS
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.uploads.picture import choose_image, own_image
from tnviz.experiments.explanation import explain
from tnviz.experiments.trials import Trial
from tnviz.scripts.calls import Call, Variable


def show(state: ClassifyState, scoreboard: Scoreboard) -> None:
    dataset = state.chosen_set.images
    assert dataset, "This view needs a set of images."
    left, right = st.columns((1, 2), gap="medium")
    with left:
        image = choose_image(dataset)
    on_first_split = [state.result(trial, repeats=1) for trial in state.trials.values()]
    finished = [result for result in on_first_split if result.outcomes]
    with right:
        if not image or not finished:
            st.markdown(
                "Take or upload a picture, framed like the data set's images. For each kind of "
                "features, you will see what those features keep of your picture, the nearest "
                "training images and the predicted class."
            )
            return
        # The figure needs only the first split, so later ones must not make the page redraw it.
        classifiers = Variable("classifiers", scoreboard.results, value=finished)
        figure = Call(plot.new_image, classifiers, image.variable(scoreboard.data))
        show_figure("new-image", "Your picture", figure)
        st.caption(
            "The classifiers were trained on the first split. Nothing is trained on your picture."
        )


def with_picture(downloads: Downloads, state: ClassifyState) -> Downloads:
    """Add the visitor's picture, if there is one, and what each row's classifier makes of it."""
    dataset = state.dataset
    trials = state.trials
    image = state.chosen_set.images and own_image(state.chosen_set.images)
    if not image:
        return downloads

    def verdict(trial: Trial) -> tuple[str, list[str]]:
        """Give the predicted class, and the names of the nearest training images."""
        explanation = explain(STEPS, dataset, trial, image.values)
        nearest = [dataset.sample_names[index] for index in explanation.in_features.images]
        return dataset.class_names[explanation.predicted], nearest

    def arrays() -> Arrays:
        predicted, nearest = zip(*map(verdict, trials.values()), strict=True)
        return {"rows": list(trials), "predicted": predicted, "nearest": nearest}

    def rows() -> Rows:
        for trial in trials.values():
            predicted, nearest = verdict(trial)
            yield {
                "split": 1,
                **trial.settings,
                "tensor": trial.features.tensor,
                "seed": trial.split.seed,
                "predicted": predicted,
                **{f"nearest_{number}": name for number, name in enumerate(nearest, start=1)},
            }

    return image.added_to(downloads, arrays, rows)
