"""The confusion matrix, the images of a cell, and the prediction for one of them."""

from functools import partial

import streamlit as st

from tnviz import plot
from tnviz._support.wording import counted
from tnviz.app.pages.classify.state import ClassifyState
from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import literal, section
from tnviz.experiments import explanation
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.explanation import ConfusionCell
from tnviz.plot.mistakes import MOST_CONFUSED, cell_title
from tnviz.scripts.lines import Script

_DISTANCES = {"euclidean": "Euclidean", "cosine": "cosine"}


def show(state: ClassifyState) -> Script:
    trial, names = state.trials[state.inspected], state.dataset.class_names
    result = state.result(trial)
    cells = explanation.ranked_cells(result.confusion)
    cell = cells[controls.picked("cell", [_link(cell) for cell in cells])] if cells else None

    def open_mistake(cell: ConfusionCell, image: int | None = None) -> None:
        """Write both parameters, or a later trial could change which of them comes first."""
        if cell in cells:
            url_state.write("cell", _link(cell))
            first = explanation.confused_images(result.outcomes, cell)[0].image
            url_state.write("image", first if image is None else image)

    left, right = st.columns((2, 3), gap="medium")
    with left:
        title = f"Confusion: {trial.features.label}"
        section(title, "All splits together. Click a cell, or another row above.")
        show_figure(
            "confusion",
            title,
            partial(plot.confusion, result, marked=cell),
            picked=cell and cell.true * len(names) + cell.predicted,
            on_pick=lambda number: open_mistake(ConfusionCell(*divmod(number, len(names)))),
        )
    if cell is None:
        return Script([], [])
    with right:
        found = explanation.confused_images(result.outcomes, cell)
        image, _, _, split = found[controls.picked("image", [each.image for each in found])]
        more = f", of which {MOST_CONFUSED} are shown" * (len(found) > MOST_CONFUSED)
        section(
            cell_title(*(literal(names[label]) for label in cell)),
            f"{counted(len(found), 'image')}{more}. A label of 2/3 means that two of an image's "
            "three tests ended this way. Click one to explain it.",
        )
        images, choose = partial(plot.confused_images, result, *cell), partial(open_mistake, cell)
        show_figure("confused", "The images of the cell", images, picked=image, on_pick=choose)
        explained = partial(plot.explanation, result, image, split=split)
        show_figure("explanation", "One image, explained", explained)
        st.caption(
            f"On split {split + 1}. Under each training image are its class and its "
            f"{_DISTANCES[CLASSIFIERS[trial.classifier.kind].metric]} distance from the test image."
        )
    figures = [
        f"tnviz.plot.confusion(result, marked={tuple(cell)})",
        f"tnviz.plot.confused_images(result, true={cell.true}, predicted={cell.predicted})",
        f"tnviz.plot.explanation(result, image={image}, split={split})",
    ]
    return Script([f"result = results[{state.inspected!r}]"], figures)


def _link(cell: ConfusionCell) -> str:
    return f"{cell.true}-{cell.predicted}"
