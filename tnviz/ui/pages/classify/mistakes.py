"""The confusion matrix, the images of a cell, and the prediction for one of them."""

from functools import partial

import streamlit as st

from tnviz.checks import counted
from tnviz.experiments import explanation
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.explanation import Confusion
from tnviz.figures import mistakes
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.display import literal, section
from tnviz.ui.pages.classify.contest import Contest

_MOST_SHOWN = 120
_DISTANCES = {"euclidean": "Euclidean", "cosine": "cosine"}


def show(contest: Contest) -> None:
    dataset, kind = contest.dataset, contest.inspected
    trial, names = contest.trials[kind], dataset.class_names
    outcomes = contest.outcomes(trial)
    confusion = explanation.total_confusion(outcomes, len(names))
    cells = explanation.telling_cells(confusion)
    cell = cells[controls.picked("cell", [_link(cell) for cell in cells])] if cells else None

    def open_mistake(cell: Confusion, image: int | None = None) -> None:
        """Both are written, or a later trial would change which of them comes first."""
        if cell in cells:
            address.write("cell", _link(cell))
            first = explanation.sightings(outcomes, cell)[0].image
            address.write("image", first if image is None else image)

    left, right = st.columns((2, 3), gap="medium")
    with left:
        section(
            f"Confusion: {trial.features.label}",
            "All splits together. Click a cell, or another row above.",
        )
        board(
            "confusion",
            mistakes.confusion_chart(confusion, names),
            picked=cell and mistakes.cell_number(cell, len(names)),
            on_pick=lambda number: open_mistake(Confusion(*divmod(number, len(names)))),
        )
    if cell is None:
        return
    with right:
        found = explanation.sightings(outcomes, cell)
        chosen = found[controls.picked("image", [each.image for each in found])]
        shown = list(dict.fromkeys([*found[:_MOST_SHOWN], chosen]))
        true, predicted = (literal(names[label]) for label in cell)
        more = f", of which {len(shown)} are shown" if len(shown) < len(found) else ""
        section(
            f"{true} recognised" if true == predicted else f"{true} taken for {predicted}",
            f"{counted(len(found), 'image')}{more}. A label of 2/3 means that two of an image's "
            "three tests ended this way. Click one to explain it.",
        )
        board(
            "sightings",
            mistakes.sightings_board(dataset, shown),
            picked=chosen.image,
            on_pick=partial(open_mistake, cell),
        )
        explained = explanation.explain(dataset, trial.repeated(chosen.repeat), chosen.image)
        metric = CLASSIFIERS[trial.learner.kind].metric
        board("explanation", mistakes.explanation_board(dataset, explained, kind))
        st.caption(
            f"On split {chosen.repeat + 1}. Under each training image are its class and its "
            f"{_DISTANCES[metric]} distance from the test image."
        )


def _link(cell: Confusion) -> str:
    return f"{cell.true}-{cell.predicted}"
