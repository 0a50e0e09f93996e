"""The steps that many scripts share: reading an upload, stacking images, and fitting."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import tnviz
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec
from tnviz.io.source import Source
from tnviz.scripts.calls import Call, Code, Expression, Variable

Value = TypeVar("Value")


def loading(loader: Callable[..., Value], source: Source, **choices: object) -> Call[Value]:
    """Record the call that reads an upload from the script's own folder."""
    return Call(loader, paths_of(source), **choices)


def paths_of(source: Source) -> str | list[str]:
    """Give an upload's path or paths, as seen from the script's own folder."""
    names = [file.name for file in source.files]
    return source.folder or (names[0] if len(names) == 1 else names)


def photo() -> Expression[Any]:
    """Record the bundled photograph, as an array."""
    return Call(tnviz.load_bundled, "photo").attribute("values")


def stacking(data: Expression[Any], members: Sequence[int] | None) -> Code:
    """Record a set's images as one tensor, with the images last. None takes them all."""
    images = data.attribute("images")
    if members is not None:
        images = images.item(Variable("chosen", list(members)))
    return Code("np.moveaxis($images, 0, -1).squeeze()", images=images)


def fitting(x: Expression[Any], spec: FitSpec) -> Call[Any]:
    """Record one fit."""
    return Call(METHODS[spec.method].function, x, **spec.arguments)


def fitting_each(x: Expression[Any], specs: Sequence[FitSpec]) -> Code:
    """Record a list of fits by one method, as a loop over their distinct ranks."""
    method = METHODS[specs[0].method]
    names = list(method.arguments(specs[0].ranks))
    rows = dict.fromkeys(tuple(method.arguments(spec.ranks).values()) for spec in specs)
    values = [row[0] if len(names) == 1 else row for row in rows]
    options = {name: value for name, value in specs[0].arguments.items() if name not in names}
    fit = Call(method.function, x, *map(Code, names), **options)
    loop = f"""
        [
            $fit
            for {", ".join(names)} in $values
        ]
    """
    return Code(loop, fit=fit, values=values)
