"""The downloads of /draw. Every script holds the drawing's `np.einsum` with the chosen order."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import tnviz
from tnviz import plot
from tnviz._support.types import Floats
from tnviz.app.pages.draw import state
from tnviz.app.saving import download_menus
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.app.widgets.components import add_to_save, add_to_script
from tnviz.decompositions.base.fit import Fit
from tnviz.networks.drawing import Drawing
from tnviz.networks.links import link_of
from tnviz.networks.plans import Plan
from tnviz.scripts.calls import Call, Code, Step, Variable

CHART = "Error against parameters"
_MAX_ENTRIES = 10**6
_MAX_MULTIPLICATIONS = 10**9


def is_small(plan: Plan) -> bool:
    """Tell whether it is quick to fill the cores with numbers and contract them."""
    entries = max(plan.largest, *map(math.prod, plan.shapes))
    return entries <= _MAX_ENTRIES and plan.multiplications <= _MAX_MULTIPLICATIONS


class Record:
    """A drawing and its plan, as the variables of a script. By default the plan is the best."""

    def __init__(self, drawing: Drawing, plan: Plan | None = None) -> None:
        plan = plan or state.plan_of(drawing)
        self.drawing = drawing
        self._einsum: Variable[str] = Variable("einsum", drawing.einsum)
        self._shapes: Variable[Any] = Variable("shapes", list(plan.shapes))
        self._order: Variable[Any] = Variable("order", plan.order)
        self.plan = Variable("plan", self._planning(self._order), value=plan, then="print(plan)")
        places = {
            name: (round(place.real), round(place.imag)) for name, place in drawing.places.items()
        }
        self.places: Variable[Any] = Variable("places", places)
        self.legs: Variable[Any] = Variable("legs", dict(drawing.legs))

    def plan_in_order(self, order: str) -> Variable[Plan]:
        """Record the plan in the order "best" or "left", under that name."""
        return Variable(order, self._planning(order), value=state.plan_of(self.drawing, order))

    def digits(self) -> Variable[list[Floats]]:
        """Record the random digits that fill the cores, which must be small."""
        filling = """
            rng = np.random.default_rng(0)
            arrays = [np.asarray(rng.integers(1, 5, shape), float) for shape in $shapes]
            result = contract(*arrays)
        """
        return Step(filling, shapes=self._shapes).defines("arrays", self.drawing.digits())

    def list_diagram(self) -> None:
        """Put the drawing in Save and in the script. It comes before the view's other figures."""
        add_to_save("The drawing", state.diagram_of(self.drawing))
        add_to_script(Call(plot.einsum, self.plan, self.places, self.legs))

    def show_downloads(
        self,
        fits: Sequence[Fit] = (),
        *,
        cores: Mapping[str, Floats] | None = None,
        unfinished: int = 0,
    ) -> None:
        """Offer the drawing's files and script.

        Args:
            fits: the rows of the table. The first is the drawing's own.
            cores: by default, those of that fit, or else random digits if the network is small.
        """
        plan = self.plan.value
        names = self.drawing.graph.names
        steps: list[Step | Variable[Any]] = [self._einsum, self._shapes, self._order]
        steps.append(self._contracting())
        held = ""
        saved: Mapping[str, Floats] = {}
        if is_small(plan):
            digits = self.digits()
            steps.append(digits)
            held = ", and the cores' random digits"
            saved = dict(zip(names, digits.value, strict=True))
        if cores is not None:
            held = ", and the cores after the split"
            saved = cores
        elif fits:
            held = ", and the fitted cores"
            saved = dict(zip(names, fits[0].factors, strict=True))

        def arrays() -> Arrays:
            return {"order": plan.order, **{f"core_{name}": core for name, core in saved.items()}}

        downloads = Downloads(
            arrays,
            f"The order of contraction{held}",
            lambda: _fit_rows(fits) if fits else _step_rows(plan),
            settings=link_of(self.drawing),
            unfinished=unfinished,
            unfinished_figure=CHART,
            steps=steps,
        )
        download_menus.show_downloads(downloads)

    def _planning(self, order: object) -> Call[Plan]:
        shapes = Code("*$shapes", shapes=self._shapes)
        return Call(tnviz.contraction, self._einsum, shapes, order=order)

    def _contracting(self) -> Step:
        graph = self.drawing.graph
        definition = """
            def contract($cores):
                return np.einsum($einsum, $cores, optimize=["einsum_path", *$order])
        """
        # np.einsum takes only letters.
        einsum = str(graph.in_letters()) if graph.has_words else self._einsum
        cores = Code(", ".join(graph.names))  # each is a capital letter, with a digit at most
        return Step(definition, cores=cores, einsum=einsum, order=self._order)


def _fit_rows(fits: Sequence[Fit]) -> Rows:
    for fit in fits:
        yield {
            "method": fit.label,
            "ranks": fit.model_ranks,
            "parameters": fit.n_parameters,
            "error": fit.error,
        }


def _step_rows(plan: Plan) -> Rows:
    for number, step in enumerate(plan.steps, 1):
        yield {
            "step": number,
            "formula": step.einsum,
            "multiplications": step.multiplications,
            "entries": step.size,
        }
