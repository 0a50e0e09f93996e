"""Reads a user's tables: with a given layout, or with the one that is clearly right."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.errors import InputError, OpenChoice
from tnviz._support.progress import report
from tnviz._support.wording import and_list, some_of
from tnviz.io import describing, limits
from tnviz.io.arrays.variables import checked_tensor
from tnviz.io.labelled import Labelled
from tnviz.io.tables.accounting import notes_on_left_out
from tnviz.io.tables.assembly import arranged, assemble
from tnviz.io.tables.cells import WORKBOOK_ENDINGS, Grid
from tnviz.io.tables.layout import DESCRIPTOR, LABELS, REPEAT, VALUES, Layout
from tnviz.io.tables.placement import Part, place
from tnviz.io.tables.proposals.many_tables import proposed
from tnviz.io.tables.proposals.one_table import Proposal
from tnviz.io.tables.proposals.roles import NO_KEY
from tnviz.io.tables.proposals.samples import with_samples
from tnviz.io.tables.questions import BY_LAYOUT, NoTable, Question
from tnviz.io.tables.table_names import own_name, table_names
from tnviz.io.tables.text_files import text_grid
from tnviz.io.tables.values import checked_part
from tnviz.io.tables.workbooks import parquet_grid, workbook_grids

_MOST_LAYOUTS, _MOST_QUESTIONS = 12, 4
_SPLITS = ("_", ":", "|", "/", ".", "-", " ")


class Proposals(NamedTuple):
    """The sensible layouts, the likeliest first. `cause` says what is open, unless `is_clear`."""

    layouts: list[Layout]
    is_clear: bool
    cause: str


@dataclass(frozen=True)
class TableChoices:
    """The arguments of `load_labelled` that concern tables. None leaves a choice to the layout."""

    modes: tuple[str, ...] = ()
    value: tuple[str, ...] = ()
    sheet: str | None = None
    decimal: str | None = None
    duplicates: str | None = None
    below_limit: str | None = None
    split: str | None = None
    set_aside: str = ""  # how the name ends of a table that holds no data

    def applied_to(self, layout: Layout) -> Layout:
        given: dict[str, Any] = {
            n: getattr(self, n) for n in ("sheet", "decimal", "duplicates", "below_limit")
        }
        layout = replace(layout, **{name: each for name, each in given.items() if each is not None})
        return layout if self.split is None else _with_split_headings(layout, self.split)


NO_CHOICES = TableChoices()


class Tables:
    """The tables among a user's files. Each file is parsed only once."""

    def __init__(
        self, name: str, read_files: Callable[[], tuple[dict[str, bytes], list[str]]]
    ) -> None:
        self.name, self._read_files = name, read_files
        self._parsed = lru_cache(1)(self._parse)
        self.proposals = lru_cache(1)(self._proposals)

    def grids(self, separator: str | None = None, encoding: str | None = None) -> list[Grid]:
        """Give the cells of every file and visible sheet."""
        return self._parsed(separator, encoding)[0]

    def chosen(self, layout: Layout) -> list[Grid]:
        """Give the tables that a layout reads as data."""
        grids = self._of_sheet(layout.sheet, self.grids(layout.separator, layout.encoding))
        endings = layout.skipped_tables + layout.describing_tables
        kept = [grid for grid in grids if not _ends_with(grid, endings) and grid.has_numbers.any()]
        if not kept:
            raise NoTable(f"With this layout, {self.name} holds no table of numbers.")
        return kept

    def read(self, layout: Layout, set_aside: str = "") -> Labelled:
        """Apply a layout. It raises a `Question` for cells that the layout leaves open."""
        names = table_names(self.chosen(layout))
        parts = list[Part]()
        for done, grid in enumerate(names):
            report("Reading tables", done / len(names))
            parts += map(checked_part, place(grid, layout))
        values, modes, notes = assemble(parts, names)
        values, modes = arranged(values, modes, layout)
        if values.squeeze().ndim < 2:
            longest = modes[int(np.argmax(modes.shape))].name
            raise InputError(
                f"{self.name} gives only the mode {longest!r}, but a tensor needs two. Choose more "
                "label columns, or give a file for each sample."
            )
        checked_tensor(values, self.name)
        grids, on_files = self._parsed(layout.separator, layout.encoding)
        unread = [grid for grid in self._of_sheet(layout.sheet, grids) if grid not in names]
        descriptions = [grid for grid in grids if _ends_with(grid, layout.describing_tables)]
        unread = [grid for grid in unread if not (set_aside and _ends_with(grid, (set_aside,)))]
        on_tables = _notes_on_skipped([grid for grid in unread if grid not in descriptions])
        labels = [line.heading or line.name for line in layout.columns if line.role == LABELS]
        read = Labelled(
            values,
            modes,
            [*on_tables, *on_files, *notes_on_left_out(parts), *notes],
            {"modes": labels},
        )
        for grid in descriptions:
            read = describing.described(read, describing.columns_of_grid(grid), grid.name)
        return read.with_distinct_names()

    def read_if_clear(self, choices: TableChoices) -> Labelled:
        """Apply the likeliest layout if it is clearly right. Otherwise ask."""
        first = self._candidates(choices)[0]
        if not first.doubt:
            return self.read(first.layout, choices.set_aside)
        found = self.proposals(choices)
        if len(found.layouts) == 1 and found.is_clear:
            return self.read(found.layouts[0])
        listed = "".join(f"\n  {at}: {each.summary}" for at, each in enumerate(found.layouts))
        how = BY_LAYOUT if choices == NO_CHOICES else f"{BY_LAYOUT} Give it these same arguments."
        raise OpenChoice(found.cause, f"Its readings are:{listed}\n{how}")

    def _candidates(self, choices: TableChoices) -> list[Proposal]:
        grids = self._of_sheet(choices.sheet, self.grids())
        aside = (choices.set_aside,) if choices.set_aside else ()
        found = proposed(
            [grid for grid in grids if not _ends_with(grid, aside)], choices.modes, choices.value
        )
        if aside:
            found = [
                e._replace(layout=replace(e.layout, skipped_tables=e.layout.skipped_tables + aside))
                for e in found
            ]
        if not choices.modes:
            found = [each._replace(layout=with_samples(each.layout)) for each in found]
        if choices.duplicates and found[0].doubt == NO_KEY:  # the user has answered that
            found[0] = found[0]._replace(doubt="")
        return [each._replace(layout=choices.applied_to(each.layout)) for each in found]

    def _proposals(self, choices: TableChoices = NO_CHOICES) -> Proposals:
        candidates = self._candidates(choices)
        layouts: dict[Layout, None] = {}
        doubt = candidates[0].doubt
        cause = f"{self.name} can be read in several ways. {doubt}" if doubt else ""
        refusal = None
        for candidate in candidates[:_MOST_LAYOUTS]:
            try:
                for layout, question in self._settled(candidate.layout, ()):
                    layouts.setdefault(layout)
                    if candidate is candidates[0]:
                        cause = cause or question
            except InputError as error:
                if candidate is candidates[0] and not candidate.doubt:
                    refusal = error
                elif not layouts:
                    refusal = refusal or error
        if not layouts:  # the user can still correct it
            assert refusal is not None
            summary = f"It does not give a tensor. {refusal.args[0]}"
            return Proposals(
                [replace(candidates[0].layout, summary=summary)], False, refusal.args[0]
            )
        cause = cause or (refusal.args[0] if refusal else "")
        if choices.split is None and not cause:
            layouts |= dict.fromkeys(self._split(next(iter(layouts))))
        return Proposals(_told_apart(list(layouts)[:_MOST_LAYOUTS]), not cause, cause)

    def _settled(self, layout: Layout, answers: Sequence[str]) -> Iterator[tuple[Layout, str]]:
        """Yield a layout with each sensible answer to its questions, and the first question."""
        try:
            read = self.read(layout)
        except Question as question:
            if (
                len(answers) == _MOST_QUESTIONS
                or getattr(layout, question.field) in question.answers
            ):
                raise
            found = []
            for answer, sentence in question.answers.items():
                change: dict[str, Any] = {question.field: answer}
                try:
                    found += list(self._settled(replace(layout, **change), [*answers, sentence]))
                except InputError:
                    continue
            if not found:
                raise
            yield from ((each, question.args[0]) for each, _ in found)
        else:
            yield replace(layout, summary=" ".join([_summary(read, layout), *answers])), ""

    def _split(self, layout: Layout) -> Iterator[Layout]:
        """Offer to split headings such as spike_IgG, if their parts combine in every way."""
        rows = [line for line in layout.rows if line.role == LABELS]
        if len(rows) != 1 or layout.heading_row is None:
            return
        part = place(self.chosen(layout)[0], layout)[0]
        texts = part.grid.texts(part.across(part.headings[layout.rows.index(rows[0])]))
        if part.grid.has_numbers[part.headings[0].at, part.values[0] - layout.heading_shift]:
            return
        for sign in (each for each in _SPLITS if _are_combinations(texts, each)):
            answer = f"The headings are split at {sign!r}."
            try:
                settled = list(self._settled(_with_split_headings(layout, sign), [answer]))
            except InputError:
                continue
            yield from (each for each, _ in settled)
            return

    def _of_sheet(self, sheet: str | None, grids: list[Grid]) -> list[Grid]:
        if sheet is None:
            return grids
        if not (found := [grid for grid in grids if grid.sheet == sheet]):
            titles = some_of(
                [repr(grid.sheet) for grid in grids if grid.sheet] or ["no sheets"], 12
            )
            raise InputError(
                f"variable is {sheet!r}, but must name a sheet. The data has {titles}."
            )
        return found

    def _parse(self, separator: str | None, encoding: str | None) -> tuple[list[Grid], list[str]]:
        """Give all the grids, and notes on the files and sheets that give none."""
        files, notes = self._read_files()
        grids, hidden, cells = list[Grid](), list[str](), 0
        for done, (path, content) in enumerate(files.items()):
            report("Reading tables", done / len(files))
            own, own_hidden = grids_of(content, path, separator, encoding)
            grids += own
            hidden += own_hidden
            cells += sum(grid.codes.size for grid in own)
            limits.check_cells(cells, "This data")
        return grids, [*notes, f"Skipped, as hidden: {and_list(hidden)}."] if hidden else notes


def grids_of(
    content: bytes, path: str, separator: str | None = None, encoding: str | None = None
) -> tuple[list[Grid], list[str]]:
    """Read a file's cells. Also give the names of its hidden sheets."""
    if path.lower().endswith(WORKBOOK_ENDINGS):
        return workbook_grids(content, path)
    if path.lower().endswith(".parquet"):
        return [parquet_grid(content, path)], []
    return [text_grid(content, path, separator, encoding)], []


def _ends_with(grid: Grid, endings: tuple[str, ...]) -> bool:
    return f"/{own_name(grid)}".endswith(endings)


def _notes_on_skipped(grids: Sequence[Grid]) -> Iterator[str]:
    counts = {grid: int(np.count_nonzero(grid.has_numbers)) for grid in grids}
    if without := [grid.name for grid in grids if not counts[grid]]:
        yield f"Skipped, with no table of numbers: {and_list(without)}."
    if others := [f"{grid.name} ({count:,} numbers)" for grid, count in counts.items() if count]:
        yield f"Skipped, as the layout leaves them out: {and_list(others)}."


def _are_combinations(texts: Sequence[str], sign: str) -> bool:
    """Tell whether texts that are cut at this sign give parts that combine in nearly every way."""
    cut = [text.split(sign) for text in texts]
    if len(set(map(len, cut))) > 1 or len(cut[0]) < 2:
        return False
    counts = [len(set(pieces)) for pieces in zip(*cut, strict=True)]
    return min(counts) > 1 and math.prod(counts) <= 1.25 * len(texts)


def _with_split_headings(layout: Layout, sign: str) -> Layout:
    rows = [line for line in layout.rows if line.role == LABELS]
    if not rows or not sign:
        raise InputError(
            f"split is {sign!r}, but needs a text at which to cut the columns' headings."
        )
    kept = (line for line in layout.rows if line.role != DESCRIPTOR)
    return replace(layout, rows=tuple(replace(e, split=sign) if e is rows[-1] else e for e in kept))


def _told_apart(layouts: list[Layout]) -> list[Layout]:
    """Add to summaries that are alike where each one's values begin."""
    counts = Counter(layout.summary for layout in layouts)
    return [
        replace(each, summary=f"{each.summary} Its values begin in row {each.first_row + 1:,}.")
        if counts[each.summary] > 1
        else each
        for each in layouts
    ]


def _summary(read: Labelled, layout: Layout) -> str:
    """Describe a reading in a sentence: its modes, and what sets it apart from others."""
    text = " × ".join(f"{mode.name} ({mode.size:,})" for mode in read.modes)
    values = [line.heading for line in layout.columns if line.role == VALUES and line.heading]
    if values and layout.other_columns != VALUES:
        text += f", with the values of {some_of(values)}"
    last = read.modes[-1]
    if layout.other_columns == VALUES and last.name != REPEAT:
        labels = (
            some_of(last.texts, 4) if last.size <= 50 else f"{last.texts[0]} to {last.texts[-1]}"
        )
        text += f", where {last.name} is {labels}"
    if layout.block:
        text += f", from the block {layout.block}"
    share = float(np.isnan(read.values).mean())
    return f"{text}; {share:.0%} missing." if share >= 0.005 else f"{text}."
