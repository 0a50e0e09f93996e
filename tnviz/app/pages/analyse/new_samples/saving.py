"""A model and its predictions as files."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from tnviz.app.pages.analyse.new_samples.model_in_use import ModelInUse
from tnviz.app.pages.analyse.new_samples.predictions import Predicted
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.experiments.calibration.storage import model_bytes
from tnviz.io.export.workbooks import Sheet
from tnviz.plot.calibration import flagged_first

MODEL_FILE = "model.npz"


def show_model_button(use: ModelInUse) -> None:
    st.download_button(
        "Save the model",
        partial(model_bytes, use.model),
        f"tnviz-{MODEL_FILE}",
        "application/octet-stream",
        help=(
            "Use the saved model to predict new samples later. It neither needs nor contains the "
            "training data."
        ),
        on_click="ignore",
        icon=":material/download:",
        width="stretch",
    )


def downloads(
    use: ModelInUse, predicted: Predicted | None, settings: Mapping[str, object]
) -> Downloads:
    """Offer the predictions for saving, or without new samples the validation."""
    model = use.model
    # The files are made outside the page's run, where its settings cannot be read.
    table = predicted.table if predicted else model.validation
    used = {**settings, "model": model.summary, "cross-validation": model.folds}

    def rows() -> Rows:
        labels = table.index.astype(str)
        records = table.to_dict("records")
        return ({"label": label, **row} for label, row in zip(labels, records, strict=True))

    def arrays() -> Arrays:
        numbers = table.select_dtypes(["number", "bool"])
        return {
            "results": numbers.to_numpy(float),
            "result_rows": np.array(table.index, str),
            "result_columns": np.array(numbers.columns, str),
        }

    contents = "The predictions" if predicted else "The cross-validated errors"
    return Downloads(arrays, contents, rows, used, steps=steps(use, predicted))


def steps(use: ModelInUse, predicted: Predicted | None) -> list[Any]:
    """List what a script holds besides its figures."""
    return [use.recorded, predicted.recorded] if predicted else [use.recorded]


def sheets(use: ModelInUse, predicted: Predicted | None) -> list[Sheet]:
    """Give the workbook's sheets on the model and on the new samples."""
    model = use.model
    listed: list[Sheet] = []
    if predicted:
        table = predicted.table
        listed.append(("Predictions", _rows(table.iloc[flagged_first(table)])))
    if model.targets:
        listed.append(("Validation", _rows(model.validation)))
        listed.append(("Regression", _rows(model.coefficients)))
    if model.cross_validated is not None:
        listed.append(("Cross-validated", _rows(model.cross_validated)))
    return listed


def sentences(use: ModelInUse, predicted: Predicted | None) -> list[str]:
    """Describe the calibration and the prediction, as steps of a report."""
    model = use.model
    limits = model.limits
    calibration = [
        f"Calibrated a {model.summary}, and cross-validated it by {model.folds}.",
        use.verdict,
        *use.errors,
        f"A new sample is flagged if its residual exceeds {limits['residual']:.3g} or its "
        f"leverage exceeds {limits['leverage']:.3g}.",
    ]
    if not predicted:
        return [" ".join(calibration)]
    prediction = [predicted.finding, *predicted.notes]
    if predicted.refit:
        prediction.append("New samples with a high residual were refitted with one more term.")
    return [" ".join(calibration), " ".join(prediction)]


def _rows(table: Any) -> list[Sequence[object]]:
    return list(_with_labels(table))


def _with_labels(table: Any) -> Iterator[Sequence[object]]:
    yield [*table.index.names, *table.columns]
    labels = table.index.to_frame().astype(object).to_numpy().tolist()
    values = table.astype(object).to_numpy().tolist()
    for own_labels, own_values in zip(labels, values, strict=True):
        yield [*own_labels, *own_values]
