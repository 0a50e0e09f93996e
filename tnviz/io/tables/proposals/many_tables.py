"""The sensible layouts of several files or sheets: which belong together, and as what."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tnviz._support.progress import report
from tnviz._support.wording import some_of
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.labels import is_time_unit, last_number, without_numbers
from tnviz.io.tables.layout import DESCRIPTOR, LABELS, Layout, Line
from tnviz.io.tables.proposals import words
from tnviz.io.tables.proposals.frame import Frame, find_frame
from tnviz.io.tables.proposals.headings import Headings
from tnviz.io.tables.proposals.one_table import Proposal, Wishes, proposals_for
from tnviz.io.tables.questions import NoTable
from tnviz.io.tables.table_names import own_name, table_names

_TABLES_COMPARED, _MOST_KINDS_OFFERED = 20, 3


def proposed(grids: Sequence[Grid], modes: Sequence[str], value: Sequence[str]) -> list[Proposal]:
    """List the layouts of these tables, the likeliest first."""
    frames, refusals = [], []
    for done, grid in enumerate(grids):
        report("Looking at tables", done / len(grids))
        try:
            frames.append(find_frame(grid))
        except NoTable as error:
            refusals.append(error)
    if not frames:
        raise refusals[0] if refusals else NoTable("The workbook has no visible sheet.")
    kinds = sorted(_kinds(frames), key=_size, reverse=True)
    found = list(_of_kind(kinds[0], grids, Wishes(modes, value)))
    found = _with_summaries_in_doubt(found, kinds[0], grids, Wishes(modes, value))
    if not found:
        raise NoTable(f"{kinds[0][0].grid.name} has no column of values beside its labels.")
    # Tables of another form are skipped without asking only if they are much smaller, or describe.
    describing = found[0].layout.describing_tables
    rivals = [kind for kind in kinds[1:] if _is_rival(kind, kinds[0], describing)]
    if not rivals:
        return found
    names = some_of([frame.grid.name for frame in rivals[0]])
    doubt = f"The form of {kinds[0][0].grid.name} differs from that of {names}."
    for kind in rivals[:_MOST_KINDS_OFFERED]:
        found += list(_of_kind(kind, grids, Wishes()))[:1]
    return [each._replace(doubt=each.doubt or doubt) for each in found]


def _with_summaries_in_doubt(
    found: list[Proposal], frames: list[Frame], grids: Sequence[Grid], wishes: Wishes
) -> list[Proposal]:
    """Offer first to skip a file or a sheet with a name such as "Average"."""
    names = {frame: own_name(frame.grid).rpartition("/")[2] for frame in frames}
    summaries = [name for name in names.values() if words.names_a_total(name)]
    kept = [frame for frame in frames if names[frame] not in summaries]
    if not summaries or len(kept) < 2:
        return found
    doubt = f"{summaries[0]!r} could be data, or sum up the other tables."
    readings = [*list(_of_kind(kept, grids, wishes))[:1], *found]
    return [each._replace(doubt=each.doubt or doubt) for each in readings]


def _is_rival(kind: Sequence[Frame], main: Sequence[Frame], describing: tuple[str, ...]) -> bool:
    """Tell whether tables of another form are large enough to be the data, or one of its files."""
    if _size(kind) > 0.5 * _size(main):
        return True
    is_lone = len(kind) == 1 and len(main) > 1
    describes = own_name(kind[0].grid).endswith(describing)
    return is_lone and not describes and _size(kind) > 0.6 * _size(main[:1])


def _size(frames: Sequence[Frame]) -> int:
    return sum(len(frame.rows) * (frame.width - frame.left) for frame in frames)


def _kinds(frames: Sequence[Frame]) -> list[list[Frame]]:
    """Group the tables by their headings. Those of one kind share most of them."""
    if len(frames) == 1:
        return [list(frames)]
    kinds: list[tuple[set[str], list[Frame]]] = []
    for frame in frames:
        own = _signature(frame)
        for signature, members in kinds:
            if 2 * len(own & signature) > max(len(own), len(signature)):
                members.append(frame)
                break
        else:
            kinds.append((own, [frame]))
    # A table with the largest kind's headings is of that kind, however it was judged alone.
    main, *others = sorted((members for _, members in kinds), key=len, reverse=True)
    alike = [
        frame for members in others for frame in members if _has_headings_of(frame.grid, main[0])
    ]
    rest = ([frame for frame in members if frame not in alike] for members in others)
    return [main + alike, *filter(None, rest)]


def _has_headings_of(grid: Grid, model: Frame) -> bool:
    wanted = [text for text in Headings.of(model).texts[model.left + 1 : model.width] if text]
    rows = ([text for text in grid.texts(codes) if text] for codes in grid.codes[:100])
    return len(wanted) > 1 and any(texts[-len(wanted) :] == wanted for texts in rows)


def _signature(frame: Frame) -> set[str]:
    headings = Headings.of(frame)
    if headings.main is None:
        return {f"{min(frame.width - frame.left, 3)} columns without headings"}
    stem = own_name(frame.grid).rpartition("/")[2]
    texts = [text for text in headings.texts[frame.left + 1 : frame.width] if text]
    if len(texts) == 1:  # a lone column of values is often headed by its sample's name
        return {"one column with a heading"}
    return {without_numbers(text.removeprefix(f"{stem}_")) for text in texts}


def _of_kind(frames: list[Frame], grids: Sequence[Grid], wishes: Wishes) -> Iterator[Proposal]:
    usual = [
        frame for frame in frames[:_TABLES_COMPARED] if _signature(frame) == _signature(frames[0])
    ]
    model = max(usual, key=lambda frame: (not frame.is_heading_unsure, len(frame.rows)))
    if len(frames) > 1:
        wishes = wishes._replace(constant=[-1, *_constant_columns(model, frames)])
    own = {frame.grid for frame in frames}
    members = [grid for grid in grids if grid in own]
    others = [grid for grid in grids if grid not in own]
    for layout, doubt in proposals_for(model, wishes):
        describing = [grid for grid in others if _describes(grid, model, layout)]
        skipped = [grid for grid in others if grid not in describing]
        layout = replace(
            layout,
            skipped_tables=_endings(skipped, [*members, *describing]),
            describing_tables=_endings(describing, [*members, *skipped]),
        )
        if len(frames) == 1:
            yield Proposal(layout, doubt)
            continue
        layout = replace(layout, tables=_tables_line(members, layout))
        layout = _with_varying_headings(layout, frames)
        if column := _divided_column(frames, layout):
            doubt = doubt or f"The tables have different labels under {column.mode}."
            line = Line(0, DESCRIPTOR, "sheet" if members[0].sheet else "file", of=column.mode)
            yield Proposal(replace(layout, tables=line), doubt)
        yield Proposal(layout, doubt)


def _constant_columns(model: Frame, frames: Sequence[Frame]) -> list[int]:
    """List the first columns that are the same in all the tables, in any order of rows."""

    def pairs(frame: Frame, at: int) -> list[tuple[str, str]]:
        codes = frame.grid.codes[frame.rows[:500]]
        if at >= codes.shape[1]:
            return []
        return sorted(
            zip(frame.grid.texts(codes[:, frame.left]), frame.grid.texts(codes[:, at]), strict=True)
        )

    compared = [frame for frame in frames[:_TABLES_COMPARED] if frame is not model]
    columns = range(model.left, min(model.width, model.left + 30))
    return [at for at in columns if all(pairs(frame, at) == pairs(model, at) for frame in compared)]


def _label_texts(frame: Frame, line: Line) -> set[str]:
    if line.at >= frame.grid.shape[1]:
        return set()
    return set(frame.grid.texts(np.unique(frame.grid.codes[frame.rows, line.at]))) - {""}


def _describes(grid: Grid, model: Frame, layout: Layout) -> bool:
    """Tell whether a table lists the labels of one of the model's modes, under its heading."""
    top = grid.codes[:5000]
    for line in (each for each in layout.columns if each.role == LABELS and each.heading):
        labels = _label_texts(model, line)
        for column in top.T[:10]:
            texts = [text for text in grid.texts(column) if text]
            is_headed = line.heading.lower() in (text.lower() for text in texts[:10])
            if (
                is_headed
                and len(set(texts)) == len(texts)
                and 2 * len(labels & set(texts)) > len(labels)
            ):
                return grid.shape[1] > 1
    return False


def _endings(grids: Sequence[Grid], others: Sequence[Grid]) -> tuple[str, ...]:
    """Name tables by their shared ending, which suits later exports, or else one by one."""
    names = [own_name(grid) for grid in grids]
    shared = os.path.commonprefix([name[::-1] for name in names])[::-1]  # noqa: RUF071
    kept = [own_name(grid) for grid in others]
    if len(names) > 1 and len(shared) > 2 and not any(name.endswith(shared) for name in kept):
        return (shared,)
    endings = []
    for name in names:
        last = "/" + name.rpartition("/")[2]
        endings.append(f"/{name}" if any(f"/{other}".endswith(last) for other in kept) else last)
    return tuple(endings)


def _tables_line(grids: Sequence[Grid], layout: Layout) -> Line:
    """Name the mode of the tables. They are the samples, unless they are times or the rows are."""
    labels = [name.label for name in table_names(grids).values()]
    modes = [line.mode for line in (*layout.columns, *layout.rows) if line.role == LABELS]
    are_times = all(is_time_unit(last_number(label).partition(" ")[2]) for label in labels)
    are_times |= all(words.names_time(without_numbers(label).strip("# _")) for label in labels)
    described = {line.of for line in layout.columns if line.role == DESCRIPTOR}
    has_samples = any(map(words.is_sample_name, modes)) or any(map(words.names_samples, described))
    kind = "sheet" if grids[0].sheet else "file"
    name = "time" if are_times else kind if has_samples else "sample"
    return Line(0, LABELS, name if name not in modes else kind if kind not in modes else "table")


def _with_varying_headings(layout: Layout, frames: Sequence[Frame]) -> Layout:
    """Find by position a lone column of values whose heading differs from table to table."""
    found = [Headings.of(frame).texts for frame in frames[:_TABLES_COMPARED]]

    def varies(line: Line) -> bool:
        return any(line.heading not in texts for texts in found)

    if layout.other_columns != "ignored":
        return layout
    return replace(
        layout,
        columns=tuple(
            replace(c, heading="") if c.role == "values" and varies(c) else c
            for c in layout.columns
        ),
    )


def _divided_column(frames: Sequence[Frame], layout: Layout) -> Line | None:
    """Find a label column of which each table has a part of its own."""
    for line in (each for each in layout.columns if each.role == LABELS):
        with suppress(IndexError):
            labels = [_label_texts(frame, line) for frame in frames[:_TABLES_COMPARED]]
            if (
                len(set().union(*labels)) == sum(map(len, labels))
                and not frames[0].is_numeric[line.at]
            ):
                return line
    return None
