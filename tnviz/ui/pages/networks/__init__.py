"""/networks: how do two networks add?"""

from collections.abc import Sequence

import streamlit as st

from tnviz.checks import shape_text
from tnviz.exports.networks import NetworksView
from tnviz.figures.diagrams.sums import Term, in_a_row, wrapping_row
from tnviz.figures.networks import overview, parts
from tnviz.networks import graph
from tnviz.ui import address, controls
from tnviz.ui.components import board
from tnviz.ui.datasets import loading_code, offer_from
from tnviz.ui.display import heading, literal, section
from tnviz.ui.pages.networks.check import show_check
from tnviz.ui.pages.networks.settings import choose_bench, choose_equation
from tnviz.workbench.addition import TOTAL, Addition
from tnviz.workbench.bench import Bench


def show() -> None:
    heading(
        "How do networks add?",
        "Bond sizes add and physical sizes stay. A circle is a physical core, with an open index; "
        "a square is a contraction core. **Click a core or a bond.**",
    )
    if not (equation := choose_equation()):
        return
    bench = choose_bench(equation)
    addition = bench.addition
    terms = overview.sum_terms(addition)
    with st.container():  # always there, so that the boards below keep their places
        if bench.dataset:
            _show_images(bench)
    part = _choose_part(addition, terms)
    _show_part(addition, part, bool(bench.dataset))
    whole = in_a_row(terms, f"{addition.formula} = {TOTAL}")
    saved = {"The whole sum": whole} | {term.title.text: term.diagram for term in terms}
    tol, drawn = show_check(bench)
    loading = loading_code() if bench.dataset else ""
    offer_from(bench.dataset, NetworksView(bench, tol, part).takeaway(saved | drawn, loading))
    st.caption(f"As an einsum: {literal(str(equation))}. Method: Calvi, Kisil and Mandic (2018).")


def _choose_part(addition: Addition, terms: Sequence[Term]) -> str:
    names: Sequence[str] = addition.parts
    topology = addition.total.topology
    richest = max(topology, key=lambda core: len(set(topology[core]) & set(names)))
    position = controls.picked("part", names, names.index(richest))

    def pick(position: int) -> None:
        address.forget(["at"])
        address.write("part", names[position % len(names)])

    picks = {name: position for position, name in enumerate(names)}
    board("diagrams", wrapping_row(terms, picks), picked=position, on_pick=pick)
    return names[position]


def _show_images(bench: Bench) -> None:
    assert bench.dataset
    addition, dataset = bench.addition, bench.dataset
    names = [dataset.image_names[image] for image in bench.images]
    board("images", overview.images_board(addition, dataset.images[bench.images], names))
    topology = addition.summands[0].topology
    remark = ""
    if graph.joining_bonds(topology):
        remark = " Separate pieces can only repeat one pattern, which makes stripes."
    elif graph.is_tree(topology) and graph.bonds(topology):
        remark = " A bond that the image cannot fill is lowered."
    st.caption(
        f"Each picture is rebuilt by its network: {TOTAL} by the fused cores alone, and the others "
        f"by a fit to the image as a tensor of {shape_text(addition.contracted.shape)}.{remark}"
    )


def _show_part(addition: Addition, name: str, is_shaded: bool) -> None:
    if name not in addition.total.topology:
        section(f"Bond {literal(name)}", addition.what_joins(name))
        board("part", parts.bond_board(addition, name))
        return
    held = parts.held_indices(addition, name)
    is_solid = len(addition.total.topology[name]) >= 3
    why = addition.why(name).replace("~", r"\~")  # two joining bonds would strike text out
    hints = " Larger entries are more vivid." * is_shaded + " Drag to turn them." * is_solid
    section(f"Core {name}", why + hints)
    limits = [max(sizes[index] for sizes in addition.total.summand_sizes) for index in held]
    counts = controls.numbers("at", limits) or [1] * len(held)
    place = {index: count - 1 for index, count in zip(held, counts, strict=True)}
    board("part", parts.core_board(addition, name, place))
    if held:
        with st.container(horizontal=True, width=640):
            note = f"A picture has 3 axes, so the order-{len(held) + 3} core is sliced."
            if set(held) - set(addition.total.physical):
                note += " Each block is cut within its own stretch of a bond."
            st.caption(note)
            controls.sliders("at", [f"At {index} =" for index in held], counts, limits)
