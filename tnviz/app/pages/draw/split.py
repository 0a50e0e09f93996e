"""Step 3: one core cut in two by an SVD."""

import math
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz.app import controls, url_state
from tnviz.app.components import SHOWN, show_figure
from tnviz.app.pages.draw import state
from tnviz.app.pages.draw.downloads import show_downloads
from tnviz.app.pages.draw.picture import choose_picture
from tnviz.cache import cached
from tnviz.checks import error_text
from tnviz.decompositions.einsum_fit import CoreSplit, fit_einsum, split_core
from tnviz.networks.drawing import Drawing
from tnviz.palette import ORANGE
from tnviz.plot.contractions import parts
from tnviz.plot.diagrams.build import drawn_diagram
from tnviz.scripts import call, lines

_MOST_ENTRIES, _USUAL_BOND = 10**6, 8
_split_core = cached(split_core)


def show(drawing: Drawing, sidebar: DeltaGenerator) -> None:
    picture = choose_picture(drawing, sidebar)
    fit = picture.fit()
    shown = drawing if isinstance(fit, str) else replace(drawing, sizes=fit.sizes)
    figures, plan = ["tnviz.plot.einsum(plan, places, legs)"], state.plan_of(shown)
    st.session_state[SHOWN]["The drawing"] = drawn_diagram(shown)
    left, right = st.columns(2, gap="medium")
    with left:
        core, legs = _choose_legs(shown)
    is_vast = math.prod(shown.sizes[i] for i in shown.topology.get(core, ())) > _MOST_ENTRIES
    if not core or (is_vast and isinstance(fit, str)):
        vast = f"{fit} Nor can {core} hold random digits, with over a million entries."
        right.info(
            vast if core else "Only a core with two indices or more, and no trace, can be split."
        )
        show_downloads(shown, plan, figures)
        return
    if isinstance(fit, str):
        right.markdown(f"{core} holds random digits, since no picture could be fitted. {fit}")
        split, code = _of_digits(drawing, core, legs)
    else:
        split, code = _split_core(picture.tensor, fit, core, legs), picture.code
    with left:
        bond = _choose_bond(split, shown)
    if not isinstance(fit, str):
        with right:
            kept = partial(plot.residual, picture.plane, split.at(bond))
            show_figure("kept", "What the split keeps", kept)
            before = f"Before the split, the network's error is {error_text(fit.error)}."
            st.caption(f"{before} {picture.remarks(fit)}")
        figures.append(f"tnviz.plot.residual(plane, split.at({bond}))")
    chart, pick = partial(plot.split_core, split, bond), partial(url_state.write, "bond")
    show_figure("singular-values", "The singular values", chart, on_pick=pick)
    figures.append(f"tnviz.plot.split_core(split, {bond})")
    code = lines(code, f"split = {call('tnviz.split_core', 'x', 'fit', repr(core), repr(legs))}")
    show_downloads(shown, plan, figures, code, [] if isinstance(fit, str) else [fit])


def _choose_legs(drawing: Drawing) -> tuple[str, str]:
    """Show the diagram, where clicks choose a core and its legs. The core is "" if none will do."""
    topology, names, diagram = drawing.topology, parts(drawing), drawn_diagram(drawing)
    if not (cores := [name for name, own in topology.items() if 1 < len(own) == len(set(own))]):
        show_figure("cut", "", diagram)
        return "", ""
    largest = max(cores, key=lambda name: len(topology[name]))
    own = topology[core := cores[controls.picked("core", cores, cores.index(largest))]]
    legs = "".join(index for index in own if index in (url_state.read("legs") or ""))
    if not 0 < len(legs) < len(own):  # the first open leg, and the bonds before it, as in a train
        count = next((at + 1 for at, index in enumerate(own) if index in drawing.physical), 1)
        legs = "".join(own[: min(count, len(own) - 1)])

    def pick(at: int) -> None:
        url_state.forget(["bond"])
        if (name := names[at % len(names)]) in cores:
            url_state.forget(["legs"])
            url_state.write("core", name)
        elif name in own:
            chosen = set(legs) ^ {name}
            url_state.write("legs", "".join(sorted(chosen)) if 0 < len(chosen) < len(own) else name)

    picks = {name: at for at, name in enumerate(names) if name in (*cores, *own)}
    marked = replace(diagram.recoloured(list(legs), ORANGE), picks=picks)
    show_figure("cut", "", marked, picked=names.index(core), on_pick=pick)
    st.caption("Click a core, and then its wires. The orange ones go to a new core.")
    return core, legs


def _of_digits(drawing: Drawing, core: str, legs: str) -> tuple[CoreSplit, str]:
    """Split a core of random digits by itself. Give the code of its `x` and its `fit` too."""
    alone = Drawing({core: drawing.topology[core]}, drawing.topology[core], drawing.sizes)
    (x,), (shape,) = alone.digits(), alone.shapes
    fitting = call("tnviz.fit_einsum", "x", repr(alone.einsum), "{}", names=[core])
    code = f"x = np.random.default_rng(0).integers(1, 5, {shape})\nfit = {fitting}"
    return _split_core(x, fit_einsum(x, alone.einsum, {}, names=[core]), core, legs), code


def _choose_bond(split: CoreSplit, shown: Drawing) -> int:
    most = len(split.errors)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        usual = min(_USUAL_BOND, most // 2 + 1)
        bond = controls.slider("bond", "Size of the new bond", usual, 1, most, None)
        cut = partial(shown.split, split.core, split.legs, bond)
        st.button(
            f"Split {split.core}", type="primary", on_click=state.edit, args=(lambda _: cut(),)
        )
        if state.history().undo:
            st.button("Undo", type="tertiary", icon=":material/undo:", on_click=state.undo)
    if refusal := st.session_state.pop(state.REFUSAL, None):
        st.warning(refusal)
    return bond
