"""/networks: how do two networks add?"""

import streamlit as st

from tnviz import plot
from tnviz._support.wording import and_list, shape_text
from tnviz.app.pages.networks import settings
from tnviz.app.pages.networks.check import show_check
from tnviz.app.pages.networks.downloads import of_sum
from tnviz.app.pages.networks.parts import show_parts
from tnviz.app.pages.networks.recording import recorded_sum
from tnviz.app.pages.networks.sidebar import choose_graph, choose_summands
from tnviz.app.pages.networks.summands import Summands
from tnviz.app.saving.sources import dataset_variable
from tnviz.app.settings.datasets import DATA, show_downloads_of
from tnviz.app.settings.kinds import declared_in
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import heading, literal
from tnviz.data.dataset import Dataset
from tnviz.networks.addition import NAMES, TOTAL, NetworkSum
from tnviz.scripts.calls import Call, Variable

SETTINGS = (DATA, *declared_in(settings))


def show() -> None:
    heading(
        "How do networks add?",
        "Bond sizes add up; open indices keep their sizes. Circles are physical cores, which have "
        "an open index. Squares are contraction cores, which have none. **Click a core or a "
        "bond.**",
    )
    graph = choose_graph()
    if graph is None:
        return
    summands = choose_summands(graph)
    data = dataset_variable(summands.dataset) if summands.dataset else None
    z = recorded_sum(summands, data)
    with st.container():  # always there, so that the figures below keep their places
        if data:
            _show_images(summands, z, data)
    show_parts(z, is_shaded=data is not None)
    tol = show_check(summands, z, data)
    show_downloads_of(summands.dataset, of_sum(summands, tol))
    st.caption(f"As an einsum: {literal(str(graph))}. Method: Calvi, Kisil and Mandic (2018).")


def _show_images(summands: Summands, z: Variable[NetworkSum], data: Variable[Dataset]) -> None:
    show_figure("images", "The images", Call(plot.image_sum, z, data, summands.images))
    sentences = [
        f"The sum {TOTAL} is rebuilt from the fused cores alone. Each other picture is a "
        f"network's fit to an image, reshaped to {shape_text(z.value.contracted.shape)}."
    ]
    graph = summands.graph
    if graph.joining_bonds:
        sentences.append("A disconnected network can only repeat one pattern, so you see stripes.")
    elif graph.is_tree and graph.bonds:
        sentences.append("If a bond is larger than the image needs, its size is reduced.")
    fits = zip(NAMES, summands.fits, strict=False)
    stopped = [name for name, fit in fits if not fit.converged]
    if stopped:
        sentences.append(
            f"**Fitting {and_list(stopped)} stopped before it converged,** to keep the page "
            "quick. To fit for longer, copy the script from Show the code and raise `max_iter`."
        )
    st.caption(" ".join(sentences))
