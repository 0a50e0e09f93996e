"""Step 3: one core cut in two by an SVD."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

import tnviz
from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.palette import ORANGE
from tnviz._support.wording import error_text
from tnviz.app.pages.draw import state
from tnviz.app.pages.draw.downloads import Record, is_small
from tnviz.app.pages.draw.picture import Picture, cached_split, convergence_remark
from tnviz.app.pages.draw.settings import BOND, CORE, LEGS
from tnviz.app.pages.draw.sidebar import choose_picture
from tnviz.app.runtime.internals import Container
from tnviz.app.runtime.waiting import run_next
from tnviz.app.widgets.components import show_figure
from tnviz.decompositions.any_network.fit import EinsumFit
from tnviz.decompositions.any_network.splitting import CoreSplit
from tnviz.decompositions.base.rank_grids import rank_grid
from tnviz.networks.drawing import Drawing
from tnviz.networks.graph import Axes, Graph
from tnviz.networks.splits import Split
from tnviz.scripts.calls import Call, Code, Step, Variable

_MAX_ENTRIES = 10**6  # of a core that holds random digits
_REFITTED_BONDS = 6  # in the chart, besides the chosen one


def show(drawing: Drawing, sidebar: Container) -> None:
    picture = choose_picture(drawing, sidebar)
    left, right = st.columns(2, gap="medium")
    with left:
        split = _choose_split(drawing)
    with right:
        fit = picture.fit()
    problem = _problem(split, fit)
    if problem or split is None:
        right.info(problem)
        record = Record(drawing)
        record.list_diagram()
        record.show_downloads()
    elif isinstance(fit, str):
        right.markdown(f"{split.core} holds random digits, since no picture could be fitted. {fit}")
        _split_digits(split, left, right)
    else:
        _split_picture(picture, fit, split, left, right)


def _problem(split: Split | None, fit: EinsumFit | str) -> str:
    """Say why the core cannot be split, if it cannot."""
    if split is None:
        return "To be split, a core needs two indices or more, none of them repeated."
    shape = split.before.graph.shapes(split.before.sizes)[split.core]
    if isinstance(fit, str) and math.prod(shape) > _MAX_ENTRIES:
        return (
            f"{fit} {split.core} has over a million entries, too many to fill with random digits "
            "instead."
        )
    try:
        split.after(1)
    except InputError as error:
        return str(error)
    return ""


def _split_picture(
    picture: Picture, before: EinsumFit, split: Split, left: Container, right: Container
) -> None:
    """Show the fit that step 4 gives once the core is split."""
    splitting = picture.splitting(split)
    with left:
        bond = _choose_bond(split, splitting.value)
        sizes = rank_grid(len(splitting.value.errors), _REFITTED_BONDS)
        pictures = {
            size: picture.after(split, split.after(size)) for size in sorted({*sizes, bond})
        }
        after = pictures[bond]
        fit = after.fit()
    record = Record(after.folded)
    record.list_diagram()
    if isinstance(fit, str):
        left.info(f"The split network cannot be fitted. {fit}")
        with right:
            _show_charts(splitting, bond)
        record.show_downloads()
        return

    known = {size: other.known_fit for size, other in pictures.items()} | {bond: fit}
    fits = {size: other for size, other in known.items() if isinstance(other, EinsumFit)}
    calls = {size: pictures[size].fitting for size in fits}
    refits = Variable("refits", calls, value=fits, then=f"print(refits[{bond}])")
    listing = Code("{size: refit.error for size, refit in $refits.items()}", refits=refits)
    errors = Variable("errors", listing, value={size: refit.error for size, refit in fits.items()})
    with left:
        kept = Call(plot.residual, picture.plane, refits.item(bond))
        show_figure("kept", "What the split keeps", kept)
    with right.container(gap="xsmall"):
        st.markdown(
            f"The error is **{error_text(before.error)}** before the split, and "
            f"**{error_text(fit.error)}** once the split network is fitted again. "
            + (convergence_remark(fit) or convergence_remark(before))
        )
        _show_charts(splitting, bond, errors)
    st.caption(after.remarks(fit))
    record.show_downloads([fit])
    pending = [pictures[size].fitting.bound() for size, other in known.items() if other is None]
    if pending:
        run_next(pending, st.empty())


def _split_digits(split: Split, left: Container, right: Container) -> None:
    """Split a core by itself. It holds the digits that step 2 shows, if the network is small."""
    drawing, core, legs = split
    axes = drawing.graph.cores[core]
    alone = Drawing(Graph([axes], axes, [core]), {index: drawing.sizes[index] for index in axes})
    filled = drawing if is_small(state.plan_of(drawing)) else alone
    cores = dict(zip(filled.graph.names, filled.digits(), strict=True))
    filling = """
        rng = np.random.default_rng(0)
        x = [rng.integers(1, 5, shape) for shape in $shapes][$position]
    """
    step = Step(filling, shapes=filled.shapes, position=filled.graph.names.index(core))
    x = step.defines("x", cores.pop(core))
    fitting = Call(tnviz.fit_einsum, x, alone.einsum, dict(alone.sizes), names=[core])
    call = Call(tnviz.split_core, x, Variable("fit", fitting), core, alone.graph.spelt(legs))
    splitting: Variable[CoreSplit] = Variable("split", call.using(cached_split))

    with left:
        bond = _choose_bond(split, splitting.value)
    record = Record(split.after(bond))
    record.list_diagram()
    with right:
        _show_charts(splitting, bond)
    parted = splitting.value.at(bond)
    cores.update(zip((split.new_core, core), parted.factors, strict=True))
    record.show_downloads([parted], cores=cores)


def _show_charts(
    splitting: Variable[CoreSplit], bond: int, errors: Variable[dict[int, float]] | None = None
) -> None:
    charts = Call(plot.split_core, splitting, bond, refitted=errors)
    show_figure("singular-values", "The singular values", charts, on_pick=BOND.write)


def _choose_split(drawing: Drawing) -> Split | None:
    """Show the diagram, where clicks choose a core and its legs. Give None if no core will do."""
    graph = drawing.graph
    diagram = state.diagram_of(drawing)
    cores = [name for name, axes in graph.cores.items() if _can_be_split(axes)]
    if not cores:
        show_figure("cut", "", diagram)
        return None
    largest = max(cores, key=lambda name: len(graph.cores[name]))
    core = cores[CORE.picked(cores, cores.index(largest))]
    split = Split(drawing, core, _legs(graph, core))
    clickable = {*cores, *graph.cores[core]}
    picks = {name: position for position, name in enumerate(drawing.parts) if name in clickable}
    marked = replace(diagram.recoloured(split.legs, ORANGE), picks=picks)
    show_figure("cut", "", marked, picked=picks[core], on_pick=partial(_pick, split, cores))
    st.caption(
        "Click a core, then click the wires to split off. Those wires turn orange and move to a "
        "new core."
    )
    return split


def _can_be_split(axes: Axes) -> bool:
    has_trace = len(set(axes)) < len(axes)
    return len(axes) > 1 and not has_trace


def _legs(graph: Graph, core: str) -> Axes:
    """Read the link's legs. By default they are the first open one and the bonds before it."""
    axes = graph.cores[core]
    wanted = graph.read_indices(LEGS.text() or "")
    legs = tuple(index for index in axes if index in wanted)
    if 0 < len(legs) < len(axes):
        return legs
    count = next((number for number, index in enumerate(axes, 1) if index in graph.output), 1)
    return axes[: min(count, len(axes) - 1)]


def _pick(split: Split, cores: Sequence[str], position: int) -> None:
    """Choose the clicked core, or move the clicked wire to the other side of the split."""
    drawing = split.before
    name = drawing.parts[position % len(drawing.parts)]
    axes = drawing.graph.cores[split.core]
    BOND.forget()
    if name in cores:
        LEGS.forget()
        CORE.write(name)
    elif name in axes:
        legs = set(split.legs) ^ {name}
        if not 0 < len(legs) < len(axes):
            legs = {name}
        LEGS.write(drawing.graph.spelt(sorted(legs)))


def _choose_bond(split: Split, core_split: CoreSplit) -> int:
    max_bond = len(core_split.errors)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        default = min(BOND.default, max_bond // 2 + 1)
        bond = replace(BOND, default=default, maximum=max_bond).show()
        st.button(f"Split {split.core}", type="primary", on_click=state.split, args=(split, bond))
        if state.history().undo:
            st.button("Undo", type="tertiary", icon=":material/undo:", on_click=state.undo)
    return bond
