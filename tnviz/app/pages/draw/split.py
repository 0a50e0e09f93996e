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
from tnviz.plot.diagrams.shapes import Diagram
from tnviz.scripts import call, lines

_MOST_ENTRIES, _USUAL_BOND = 10**6, 8
_split_core = cached(split_core)


def show(drawing: Drawing, sidebar: DeltaGenerator) -> None:
    picture = choose_picture(drawing, sidebar)
    fit = picture.fit()
    shown = drawing if isinstance(fit, str) else replace(drawing, sizes=fit.sizes)
    cores = [name for name, own in drawing.topology.items() if 1 < len(own) == len(set(own))]
    figures, plan = ["tnviz.plot.einsum(plan, places, legs)"], state.plan_of(shown)
    st.session_state[SHOWN]["The drawing"] = drawn_diagram(shown)
    if not cores:
        show_figure("cut", "", drawn_diagram(shown))
        st.info("No core can be split yet. That takes one with two indices or more, and no trace.")
        show_downloads(shown, plan, figures)
        return
    largest = max(cores, key=lambda name: len(drawing.topology[name]))
    core = cores[controls.picked("core", cores, cores.index(largest))]
    own = drawing.topology[core]
    legs = "".join(index for index in own if index in (url_state.read("legs") or ""))
    legs = (
        legs
        if 0 < len(legs) < len(own)
        else "".join(own[: len(own) // 2 + (len(own) == 3 and own[0] not in drawing.physical)])
    )

    def pick(at: int) -> None:
        name = parts(shown)[at % len(parts(shown))]
        url_state.forget(["bond"])
        if name in cores:
            url_state.forget(["legs"])
            url_state.write("core", name)
        elif name in own:
            chosen = set(legs) ^ {name}
            url_state.write("legs", "".join(sorted(chosen)) if 0 < len(chosen) < len(own) else name)

    left, right = st.columns(2, gap="medium")
    with left:
        show_figure(
            "cut",
            "",
            _marked(shown, cores, core, legs),
            picked=parts(shown).index(core),
            on_pick=pick,
        )
        st.caption("Click a core, and then its wires. The orange ones go to a new core.")
    if isinstance(fit, str):
        shape = tuple(drawing.sizes[index] for index in own)
        if math.prod(shape) > _MOST_ENTRIES:
            right.info(f"{fit} Nor can {core} hold random digits, with over a million entries.")
            show_downloads(shown, plan, figures)
            return
        right.caption(f"{core} holds random digits, since no picture could be fitted. {fit}")
        alone = f"{''.join(own)}->{''.join(own)}"
        x = Drawing({core: own}, own, drawing.sizes).digits()[0]
        split = _split_core(x, fit_einsum(x, alone, {}, names=[core]), core, legs)
        code = (
            f"x = np.random.default_rng(0).integers(1, 5, {shape})\nfit = tnviz.fit_einsum(x, "
            f"{alone!r}, {{}}, names=[{core!r}])"
        )
    else:
        split, code = _split_core(picture.tensor, fit, core, legs), picture.code
    bond = _choose_bond(
        split,
        shown
        if isinstance(fit, str)
        else replace(
            drawing, sizes={**fit.sizes, **{i: drawing.sizes[i] for i in drawing.physical}}
        ),
        left,
    )
    if not isinstance(fit, str):
        with right:
            show_figure(
                "kept",
                "What the split keeps",
                partial(plot.residual, picture.plane, split.at(bond)),
            )
            st.caption(f"Before the split, the network's error is {error_text(fit.error)}.")
        figures.append(f"tnviz.plot.residual(plane, split.at({bond}))")
    chart = partial(plot.split_core, split, bond)
    show_figure(
        "singular-values", "The singular values", chart, on_pick=partial(url_state.write, "bond")
    )
    figures.append(f"tnviz.plot.split_core(split, {bond})")
    code = lines(code, f"split = {call('tnviz.split_core', 'x', 'fit', repr(core), repr(legs))}")
    show_downloads(shown, plan, figures, code, [] if isinstance(fit, str) else [fit])


def _choose_bond(split: CoreSplit, drawing: Drawing, place: DeltaGenerator) -> int:
    most = len(split.errors)
    with place.container(horizontal=True, vertical_alignment="center", gap="medium"):
        bond = controls.slider(
            "bond", "Size of the new bond", min(_USUAL_BOND, most), 1, most, None
        )
        cut = partial(Drawing.split, core=split.core, legs=split.legs, size=bond)
        st.button(
            f"Split {split.core}",
            type="primary",
            on_click=state.edit,
            args=(lambda _: cut(drawing),),
        )
        if st.session_state.get(state.UNDO):
            st.button("Undo", type="tertiary", icon=":material/undo:", on_click=state.go_back)
    if refusal := st.session_state.pop(state.REFUSAL, None):
        place.warning(refusal)
    return bond


def _marked(drawing: Drawing, cores: list[str], core: str, legs: str) -> Diagram:
    diagram, offered = drawn_diagram(drawing), (*cores, *drawing.topology[core])
    picks = {name: at for at, name in enumerate(parts(drawing)) if name in offered}
    return replace(diagram.recoloured(list(legs), ORANGE), picks=picks)
