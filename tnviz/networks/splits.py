"""The splits that made a drawing, and their form in a link."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tnviz.networks.drawing import Drawing


class Split(NamedTuple):
    """The drawing `before`, whose `core` gives its `legs` to a new core."""

    before: Drawing
    core: str
    legs: tuple[str, ...]

    def after(self, size: int) -> Drawing:
        return self.before.split(self.core, self.legs, size)

    @property
    def bond(self) -> str:
        return self.after(1).topology[self.core][0]

    @property
    def legs_text(self) -> str:
        """The legs as `split_core` takes them."""
        return " ".join(self.legs) if self.before.equation.has_words else "".join(self.legs)


def splits_text(splits: Sequence[Split]) -> str:
    """Write each split as in "D A i r": the new core, the old one, and the indices that it had."""
    parts = []
    for split in splits:
        topology = split.before.topology
        (new_core,) = split.after(1).topology.keys() - topology.keys()
        parts.append(" ".join([new_core, split.core, *topology[split.core]]))
    return ",".join(parts)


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
    if len(set(names[:2]) & set(drawing.topology)) < 2:
        return None
    new_core, core, *indices = names
    if min(len(drawing.topology[new_core]), len(drawing.topology[core])) < 2:
        return None
    *legs, bond = drawing.topology[new_core]
    if sorted(set(indices)) != sorted([*legs, *drawing.topology[core][1:]]):
        return None
    topology = {name: own for name, own in drawing.topology.items() if name != new_core}
    topology[core] = tuple(indices)
    if bond in drawing.physical or any(bond in own for own in topology.values()):
        return None
    sizes = {index: size for index, size in drawing.sizes.items() if index != bond}
    places = {name: drawing.places[name] for name in topology}
    before = replace(drawing, topology=topology, sizes=sizes, places=places)
    split = Split(before, core, tuple(legs))
    return split if split.after(1).topology == drawing.topology else None
