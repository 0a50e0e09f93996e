"""/networks: how do two networks add?"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from tnviz import plot
from tnviz._support.wording import and_list, shape_text
from tnviz.app.pages.networks import settings
from tnviz.app.pages.networks.check import show_check
from tnviz.app.pages.networks.downloads import of_sum
from tnviz.app.pages.networks.settings import PART, SLICE
from tnviz.app.pages.networks.sidebar import choose_equation, choose_summands
from tnviz.app.pages.networks.state import NetworkSumSettings
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.datasets import DATA, loading_code, show_downloads_of
from tnviz.app.widgets.display import heading, literal, section
from tnviz.app.widgets.settings import declared_in
from tnviz.networks import graph
from tnviz.networks.addition import NAMES, TOTAL, NetworkSum
from tnviz.plot.cores import held_indices
from tnviz.scripts.lines import call

SETTINGS = (DATA, *declared_in(settings))


def show() -> None:
    heading(
        "How do networks add?",
        "Bond sizes add and physical sizes stay. A circle is a physical core, with an open index; "
        "a square is a contraction core. **Click a core or a bond.**",
    )
    if not (equation := choose_equation()):
        return
    state = choose_summands(equation)
    with st.container():  # always there, so that the figures below keep their places
        if state.dataset:
            _show_images(state)
    part = _show_part(state.sum, _choose_part(state.sum), bool(state.dataset))
    tol, loading = show_check(state), loading_code() if state.dataset else ""
    show_downloads_of(state.dataset, of_sum(state, tol, part, loading))
    st.caption(f"As an einsum: {literal(str(equation))}. Method: Calvi, Kisil and Mandic (2018).")


def _choose_part(z: NetworkSum) -> str:
    names: Sequence[str] = z.parts
    topology = z.total.topology
    richest = max(topology, key=lambda core: len(set(topology[core]) & set(names)))
    position = PART.picked(names, names.index(richest))

    def pick(position: int) -> None:
        PART.choose(names[position % len(names)])

    whole = partial(plot.diagram, z)
    show_figure("diagrams", "The whole sum", whole, picked=position, on_pick=pick)
    return names[position]


def _show_images(state: NetworkSumSettings) -> None:
    assert state.dataset
    z, dataset = state.sum, state.dataset
    show_figure("images", "The images", partial(plot.image_sum, z, dataset, state.images))
    topology = z.summands[0].topology
    remark = ""
    if graph.joining_bonds(topology):
        remark = " Separate pieces can only repeat one pattern, which makes stripes."
    elif graph.is_tree(topology) and graph.bonds(topology):
        remark = " A bond that the image cannot fill is lowered."
    fits = zip(NAMES, state.fits, strict=False)
    if stopped := [name for name, fit in fits if not fit.converged]:
        remark += (
            f" **Fitting {and_list(stopped)} stopped before it converged,** to keep the page "
            "quick. To go on, raise `max_iter` in Show the code."
        )
    st.caption(
        f"Each picture is rebuilt by its network: {TOTAL} by the fused cores alone, and the others "
        f"by a fit to the image as a tensor of {shape_text(z.contracted.shape)}.{remark}"
    )


def _show_part(z: NetworkSum, name: str, is_shaded: bool) -> str:
    """Show the clicked core or bond, and return the code that draws it."""
    if name not in z.total.topology:
        section(f"Bond {literal(name)}", z.explain_bond(name))
        show_figure("part", f"Bond {name}", partial(plot.bond, z, name))
        return call("tnviz.plot.bond", "z", repr(name))
    held = held_indices(z, name)
    is_solid = len(z.total.topology[name]) >= 3
    why = z.explain_core(name).replace("~", r"\~")  # two joining bonds would strike text out
    hints = " Larger entries are more vivid." * is_shaded + " Drag to turn them." * is_solid
    section(f"Core {name}", why + hints)
    limits = [max(sizes[index] for sizes in z.total.summand_sizes) for index in held]
    labels = [f"At {index} =" for index in held]
    sliders = replace(SLICE, labels=labels, limits=limits, default=[1] * len(held))
    place = [number - 1 for number in sliders.read()]
    show_figure("part", f"Core {name}", partial(plot.core, z, name, at=place))
    if held:
        with st.container(horizontal=True, width=640):
            note = f"A picture has 3 axes, so the order-{len(held) + 3} core is sliced."
            if set(held) - set(z.total.physical):
                note += " Each block is cut within its own range of a bond."
            st.caption(note)
            sliders.show()
    return call("tnviz.plot.core", "z", repr(name), at=place or None)
