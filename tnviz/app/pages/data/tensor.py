"""An uploaded tensor's slices."""

import math

from tnviz import plot
from tnviz._support.wording import shape_text
from tnviz.app.pages.data.downloads import of_tensor
from tnviz.app.saving import download_menus
from tnviz.app.saving.sources import upload_loading
from tnviz.app.settings.datasets import link_to_analyses
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, heading, literal, section, show_notes
from tnviz.app.widgets.uploads.upload import Upload
from tnviz.data.tensors import NamedTensor
from tnviz.plot.planes import Plane
from tnviz.scripts.calls import Call, Variable


def show(tensor: NamedTensor, loaded: Upload) -> None:
    heading("Your tensor", _description(tensor, loaded))
    notes = list(loaded.notes)
    if tensor.empty_slices:
        notes.append(tensor.empty_slices)
    show_notes(notes)
    link_to_analyses()

    x = Variable("x", upload_loading(loaded), value=tensor)
    strongest = Plane.at(tensor, tensor.default_position)
    plane = Variable("plane", Call(plot.plane, x, axes=tensor.plane), value=strongest)
    reading = escaped(strongest.directions)
    if tensor.n_missing:
        reading += " Missing entries are hatched."
    section("Slices", reading)
    show_figure("slices", "Slices", Call(plot.slices, plane))
    downloads = of_tensor(tensor).with_settings(data=loaded.source.name, **loaded.choices)
    download_menus.show_downloads(downloads)


def _description(tensor: NamedTensor, loaded: Upload) -> str:
    name = literal(loaded.source.name)
    if variable := loaded.choices.get("variable"):
        name = f"{literal(variable)} in {name}"
    gaps = "No entry is missing."
    if tensor.n_missing:
        share = tensor.n_missing / math.prod(tensor.shape)
        gaps = f"Missing entries: **{tensor.n_missing:,}** ({share:.1%}). The fits ignore them."
    low, high = tensor.extremes
    shape = shape_text(tensor.shape)
    return f"{name} is **{shape}**, with values from {low:.4g} to {high:.4g}. {gaps}"
