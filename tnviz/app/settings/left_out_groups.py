"""The choice of whole groups to leave out, such as all the samples of one subject."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tnviz._support.wording import shortened
from tnviz.app.settings.kinds import Multiselect
from tnviz.app.settings.left_out import label_at
from tnviz.data.labels import Labels, are_known
from tnviz.data.modes import Mode, Modes
from tnviz.data.sample_roles import likely_sample_modes, sorting_descriptors

_MAX_GROUPS = 300  # of one descriptor

WITHOUT_GROUPS = Multiselect(
    "without",
    "Leave out whole groups",
    "Leaves out every slice whose descriptor, such as its group, has one of the chosen values.",
    placeholder="Nothing",
    values_doc="with commas: a mode, its descriptor and the value, each from 1, as in `1.2.5`",
    default_doc="nothing",
    resets_zoom=True,
)


class Group(NamedTuple):
    """The positions along a mode that share one value of a descriptor."""

    key: str
    mode: int
    descriptor: str
    value: object
    text: str
    positions: list[int]


def choose_groups(modes: Modes) -> None:
    """Show the control, if any descriptor forms groups."""
    options = {
        group.key: shortened(f"{group.descriptor} {group.text}", 40) for group in _groups(modes)
    }
    if options:
        replace(WITHOUT_GROUPS, options=options).show()


def chosen_groups(modes: Modes) -> list[Group]:
    keys = set((WITHOUT_GROUPS.text() or "").split(","))
    return [group for group in _groups(modes) if group.key in keys] if any(keys) else []


def _groups(modes: Modes) -> Iterator[Group]:
    """Yield the groups of each descriptor, and the labels of modes that merge into the samples."""
    merged = likely_sample_modes(modes)
    for number, mode in enumerate(modes):
        if len(merged) > 1 and number in merged and mode.size <= _MAX_GROUPS:
            yield from _groups_by(number, 0, mode.name, np.asarray(mode.labels))
        counts = sorting_descriptors(mode)
        for index, (name, values) in enumerate(mode.descriptors.items(), 1):
            if counts.get(name, np.inf) <= _MAX_GROUPS:
                yield from _groups_by(number, index, name, values)


def _groups_by(mode: int, index: int, name: str, values: Labels) -> Iterator[Group]:
    distinct = np.unique(values[are_known(values)])
    listed = Mode(name, len(distinct), distinct)
    for place, value in enumerate(distinct):
        key = f"{mode + 1}.{index}.{place + 1}"
        positions = np.flatnonzero(values == value).tolist()
        yield Group(key, mode, name, label_at(listed, place), listed.texts[place], positions)
