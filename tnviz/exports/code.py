"""Pieces of scripts. A user's names enter a script only through `repr`."""

import textwrap
from collections.abc import Iterable

from tnviz.data.own.loading import Source

_WIDTH = 88
_MOST_FILES = 6
_IMPORTS = {
    "np.": "import numpy as np",
    **{f"{name}.": f"import {name}" for name in ("sklearn.datasets", "tensorly.datasets", "tnviz")},
}


def script(*parts: str, imports: Iterable[str] = ()) -> str:
    """The parts that are not empty, a blank line apart, below their imports."""
    body = "\n\n".join(part.strip("\n") for part in parts if part)
    needed = [line for use, line in _IMPORTS.items() if use in body]
    return "\n".join([*sorted([*needed, *imports], key=lambda line: line.split()[1]), "", body, ""])


def block(text: str) -> str:
    """Code that is indented to suit the source that holds it."""
    return textwrap.dedent(text).strip("\n")


def arguments(*values: object, **named: object) -> str:
    """Those that are None are left out."""
    given = (f"{name}={value!r}" for name, value in named.items() if value is not None)
    return ", ".join([*map(repr, values), *given])


def assignment(name: str, numbers: Iterable[int]) -> str:
    """A list of whole numbers, wrapped."""
    return textwrap.fill(f"{name} = {[int(n) for n in numbers]}", _WIDTH, subsequent_indent="    ")


def table(name: str, entries: Iterable[str], brackets: str = "{}") -> str:
    return "\n".join([f"{name} = {brackets[0]}", *(f"    {e}," for e in entries), brackets[1]])


def loading(function: str, source: Source, **choices: object) -> str:
    """The call that reads an upload from the script's own folder."""
    names = [file.name for file in source.files]
    if source.folder or len(names) == 1:
        return f"tnviz.{function}({arguments(source.folder or names[0], **choices)})"
    if len(names) <= _MOST_FILES:
        return f"tnviz.{function}({arguments(names, **choices)})"
    hint = f"a folder with the {len(names):,} files that you uploaded"
    return f"tnviz.{function}({arguments('all', **choices)})  # {hint}"
