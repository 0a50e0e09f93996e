"""How a model declares itself: its ranks, the options that its function takes, and its checks."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.types import Floats
from tnviz.data.modes import Modes
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.base.terms import TermsFit
from tnviz.decompositions.solvers.als import AlsSettings
from tnviz.decompositions.solvers.penalised.structures import Cores, Structure
from tnviz.decompositions.solvers.target import Target

Ranks = tuple[int, ...]
Shape = tuple[int, ...]
MAX_RANK = 128


class Option(StrEnum):
    """A keyword argument that a model's function may take."""

    NONNEGATIVE = auto()
    RIDGE = auto()
    STARTS = auto()
    SHARED = auto()
    INIT = auto()
    SMOOTH = auto()


class Check(Enum):
    """A diagnostic that means something for a model."""

    RANK_ADVICE = auto()
    SIGN_ADVICE = auto()
    SPLIT_HALVES = auto()  # only for a `TermsMethod`


class Constraints(NamedTuple):
    """How a model is fitted, apart from its ranks. Modes are given by their numbers."""

    nonnegative: tuple[int, ...] = ()
    ridge: float = 0.0
    starts: int = 1
    shared: int = -1
    smooth: tuple[int, ...] = ()

    def arranged(self, shape: Shape) -> Shape:
        """Give a shape with the shared mode last, as a model's declaration takes it."""
        others = list(shape)
        shared_size = others.pop(self.shared)
        return (*others, shared_size)


class Reading(NamedTuple):
    """The sentences with which a model's factors are read as an analysis of measurements.

    Attributes:
        article, noun: what one fit is called, as in "A" and "Tucker fit".
        use: when to choose the model.
        singular_values: what each mode's singular values say of its ranks.
        components: how to read `plot.components`.
        scale: which factor carries the size.
    """

    article: str
    noun: str
    use: str
    singular_values: str
    components: str
    scale: str


@dataclass(frozen=True)
class Spectrum:
    """The HOSVD of a tensor at norm 1, with at most `MAX_RANK` singular vectors to a mode."""

    mode_names: tuple[str, ...]
    singular_values: tuple[Floats, ...]
    core: Floats
    fingerprint: Hashable


class Method(ABC):
    """The declaration of a model. Each has one instance in `methods.METHODS`.

    Attributes:
        fit: the class of its fits, which has its name, label and colour.
        function: its public function. It takes `max_iter`, `callback` and the `options`.
        keywords: the function's argument for each rank, unless it takes them all as `ranks`.
        checks: the diagnostics that apply, besides outliers, which apply to every model.
        reading: how to read its factors. A model that has one is offered on /analyse.
        usual_rank: where each rank begins there, if the model has no rank advice.
        is_slow: it takes many sweeps, so a page first shows a `max_iter` of a few.
        remark: what to know when it stands beside other methods.
        why_lowered: tells a user why `possible` lowered their ranks.
    """

    fit: type[Fit]
    function: Callable[..., Fit]
    keywords: tuple[str, ...] = ()
    options: frozenset[Option] = frozenset()
    checks: frozenset[Check] = frozenset()
    reading: Reading | None = None
    usual_rank = 3
    is_slow = False
    remark = ""
    why_lowered = ""

    @property
    def name(self) -> str:
        return self.fit.name

    @property
    def label(self) -> str:
        return self.fit.label

    @abstractmethod
    def rank_names(self, modes: Sequence[str]) -> list[str]:
        """Name each rank, for a tensor whose modes have these names."""

    @abstractmethod
    def limits(self, shape: Shape) -> Ranks:
        """Give the highest value of each rank that keeps a page responsive."""

    @abstractmethod
    def parameters(self, ranks: Sequence[Any], shape: Shape) -> Any:
        """Count the numbers that a fit stores. Each rank may be an array."""

    @abstractmethod
    def structure(self, ranks: Ranks, order: int, shared: int) -> Structure:
        """Say how its cores multiply out, for the solver with a penalty."""

    @abstractmethod
    def fit_of(
        self, structure: Structure, cores: Cores, error: float, nonnegative: Collection[int]
    ) -> Fit:
        """Make a fit in its usual form of that solver's cores."""

    def cores_of(self, fit: Fit) -> tuple[Structure, Cores]:
        """Give one of its fits to that solver."""
        return self.structure(fit.ranks, len(fit.shape), fit.term_mode), list(fit.factors)

    def nonnegative_cores(self, modes: Collection[int], order: int) -> Collection[int]:
        """Give the numbers of the cores that are non-negative if these modes are."""
        return modes

    def ranks_at(self, level: int, shape: Shape) -> Ranks:
        """Give ranks that grow with one number, which is about that of the columns of a factor."""
        return self.possible(tuple(min(level, limit) for limit in self.limits(shape)), shape)

    def ranks_text(self, ranks: Ranks) -> str:
        """Write ranks for a sentence, as in "a fit of rank 3"."""
        return f"rank {ranks[0]}" if len(ranks) == 1 else f"ranks {ranks}"

    def arguments(self, ranks: Ranks) -> Mapping[str, object]:
        """Give the ranks as keyword arguments of `function`."""
        if not self.keywords:
            return {"ranks": ranks}
        return dict(zip(self.keywords, ranks, strict=True))

    def option_arguments(self, constraints: Constraints, modes: Modes) -> dict[str, Any]:
        """Give the constraints that `function` takes as its keyword arguments."""
        arguments: dict[str, Any] = {}
        is_shared_by_samples = constraints.shared % len(modes) == modes.number(None)
        if Option.SHARED in self.options and (modes.are_labelled or not is_shared_by_samples):
            arguments["shared"] = modes.key(constraints.shared)
        if Option.NONNEGATIVE in self.options and constraints.nonnegative:
            chosen = list(map(modes.key, constraints.nonnegative))
            arguments["nonnegative"] = True if len(chosen) == len(modes) else chosen
        if Option.RIDGE in self.options and constraints.ridge:
            arguments["ridge"] = constraints.ridge
        if Option.SMOOTH in self.options and constraints.smooth:
            arguments["smooth"] = list(map(modes.key, constraints.smooth))
        if Option.STARTS in self.options:
            arguments["starts"] = constraints.starts
        return arguments

    def unsupported_reason(self, shape: Shape) -> str:
        """Say why the method cannot fit a tensor of this shape, or nothing if it can."""
        return ""

    def warning(self, tensor: NamedTensor) -> str:
        """Say where this method alone would show numbers that the data do not determine."""
        return ""

    def is_saturated(self, ranks: Ranks, shape: Shape, entries: int) -> bool:
        """Tell whether a fit has so many free numbers that it could fit any `entries` values."""
        return False

    def why_not_unique(self, ranks: Ranks, shape: Shape) -> str:
        """Warn that these ranks give up the unique terms that the model usually has, or nothing."""
        return ""

    def starts_agreeing(self, fit: Fit) -> int:
        """Count the starts that found a fit's terms, its own included."""
        return 1

    def largest(self, shape: Shape) -> Ranks:
        """Give the highest value of each rank that `function` takes, however slow."""
        return self.limits(shape)

    def possible(self, ranks: Ranks, shape: Shape) -> Ranks:
        """Lower ranks that are each within their limit until they are also valid together."""
        return ranks

    def smallest(self, shape: Shape) -> Ranks:
        """Give the lowest ranks that are worth comparing."""
        return (1,) * len(self.limits(shape))

    def best_within(self, x: Floats, budget: int, spectrum: Spectrum) -> Ranks | None:
        """Choose ranks within a budget, or None. By default they are the highest equal ones."""
        limits = self.limits(x.shape)
        for highest in range(max(limits), 0, -1):
            ranks = tuple(min(highest, limit) for limit in limits)
            if self.parameters(ranks, x.shape) <= budget:
                return ranks
        return None

    def rank_table(self, spectrum: Spectrum) -> Floats | None:
        """List choices of ranks, each in a row that ends with the squared norm that it keeps.

        A model whose search is slow, but the same for every budget, has this and no `best_within`.
        """
        return None

    def best_of(
        self, ranks: Sequence[Floats], energies: Floats, shape: Shape, budget: int
    ) -> Ranks | None:
        """Choose the cheapest of the ranks that keep the most energy within the budget."""
        costs = self.parameters(ranks, shape)
        if costs.min() > budget:
            return None
        enough = energies[costs <= budget].max() - 1e-12
        best = np.where(energies >= enough, costs, np.inf).argmin()
        chosen = tuple(int(np.broadcast_to(rank, costs.shape).flat[best]) for rank in ranks)
        return self.possible(chosen, shape)


class TermsMethod(Method):
    """A model whose terms can be read one by one, and so compared between fits."""

    @abstractmethod
    def checked_ranks(self, ranks: object, shape: Shape) -> Ranks:
        """Check the ranks that a user gave to a diagnostic."""

    @abstractmethod
    def quiet_fit(
        self, target: Target, ranks: Ranks, settings: AlsSettings, starts: int, shared: int
    ) -> TermsFit:
        """Fit without warnings, since a check is meant to try ranks that do not converge."""

    def starts_agreeing(self, fit: Fit) -> int:
        assert isinstance(fit, TermsFit)
        return fit.starts_agreeing


def max_columns(shape: Shape) -> int:
    """Give the highest R × L of a CPD or LL1 that keeps a page responsive."""
    return 256 if math.prod(shape) < 10**6 else 128
