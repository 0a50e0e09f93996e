"""Groups several files or sheets by their form, and tells which of them describe the others."""

from collections.abc import Sequence

import numpy as np

from tnviz.io.tables.cells import Grid
from tnviz.io.tables.labels import without_numbers
from tnviz.io.tables.layout import LABELS, Layout, Line
from tnviz.io.tables.proposals.frame import Frame
from tnviz.io.tables.proposals.headings import Headings
from tnviz.io.tables.table_names import short_name


def size_of(frames: Sequence[Frame]) -> int:
    """Count the cells in the tables' rows of data."""
    return sum(len(frame.rows) * (frame.width - frame.left) for frame in frames)


def kinds_of(frames: Sequence[Frame]) -> list[list[Frame]]:
    """Group the tables by their headings, largest kind first. Those of one kind share most."""
    if len(frames) == 1:
        return [list(frames)]
    kinds: list[tuple[set[str], list[Frame]]] = []
    for frame in frames:
        own = signature(frame)
        for shared, members in kinds:
            if 2 * len(own & shared) > max(len(own), len(shared)):
                members.append(frame)
                break
        else:
            kinds.append((own, [frame]))
    # A table with the commonest kind's headings is of that kind, however it was judged alone.
    main, *others = sorted((members for _, members in kinds), key=len, reverse=True)
    wanted = _headings(main[0])
    main += [frame for members in others for frame in members if _has_row(frame.grid, wanted)]
    rest = ([frame for frame in members if frame not in main] for members in others)
    return sorted([main, *filter(None, rest)], key=size_of, reverse=True)


def signature(frame: Frame) -> set[str]:
    """Give the forms of a table's headings, without numbers, case or the table's own name."""
    if Headings.of(frame).main is None:
        return {f"{min(frame.width - frame.left, 3)} columns without headings"}
    texts = _headings(frame)
    if len(texts) == 1:  # a lone column of values is often headed by its sample's name
        return {"one column with a heading"}
    prefix = f"{short_name(frame.grid)}_"
    return {without_numbers(text.removeprefix(prefix)).casefold() for text in texts}


def _headings(frame: Frame) -> list[str]:
    return list(filter(None, Headings.of(frame).texts[frame.left + 1 : frame.width]))


def _has_row(grid: Grid, ending: list[str]) -> bool:
    """Tell whether one of a grid's first rows ends in these texts."""
    rows = (list(filter(None, grid.texts(codes))) for codes in grid.codes[:100])
    return len(ending) > 1 and any(texts[-len(ending) :] == ending for texts in rows)


def label_texts(frame: Frame, line: Line) -> set[str]:
    if line.at >= frame.grid.shape[1]:
        return set()
    return set(frame.grid.texts(np.unique(frame.grid.codes[frame.rows, line.at]))) - {""}


def describes(grid: Grid, model: Frame, layout: Layout) -> bool:
    """Tell whether a table lists the labels of one of the model's modes, under its heading."""
    if grid.shape[1] < 2:
        return False
    for line in layout.columns:
        if line.role != LABELS or not line.heading:
            continue
        labels = label_texts(model, line)
        for codes in grid.codes[:5000, :10].T:
            texts = list(filter(None, grid.texts(codes)))
            is_headed = line.heading.lower() in map(str.lower, texts[:10])
            are_distinct = len(set(texts)) == len(texts)
            if is_headed and are_distinct and 2 * len(labels & set(texts)) > len(labels):
                return True
    return False
