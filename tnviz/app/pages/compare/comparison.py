"""What every view of /compare works on: a tensor, and each method's ranks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import streamlit as st

from tnviz import plot
from tnviz._support.properties import cached_property
from tnviz._support.wording import and_list
from tnviz.app.pages.compare.settings import PENALTY
from tnviz.app.pages.compare.tensors import SelectedTensor
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.terms import DIVERGING
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec, TimedFit
from tnviz.plot.planes import Plane
from tnviz.scripts.calls import Call, Variable

WARNING = ":orange[:material/warning:]"


@dataclass(frozen=True)
class Comparison:
    """Each method on show has its entry in `specs`, or else a reason in `unsupported`."""

    selected: SelectedTensor
    plane: Plane
    specs: dict[str, FitSpec]
    unsupported: dict[str, str]
    penalised: bool
    budget: int

    @property
    def x(self) -> Variable[NamedTensor]:
        return self.selected.x

    @cached_property
    def modes(self) -> Variable[tuple[str, ...]]:
        return _recorded_modes(self.plane)

    @cached_property
    def recorded_plane(self) -> Variable[Plane]:
        return recorded_plane(self.selected, self.plane)

    def show_downloads(self, downloads: Downloads) -> None:
        """Show the download menus, with the tensor and the budget added to the saved settings."""
        used = {**self.selected.settings, "budget": self.budget}
        if warnings := self.warnings(self.specs):
            used["warning"] = " ".join(warnings)
        download_menus.show_downloads(downloads.with_settings(**used))

    def warnings(self, methods: Collection[str]) -> list[str]:
        """Warn of places where these methods show numbers that the data do not determine."""
        tensor = self.plane.tensor
        warnings = [tensor.empty_slices, *(METHODS[name].warning(tensor) for name in methods)]
        return [warning for warning in warnings if warning]

    def warn_of_divergence(self, fits: Sequence[Fit]) -> None:
        """Show a warning if a fit's terms grow and cancel, or else if it has not converged."""
        place = st.empty()  # clears an old warning at once, though the run goes on
        diverging = [fit for fit in fits if fit.cancellation > DIVERGING]
        unfinished = [f"{fit.label} after {len(fit.history)}" for fit in fits if not fit.converged]
        if diverging:
            sizes = " and ".join(
                f"{fit.cancellation:,.0f} times the size of the {fit.label} fit"
                for fit in diverging
            )
            left, right = place.container().columns((5, 1), vertical_alignment="center")
            left.markdown(
                f"{WARNING} **Terms diverge and cancel.** The terms are {sizes}. The picture and "
                "the error are still valid, but single terms cannot be interpreted."
            )
            if not self.penalised:
                right.button("Add the penalty", on_click=PENALTY.write, args=(True,))
        elif unfinished:
            place.markdown(
                f"{WARNING} **Not converged.** The error was still falling when the sweeps ended: "
                f"{and_list(unfinished)}."
            )


def recorded_plane(selected: SelectedTensor, plane: Plane) -> Variable[Plane]:
    tensor = plane.tensor
    choosing = Call(
        plot.plane,
        selected.x,
        modes=_recorded_modes(plane),
        axes=None if tensor.is_image else tensor.plane,
        at=plane.position or None,
        name=plane.name if selected.image_names else "",
    )
    return Variable("plane", choosing, value=plane)


def _recorded_modes(plane: Plane) -> Variable[tuple[str, ...]]:
    return Variable("modes", plane.tensor.modes.names)


def fit_row(result: TimedFit) -> dict[str, object]:
    """Describe a fit as a row of a saved table."""
    return {
        "method": result.fit.label,
        "ranks": result.spec.ranks,
        "ridge": result.spec.ridge,
        "parameters": result.fit.n_parameters,
        "error": result.fit.error,
        "converged": result.fit.converged,
    }
