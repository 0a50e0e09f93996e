"""Step 1: slices over their true axes, and where the holes are."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz import plot
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.app.pages.analyse.settings import POSITION
from tnviz.app.runtime.internals import Container
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets.display import escaped
from tnviz.data.tensors import NamedTensor
from tnviz.plot.measurements import SLICES
from tnviz.plot.modes import value_text
from tnviz.scripts.calls import Call


def show(prepared: Prepared, sidebar: Container) -> None:
    with sidebar:
        position = choose_slices(prepared.tensor)
    slices_figure(prepared, position).show("slices")
    if prepared.tensor.n_missing:
        missing_figure(prepared).show("missing")
    show_downloads(prepared)


def choose_slices(tensor: NamedTensor) -> list[int]:
    """Ask where the first slice lies along each mode that a slice does not show."""
    others = tensor.other_modes
    if not others:
        return []
    samples = tensor.modes.number(None)
    moving = samples if samples in others else others[0]
    labels = []
    limits = []
    default = []
    for number, strongest in zip(others, tensor.default_position, strict=True):
        mode = tensor.modes[number]
        if number == moving:
            labels.append(f"From {escaped(mode.name)} number")
            limits.append(max(mode.size - SLICES + 1, 1))
            default.append(1)
        else:
            labels.append(f"At {escaped(mode.name)} number")
            limits.append(mode.size)
            default.append(strongest + 1)
    sliders = replace(POSITION, labels=labels, limits=limits, default=default)
    return [number - 1 for number in sliders.show()]


def slices_figure(prepared: Prepared, position: Sequence[int] = ()) -> PageFigure:
    tensor = prepared.tensor
    low, high = map(value_text, tensor.extremes)
    ending = "." if tensor.n_missing else ", and no entry is missing."
    reading = (
        f"Values run from {low} to {high}{ending} Look for spikes, stripes and samples unlike the "
        "rest. Hover for a value, or drag to zoom."
    )
    heatmaps = Call(plot.heatmaps, prepared.x, axes=tensor.plane, at=list(position) or None)
    return PageFigure("Slices", reading, heatmaps)


def missing_figure(prepared: Prepared) -> PageFigure:
    count = prepared.tensor.n_missing
    per_cent = 100 * count / prepared.tensor.values.size
    reading = f"Missing entries: {count:,}, or {per_cent:.3g}%. The fits ignore them."
    return PageFigure("Missing entries", reading, Call(plot.missing, prepared.x))


def show_downloads(prepared: Prepared) -> None:
    row = {"shape": prepared.tensor.shape, "missing": prepared.tensor.n_missing}
    download_menus.show_downloads(tensor_downloads(prepared, [row]))


def tensor_downloads(prepared: Prepared, rows: Sequence[dict[str, object]]) -> Downloads:
    """Offer the prepared tensor, in a step that has no fit yet."""
    tensor = prepared.tensor
    return Downloads(
        lambda: {"X": tensor.values, **tensor.modes.arrays},
        "The prepared tensor and its labels",
        lambda: rows,
        settings=prepared.settings,
    )
