"""Step 1: slices over their true axes, and where the holes are."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz._support.wording import number_text
from tnviz.app.pages.analyse.analysis import PageFigure, script
from tnviz.app.runtime import url_state
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.widgets import controls
from tnviz.app.widgets.display import escaped
from tnviz.app.widgets.preparation import Prepared
from tnviz.data.tensors import NamedTensor
from tnviz.plot.measurements import SLICES
from tnviz.scripts.lines import call


def show(prepared: Prepared, sidebar: DeltaGenerator) -> None:
    with sidebar:
        shown = figures(prepared.tensor, choose_slices(prepared.tensor))
    for key, figure in zip(("slices", "missing"), shown, strict=False):
        figure.show(key)
    show_downloads(prepared, shown)


def choose_slices(tensor: NamedTensor) -> list[int]:
    """Ask where the first slice lies along each mode that a slice does not show."""
    if not (others := tensor.other_modes):
        return []
    samples = tensor.modes.number(None)
    moving = samples if samples in others else others[0]
    limits = [max(tensor.shape[at] - (SLICES - 1) * (at == moving), 1) for at in others]
    usual = [
        1 if at == moving else n + 1 for at, n in zip(others, tensor.default_position, strict=True)
    ]
    counts = controls.numbers("at", limits) if url_state.read("at") else None
    names = (escaped(tensor.modes[at].name) for at in others)
    labels = [
        f"{'From' if at == moving else 'At'} {name} number"
        for at, name in zip(others, names, strict=True)
    ]
    controls.sliders("at", labels, counts or usual, limits)
    return [count - 1 for count in counts or usual]


def figures(tensor: NamedTensor, at: Sequence[int] = ()) -> list[PageFigure]:
    low, high = (
        number_text(each, "z,.4g" if abs(each) < 1e4 else ",.0f") for each in tensor.extremes
    )
    reading = (
        f"Values run from {low} to {high}{'' if tensor.n_missing else ', and none is missing'}. "
    )
    reading += (
        "Look for spikes, stripes and samples unlike the rest. Hover for a value, or drag to zoom."
    )
    options: dict[str, Any] = {"axes": tensor.plane, "at": list(at) or None}
    found = [
        PageFigure(
            "Slices",
            reading,
            partial(plot.heatmaps, tensor, **options),
            call("tnviz.plot.heatmaps", "x", **options),
        )
    ]
    if count := tensor.n_missing:
        reading = (
            f"{count:,} entries are missing, or {100 * count / tensor.values.size:.3g}%. The fits "
            "leave them out."
        )
        found.append(
            PageFigure(
                "Missing entries", reading, partial(plot.missing, tensor), "tnviz.plot.missing(x)"
            )
        )
    return found


def show_downloads(prepared: Prepared, shown: Sequence[PageFigure]) -> None:
    tensor = prepared.tensor
    downloads = Downloads(
        lambda: {"X": tensor.values, **tensor.modes.arrays},
        "The prepared tensor and its labels",
        lambda: [{"shape": tensor.shape, "missing": tensor.n_missing}],
        lambda: script(prepared.code(), shown),
        prepared.settings,
    )
    download_menus.show_downloads(downloads)
