"""Each method's ranks: the best within one budget, unless the visitor set them by hand."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz.checks import counted
from tnviz.comparison.fits import Choice, Result, budgets, ranks_within, telling_budget
from tnviz.comparison.methods import METHODS
from tnviz.exports.compare.shared import Subject
from tnviz.exports.takeaway import Takeaway
from tnviz.features.common_parts import RIDGE
from tnviz.figures.compare.plane import Plane
from tnviz.ui import address, controls, saving


@dataclass(frozen=True)
class Lineup:
    """A method that does not apply has a sentence that says why."""

    subject: Subject
    choices: dict[str, Choice | str]
    penalised: bool
    budget: int

    @property
    def plane(self) -> Plane:
        return self.subject.plane

    def offer(self, takeaway: Takeaway) -> None:
        warned = {"warning": " ".join(self.warnings)} if self.warnings else {}
        saving.offer(takeaway.with_settings(**self.subject.settings, budget=self.budget, **warned))

    @property
    def warnings(self) -> list[str]:
        """Where fits show numbers that the data do not determine."""
        tensor = self.plane.tensor
        found = [tensor.empty_slices] * bool(tensor.empty_slices)
        if tensor.empty_fibres and len(tensor.shape) > 2:
            found.append(
                f"{METHODS['svd'].label} cannot estimate the "
                f"{counted(tensor.empty_fibres, 'position')} missing all along {tensor.modes[-1]}, "
                "so ignore its values there."
            )
        return found

    def choose_one(self) -> Choice | None:
        """The method that the visitor looks into. If it has no fit, the page says why."""
        labels = {name: method.label for name, method in METHODS.items()}
        name = controls.switch("fit", "Method", labels, "cpd", labelled=False, clears=["frame"])
        if isinstance(choice := self.choices[name], str):
            st.info(choice)
            return None
        return choice


def choose_lineup(subject: Subject, sidebar: DeltaGenerator) -> Lineup:
    tensor, shape = subject.plane.tensor, subject.plane.tensor.shape
    # Faces diverge without the penalty. A link that says anything of the fits is left as it is.
    is_group = subject.settings["tensor"] == "group"
    if is_group and not any(map(address.read, ("budget", "penalty", *METHODS))):
        address.write("penalty", "on")
    with sidebar:
        meaning = "Each method takes its best ranks that store no more numbers than this."
        steps, opening = budgets(shape), telling_budget(tensor)
        budget = controls.stepped("budget", "Parameter budget", steps, opening, meaning, [*METHODS])
        by_hand = st.expander("Ranks by hand")
        penalised = controls.toggle(
            "penalty",
            "Penalise large terms",
            f"Adds {RIDGE:g} times the squared norms of the CPD's and LL1's terms to the squared "
            "error, which stops them from growing and cancelling.",
        )

    choices: dict[str, Choice | str] = {}
    own = []
    for name, method in METHODS.items():
        if objection := method.objection(shape):
            choices[name] = objection
            continue
        limits = method.limits(shape)
        asked = controls.numbers(name, limits)
        ranks = method.possible(asked, shape) if asked else ranks_within(tensor, name, budget)
        own += [method.label] if asked else []
        ranks = ranks or method.smallest(shape)
        choices[name] = Choice.of(name, ranks, penalised)
        with by_hand:
            st.markdown(f"**{method.label}**")
            controls.sliders(name, method.rank_names(tensor.modes), asked or ranks, limits)
            if asked and asked != ranks:
                st.caption(f"Lowered to {ranks}. {method.why_lowered}")
    if own:
        sidebar.caption(f"Set by hand, whatever the budget: {', '.join(own)}.")
        sidebar.button("Follow the budget", on_click=address.forget, args=([*METHODS],))
    return Lineup(subject, choices, penalised, budget)


def warn_of_divergence(lineup: Lineup, results: list[Result]) -> None:
    place = st.empty()  # clears an old warning at once, though the run goes on
    if not (diverging := [result for result in results if result.diverges]):
        return
    sizes = " and ".join(
        f"{each.cancellation:,.0f} times the size of the {METHODS[each.choice.method].label} fit"
        for each in diverging
    )
    left, right = place.container().columns((5, 1), vertical_alignment="center")
    left.markdown(
        f":orange[:material/warning:] **Terms diverge and cancel.** They are {sizes}. The picture "
        "and error hold, but no term means anything alone."
    )
    if not lineup.penalised:
        right.button("Add the penalty", on_click=address.write, args=("penalty", "on"))
