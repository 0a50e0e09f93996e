"""Changes to a layout that need no grid: its modes' names, their labels' order, its answers."""

from collections.abc import Mapping
from dataclasses import replace

from tnviz.io.tables.labels import name_and_unit
from tnviz.io.tables.layout import CHOICES, LABELS, Layout, Line


def with_mode_names(layout: Layout, names: Mapping[str, str]) -> Layout:
    """Rename modes. `names` has each new name, which may end in a unit, under the old one."""
    # A layout's own new names stand for those that its lines give.
    origins = {name_and_unit(new)[0]: old for old, new in layout.names}
    changes = {origins.get(old, old): new for old, new in names.items() if old != new}
    lines = (*layout.rows, *layout.columns, layout.tables, *filter(None, [layout.blocks]))
    of_lines = {line.mode for line in lines if line.role == LABELS and not line.split}
    other_names = dict(layout.names)
    other_names |= {old: new for old, new in changes.items() if old not in of_lines}

    def bare(mode: str) -> str:
        return name_and_unit(names.get(mode, mode))[0]

    def renamed(line: Line) -> Line:
        if line.role != LABELS:
            return replace(line, of=bare(line.of)) if line.of in of_lines else line
        if line.mode not in of_lines or line.mode not in changes:
            return line
        name = changes[line.mode]
        unit = name_and_unit(line.name)[1]
        if unit and not name_and_unit(name)[1]:
            name += f" ({unit})"
        return replace(line, name=name)

    return replace(
        layout,
        rows=tuple(map(renamed, layout.rows)),
        columns=tuple(map(renamed, layout.columns)),
        blocks=layout.blocks and renamed(layout.blocks),
        tables=renamed(layout.tables),
        names=tuple(other_names.items()),
        order=tuple(map(bare, layout.order)),
        samples=bare(layout.samples),
        label_orders=tuple((bare(mode), first) for mode, first in layout.label_orders),
    )


def with_label_order(layout: Layout, mode: str, first: tuple[str, ...]) -> Layout:
    """Put these labels of a mode first. Without any, the mode has its natural order."""
    orders = dict(layout.label_orders) | {mode: first}
    kept = tuple((name, labels) for name, labels in orders.items() if labels)
    return replace(layout, label_orders=kept)


def without_answers(layout: Layout, proposal: Layout) -> Layout:
    """Take back the answers to questions that a layout only has from a proposal."""
    fields = (*CHOICES, "decimal")
    proposed = [name for name in fields if getattr(layout, name) == getattr(proposal, name)]
    return replace(layout, **{name: getattr(Layout(), name) for name in proposed})
