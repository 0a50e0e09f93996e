"""The splits that made a drawing, and their form in a link."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tnviz.networks.drawing import Drawing
from tnviz.networks.graph import Axes


class Split(NamedTuple):
    """The drawing `before`, whose `core` gives its `legs` to a new core."""

    before: Drawing
    core: str
    legs: Axes

    def after(self, size: int) -> Drawing:
        return self.before.split(self.core, self.legs, size)

    @property
    def bond(self) -> str:
        return self.after(1).graph.cores[self.core][0]

    @property
    def new_core(self) -> str:
        return self.before.with_core().graph.names[-1]

    @property
    def legs_text(self) -> str:
        """The legs as `split_core` takes them."""
        return self.before.graph.spelt(self.legs)


def splits_text(splits: Sequence[Split]) -> str:
    """Write each split as in "D A i r": the new core, the old one, and the indices that it had."""
    parts = (
        [split.new_core, split.core, *split.before.graph.cores[split.core]] for split in splits
    )
    return ",".join(map(" ".join, parts))


def read_splits(text: str, drawing: Drawing) -> tuple[Split, ...]:
    """Read the splits, earliest first, as far back as they do lead to the drawing."""
    splits: list[Split] = []
    for part in reversed(text.split(",")):
        split = _undone(drawing, part.split())
        if split is None:
            break
        splits.insert(0, split)
        drawing = split.before
    return tuple(splits)


def _undone(drawing: Drawing, names: Sequence[str]) -> Split | None:
    """Give the split that these names of a link describe, if it leads to the drawing."""
    cores = drawing.graph.cores
    if len(set(names[:2]) & set(cores)) < 2:
        return None
    new_core, core, *indices = names
    if min(len(cores[new_core]), len(cores[core])) < 2:
        return None
    *legs, bond = cores[new_core]
    if sorted(set(indices)) != sorted([*legs, *cores[core][1:]]):
        return None
    merged = {name: axes for name, axes in cores.items() if name != new_core}
    merged[core] = tuple(indices)
    graph = drawing.graph.with_cores(merged)
    if bond in drawing.graph.output or bond in graph.indices:
        return None
    sizes = {index: size for index, size in drawing.sizes.items() if index != bond}
    places = {name: drawing.places[name] for name in graph.names}
    before = replace(drawing, graph=graph, sizes=sizes, places=places)
    split = Split(before, core, tuple(legs))
    return split if split.after(1).graph.cores == cores else None
