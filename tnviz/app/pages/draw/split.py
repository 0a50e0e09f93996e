"""Step 3: one core cut in two by an SVD."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.palette import ORANGE
from tnviz._support.types import Floats
from tnviz._support.wording import error_text
from tnviz.app.pages.draw import state
from tnviz.app.pages.draw.downloads import is_small, show_downloads
from tnviz.app.pages.draw.picture import Picture, cached_split, choose_picture
from tnviz.app.runtime import url_state
from tnviz.app.runtime.waiting import run_next
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import SHOWN, show_figure
from tnviz.decompositions.base.rank_grids import rank_grid
from tnviz.decompositions.einsum_fit import CoreSplit, EinsumFit, fit_einsum
from tnviz.networks.drawing import Drawing
from tnviz.networks.splits import Split
from tnviz.plot.contractions import parts
from tnviz.plot.spec.diagrams.build import drawn_diagram
from tnviz.scripts.lines import lines

_MOST_ENTRIES, _USUAL_BOND = 10**6, 8
_REFITTED_BONDS = 6  # in the chart, besides the chosen one
_DIAGRAM = "tnviz.plot.einsum(plan, places, legs)"


def show(drawing: Drawing, sidebar: DeltaGenerator) -> None:
    picture = choose_picture(drawing, sidebar)
    st.session_state[SHOWN]["The drawing"] = drawn_diagram(drawing)
    left, right = st.columns(2, gap="medium")
    with left:
        core, legs = _choose_legs(drawing)
    with right:
        fit = picture.fit()
    if problem := _problem(drawing, core, legs, fit):
        right.info(problem)
        show_downloads(drawing, state.plan_of(drawing), [_DIAGRAM])
    elif isinstance(fit, str):
        right.markdown(f"{core} holds random digits, since no picture could be fitted. {fit}")
        _split_digits(drawing, core, legs, left, right)
    else:
        _split_picture(picture, fit, core, legs, left, right)


def _problem(drawing: Drawing, core: str, legs: Sequence[str], fit: EinsumFit | str) -> str:
    """Say why the core cannot be split, if it cannot."""
    if not core:
        return "Only a core with two indices or more, and no trace, can be split."
    entries = math.prod(drawing.sizes[index] for index in drawing.topology[core])
    if isinstance(fit, str) and entries > _MOST_ENTRIES:
        return f"{fit} Nor can {core} hold random digits, with over a million entries."
    try:
        drawing.split(core, legs, 1)
    except InputError as error:
        return str(error)
    return ""


def _split_picture(
    picture: Picture,
    before: EinsumFit,
    core: str,
    legs: Sequence[str],
    left: DeltaGenerator,
    right: DeltaGenerator,
) -> None:
    """Show the fit that step 4 gives once the core is split."""
    chosen = Split(picture.drawing, core, tuple(legs))
    with_bond, named = partial(picture.after, chosen), chosen.legs_text
    split = cached_split(picture.tensor, before, core, named)
    with left:
        bond = _choose_bond(split, picture.drawing, legs)
        after = with_bond(bond)
        fit = after.fit()
    code = lines(picture.code, f"split = tnviz.split_core(x, fit, {core!r}, {named!r})")
    if isinstance(fit, str):
        left.info(f"The split network cannot be fitted. {fit}")
        with right:
            _show_charts(split, bond, {})
        figures = [_DIAGRAM, f"tnviz.plot.split_core(split, {bond})"]
        _offer(after.folded, figures, code)
        return
    with left:
        show_figure("kept", "What the split keeps", partial(plot.residual, picture.plane, fit))
    others = {size: with_bond(size) for size in rank_grid(len(split.errors), _REFITTED_BONDS)}
    known = {size: each.known_fit for size, each in others.items()} | {bond: fit}
    errors = {size: each.error for size, each in known.items() if isinstance(each, EinsumFit)}
    pending = [others[size].fitting for size, each in known.items() if each is None]
    with right.container(gap="xsmall"):
        st.markdown(
            f"The error is **{error_text(before.error)}** before the split, and "
            f"**{error_text(fit.error)}** once the split network is fitted again. "
            + (after.convergence(fit) or picture.convergence(before))
        )
        _show_charts(split, bond, errors)
    st.caption(after.remarks(fit))
    refits = (f"    {size}: {with_bond(size).fitting_code}," for size in sorted(errors))
    code = "\n".join([code, "refits = {", *refits, "}", f"print(refits[{bond}])"])
    figures = [
        _DIAGRAM,
        f"tnviz.plot.residual(plane, refits[{bond}])",
        f"tnviz.plot.split_core(split, {bond}, refitted={{n: f.error for n, f in refits.items()}})",
    ]
    _offer(after.folded, figures, code, [fit])
    if pending:
        run_next(pending, st.empty())


def _split_digits(
    drawing: Drawing, core: str, legs: Sequence[str], left: DeltaGenerator, right: DeltaGenerator
) -> None:
    """Split a core by itself. It holds the digits that step 2 shows, if the network is small."""
    own = drawing.topology[core]
    alone = Drawing({core: own}, own, {index: drawing.sizes[index] for index in own})
    filled = drawing if is_small(state.plan_of(drawing)) else alone
    digits, named = (
        dict(zip(filled.topology, filled.digits(), strict=True)),
        _legs_text(alone, legs),
    )
    x = digits.pop(core)
    split = cached_split(x, fit_einsum(x, alone.einsum, alone.sizes, names=[core]), core, named)
    with left:
        bond = _choose_bond(split, drawing, legs)
    with right:
        _show_charts(split, bond, {})
    position = list(filled.topology).index(core)
    code = f"""
        rng = np.random.default_rng(0)
        x = [rng.integers(1, 5, shape) for shape in {filled.shapes}][{position}]
        fit = tnviz.fit_einsum(x, {alone.einsum!r}, {alone.sizes}, names={[core]})
        split = tnviz.split_core(x, fit, {core!r}, {named!r})
    """
    after, parted = drawing.split(core, legs, bond), split.at(bond)
    (new_core,) = after.topology.keys() - drawing.topology.keys()
    cores = digits | dict(zip((new_core, core), parted.factors, strict=True))
    figures = [_DIAGRAM, f"tnviz.plot.split_core(split, {bond})"]
    _offer(after, figures, lines(code), [parted], cores)


def _offer(
    after: Drawing,
    figures: Sequence[str],
    code: str,
    fits: Sequence[EinsumFit] = (),
    cores: Mapping[str, Floats] | None = None,
) -> None:
    """Offer the split network for saving, with its own diagram."""
    st.session_state[SHOWN]["The drawing"] = drawn_diagram(after)
    show_downloads(after, state.plan_of(after), figures, code, fits, cores=cores)


def _show_charts(split: CoreSplit, bond: int, refitted: dict[int, float]) -> None:
    chart = partial(plot.split_core, split, bond, refitted=dict(sorted(refitted.items())))
    pick = partial(url_state.write, "bond")
    show_figure("singular-values", "The singular values", chart, on_pick=pick)


def _legs_text(drawing: Drawing, legs: Sequence[str]) -> str:
    return " ".join(legs) if drawing.equation.has_words else "".join(legs)


def _choose_legs(drawing: Drawing) -> tuple[str, list[str]]:
    """Show the diagram, where clicks choose a core and its legs. The core is "" if none will do."""
    topology, names, diagram = drawing.topology, parts(drawing), drawn_diagram(drawing)
    if not (cores := [name for name, own in topology.items() if 1 < len(own) == len(set(own))]):
        show_figure("cut", "", diagram)
        return "", []
    largest = max(cores, key=lambda name: len(topology[name]))
    own = topology[core := cores[controls.picked("core", cores, cores.index(largest))]]
    linked = url_state.read("legs") or ""
    wanted = linked.split() if drawing.equation.has_words else list(linked)
    legs = [index for index in own if index in wanted]
    if not 0 < len(legs) < len(own):  # the first open leg, and the bonds before it, as in a train
        count = next((at + 1 for at, index in enumerate(own) if index in drawing.physical), 1)
        legs = list(own[: min(count, len(own) - 1)])

    def pick(at: int) -> None:
        url_state.forget(["bond"])
        if (name := names[at % len(names)]) in cores:
            url_state.forget(["legs"])
            url_state.write("core", name)
        elif name in own:
            chosen = set(legs) ^ {name}
            chosen = chosen if 0 < len(chosen) < len(own) else {name}
            url_state.write("legs", _legs_text(drawing, sorted(chosen)))

    picks = {name: at for at, name in enumerate(names) if name in (*cores, *own)}
    marked = replace(diagram.recoloured(legs, ORANGE), picks=picks)
    show_figure("cut", "", marked, picked=names.index(core), on_pick=pick)
    st.caption("Click a core, and then its wires. The orange ones go to a new core.")
    return core, legs


def _choose_bond(split: CoreSplit, drawing: Drawing, legs: Sequence[str]) -> int:
    most = len(split.errors)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        usual = min(_USUAL_BOND, most // 2 + 1)
        bond = controls.slider("bond", "Size of the new bond", usual, 1, most, None)
        cut = partial(state.split, drawing, split.core, legs, bond)
        st.button(f"Split {split.core}", type="primary", on_click=cut)
        if state.history().undo:
            st.button("Undo", type="tertiary", icon=":material/undo:", on_click=state.undo)
    return bond
