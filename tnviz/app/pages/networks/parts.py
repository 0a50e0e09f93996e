"""The diagram of a sum, and the inside of the core or bond that was clicked in it."""

from dataclasses import replace

import streamlit as st

from tnviz import plot
from tnviz.app.pages.networks import diagrams
from tnviz.app.pages.networks.settings import PART, SLICE
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import literal, section
from tnviz.networks.addition import NetworkSum
from tnviz.plot.cores import held_indices
from tnviz.scripts.calls import Call, Variable


def show_parts(z: Variable[NetworkSum], is_shaded: bool) -> None:
    """Show the diagram and the chosen part. Entries are shaded where they are not digits."""
    name = _choose_part(z)
    if name in z.value.total.graph.names:
        _show_core(z, name, is_shaded)
    else:
        section(f"Bond {literal(name)}", z.value.explain_bond(name))
        show_figure("part", f"Bond {name}", Call(plot.bond, z, name))


def _choose_part(z: Variable[NetworkSum]) -> str:
    names = z.value.parts
    graph = z.value.total.graph
    default = max(graph.names, key=lambda core: len(set(graph.cores[core]) & set(graph.bonds)))
    position = PART.picked(names, names.index(default))

    def pick(clicked: int) -> None:
        PART.choose(names[clicked % len(names)])

    whole = Call(plot.diagram, z).using(diagrams.diagram)
    show_figure("diagrams", "The whole sum", whole, picked=position, on_pick=pick)
    return names[position]


def _show_core(z: Variable[NetworkSum], name: str, is_shaded: bool) -> None:
    total = z.value.total
    # The names of two joining bonds would strike out the text between them.
    reading = z.value.explain_core(name).replace("~", r"\~")
    if is_shaded:
        reading += " Larger entries have stronger colours."
    if len(total.graph.cores[name]) >= 3:
        reading += " Drag to turn them."
    section(f"Core {name}", reading)

    held = held_indices(z.value, name)
    sliders = replace(
        SLICE,
        labels=[f"At {index} =" for index in held],
        limits=[max(sizes[index] for sizes in total.summand_sizes) for index in held],
        default=[1] * len(held),
    )
    position = [number - 1 for number in sliders.read()]
    show_figure("part", f"Core {name}", Call(plot.core, z, name, at=position or None))
    if held:
        note = f"A picture has 3 axes, so it shows a slice of this order-{len(held) + 3} core."
        if set(held) - set(total.physical):
            note += " Along a bond, a slice is taken from each added network's own block."
        with st.container(horizontal=True, width=640):
            st.caption(note)
            sliders.show()
