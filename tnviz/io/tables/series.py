"""Gathers the texts that label and describe the values, from every part of every table."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.wording import shortened
from tnviz.io.tables.cells import Codes, Grid, factorised
from tnviz.io.tables.labels import last_number, spelling
from tnviz.io.tables.layout import COLUMN, DESCRIPTOR, LABELS, ROW, Line
from tnviz.io.tables.placement import Part
from tnviz.io.tables.table_names import TableName

# A line, its distinct texts, and which of them goes with each value of a part.
_Source = tuple[Line, list[str], Indices]


@dataclass
class Series:
    """The labels of one mode, or the values of one descriptor, as all the parts type them.

    Attributes:
        texts: the distinct ones as they come, each with its number.
        numbers: for each part, those numbers, shaped to broadcast against its values.
    """

    line: Line
    texts: dict[str, int] = field(default_factory=dict)
    numbers: list[Indices] = field(default_factory=list)

    def add(self, texts: Sequence[str], positions: Indices) -> None:
        """Add a part, given its distinct texts and the position of each of its cells in those."""
        numbers = np.array([self.texts.setdefault(text, len(self.texts)) for text in texts])
        self.numbers.append(numbers[positions])

    def counts(self) -> dict[str, int]:
        """Count how often each text is typed."""
        counts = np.bincount(np.concatenate([numbers.ravel() for numbers in self.numbers]))
        return dict(zip(self.texts, counts.tolist(), strict=True))

    def usual_spellings(self) -> dict[str, str]:
        """Give for each text the most frequent of those that differ from it only in spelling."""
        spellings = {text: spelling(text) for text in self.texts}
        if len(set(spellings.values())) == len(spellings):
            return {text: text for text in self.texts}
        usual: dict[str, str] = {}
        for text, _ in Counter(self.counts()).most_common():
            usual.setdefault(spellings[text], text)
        return {text: usual[spellings[text]] for text in self.texts}

    def renamed(self, new_texts: Mapping[str, str]) -> "Series":
        """Replace some texts. Those that become equal are one."""
        texts = [new_texts.get(text, text) for text in self.texts]
        series = Series(self.line)
        for numbers in self.numbers:
            series.add(texts, numbers)
        return series


def gathered(parts: Sequence[Part], names: Mapping[Grid, TableName]) -> list[Series]:
    """Give the series of the tables, the blocks, the columns and the rows, in that order."""
    by_name: dict[tuple[str, str], Series] = {}
    has_columns = max(len(part.values) for part in parts) > 1 or parts[0].layout.group_width > 0
    are_rows_described = any(line.of == ROW for line in parts[0].columns)
    has_rows = max(len(part.rows) for part in parts) > 1 or are_rows_described
    for count, part in enumerate(parts, 1):
        sources = [*_of_whole_part(part, names), *_of_columns(part, has_rows)]
        if has_columns:
            sources += _of_headings(part)
        for line, texts, positions in sources:
            if line.role not in (LABELS, DESCRIPTOR):
                continue
            for piece, piece_texts in _pieces(line, texts):
                series = by_name.setdefault((piece.role, piece.mode), Series(piece))
                if len(series.numbers) == count:
                    raise InputError(f"The layout has the name {piece.mode!r} twice.")
                series.add(piece_texts, positions)
    for series in by_name.values():
        if len(series.numbers) < len(parts):
            raise InputError(f"Not all the tables have {series.line.name!r}.")
    return list(by_name.values())


def _of_whole_part(part: Part, names: Mapping[Grid, TableName]) -> Iterator[_Source]:
    layout = part.layout
    everywhere = np.zeros((1, 1), int)
    if len(names) > 1:
        name = names[part.grid]
        yield layout.tables, [name.label], everywhere
        mode = layout.tables.mode if layout.tables.role == LABELS else layout.tables.of
        if mode:
            for level, folder in name.folders.items():
                yield Line(0, DESCRIPTOR, level, of=mode), [folder], everywhere
    if layout.blocks and not layout.block:
        yield layout.blocks, [part.title], everywhere


def _of_columns(part: Part, has_rows: bool) -> Iterator[_Source]:
    for line in part.columns:
        if line.role in (LABELS, DESCRIPTOR):
            texts, positions = _distinct(part.grid, part.down(line))
            yield line, texts, positions[:, None]
    if has_rows and not part.label_columns:
        count = len(part.rows)
        yield Line(0, LABELS, ROW), _from_one(count), np.arange(count)[:, None]


def _of_headings(part: Part) -> Iterator[_Source]:
    for line in part.headings:
        texts, positions = _distinct(part.grid, part.across(line))
        yield line, texts, positions[None]
    count = len(part.values)
    if count > 1 and not any(line.role == LABELS for line in part.headings):
        yield Line(0, LABELS, COLUMN), _from_one(count), np.arange(count)[None]


def _distinct(grid: Grid, codes: Codes) -> tuple[list[str], Indices]:
    positions, distinct = factorised(codes)
    return grid.texts(distinct), positions


def _from_one(count: int) -> list[str]:
    return [str(number) for number in range(1, count + 1)]


def _pieces(line: Line, texts: list[str]) -> Iterator[tuple[Line, list[str]]]:
    """Yield a line with its texts as the layout wants them: one line, or one for each piece."""
    if not line.split or line.role != LABELS:
        yield line, list(map(last_number, texts)) if line.number else texts
        return
    cut = [[piece.strip() for piece in text.split(line.split)] for text in texts]
    usual = Counter(map(len, cut)).most_common(1)[0][0]
    for text, pieces in zip(texts, cut, strict=True):
        if len(pieces) != usual or usual < 2 or not all(pieces):
            raise InputError(
                f"{shortened(text, 40)!r} cannot be split at {line.split!r} into {max(usual, 2)} "
                f"parts. Every label of {line.mode} must split into the same number of parts."
            )
    for number, labels in enumerate(zip(*cut, strict=True), 1):
        yield replace(line, name=f"{line.mode} {number}"), list(labels)
