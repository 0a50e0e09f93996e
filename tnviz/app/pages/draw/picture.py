"""The picture or tensor that a drawing is fitted to, folded into its open indices."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import tnviz
from tnviz._support.errors import InputError
from tnviz._support.properties import cached_property
from tnviz._support.wording import counted, shape_text
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.waiting import progress_bar
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.any_network.fit import EinsumFit
from tnviz.decompositions.any_network.fitting import affordable_sweeps, fit_einsum
from tnviz.decompositions.any_network.splitting import CoreSplit, split_core
from tnviz.decompositions.solvers.network_solver import NetworkSolver
from tnviz.experiments.summands import folded_shape
from tnviz.networks.drawing import Drawing
from tnviz.networks.equations import EquationError
from tnviz.networks.splits import Split
from tnviz.plot.planes import Plane
from tnviz.scripts.calls import Call, Expression, Variable

_MAX_ENTRIES = 2_000_000
_SECONDS_TO_FIT = 3

cached_split = cached(split_core)
_affordable_sweeps = cached(affordable_sweeps)


@cached
def _fit_or_reason(*args: Any, **kwargs: Any) -> EinsumFit | str:
    try:
        return fit_einsum(*args, **kwargs)
    except InputError as error:
        return error.reason if isinstance(error, EquationError) else str(error)


@dataclass(frozen=True)
class Picture:
    """A drawing, and the tensor `x` that it is fitted to.

    Attributes:
        origin: the picture before the split that made this drawing, and that split.
    """

    x: Variable[NamedTensor]
    plane: Variable[Plane]
    drawing: Drawing
    seed: int
    origin: tuple["Picture", Split] | None = None

    def after(self, split: Split, drawing: Drawing) -> "Picture":
        """Give the picture of the drawing that a split has made."""
        return replace(self, drawing=drawing, origin=(self, split))

    @property
    def tensor(self) -> NamedTensor:
        return self.x.value

    @cached_property
    def problem(self) -> str:
        """Why the drawing cannot hold it, if it cannot."""
        count = len(self.drawing.graph.output)
        if count < 2:
            return (
                f"A picture needs two open legs or more, and this network has {count}. Add open "
                "legs in step 1."
            )
        modes = sum(size > 1 for size in folded_shape(self.drawing.graph, self.tensor.shape))
        if modes < count:
            return (
                f"A tensor of {shape_text(self.tensor.shape)} folds into at most "
                f"{counted(modes, 'mode')}, and this network has {count} open legs."
            )
        entries = self.tensor.values.size
        if entries > _MAX_ENTRIES:
            return f"This tensor has {entries:,} entries, and the page fits up to {_MAX_ENTRIES:,}."
        return ""

    @cached_property
    def open_sizes(self) -> dict[str, int]:
        """The sizes of the open indices: as drawn if those multiply to its entries."""
        if self.problem:
            return {}
        drawn = {index: self.drawing.sizes[index] for index in self.drawing.graph.output}
        if math.prod(drawn.values()) == self.tensor.values.size:
            return drawn
        return dict(zip(drawn, folded_shape(self.drawing.graph, self.tensor.shape), strict=True))

    @property
    def folded(self) -> Drawing:
        return self.drawing.with_sizes(self.open_sizes)

    @cached_property
    def fitting(self) -> Call[Any]:
        """The call that fits the drawing. Its value is the fit, or else the reason for none."""
        einsum = self.drawing.einsum
        sizes = dict(sorted(self.folded.sizes.items()))
        call = Call(
            tnviz.fit_einsum,
            self.x,
            einsum,
            sizes,
            names=list(self.drawing.graph.names),
            seed=self.seed,
            max_iter=_affordable_sweeps(self.drawing.graph, sizes, _SECONDS_TO_FIT),
            start=self._start(),
        )
        return call.using(_fit_or_reason)

    @property
    def fit_variable(self) -> Variable[EinsumFit]:
        return Variable("fit", self.fitting, then="print(fit)")

    @property
    def known_fit(self) -> EinsumFit | str | None:
        """The value of `fitting`, if the cache has it."""
        call: partial[Any] = self.fitting.bound()
        return _fit_or_reason.known(*call.args, **call.keywords)

    def fit(self) -> EinsumFit | str:
        """Fit the drawing, or else say why not."""
        if self.problem:
            return self.problem
        with progress_bar():
            return self.fitting.value

    def splitting(self, split: Split) -> Variable[CoreSplit]:
        """Record a split of one core of the fit."""
        call = Call(tnviz.split_core, self.x, self.fit_variable, split.core, split.legs_text)
        return Variable("split", call.using(cached_split))

    def remarks(self, fit: EinsumFit) -> str:
        """Say how the picture and the fit differ from the drawing."""
        drawing = self.folded
        tensor = self.tensor
        folds = ", ".join(f"{index}\u00a0=\u00a0{size}" for index, size in self.open_sizes.items())
        sentences = [
            f"The picture's {shape_text(tensor.shape)} entries are folded, row by row, into "
            f"{folds}. For another shape, give the open legs sizes that multiply to "
            f"{tensor.values.size:,} in step 1."
        ]
        lowered = [
            f"{index} to {size}" for index, size in fit.sizes.items() if size < drawing.sizes[index]
        ]
        if lowered:
            sentences.append(
                "These bonds were larger than the fit can use, so they are reduced: "
                f"{', '.join(lowered)}."
            )
        if drawing.sizes != self.drawing.sizes or lowered:
            sentences.append("Your drawing keeps its own sizes.")
        if NetworkSolver(drawing.graph, drawing.sizes).starts_at_random:
            sentences.append("The fit starts at random, so another seed may do better.")
        if tensor.credit:
            sentences.append(f"Data: {tensor.credit}")
        return " ".join(sentences)

    def _start(self) -> Expression[EinsumFit] | None:
        """Record the cut of the fit from before a split, if there is such a fit."""
        if self.origin is None:
            return None
        before, split = self.origin
        if isinstance(before.fitting.value, str):
            return None
        splitting = before.splitting(split)
        bond = min(self.drawing.sizes[split.bond], len(splitting.value.errors))
        return splitting.method("at", bond)


def convergence_remark(fit: EinsumFit) -> str:
    """Say so if the fit has not converged."""
    if fit.converged:
        return ""
    return (
        "**The fit has not converged:** its error was still falling after "
        f"{counted(len(fit.history), 'sweep')}. To fit for longer, copy the script from Show the "
        "code and raise `max_iter`."
    )
