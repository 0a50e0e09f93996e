"""Puts the values of tables in a tensor, by their labels."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import capitalised, counted, shortened, some_of
from tnviz.data.modes import Labels, Mode, Modes
from tnviz.io import limits
from tnviz.io.tables.cells import Codes, Grid
from tnviz.io.tables.labels import last_number, name_and_unit, ordered_labels, spelling
from tnviz.io.tables.layout import DESCRIPTOR, LABELS, REPEAT, Layout, Line
from tnviz.io.tables.numbers import Kind, Vocabulary
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import Question
from tnviz.io.tables.table_names import TableName
from tnviz.io.tables.values import Values


@dataclass
class _Series:
    """The labels of one mode, or the values of one descriptor, as all the parts type them.

    Attributes:
        texts: the distinct ones as they come, each with its number.
        numbers: for each part, those numbers, shaped to broadcast against its values.
    """

    line: Line
    texts: dict[str, int] = field(default_factory=dict)
    numbers: list[Indices] = field(default_factory=list)

    def add(self, texts: Sequence[str], positions: Indices) -> None:
        own = np.array([self.texts.setdefault(text, len(self.texts)) for text in texts])
        self.numbers.append(own[positions])


def assemble(
    parts: Sequence[Part], names: Mapping[Grid, TableName]
) -> tuple[Floats, Modes, list[str]]:
    """Give the tensor, its modes, and notes on every cell that was not taken as it stands."""
    layout, values = parts[0].layout, Values(parts)
    # A workbook stores numbers, which become texts with a point.
    decimal = values.decimal if parts[0].grid.lengths is not None else "."
    all_series = _collected(parts, names)
    modes, positions = [], []
    for series in (each for each in all_series if each.line.role == LABELS):
        _settle_spellings(series, parts[0])
        labels, places, unit = ordered_labels(list(series.texts), decimal)
        name, own_unit = name_and_unit(series.line.name)
        modes.append(Mode(name, len(labels), labels, unit or own_unit))
        positions.append([places[each] for each in series.numbers])
    if layout.unequal_axes == "refuse" and layout.tables.role == LABELS and len(names) > 1:
        _check_axes(parts, modes[1:], positions[1:])
    for series in (each for each in all_series if each.line.role == DESCRIPTOR):
        _describe(modes, positions, series, parts, decimal)

    name = parts[0].grid.name if len(names) == 1 else f"{parts[0].grid.name} with the other tables"
    limits.check_table([mode.name for mode in modes], [mode.size for mode in modes], name)
    tensor, all_modes, notes = _filled(Modes(modes), positions, values, name)
    return tensor, all_modes, [*values.notes, *notes]


def _settle_spellings(series: _Series, part: Part) -> None:
    """Ask about labels such as "liver" and "Liver", if together they are as frequent as one."""
    choice, texts = part.layout.spellings, list(series.texts)
    spellings = list(map(spelling, texts))
    if choice == "keep" or len(set(spellings)) == len(texts):
        return
    counts = np.bincount(np.concatenate([each.ravel() for each in series.numbers]))
    groups = defaultdict(list)
    for at, each in enumerate(spellings):
        groups[each].append(at)
    merged = list(texts)
    for group in groups.values():
        if len(group) == 1 or counts[group].sum() > counts.max():
            continue
        usual, other, *_ = (texts[at] for at in sorted(group, key=lambda at: -counts[at]))
        if choice == "refuse":
            raise Question(
                f"{shortened(usual, 40)!r} and {shortened(other, 40)!r} in {part.grid.name} could "
                f"be one label of {series.line.mode}, or two.",
                "spellings",
                {"merge": "Two spellings are one label.", "keep": "Each spelling is a label."},
            )
        for at in group:
            merged[at] = usual
    typed, series.texts, series.numbers = series.numbers, {}, []
    for numbers in typed:
        series.add(merged, numbers)


def _collected(parts: Sequence[Part], names: Mapping[Grid, TableName]) -> list[_Series]:
    """Gather what labels and describes the values: the tables, blocks, columns and rows."""
    found: dict[tuple[str, str], _Series] = {}
    has_columns = max(len(part.values) for part in parts) > 1 or parts[0].layout.group_width > 0
    for count, part in enumerate(parts, 1):
        for line, texts, positions in _sources(part, names, has_columns):
            if line.role in (LABELS, DESCRIPTOR):
                for piece, own in _pieces(line, texts):
                    series = found.setdefault((piece.role, piece.mode), _Series(piece))
                    if len(series.numbers) == count:
                        raise InputError(f"The layout has the name {piece.mode!r} twice.")
                    series.add(own, positions)
    for series in found.values():
        if len(series.numbers) < len(parts):
            raise InputError(f"Not all the tables have {series.line.name!r}.")
    return list(found.values())


def _sources(
    part: Part, names: Mapping[Grid, TableName], has_columns: bool
) -> Iterator[tuple[Line, list[str], Indices]]:
    """Yield each line's distinct texts, and which of them goes with each value of the part."""
    layout, whole = part.layout, np.zeros((1, 1), int)
    if len(names) > 1:
        own = names[part.grid]
        yield layout.tables, [own.label], whole
        described = layout.tables.mode if layout.tables.role == LABELS else layout.tables.of
        for name, folder in own.folders.items() if described else ():
            yield Line(0, DESCRIPTOR, name, of=described), [folder], whole
    if layout.blocks and not layout.block:
        yield layout.blocks, [part.title], whole

    for line in part.columns:
        if line.role in (LABELS, DESCRIPTOR):
            texts, positions = _distinct(part.grid, part.down(line))
            yield line, texts, positions[:, None]
    if not any(line.role == LABELS for line in part.columns):
        yield Line(0, LABELS, "row"), _counted(len(part.rows)), np.arange(len(part.rows))[:, None]

    for line in part.headings if has_columns else ():
        texts, positions = _distinct(part.grid, part.across(line))
        yield line, texts, positions[None]
    if len(part.values) > 1 and not any(line.role == LABELS for line in part.headings):
        yield (
            Line(0, LABELS, "column"),
            _counted(len(part.values)),
            np.arange(len(part.values))[None],
        )


def _distinct(grid: Grid, codes: Codes) -> tuple[list[str], Indices]:
    positions, distinct = late_import("pandas").factorize(codes)
    return grid.texts(distinct), positions


def _counted(count: int) -> list[str]:
    return list(map(str, range(1, count + 1)))


def _pieces(line: Line, texts: list[str]) -> Iterator[tuple[Line, list[str]]]:
    """Yield a line with its texts as the layout wants them: one line, or one for each part."""
    if not line.split or line.role != LABELS:
        yield line, list(map(last_number, texts)) if line.number else texts
        return
    cut = [[piece.strip() for piece in text.split(line.split)] for text in texts]
    usual = Counter(map(len, cut)).most_common(1)[0][0]
    for text, pieces in zip(texts, cut, strict=True):
        if len(pieces) != usual or usual < 2 or not all(pieces):
            raise InputError(
                f"{shortened(text, 40)!r} cannot be split at {line.split!r} into "
                f"{max(usual, 2)} parts, as every label of {line.mode} must."
            )
    for number, labels in enumerate(zip(*cut, strict=True), 1):
        yield replace(line, name=f"{line.mode} {number}"), list(labels)


def _check_axes(
    parts: Sequence[Part], modes: Sequence[Mode], positions: Sequence[Sequence[Indices]]
) -> None:
    """Ask about tables whose labels differ from those of most others."""
    axes: dict[Grid, list[set[int]]] = {}
    for at, part in enumerate(parts):
        own = axes.setdefault(part.grid, [set() for _ in modes])
        for labels, places in zip(own, positions, strict=True):
            labels.update(np.unique(places[at]).tolist())
    keys = {grid: tuple(map(frozenset, own)) for grid, own in axes.items()}
    usual = Counter(keys.values()).most_common(1)[0][0]
    odd = [grid for grid, key in keys.items() if key != usual]
    if not odd:
        return
    like = next(grid for grid, key in keys.items() if key == usual)
    mode, ours, theirs = next(
        each for each in zip(modes, keys[odd[0]], usual, strict=True) if each[1] != each[2]
    )
    differences = [
        f"{verb} {some_of([mode.texts[at] for at in sorted(places)])}"
        for verb, places in (("has", ours - theirs), ("lacks", theirs - ours))
        if places
    ]
    raise Question(
        f"The axes of {some_of([grid.name for grid in odd], 10)} differ from those of {like.name}. "
        f"Along {mode.name}, the first of those {' and '.join(differences)}.",
        "unequal_axes",
        {"join": "The tables are joined by label, with missing entries where one lacks a label."},
    )


def _describe(
    modes: list[Mode],
    positions: Sequence[Sequence[Indices]],
    series: _Series,
    parts: Sequence[Part],
    decimal: str,
) -> None:
    """Give a mode its descriptor. An empty cell says nothing, and two that differ are refused."""
    line, names = series.line, [mode.name for mode in modes]
    if line.of not in names:
        raise InputError(f"{line.name!r} describes {line.of!r}, but there is no such mode.")
    at = names.index(line.of)
    values, value_of_text = descriptor_values(list(series.texts), decimal)
    unknown = len(values) - 1
    chosen = np.full(modes[at].size, unknown)
    for part, places, numbers in zip(parts, positions[at], series.numbers, strict=True):
        places, own = np.broadcast_arrays(places, value_of_text[numbers])
        is_known = own != unknown
        before = chosen.copy()
        # Backwards, so that the first of a label's values stays.
        chosen[places[is_known][::-1]] = own[is_known][::-1]
        chosen = np.where(before == unknown, chosen, before)
        for row, column in np.argwhere(is_known & (own != chosen[places]))[:1]:
            label = places[row, column]
            place = f"{part.grid.line(part.rows[row])} of {part.grid.name}"
            raise InputError(
                f"{capitalised(line.name)} cannot describe {line.of}: "
                f"{modes[at].slice_name(label)} has {values[chosen[label]]}, but also "
                f"{values[own[row, column]]} ({place})."
            )
    described = values[chosen] if (chosen == unknown).any() else narrowed(values[:-1])[chosen]
    modes[at] = replace(modes[at], descriptors={**modes[at].descriptors, line.name: described})


def descriptor_values(texts: Sequence[str], decimal: str) -> tuple[Labels, Indices]:
    """Give a descriptor's distinct values, and each text's position among them.

    The last value stands for an unknown one: NaN among numbers, and "" among names.
    """
    kinds = Vocabulary.of_list(texts).kinds
    is_known = kinds > Kind.ERROR
    if (kinds == Kind.TEXT).any():  # among words, "None" is a word too
        is_known = (kinds != Kind.EMPTY) & (np.array(texts) != "NA")
    known = [text for text, is_kept in zip(texts, is_known, strict=True) if is_kept]
    if not known:
        return np.array([""]), np.zeros(len(texts), int)
    labels, places, _ = ordered_labels(known, decimal)
    positions = np.full(len(texts), len(labels))
    positions[is_known] = places
    return np.append(labels, "" if labels.dtype.kind == "U" else np.nan), positions


def narrowed(values: Labels) -> Labels:
    """Give whole numbers as integers again, which they can be without a NaN among them."""
    are_whole = values.dtype.kind == "f" and ((values % 1 == 0) & (np.abs(values) < 1e15)).all()
    return values.astype(np.int64) if are_whole else values


def _filled(
    modes: Modes, positions: Sequence[Sequence[Indices]], values: Values, name: str
) -> tuple[Floats, Modes, list[str]]:
    """Put each value in its place. A combination of labels that is absent is missing."""
    by_part = []
    for at, array in enumerate(values.arrays):
        flat = np.zeros((1, 1), np.int64)
        for mode, places in zip(modes, positions, strict=True):
            flat = flat * mode.size + places[at]
        by_part.append(np.broadcast_to(flat, array.shape).ravel())
    flat = np.concatenate(by_part)
    numbers = np.concatenate([array.ravel() for array in values.arrays])
    size, choice, notes = math.prod(modes.shape), values.layout.duplicates, []
    counts = np.bincount(flat, minlength=size)
    repeated = int(np.count_nonzero(counts > 1))
    found = f"{counted(repeated, 'combination')} of labels more than once"
    if repeated and choice == "refuse":
        raise _question_on_repeats(modes, by_part, values.parts, counts, f"{name} has {found}")
    if repeated and choice == "mean":
        is_known = ~np.isnan(numbers)
        sums = np.bincount(flat[is_known], numbers[is_known], size)
        known = np.bincount(flat[is_known], minlength=size)
        tensor = np.divide(sums, known, out=np.full(size, np.nan), where=known > 0)
        return tensor.reshape(modes.shape), modes, [f"Took the mean where {name} has {found}."]
    if repeated:
        most = int(counts.max())
        modes = Modes([Mode(REPEAT, most, np.arange(most) + 1), *modes])
        limits.check_table(modes.names, modes.shape, name)
        occurrence = late_import("pandas").Series(flat).groupby(flat).cumcount().to_numpy()
        flat, size = occurrence * size + flat, most * size
        notes.append(f"The mode {REPEAT} numbers the occurrences of the same labels, as they come.")
    tensor = np.full(size, np.nan)
    tensor[flat] = numbers
    return tensor.reshape(modes.shape), modes, notes


def _question_on_repeats(
    modes: Modes, by_part: Sequence[Indices], parts: Sequence[Part], counts: Indices, found: str
) -> Question:
    first = int(np.flatnonzero(counts > 1)[0])
    where = map(int, np.unravel_index(first, modes.shape))
    named = ", ".join(map(Mode.slice_name, modes, where))
    lines = {
        f"{part.rows[at // len(part.values)] + 1:,}": None
        for part, flat in zip(parts, by_part, strict=True)
        for at in np.flatnonzero(flat == first)[:10]
    }
    answers = {
        "mean": "Values with the same labels are averaged.",
        "number": f"Values with the same labels are numbered along a further mode, {REPEAT}.",
    }
    if 2 * np.count_nonzero(counts > 1) > np.count_nonzero(counts):  # they look like replicates
        answers = dict(reversed(answers.items()))
    return Question(
        f"{found}, such as {named} (line {some_of(list(lines))}).",
        "duplicates",
        answers,
        "Add the column that tells them apart to the modes, number them along a further mode with "
        'duplicates="number", or take their mean with duplicates="mean".',
    )


def arranged(tensor: Floats, modes: Modes, layout: Layout) -> tuple[Floats, Modes]:
    """Put the modes and their labels in the layout's order, and mark the samples."""
    for name, first in layout.label_orders:
        if name in modes.names:
            at, ranks = modes.names.index(name), {text: n for n, text in enumerate(first)}
            order = np.argsort(
                [ranks.get(text, len(ranks)) for text in modes[at].texts], kind="stable"
            )
            tensor, modes = tensor.take(order, at), modes.take(at, order)
    leading = [modes.names.index(name) for name in layout.order if name in modes.names]
    axes = list(dict.fromkeys([*leading, *range(len(modes))]))
    if layout.samples in modes.names and not layout.order:
        axes.sort(key=lambda at: modes[at].name != layout.samples)
    modes = Modes(modes[at] for at in axes)
    if layout.samples in modes.names and modes.names[modes.number(None)] != layout.samples:
        modes = Modes(replace(m, holds_samples=m.name == layout.samples) for m in modes)
    return np.ascontiguousarray(tensor.transpose(axes)), modes
