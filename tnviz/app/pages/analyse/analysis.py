"""A model of the prepared tensor: its fit, and what the page says of it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from tnviz._support.properties import cached_property
from tnviz._support.wording import and_list, error_text
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads, Rows
from tnviz.app.settings.preparation import Prepared
from tnviz.app.widgets import fitting
from tnviz.app.widgets.display import escaped
from tnviz.data.modes import Mode
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import (
    Check,
    Constraints,
    Method,
    Option,
    Ranks,
    Reading,
    Shape,
)
from tnviz.decompositions.base.terms import DIVERGING
from tnviz.decompositions.solvers.constraints import negative_share
from tnviz.decompositions.solvers.target import Target
from tnviz.diagnostics.rank_advice import Advice
from tnviz.diagnostics.validation import observed_slices
from tnviz.scripts.calls import Variable

_MUCH_NEGATIVE = 0.05  # of the squared norm


@dataclass(frozen=True)
class Analysis:
    """A model of a prepared tensor.

    Attributes:
        highest: the highest rank that the advice checks.
        ranks: empty until chosen.
        sign_choice: why the modes are non-negative or free.
        is_rank_advised: whether the rank is the advice's, and not the visitor's or an example's.
    """

    prepared: Prepared
    method: Method
    constraints: Constraints
    highest: int
    sign_choice: str
    ranks: Ranks = ()
    is_rank_advised: bool = False

    @property
    def tensor(self) -> NamedTensor:
        return self.prepared.tensor

    @property
    def shape(self) -> Shape:
        """The tensor's shape, as the model's declaration takes it."""
        return self.constraints.arranged(self.tensor.shape)

    @property
    def samples(self) -> Mode:
        return self.tensor.modes[self.tensor.modes.number(None)]

    @cached_property
    def scored(self) -> list[int]:
        """The positions of the samples that have values, and so scores."""
        return _observed_samples(self.tensor)

    @property
    def score_columns(self) -> int:
        """How many scores each sample has."""
        return self.fit.vectors[self.tensor.modes.number(None)].shape[1]

    @property
    def reading(self) -> Reading:
        assert self.method.reading, "Only a model with a reading is offered."
        return self.method.reading

    @property
    def options(self) -> dict[str, Any]:
        """The keyword arguments that every fit of this analysis takes."""
        return self.method.option_arguments(self.constraints, self.tensor.modes)

    @property
    def unsmoothed(self) -> "Analysis":
        """The same analysis without smoothing, which would make halves of the data agree more."""
        return replace(self, constraints=self.constraints._replace(smooth=()))

    @property
    def has_advice(self) -> bool:
        return Check.RANK_ADVICE in self.method.checks

    @cached_property
    def advice(self) -> Advice:
        with progress_bar():
            return fitting.advise(self.tensor, self.unsmoothed.constraints, self.highest)

    @property
    def is_refitted(self) -> bool:
        """Whether a fit followed each sample that a check left out, starting from the last fit."""
        return Option.INIT in self.method.options and len(self.prepared.stages) > 1

    @cached_property
    def recorded_fit(self) -> Variable[Fit]:
        stages = self.prepared.stages if self.is_refitted else [self.prepared.x]
        start: dict[str, Variable[Fit]] = {}
        with progress_bar():
            for x in stages:
                call = fitting.model_call(self.method, x, self.ranks, self.constraints, **start)
                printing = "print(fit)" if x is self.prepared.x else ""
                fit = Variable("fit", call, value=call.value, then=printing)
                start = {"init": fit}
        return fit

    @property
    def fit(self) -> Fit:
        return self.recorded_fit.value

    def loadings(self, mode: int) -> Any:
        """Give a mode's DataFrame of scores or loadings, with the parts of terms named."""
        table = self.fit.loadings(mode)
        diagonal = self.fit.diagonal
        if diagonal and mode != self.fit.term_mode:
            table.columns = diagonal.names
        return table

    @property
    def why_not_unique(self) -> str:
        return self.method.why_not_unique(self.ranks, self.shape)

    @property
    def summary(self) -> str:
        fit = self.fit
        explained = math.floor(1e4 * (1 - fit.error**2)) / 100
        sentences = [
            f"{self._title} explains {explained:g}% of the squared norm "
            f"(error {error_text(fit.error)})."
        ]
        starts = self.constraints.starts
        if starts > 1:
            agreeing = self.method.starts_agreeing(fit)
            sentences.append(f"{agreeing} of {starts} starts found the same terms.")
        if fit.offsets:
            sentences.append(
                "Because entries are missing, the fit also corrects the means that centring "
                "subtracted."
            )
        return " ".join(sentences)

    @property
    def warnings(self) -> list[str]:
        messages = [
            self.tensor.empty_slices,
            self._guess_warning(),
            self._convergence_warning(),
            self._saturation_warning(),
            self.why_not_unique or self._lone_start_warning(),
            self._sign_warning(),
        ]
        return [message for message in messages if message]

    def show_summary(self) -> None:
        summary = self.summary  # first, so that the fit's progress bar is not in the container
        with st.container(gap="xsmall"):
            st.markdown(escaped(summary))
            for warning in self.warnings:
                st.markdown(f":orange[:material/warning:] {escaped(warning)}")

    def show_downloads(
        self, rows: Callable[[], Rows] | None = None, more_steps: Sequence[Variable[Any]] = ()
    ) -> None:
        """Offer the fit for saving. By default its one row of results has its size."""
        fit = self.fit
        used = {"method": fit.label, "ranks": self.ranks, **self.options, "error": fit.error}
        downloads = Downloads(
            lambda: {"X": self.tensor.values, **fit.arrays},
            "The prepared tensor, its labels and the fit's factors",
            rows or (lambda: [{"parameters": fit.n_parameters}]),
            settings=self.prepared.settings | used,
            steps=[self.recorded_fit, *more_steps],
        )
        download_menus.show_downloads(downloads)

    @property
    def _title(self) -> str:
        """Name the model, as in "A CPD of rank 3, non-negative along time,"."""
        options = self.options
        nonnegative = options.get("nonnegative")
        opening = "A non-negative" if nonnegative is True else self.reading.article
        title = f"{opening} {self.reading.noun} of {self.method.ranks_text(self.ranks)}"
        clauses = []
        if "shared" in options:
            clauses.append(f"shared along {options['shared']}")
        if isinstance(nonnegative, list):
            clauses.append(f"non-negative along {and_list(nonnegative)}")
        if "smooth" in options:
            clauses.append(f"smooth along {and_list(options['smooth'])}")
        return f"{title}, {' and '.join(clauses)}," if clauses else title

    def _guess_warning(self) -> str:
        if self.is_rank_advised and not self.advice.is_clear:
            return f"No rank is clear, so rank {self.ranks[0]} is a guess. Step 3 shows why."
        return ""

    def _convergence_warning(self) -> str:
        fit = self.fit
        if fit.cancellation > DIVERGING:
            return (
                f"The terms diverge and cancel: they are {fit.cancellation:,.0f} times the size "
                "of their sum, so single terms cannot be interpreted. Lower the rank, or make the "
                "terms non-negative."
            )
        if not fit.converged:
            return f"Not converged: the error was still falling after {len(fit.history):,} sweeps."
        return ""

    def _saturation_warning(self) -> str:
        entries = self.tensor.values.size - self.tensor.n_missing
        if self.method.is_saturated(self.ranks, self.shape, entries):
            return "The model has as many free parameters as the data, so it could fit any noise."
        return ""

    def _lone_start_warning(self) -> str:
        if self.constraints.starts > 1 and self.method.starts_agreeing(self.fit) == 1:
            return (
                "No other start of the fit found the same terms. Try more starts, or a lower rank."
            )
        return ""

    def _sign_warning(self) -> str:
        if self.options.get("nonnegative") is not True:
            return ""
        share = _negative_share(self.tensor)
        if share <= _MUCH_NEGATIVE:
            return ""
        return (
            f"Negative entries hold {share:.0%} of the squared norm, and non-negative terms "
            "cannot fit negative entries."
        )


@cached
def _observed_samples(tensor: NamedTensor) -> list[int]:
    return observed_slices(Target.of(tensor), tensor.modes.number(None)).tolist()


@cached
def _negative_share(tensor: NamedTensor) -> float:
    return negative_share(Target.of(tensor))
