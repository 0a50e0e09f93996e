"""What the tasks Fill holes and Remove noise offer for saving."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from tnviz.app.pages.compare.recovery.damaging import Damage
from tnviz.app.pages.compare.recovery.settings import SAVED_FILL
from tnviz.app.saving.download_menus import save_button
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.experiments.completion.plain import PlainFill
from tnviz.experiments.completion.scores import recovery_error
from tnviz.io.export.arrays import mat_bytes, npz_bytes
from tnviz.io.export.filled import MAX_CSV_ENTRIES, filled_arrays, filled_csv
from tnviz.plot.recovery import Task

PLAIN = "plain"
Results = Mapping[str, Fit | PlainFill]


def downloads(damage: Damage, results: Results, unfinished: int) -> Downloads:
    truth = damage.truth.value
    damaged = damage.damaged.value

    def arrays() -> Arrays:
        named = {"damaged": damaged.values}
        for name, result in results.items():
            named[f"{name}_recovered"] = result.to_tensor()
            if isinstance(result, Fit):
                named |= result.arrays  # type: ignore[arg-type]
        return named

    def rows() -> Rows:
        has_truth = Task.of(truth.values, damaged.values).has_truth
        for result in results.values():
            row: dict[str, object] = {"method": result.label}
            if isinstance(result, Fit):
                assert result.penalty
                row |= {"ranks": result.model_ranks, **result.penalty._asdict()}
            else:
                row["setting"] = result.setting
            row["validation_error"] = result.held_out_error
            scale = result.scale_mode
            row["error"] = recovery_error(damaged, result, scale=scale)
            row["true_error"] = np.nan
            if has_truth:
                row["true_error"] = recovery_error(truth, result, damaged, scale=scale)
            if scale is not None:
                row["scaled_within"] = truth.modes[scale].name
            yield row

    contents = "The damaged tensor, what each method recovers, and the factors"
    return Downloads(arrays, contents, rows, damage.settings, unfinished)


def show_filled_files(tensor: NamedTensor, results: Results) -> None:
    """Offer the data with its own holes filled, and marked as filled."""
    best = min(results, key=lambda name: results[name].held_out_error)
    labels = {name: result.label for name, result in results.items()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=200):
            result = results[replace(SAVED_FILL, options=labels, default=best).show()]
        used = {"filled_by": result.label, "validation_error": result.held_out_error}
        if result.scale_mode is not None:
            used["scaled_within"] = tensor.modes[result.scale_mode].name

        def arrays() -> Arrays:
            return filled_arrays(tensor, result.to_tensor())

        if tensor.values.size <= MAX_CSV_ENTRIES:
            table = partial(filled_csv, tensor, label=result.label)
            save_button("Filled data as CSV", lambda: table(result.to_tensor()), "filled.csv")
        save_button("As .npz", lambda: npz_bytes(arrays(), used), "filled.npz")
        save_button("As .mat", lambda: mat_bytes(arrays(), used), "filled.mat")
    st.caption("Measured values stay as they are, and every filled value is marked as filled.")
