"""Each method's search, made a trial at a time so that the page can show it as it goes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tnviz._support.errors import InputError
from tnviz.app.pages.compare.recovery.settings import AUTOMATIC
from tnviz.app.runtime.cache import cached, cached_however_quick, cached_in_memory
from tnviz.app.settings.kinds import NONE
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.method import Ranks
from tnviz.decompositions.base.smoothing import Split
from tnviz.decompositions.methods import METHODS
from tnviz.decompositions.solvers.penalised.objective import Penalty
from tnviz.experiments.completion.completing import complete, split_of
from tnviz.experiments.completion.plain import PlainFill, best_plain_fill
from tnviz.experiments.completion.scaling import Scale
from tnviz.experiments.completion.search import Progress, Search

Job = Callable[[], object]
CURVE_STEPS = 60  # for each fit of the chart
_EVERY_LEVEL = 4  # up to which the chart skips no rank
_STROKE_STEPS = 8
_TRIALS_AHEAD = 12  # more than are made between two paints


@dataclass(frozen=True)
class Problem:
    """A damaged tensor, its smooth modes, and the setting Scale within as the link has it."""

    damaged: NamedTensor
    smooth: tuple[int, ...]
    scale: str

    @property
    def fingerprint(self) -> Hashable:
        return self.damaged.fingerprint, self.smooth, self.scale


class State(NamedTuple):
    """How far a method has come: its best fit so far, or why it cannot have one."""

    fit: Fit | None = None
    is_finished: bool = False
    obstacle: str = ""


def check(problem: Problem) -> None:
    """Refuse a tensor that no method could fill."""
    _split(problem)


@cached_in_memory
def caution(problem: Problem) -> str:
    """Say why the validation error may be too low for this tensor, if there is a reason."""
    return _split(problem).extrapolation_note


def scale_mode(problem: Problem) -> int | None:
    """Give the mode whose slices are scaled, if any."""
    return _split(problem).scale_mode


def state_of(problem: Problem, method: str) -> State:
    try:
        _search(problem, method)
    except InputError as error:
        return State(is_finished=True, obstacle=str(error))
    if finished := _finished.known(problem, method):
        return State(finished, is_finished=True)
    trials, progress = _latest(problem, method)
    if not progress.best:
        return State()
    if progress.fit:
        return State(_finished(problem, method), is_finished=True)
    # The best trial, and not the last, keys the fit. So a trial that loses changes nothing.
    best_trial = progress.errors.index(progress.best.error) + 1
    return State(_fit_after(problem, method, min(best_trial, trials)))


def jobs(problem: Problem, methods: Sequence[str]) -> Iterator[Job]:
    """Yield the methods' next trials in turn."""
    for _ in range(_TRIALS_AHEAD):
        for method in methods:
            yield partial(_advance, problem, method)


@cached
def plain(problem: Problem, is_noise: bool) -> PlainFill:
    return best_plain_fill(_split(problem), denoise=is_noise)


@cached
def fit_at(problem: Problem, method: str, ranks: Ranks, penalty: Penalty) -> Fit:
    """Fit at given ranks, for the chart."""
    search = Search(_split(problem), METHODS[method], ranks, penalty, CURVE_STEPS)
    return search.fit_as_given()


@cached_in_memory
def refitted(problem: Problem, earlier: Fit) -> Fit:
    """Take a few steps from the fit that was on show before a stroke."""
    return complete(
        problem.damaged,
        earlier.name,
        earlier.model_ranks,
        smooth=list(problem.smooth),
        penalty=earlier.penalty,
        init=earlier,
        max_iter=_STROKE_STEPS,
    )


def chart_ranks(problem: Problem, chosen: Fit) -> list[Ranks]:
    """List ranks that double, up to twice those chosen and at least to a level of 16."""
    levels = _search(problem, chosen.name).levels
    own = next(level for level, ranks in levels.items() if ranks == chosen.model_ranks)
    highest = min(max(2 * own, 16), 128)
    wanted = [2**power for power in range(highest.bit_length())]
    nearest = (max(level for level in levels if level <= limit) for limit in wanted)
    lowest = [level for level in levels if level <= _EVERY_LEVEL]
    return list(dict.fromkeys(levels[level] for level in sorted({*nearest, *lowest, own})))


@cached_however_quick
def _finished(problem: Problem, method: str) -> Fit:
    """Give the fit of a search that has ended. Unlike its trials, it outlasts a restart."""
    _, progress = _latest(problem, method)
    while not progress.fit:  # the cache has just dropped a trial
        progress = _search(problem, method).advance(progress)
    return progress.fit


def _advance(problem: Problem, method: str) -> None:
    trials, progress = _latest(problem, method)
    if not progress.fit:
        _progress(problem, method, trials + 1)


def _latest(problem: Problem, method: str) -> tuple[int, Progress]:
    trials = 0
    progress = Progress()
    while not progress.fit and (later := _progress.known(problem, method, trials + 1)):
        trials += 1
        progress = later
    return trials, progress


@cached_in_memory
def _split(problem: Problem) -> Split:
    scale: Scale = None
    if problem.scale != AUTOMATIC:
        scale = False if problem.scale == NONE else int(problem.scale) - 1
    return split_of(problem.damaged, list(problem.smooth), scale, 0)


def _search(problem: Problem, method: str) -> Search:
    return Search(_split(problem), METHODS[method])


@cached_in_memory
def _progress(problem: Problem, method: str, trials: int) -> Progress:
    earlier = _progress(problem, method, trials - 1) if trials > 1 else Progress()
    return _search(problem, method).advance(earlier)


@cached_in_memory
def _fit_after(problem: Problem, method: str, trials: int) -> Fit:
    return _search(problem, method).fit_so_far(_progress(problem, method, trials))
