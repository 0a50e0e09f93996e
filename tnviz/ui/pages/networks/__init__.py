"""/networks: how do two networks add?"""

from collections.abc import Sequence

import streamlit as st

from tnviz.checks import shape_text
from tnviz.figures.diagrams.shapes import Diagram
from tnviz.figures.diagrams.sums import in_a_row
from tnviz.figures.diagrams.svg import inline_svg
from tnviz.figures.networks import overview, parts
from tnviz.ui import address, controls
from tnviz.ui.caching import giving_way
from tnviz.ui.components import board
from tnviz.ui.display import heading, literal, section
from tnviz.ui.pages.networks.check import show_check
from tnviz.ui.pages.networks.settings import Bench, choose_bench, choose_equation
from tnviz.ui.saving import offer_diagrams
from tnviz.workbench.addition import TOTAL, Addition


def show() -> None:
    heading(
        "How do networks add?",
        "Bond sizes add and physical sizes stay. A circle is a physical core, with an open index; "
        "a square is a contraction core. **Click a core or a bond.**",
    )
    if not (equation := choose_equation()):
        return
    with giving_way():
        bench = choose_bench(equation)
    addition = bench.addition
    terms = overview.sum_terms(addition)
    whole = in_a_row(terms, f"{addition.formula} = {TOTAL}")
    chosen = _choose_part(addition, whole)
    if bench.dataset:
        _show_images(bench)
    _show_part(addition, chosen)
    saved = {"The whole sum": whole} | {term.title.text: term.diagram for term in terms}
    offer_diagrams(saved | show_check(bench))
    st.caption(f"As an einsum: {literal(str(equation))}. Method: Calvi, Kisil and Mandic (2018).")


def _choose_part(addition: Addition, diagram: Diagram) -> str:
    names: Sequence[str] = addition.parts
    topology = addition.total.topology
    richest = max(topology, key=lambda core: len(set(topology[core]) & set(names)))
    position = controls.picked("part", names, names.index(richest))

    def pick(position: int) -> None:
        address.forget(["at"])
        address.write("part", names[position % len(names)])

    picks = {name: position for position, name in enumerate(names)}
    board("diagrams", inline_svg(diagram, picks), picked=position, on_pick=pick)
    return names[position]


def _show_images(bench: Bench) -> None:
    assert bench.dataset
    addition, dataset = bench.addition, bench.dataset
    names = [dataset.image_names[image] for image in bench.images]
    board("images", overview.images_board(addition, dataset.images[bench.images], names))
    st.caption(
        f"Each image is reshaped to {shape_text(addition.contracted.shape)} and fitted by its own "
        f"network, which the picture shows; a bond that it cannot fill is lowered. "
        f"{TOTAL} is rebuilt from the fused cores alone."
    )


def _show_part(addition: Addition, name: str) -> None:
    if name not in addition.total.topology:
        section(f"Bond {literal(name)}", addition.what_joins(name))
        board("part", parts.bond_board(addition, name))
        return
    held = parts.held_indices(addition, name)
    is_solid = len(addition.total.topology[name]) >= 3
    section(f"Core {name}", addition.why(name) + " Drag to turn them." * is_solid)
    limits = [addition.total.sizes[index] for index in held]
    counts = controls.numbers("at", limits) or [1] * len(held)
    place = {index: count - 1 for index, count in zip(held, counts, strict=True)}
    board("part", parts.core_board(addition, name, place))
    if held:
        with st.container(horizontal=True, width=640):
            st.caption(
                f"A picture has 3 axes, so this is a slice of the order-{len(held) + 3} core."
            )
            controls.sliders("at", [f"At {index} =" for index in held], counts, limits)
