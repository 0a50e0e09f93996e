"""The controls of the model: those that its declaration asks for."""

from dataclasses import replace

import streamlit as st

from tnviz.app.pages.analyse import settings
from tnviz.app.pages.analyse.analysis import Analysis
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.internals import Container
from tnviz.app.settings.preparation import EXAMPLES, Prepared, numbered_modes
from tnviz.app.widgets.display import escaped
from tnviz.data.modes import Modes
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.method import Check, Constraints, Method, Option
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.constraints import nonnegative_modes
from tnviz.decompositions.solvers.penalised.roughness import why_not_smooth
from tnviz.decompositions.solvers.target import Target
from tnviz.diagnostics.signs import advise_on_signs

_advise_on_signs = cached(advise_on_signs)


def choose_analysis(prepared: Prepared, sidebar: Container) -> Analysis:
    return choose_ranks(*choose_model(prepared, sidebar))


def choose_model(prepared: Prepared, sidebar: Container) -> tuple[Analysis, Container]:
    """Ask for all but the ranks, and give the place for those too."""
    modes = prepared.tensor.modes
    with sidebar:
        method = _choose_method(modes)
        place_of_ranks = st.container()
        shared = _choose_shared(modes) if Option.SHARED in method.options else -1
        nonnegative, sign_choice = _choose_nonnegative(method, prepared)
        smooth = _choose_smooth(modes) if Option.SMOOTH in method.options else ()
        starts, highest = _choose_effort(method)
    constraints = Constraints(
        _feasible(prepared.tensor, nonnegative), starts=starts, shared=shared, smooth=smooth
    )
    return Analysis(prepared, method, constraints, highest, sign_choice), place_of_ranks


def choose_ranks(analysis: Analysis, place: Container) -> Analysis:
    if not analysis.has_advice:
        with place:
            return _choose_ranks_by_hand(analysis)
    preset = preset_rank(analysis)
    slider = replace(settings.ADVISED_RANK, default=preset or analysis.advice.rank)
    with place:
        return replace(analysis, ranks=(slider.show(),), is_rank_advised=preset is None)


def preset_rank(analysis: Analysis) -> int | None:
    """Give the rank if it needs no advice: the visitor's own, or an example's."""
    return settings.ADVISED_RANK.asked() or EXAMPLES.get(str(analysis.prepared.source["tensor"]))


def _choose_method(modes: Modes) -> Method:
    if len(modes) == 2:  # of a matrix, the models are all the same
        return METHODS[settings.MODEL.default]
    reasons = {name: METHODS[name].unsupported_reason(modes.shape) for name in METHODS}
    offered = {name: label for name, label in settings.MODEL.options.items() if not reasons[name]}
    meaning = " ".join([settings.MODEL.help, *filter(None, reasons.values())])
    return METHODS[replace(settings.MODEL, options=offered, help=meaning).show()]


def _choose_shared(modes: Modes) -> int:
    usual = max(mode for mode in range(len(modes)) if mode != modes.number(None))
    menu = replace(settings.SHARED, options=numbered_modes(modes), default=str(usual + 1))
    return int(menu.show()) - 1


def _choose_nonnegative(method: Method, prepared: Prepared) -> tuple[list[int], str]:
    """Ask for the non-negative modes. Give the reason too, where there is advice on them."""
    if Option.NONNEGATIVE not in method.options:
        return [], ""
    options = numbered_modes(prepared.tensor.modes)
    control = replace(settings.NONNEGATIVE[method.name], options=options)
    if Check.SIGN_ADVICE not in method.checks:
        return [int(number) - 1 for number in control.show()], ""

    signs = _advise_on_signs(prepared.stages[0].value)
    advised = list(options) if signs.is_nonnegative else []
    chosen = replace(control, default=advised).show()
    if set(chosen) != set(advised):
        reason = f"You chose these modes. {signs.reason}"
    elif signs.is_nonnegative:
        reason = f"All modes are non-negative. {signs.reason}"
    else:
        reason = f"Every mode may have negative values. {signs.reason}"
    st.caption(reason)
    return [int(number) - 1 for number in chosen], reason


def _choose_smooth(modes: Modes) -> tuple[int, ...]:
    """Offer the modes of numbers, other than the samples'."""
    options = {
        number: mode.name
        for number, mode in zip(numbered_modes(modes), modes, strict=True)
        if mode is not modes[modes.number(None)] and mode.size > 3 and not why_not_smooth(mode)
    }
    chosen = replace(settings.SMOOTH, options=options).show() if options else []
    return tuple(sorted(int(number) - 1 for number in chosen))


def _choose_effort(method: Method) -> tuple[int, int]:
    """Ask for the number of starts and the highest rank to check, if the model has those."""
    has_starts = Option.STARTS in method.options
    has_advice = Check.RANK_ADVICE in method.checks
    if not has_starts and not has_advice:
        return 1, 0
    with st.expander("More"):
        starts = settings.STARTS.show() if has_starts else 1
        highest = settings.HIGHEST.show() if has_advice else 0
    return starts, highest


def _choose_ranks_by_hand(analysis: Analysis) -> Analysis:
    method = analysis.method
    limits = [min(largest, settings.MAX_RANK) for largest in method.largest(analysis.shape)]
    sliders = replace(
        settings.RANKS[method.name],
        labels=[escaped(name) for name in method.rank_names(analysis.tensor.modes.names)],
        limits=limits,
        default=[min(method.usual_rank, limit) for limit in limits],
    )
    asked = sliders.show()
    ranks = method.possible(asked, analysis.shape)
    if ranks != asked:
        st.caption(f"Lowered to {ranks}. {method.why_lowered}")
    return replace(analysis, ranks=ranks)


@cached
def _feasible(tensor: NamedTensor, nonnegative: list[int]) -> tuple[int, ...]:
    """Sort the non-negative modes, and refuse those that the data cannot meet."""
    return nonnegative_modes(Target.of(tensor), nonnegative)
