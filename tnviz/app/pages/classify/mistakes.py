"""The confusion matrix, the samples of a cell, and the prediction for one of them."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz._support.wording import counted
from tnviz.app.navigation import page_named
from tnviz.app.pages.classify.scoreboard import Scoreboard
from tnviz.app.pages.classify.settings import CELL, IMAGE
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime import url_state
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import literal, section
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.explanation import (
    ConfusedImage,
    ConfusionCell,
    confused_images,
    ranked_cells,
)
from tnviz.plot.mistakes import MAX_CONFUSED, cell_title
from tnviz.scripts.calls import Call, Variable

_DISTANCES = {"euclidean": "Euclidean", "cosine": "cosine"}


def show(state: ClassifyState, scoreboard: Scoreboard) -> None:
    row = list(state.trials).index(state.inspected)
    result: Variable[Evaluation] = Variable("result", scoreboard.results.item(row))
    cells = ranked_cells(result.value.confusion)
    cell = cells[CELL.picked([_link_text(cell) for cell in cells])] if cells else None
    left, right = st.columns((2, 3), gap="medium")
    with left:
        _show_confusion(result, cell)
    if not cell:
        return
    with right:
        chosen = _show_cell(result, cell)
        _show_explanation(result, chosen)
        if st.button("See its network in the sum", type="tertiary", icon=":material/hub:"):
            url_state.update({"first": state.dataset.sample_names[chosen.image], "block": None})
            url_state.forget(["image"])
            st.switch_page(page_named("fusion"))


def _show_confusion(result: Variable[Evaluation], cell: ConfusionCell | None) -> None:
    n_classes = len(result.value.dataset.class_names)

    def open_cell(number: int) -> None:
        _open_mistake(result.value, ConfusionCell(*divmod(number, n_classes)))

    title = f"Confusion: {result.value.trial.features.label}"
    section(
        title,
        "Counts are over all splits. Click a cell to see its samples, or click a scoreboard row "
        "to see another method.",
    )
    show_figure(
        "confusion",
        title,
        Call(plot.confusion, result, marked=cell),
        picked=cell.true * n_classes + cell.predicted if cell else None,
        on_pick=open_cell,
    )


def _show_cell(result: Variable[Evaluation], cell: ConfusionCell) -> ConfusedImage:
    """Show the samples of a cell, and give the chosen one."""
    noun = result.value.dataset.noun
    images = confused_images(result.value.outcomes, cell)
    chosen = images[IMAGE.picked([confused.image for confused in images])]
    count = counted(len(images), noun)
    if len(images) > MAX_CONFUSED:
        count += f", of which {MAX_CONFUSED} are shown"
    names = result.value.dataset.class_names
    section(
        cell_title(literal(names[cell.true]), literal(names[cell.predicted])),
        f'{count}. Click one for an explanation. "2/3" means that the {noun} was tested in three '
        "splits, and got this prediction in two.",
    )
    show_figure(
        "confused",
        f"The {noun}s of the cell",
        Call(plot.confused_images, result, true=cell.true, predicted=cell.predicted),
        picked=chosen.image,
        on_pick=partial(_open_mistake, result.value, cell),
    )
    return chosen


def _show_explanation(result: Variable[Evaluation], chosen: ConfusedImage) -> None:
    noun = result.value.dataset.noun
    explanation = Call(plot.explanation, result, image=chosen.image, split=chosen.repeat)
    show_figure("explanation", f"One {noun}, explained", explanation)
    distance = _DISTANCES[CLASSIFIERS[result.value.trial.classifier.kind].metric]
    st.caption(
        f"This test is from split {chosen.repeat + 1}. Under each training {noun} are its class "
        f"and its {distance} distance from the test {noun}."
    )


def _open_mistake(result: Evaluation, cell: ConfusionCell, image: int | None = None) -> None:
    """Write both settings, or a later trial could change which cell or image comes first."""
    if cell not in ranked_cells(result.confusion):
        return
    if image is None:
        image = confused_images(result.outcomes, cell)[0].image
    CELL.write(_link_text(cell))
    IMAGE.write(image)


def _link_text(cell: ConfusionCell) -> str:
    return f"{cell.true}-{cell.predicted}"
