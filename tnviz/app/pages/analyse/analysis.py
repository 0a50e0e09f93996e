"""The model that the sidebar asks for, its fit, and the code that repeats them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tnviz._support.wording import and_list, capitalised, counted, error_text
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Downloads
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import escaped, section
from tnviz.app.widgets.fitting import advise, constrained_fit
from tnviz.app.widgets.preparation import EXAMPLES, Prepared
from tnviz.data.modes import Mode
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.terms import DIVERGING
from tnviz.decompositions.cpd import CPDFit, cpd
from tnviz.decompositions.solvers.constraints import negative_share, nonnegative_modes
from tnviz.decompositions.solvers.target import Target
from tnviz.decompositions.tucker import possible_ranks, tucker
from tnviz.diagnostics.rank_advice import Advice
from tnviz.diagnostics.rank_evidence import Constraints
from tnviz.diagnostics.rank_evidence import highest_testable_rank as most_testable_rank
from tnviz.diagnostics.signs import SignAdvice, advise_on_signs
from tnviz.diagnostics.validation import observed_slices
from tnviz.scripts.lines import Script, call

MOST_RANK = 16
_MUCH_NEGATIVE = 0.05  # of the squared norm

_tucker, _cpd = cached(tucker), cached(cpd)


class PageFigure(NamedTuple):
    """A figure with its title, how to read it, and the code that draws it after `needs`."""

    title: str
    reading: str
    description: partial[Any]
    code: str
    needs: str = ""

    def show(self, key: str, *, titled: bool = True, **options: Any) -> None:
        if titled:
            section(self.title, self.reading)
        show_figure(key, self.title, self.description, **options)


@dataclass(frozen=True)
class Analysis:
    """A model of a prepared tensor.

    Attributes:
        ranks: one for a CPD, and one for each mode for Tucker. It is empty until chosen.
        sign_choice: why the modes are non-negative or free.
        is_rank_advised: whether the rank is the advice's, and not the visitor's or an example's.
    """

    prepared: Prepared
    is_cpd: bool
    constraints: Constraints
    highest: int
    ranks: tuple[int, ...] = ()
    sign_choice: str = ""
    is_rank_advised: bool = False

    @property
    def tensor(self) -> NamedTensor:
        return self.prepared.tensor

    @property
    def samples(self) -> Mode:
        return self.tensor.modes[self.tensor.modes.number(None)]

    @cached_property
    def scored(self) -> list[int]:
        """The positions of the samples that have values, and so scores."""
        return _observed_samples(self.tensor)

    @property
    def options(self) -> dict[str, Any]:
        """The arguments that every CPD of this analysis takes."""
        names = [self.tensor.modes[at].name for at in self.constraints.nonnegative]
        chosen = {"nonnegative": len(names) == len(self.tensor.shape) or names} if names else {}
        return {**chosen, "starts": self.constraints.starts}

    @cached_property
    def advice(self) -> Advice:
        with progress_bar():
            return advise(self.tensor, self.constraints, self.highest)

    @cached_property
    def fit(self) -> Fit:
        """Each sample that a check left out is followed by a refit, which starts from the last."""
        if not self.is_cpd:
            return _tucker(self.tensor, self.ranks)
        first, *later = self.prepared.stages
        fit = constrained_fit(first, "cpd", self.ranks, self.constraints)
        for tensor in later:
            fit = _cpd(tensor, self.ranks[0], init=fit, **self.options)
        return fit

    @property
    def summary(self) -> str:
        fit, kept = self.fit, self.options.get("nonnegative") if self.is_cpd else None
        name = f"A {'non-negative CPD' if kept is True else 'CPD'} of rank {self.ranks[0]}"
        name += f", non-negative along {and_list(kept)}," if isinstance(kept, list) else ""
        name = name if self.is_cpd else f"A Tucker fit of ranks {fit.ranks_text}"
        explained = f"{np.floor(1e4 * (1 - fit.error**2)) / 100:g}%"
        text = f"{name} explains {explained} of the squared norm (error {error_text(fit.error)})."
        if isinstance(fit, CPDFit) and fit.starts > 1:
            text += f" {fit.starts_agreeing} of {counted(fit.starts, 'start')} found these terms."
        if fit.offsets:
            text += " As entries are missing, the fit also corrects the means that centring took."
        return text

    @property
    def warnings(self) -> list[str]:
        fit = self.fit
        found = [self.tensor.empty_slices]
        if self.is_rank_advised and not self.advice.is_clear:
            found.append(f"No rank is clear, so {self.ranks[0]} is a guess. Step 3 shows why.")
        if fit.cancellation > DIVERGING:
            found.append(
                f"The terms diverge and cancel: they are {fit.cancellation:,.0f} times the size of "
                "their sum, so none means anything alone. Lower the rank, or keep them "
                "non-negative."
            )
        elif not fit.converged:
            found.append(
                f"Not converged: the error was still falling after {len(fit.history):,} sweeps."
            )
        if self.is_cpd and self.ranks[0] > most_testable_rank(self.tensor):
            found.append(
                "The model has as many free numbers as the data, so it could fit any noise."
            )
        if self.is_cpd and len(self.tensor.shape) == 2:
            found.append("A matrix has no unique CPD, so other terms may fit it as well as these.")
        elif isinstance(fit, CPDFit) and fit.starts_agreeing == 1 < fit.starts:
            found.append("No other start found these terms. Try more starts, or a lower rank.")
        is_all = self.is_cpd and self.options.get("nonnegative") is True
        if is_all and (share := _negative_share(self.tensor)) > _MUCH_NEGATIVE:
            found.append(
                f"Negative entries hold {share:.0%} of the squared norm, and non-negative terms "
                "cannot fit those."
            )
        return list(filter(None, found))

    def show_summary(self) -> None:
        with st.container(gap="xsmall"):
            st.markdown(escaped(self.summary))
            for warning in self.warnings:
                st.markdown(f":orange[:material/warning:] {escaped(warning)}")

    def script(self, figures: Sequence[PageFigure]) -> Script:
        if not self.is_cpd:
            return script(self.prepared.code(f"fit = tnviz.tucker(x, {self.ranks})"), figures)
        fitting = (
            f"fit = {call('tnviz.cpd', 'x', str(self.ranks[0]), *init, **self.options)}"
            for init in ((), ["init=fit"])
        )
        return script(f"{self.prepared.code(*fitting)}\nprint(fit)", figures)

    def show_downloads(self, figures: Sequence[PageFigure], rows: Callable[[], Any]) -> None:
        fit, used = self.fit, self.options if self.is_cpd else {}
        settings = {"method": fit.label, "ranks": self.ranks, **used, "error": fit.error}
        downloads = Downloads(
            lambda: {"X": self.tensor.values, **fit.arrays},
            "The prepared tensor, its labels and the fit's factors",
            rows,
            lambda: self.script(figures),
            self.prepared.settings | settings,
        )
        download_menus.show_downloads(downloads)


def script(opening: str, figures: Sequence[PageFigure]) -> Script:
    steps = dict.fromkeys([opening, *(each.needs for each in figures)])
    return Script(list(steps), [each.code for each in figures])


def choose_model(prepared: Prepared, sidebar: DeltaGenerator) -> tuple[Analysis, DeltaGenerator]:
    """Ask for all but the rank, and give the place for that too."""
    modes, is_cpd = prepared.tensor.modes, True
    with sidebar:
        if len(modes) > 2:  # of a matrix, the two are the same
            meaning = (
                "A CPD's terms can be read one by one, like the substances in a mixture. Tucker "
                "lets them mix, and suits data whose CPD fails its checks."
            )
            is_cpd = (
                controls.switch(
                    "model", "Model", {"cpd": "CPD", "tucker": "Tucker"}, "cpd", meaning
                )
                == "cpd"
            )
        place = st.container()
        if not is_cpd:
            return Analysis(prepared, False, Constraints(), 0), place
        names = {str(at): mode.name for at, mode in enumerate(modes, 1)}
        signs = advise_on_signs(prepared.stages[0])
        usual = list(names) if signs.is_nonnegative else []
        meaning = (
            "Amounts and spectra cannot be negative. But positive data can also come from signed "
            "terms above a baseline, so a quick trial fits it both ways."
        )
        chosen = controls.multiselect(
            "nonnegative", "Non-negative along", names, usual, meaning, "No mode"
        )
        sign_choice = _sign_choice(signs, is_followed=set(chosen) == set(usual))
        st.caption(sign_choice)
        with st.expander("More"):
            starts = controls.slider(
                "starts", "Starts", 3, 1, 20, "The best of so many fits is kept."
            )
            highest = controls.slider("highest", "Highest rank to check", 6, 3, MOST_RANK, None)
    constrained = _checked(prepared.tensor, [int(at) - 1 for at in chosen])
    constraints = Constraints(constrained, starts=starts)
    return Analysis(prepared, True, constraints, highest, sign_choice=sign_choice), place


def _sign_choice(signs: SignAdvice, *, is_followed: bool) -> str:
    advised = "All modes are non-negative" if signs.is_nonnegative else "All modes are free in sign"
    return f"{advised if is_followed else 'You chose these modes'}. {signs.reason}"


def preset_rank(analysis: Analysis) -> int | None:
    """Give the CPD's rank if it needs no advice: the visitor's own, or an example's."""
    asked = controls.numbers("cpd-rank", [MOST_RANK])
    return asked[0] if asked else EXAMPLES.get(str(analysis.prepared.source["tensor"]))


def choose_ranks(analysis: Analysis, place: DeltaGenerator) -> Analysis:
    modes = analysis.tensor.modes
    if analysis.is_cpd:
        preset = preset_rank(analysis)
        usual = preset or analysis.advice.rank
        with place:
            rank = controls.slider("cpd-rank", "Rank", usual, 1, MOST_RANK, "The number of terms.")
        return replace(analysis, ranks=(rank,), is_rank_advised=preset is None)
    limits = [min(size, MOST_RANK) for size in modes.shape]
    asked = controls.numbers("tucker-ranks", limits) or [min(3, each) for each in limits]
    with place:
        controls.sliders(
            "tucker-ranks",
            [f"{escaped(capitalised(name))} rank" for name in modes.names],
            asked,
            limits,
        )
        if (ranks := possible_ranks(asked, modes.shape)) != tuple(asked):
            st.caption(f"Lowered to {ranks}, as none can exceed the product of the others.")
    return replace(analysis, ranks=ranks)


def choose_analysis(prepared: Prepared, sidebar: DeltaGenerator) -> Analysis:
    return choose_ranks(*choose_model(prepared, sidebar))


def keep_rank(analysis: Analysis) -> None:
    """Put the rank in the link, so that advice on a changed tensor does not move it."""
    if analysis.is_cpd:
        url_state.write("cpd-rank", analysis.ranks[0])


@cached
def _observed_samples(tensor: NamedTensor) -> list[int]:
    return observed_slices(Target.of(tensor), tensor.modes.number(None)).tolist()


@cached
def _negative_share(tensor: NamedTensor) -> float:
    return negative_share(Target.of(tensor))


@cached
def _checked(tensor: NamedTensor, modes: list[int]) -> tuple[int, ...]:
    return nonnegative_modes(Target.of(tensor), modes)
