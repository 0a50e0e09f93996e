"""Scripts that repeat a view. A user's names enter a script only through `repr`."""

import ast
import textwrap
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tnviz._support.imports import late_import
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec
from tnviz.io.source import Source

_WIDTH = 88
_IMPORTS = {"np": "import numpy as np", "tnviz": "import tnviz"}
PHOTO = 'x = tnviz.load_bundled("photo").values'


class Script(NamedTuple):
    """`steps` are blocks of statements, and `figures` the calls that draw the view's figures."""

    steps: Sequence[str]
    figures: Sequence[str]

    def text(self) -> str:
        showing = f"tnviz.plot.show{listing(self.figures, '()')}"
        return "\n\n".join([*self._cells(), showing]) + "\n"

    def notebook(self) -> str:
        nbformat = late_import("nbformat")
        cells = map(nbformat.v4.new_code_cell, [*self._cells(), *self.figures])
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        return nbformat.writes(
            nbformat.v4.new_notebook(cells=[*cells], metadata={"kernelspec": kernel})
        )

    def _cells(self) -> list[str]:
        steps = [lines(step) for step in self.steps if step]
        tree = ast.parse("\n".join([*steps, *self.figures]))
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        return [lines(*(line for name, line in _IMPORTS.items() if name in used)), *steps]


def lines(*blocks: str) -> str:
    """Join blocks of code, each of which may be indented to suit the source that holds it."""
    return "\n".join(textwrap.dedent(block).strip("\n") for block in blocks if block)


def call(function: str, /, *code: str, **values: object) -> str:
    """Write a call. `code` is written as it stands, and `values` by `repr` unless they are None."""
    named = (f"{name}={_written(value)}" for name, value in values.items() if value is not None)
    return function + listing([*code, *named], "()", _WIDTH - len(function) - 8)


def _written(value: object) -> str:
    """Write a value by `repr`. A long dict, or a list of dicts, has a line for each entry."""
    if isinstance(value, dict):
        entries = (f"{key!r}: {_written(entry)}" for key, entry in value.items())
        return listing(entries, "{}", _WIDTH - 16)
    if isinstance(value, list) and any(isinstance(entry, dict) for entry in value):
        return listing(map(_written, value))
    return repr(value)


def listing(entries: Iterable[str], brackets: str = "[]", room: int = 60) -> str:
    """Put entries in brackets: on one line if there is room, and otherwise on one each."""
    if len(joined := ", ".join(listed := list(entries))) > room:
        joined = "\n" + "".join(textwrap.indent(f"{entry},\n", "    ") for entry in listed)
    return brackets[0] + joined + brackets[1]


def wrapped_list(opening: str, values: Iterable[object]) -> str:
    """Write a list after `opening`, and break its lines only between values."""
    rows = [list[str]()]
    for entry in map(repr, values):
        if len(opening + ", ".join([*rows[-1], entry])) > _WIDTH - 8:
            rows.append([])
        rows[-1].append(entry)
    return f"{opening}[" + ",\n    ".join(map(", ".join, rows)) + "]"


def assignment(name: str, numbers: Iterable[int]) -> str:
    return wrapped_list(f"{name} = ", map(int, numbers))


def loading(function: str, source: Source, **choices: object) -> str:
    """Write the call that reads an upload from the script's own folder."""
    names = [file.name for file in source.files]
    if source.folder or len(names) == 1:
        path = repr(source.folder or names[0])
    else:
        path = wrapped_list("", names)
    return call(f"tnviz.{function}", path, **choices)


def stacking(loading: str, members: Iterable[int] | None) -> str:
    """Write the code that stacks a set's images as `x`. Without `members`, it takes them all."""
    choosing = "" if members is None else assignment("chosen", members)
    images = "data.images[chosen]" if choosing else "data.images"
    return lines(f"data = {loading}", choosing, f"x = np.moveaxis({images}, 0, -1).squeeze()")


def function_name(spec: FitSpec) -> str:
    return f"tnviz.{METHODS[spec.method].function.__name__}"


def fitting(spec: FitSpec) -> str:
    return call(function_name(spec), "x", **spec.arguments)


def fitting_each(specs: Sequence[FitSpec]) -> str:
    """Write a list of fits by one method, as a loop over their ranks."""
    by_name = [METHODS[spec.method].arguments(spec.ranks) for spec in specs]
    rows = [tuple(each.values()) for each in by_name]
    values = [each if len(each) > 1 else each[0] for each in rows]
    one = call(function_name(specs[0]), "x", *by_name[0], ridge=specs[0].ridge or None)
    loop = wrapped_list(f"for {', '.join(by_name[0])} in ", dict.fromkeys(values))
    return f"[\n    {one}\n{textwrap.indent(loop, '    ')}\n]"
