"""Each method's ranks: the best within one budget, unless the visitor set them by hand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz._support.wording import and_list
from tnviz.app.pages.compare.tensors import SelectedTensor
from tnviz.app.runtime import url_state
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.widgets import controls
from tnviz.app.widgets.display import escaped
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.terms import DIVERGING, RIDGE
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec, TimedFit, budgets, default_budget, ranks_within
from tnviz.plot.planes import Plane
from tnviz.scripts.lines import Script, call, lines

_DEFAULT_METHODS = ("cpd", "ll1", "tucker", "tt", "svd")


@dataclass(frozen=True)
class CompareSettings:
    """Each method on show has its entry in `specs`, or else a reason in `unsupported`."""

    selected: SelectedTensor
    plane: Plane
    specs: dict[str, FitSpec]
    unsupported: dict[str, str]
    penalised: bool
    budget: int

    def show_downloads(self, downloads: Downloads) -> None:
        warned = {"warning": " ".join(found)} if (found := self.warnings(self.specs)) else {}
        used = {**self.selected.settings, "budget": self.budget, **warned}
        download_menus.show_downloads(downloads.with_settings(**used))

    def script(self, steps: Sequence[str], figures: Sequence[str]) -> Script:
        """Begin a script with `x`, its `modes` and the `plane` on show."""
        tensor, position, name = self.plane.tensor, self.plane.position, self.plane.name
        axes = None if tensor.is_image else tensor.plane
        named = name if self.selected.image_names else None
        plane = call(
            "tnviz.plot.plane", "x", "modes=modes", axes=axes, at=position or None, name=named
        )
        opening = lines(self.selected.making, f"modes = {tensor.modes.names}", f"plane = {plane}")
        return Script([opening, *steps], figures)

    def warnings(self, methods_shown: Collection[str | None]) -> list[str]:
        """Warn of places where fits show numbers that the data do not determine."""
        tensor = self.plane.tensor
        own = (METHODS[name].warning(tensor) for name in methods_shown if name)
        return list(filter(None, [tensor.empty_slices, *own]))


def choose_settings(
    selected: SelectedTensor, plane: Plane, sidebar: DeltaGenerator, viewed: str | None
) -> CompareSettings:
    """Give ranks to the methods that the visitor chose, and to the one that is `viewed` alone."""
    tensor, shape = plane.tensor, plane.tensor.shape
    # Faces diverge without the penalty. A link that says anything of the fits is left as it is.
    is_group = selected.settings["tensor"] == "group"
    if is_group and not any(map(url_state.read, ("budget", "penalty", *METHODS))):
        url_state.write("penalty", "on")
    with sidebar:
        meaning = "Each method takes its best ranks that store no more numbers than this."
        steps, opening = budgets(shape), default_budget(tensor)
        budget = controls.select_slider(
            "budget", "Parameter budget", steps, opening, meaning, [*METHODS]
        )
        labels = {name: method.fit.label for name, method in METHODS.items()}
        meaning = "They stand side by side, in this order."
        shown = controls.multiselect("methods", "Methods", labels, _DEFAULT_METHODS, meaning)
        by_hand = st.expander("Ranks by hand")
        penalised = controls.toggle(
            "penalty",
            "Penalise large terms",
            f"Adds {RIDGE:g} times the squared norms of the CPD's and LL1's terms to the squared "
            "error, which stops them from growing and cancelling.",
        )

    specs, unsupported, own, names = {}, {}, [], list(map(escaped, tensor.modes.names))
    for name in dict.fromkeys(filter(None, [*shown, viewed])):
        method = METHODS[name]
        if reason := method.unsupported_reason(shape):
            unsupported[name] = reason
            continue
        limits = method.limits(shape)
        asked = controls.numbers(name, limits)
        ranks = method.possible(asked, shape) if asked else ranks_within(tensor, name, budget)
        own += [labels[name]] if asked else []
        ranks = ranks or method.smallest(shape)
        specs[name] = FitSpec.of(name, ranks, penalised)
        with by_hand:
            st.markdown(f"**{labels[name]}**")
            controls.sliders(name, method.rank_names(names), asked or ranks, limits)
            if asked and asked != ranks:
                st.caption(f"Lowered to {ranks}. {method.why_lowered}")
    if own:
        sidebar.caption(f"Set by hand, whatever the budget: {', '.join(own)}.")
        sidebar.button("Follow the budget", on_click=url_state.forget, args=([*METHODS],))
    return CompareSettings(selected, plane, specs, unsupported, penalised, budget)


def fit_row(result: TimedFit) -> dict[str, object]:
    (_, ranks, ridge), fit = result.spec, result.fit
    size = {"parameters": fit.n_parameters, "error": fit.error, "converged": fit.converged}
    return {"method": fit.label, "ranks": ranks, "ridge": ridge, **size}


def warn_of_divergence(settings: CompareSettings, fits: Sequence[Fit]) -> None:
    place = st.empty()  # clears an old warning at once, though the run goes on
    if not (diverging := [fit for fit in fits if fit.cancellation > DIVERGING]):
        if short := [f"{fit.label} after {len(fit.history)}" for fit in fits if not fit.converged]:
            place.markdown(
                ":orange[:material/warning:] **Not converged.** The error was still falling when "
                f"the sweeps ended: {and_list(short)}."
            )
        return
    sizes = " and ".join(
        f"{f.cancellation:,.0f} times the size of the {f.label} fit" for f in diverging
    )
    left, right = place.container().columns((5, 1), vertical_alignment="center")
    left.markdown(
        f":orange[:material/warning:] **Terms diverge and cancel.** They are {sizes}. The picture "
        "and error hold, but no term means anything alone."
    )
    if not settings.penalised:
        right.button("Add the penalty", on_click=url_state.write, args=("penalty", "on"))
