"""A script or notebook, written from the recorded calls that draw a view's figures."""

import ast
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from tnviz._support.imports import late_import
from tnviz.scripts.calls import Expression, Step, Variable, variables_in
from tnviz.scripts.wrapping import bracketed

_IMPORTS = {"np": "import numpy as np", "tnviz": "import tnviz"}


@dataclass(frozen=True)
class Script:
    """The steps that the figures need, each once and in order, and then the figures.

    Attributes:
        steps: more steps and variables, which the script holds though no figure needs them.
    """

    figures: Sequence[Expression[Any]]
    steps: Sequence[Step | Variable[Any]] = ()

    def text(self) -> str:
        showing = bracketed("tnviz.plot.show(", self._figure_code(), ")")
        return "\n\n".join([*self._blocks(), showing]) + "\n"

    def notebook(self) -> str:
        nbformat = late_import("nbformat")
        sources = [*self._blocks(), *self._figure_code()]
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        return nbformat.writes(notebook)

    def _figure_code(self) -> list[str]:
        return [figure.code() for figure in self.figures]

    def _blocks(self) -> list[str]:
        """Write the imports and the steps. Steps of one line that follow each other share one."""
        order = _Order(self.steps, self.figures)
        blocks: list[str] = []
        was_short = False
        for code in order.code:
            is_short = "\n" not in code
            if is_short and was_short:
                blocks[-1] += f"\n{code}"
            else:
                blocks.append(code)
            was_short = is_short
        return [_imports("\n".join([*blocks, *self._figure_code()])), *blocks]


class _Order:
    """Puts each step after those that it needs, and before any that reassigns one of its names.

    Attributes:
        code: that of each step, in order.
    """

    def __init__(
        self, steps: Sequence[Step | Variable[Any]], figures: Sequence[Expression[Any]]
    ) -> None:
        self.code: list[str] = []
        self._identities: dict[Step, Hashable] = {}
        self._names: dict[Hashable, set[str]] = {}  # what each step assigns
        self._placed: set[Hashable] = set()
        self._assigned_by: dict[str, Hashable] = {}
        wanted = [*steps, *variables_in(list(figures))]
        for entry in wanted:
            self._collect(entry)
        for entry in wanted:
            self._place(entry.step if isinstance(entry, Variable) else entry)
        self._check_current(list(figures))

    def _collect(self, entry: Step | Variable[Any]) -> Hashable:
        """Identify a step by its code and its inputs, so that one recorded twice counts once."""
        step = entry.step if isinstance(entry, Variable) else entry
        if step not in self._identities:
            inputs = tuple(self._collect(variable) for variable in variables_in(step))
            self._identities[step] = step.code(), inputs
        identity = self._identities[step]
        names = self._names.setdefault(identity, set())
        if isinstance(entry, Variable):
            names.add(entry.name)
        return identity

    def _place(self, step: Step) -> None:
        identity = self._identities[step]
        if identity in self._placed:
            return
        self._placed.add(identity)
        for variable in variables_in(step):
            self._place(variable.step)
        for reader in self._readers(self._names[identity]):
            self._place(reader)
            self._place_ready_readers(reader)
        self._check_current(step)
        self.code.append(step.code())
        self._assigned_by |= dict.fromkeys(self._names[identity], identity)

    def _place_ready_readers(self, step: Step) -> None:
        """Place what reads a step's results and can run now, so that a stage ends in one piece."""
        for reader in self._readers(self._names[self._identities[step]]):
            if all(map(self._is_current, variables_in(reader))):
                self._place(reader)

    def _readers(self, names: set[str]) -> list[Step]:
        """List the steps that read what these names hold at this point of the script."""
        return [
            step
            for step in self._identities
            for variable in variables_in(step)
            if variable.name in names and self._is_current(variable)
        ]

    def _is_current(self, variable: Variable[Any]) -> bool:
        return self._assigned_by.get(variable.name) == self._identities[variable.step]

    def _check_current(self, reader: object) -> None:
        for variable in variables_in(reader):
            if not self._is_current(variable):
                raise ValueError(f"The script needs two variables named {variable.name} at once.")


def _imports(code: str) -> str:
    names = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    names.add("tnviz")  # which shows the figures
    return "\n".join(line for name, line in _IMPORTS.items() if name in names)
