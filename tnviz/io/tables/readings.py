"""Tries the proposed layouts, and takes the first if it is clearly right. Otherwise it asks."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tnviz._support.errors import InputError, OpenChoice
from tnviz._support.wording import some_of
from tnviz.io.labelled import Labelled
from tnviz.io.tables.assembly import AVERAGED
from tnviz.io.tables.layout import DESCRIPTOR, IGNORED, LABELS, REPEAT, VALUES, Layout, Line
from tnviz.io.tables.placement import place
from tnviz.io.tables.proposals.label_choices import NO_KEY
from tnviz.io.tables.proposals.many_tables import proposed
from tnviz.io.tables.proposals.samples import with_samples
from tnviz.io.tables.proposals.summaries import doubt_on_summaries
from tnviz.io.tables.questions import BY_LAYOUT, Doubt, Proposal, Question, VaryingDescriptor
from tnviz.io.tables.reader import Tables, of_sheet
from tnviz.io.tables.table_names import ends_with

_MAX_LAYOUTS = 12
_MAX_QUESTIONS = 4
_SPLITS = ("_", ":", "|", "/", ".", "-", " ")


class Readings(NamedTuple):
    """The sensible layouts, the likeliest first. `cause` says what is open, if anything is."""

    layouts: list[Layout]
    cause: str

    @property
    def is_clear(self) -> bool:
        return not self.cause


@dataclass(frozen=True)
class TableChoices:
    """The arguments of `load_labelled` that concern tables. None leaves a choice to the layout.

    Attributes:
        set_aside: how the names end of the tables that hold no data.
    """

    modes: tuple[str, ...] = ()
    value: tuple[str, ...] = ()
    sheet: str | None = None
    decimal: str | None = None
    duplicates: str | None = None
    below_limit: str | None = None
    split: str | None = None
    set_aside: tuple[str, ...] = ()

    def applied_to(self, layout: Layout) -> Layout:
        names = ("sheet", "decimal", "duplicates", "below_limit")
        given = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        layout = replace(layout, **given)
        return layout if self.split is None else _with_split_headings(layout, self.split)


NO_CHOICES = TableChoices()


class _Settled(NamedTuple):
    """A layout that gives a tensor, and the first question that was answered to make it so."""

    layout: Layout
    cause: str


def read_if_clear(tables: Tables, choices: TableChoices) -> Labelled:
    """Apply the likeliest layout if it is clearly right. Otherwise ask."""
    candidates = _candidates(tables, choices)
    if not candidates[0].doubt:
        try:
            layout, read = _read_proposed(tables, candidates[0].layout, choices)
        except Question as question:
            if question.has_argument:
                raise
        else:
            if _review(tables, layout, read, choices) is None:
                return read
    readings = _readings_of(tables, candidates, choices)
    listed = "".join(
        f"\n  {number}: {layout.summary}" for number, layout in enumerate(readings.layouts)
    )
    advice = (
        BY_LAYOUT
        if choices == NO_CHOICES
        else f"{BY_LAYOUT} Give table_layouts the same arguments that you gave in this call."
    )
    raise OpenChoice(readings.cause, f"The possible layouts are:{listed}\n{advice}")


def sensible_readings(tables: Tables, choices: TableChoices = NO_CHOICES) -> Readings:
    """List the layouts that give a tensor, with every sensible answer to their questions."""
    return _readings_of(tables, _candidates(tables, choices), choices)


def _candidates(tables: Tables, choices: TableChoices) -> list[Proposal]:
    grids = of_sheet(choices.sheet, tables.grids())
    grids = [grid for grid in grids if not ends_with(grid, choices.set_aside)]
    candidates = []
    for layout, doubt in proposed(grids, choices.modes, choices.value):
        layout = replace(layout, skipped_tables=layout.skipped_tables + choices.set_aside)
        if not choices.modes:
            layout = with_samples(layout)
        is_answered = choices.duplicates and doubt == NO_KEY
        candidates.append(Proposal(choices.applied_to(layout), "" if is_answered else doubt))
    return candidates


def _readings_of(tables: Tables, candidates: list[Proposal], choices: TableChoices) -> Readings:
    first = candidates[0]
    cause = first.doubt
    layouts: dict[Layout, None] = {}
    refusals = []
    for candidate in candidates[:_MAX_LAYOUTS]:
        if len(layouts) >= _MAX_LAYOUTS:
            break
        try:
            settled = _settled(tables, candidate.layout, choices)
        except InputError as error:
            refusals.append(error.args[0])
            if candidate is first:
                cause = cause or error.args[0]
            continue
        layouts |= dict.fromkeys(reading.layout for reading in settled)
        if candidate is first:
            cause = cause or settled[0].cause
    if not layouts:  # the user can still correct it
        summary = f"This layout does not give a tensor. {refusals[0]}"
        return Readings([replace(first.layout, summary=summary)], refusals[0])
    if first.doubt:
        state = "can be read in several ways" if len(layouts) > 1 else "is not clear"
        cause = f"{tables.name} {state}. {first.doubt}"
    if choices.split is None and not cause:
        layouts |= dict.fromkeys(_split_readings(tables, next(iter(layouts)), choices))
    return Readings(_told_apart(list(layouts)[:_MAX_LAYOUTS]), cause)


def _read_proposed(
    tables: Tables, layout: Layout, choices: TableChoices
) -> tuple[Layout, Labelled]:
    """Apply a proposed layout, without any descriptor that varies between tables or blocks."""
    while True:
        try:
            return layout, tables.read(layout, choices.set_aside)
        except VaryingDescriptor as error:
            reduced = _without_descriptor(layout, error.name)
            if reduced == layout:
                raise
            layout = reduced


def _without_descriptor(layout: Layout, name: str) -> Layout:
    def is_it(line: Line) -> bool:
        return line.role == DESCRIPTOR and line.name == name

    columns = (
        Line(line.at, IGNORED, heading=line.heading) if is_it(line) else line
        for line in layout.columns
    )
    rows = (line for line in layout.rows if not is_it(line))
    return replace(layout, columns=tuple(columns), rows=tuple(rows))


def _review(tables: Tables, layout: Layout, read: Labelled, choices: TableChoices) -> Doubt | None:
    """Look at the tensor itself for signs of a wrong reading, unless the user chose its values."""
    return None if choices.value else doubt_on_summaries(read, layout, tables.chosen(layout))


def _settled(
    tables: Tables,
    layout: Layout,
    choices: TableChoices,
    answers: Sequence[str] = (),
    is_reviewed: bool = False,
) -> list[_Settled]:
    """Give a layout with each sensible answer to its questions. `answers` are those so far."""
    try:
        layout, read = _read_proposed(tables, layout, choices)
    except Question as question:
        is_answered = getattr(layout, question.field) in question.answers
        if is_answered or len(answers) >= _MAX_QUESTIONS:
            raise
        doubt = Doubt(question.args[0], list(_answered(layout, question)))
        settled = _after(tables, doubt, choices, answers, is_reviewed)
        if not settled:
            raise
        return settled
    review = None if is_reviewed else _review(tables, layout, read, choices)
    if review:
        return _after(tables, review, choices, answers, is_reviewed=True)
    if layout.duplicates == "mean" and not choices.duplicates and AVERAGED not in answers:
        answers = [AVERAGED, *answers]
    summary = _summary(read, layout)
    if answers:  # they come first, as they tell the readings apart
        summary = f"{' '.join(answers)} That gives {summary}"
    return [_Settled(replace(layout, summary=summary), "")]


def _answered(layout: Layout, question: Question) -> Iterator[tuple[Layout, str]]:
    for answer, sentence in question.answers.items():
        change: dict[str, Any] = {question.field: answer}
        yield replace(layout, **change), sentence


def _after(
    tables: Tables, doubt: Doubt, choices: TableChoices, answers: Sequence[str], is_reviewed: bool
) -> list[_Settled]:
    """Settle each answer to a doubt. One that gives no tensor is dropped."""
    settled = []
    for layout, sentence in doubt.answers:
        with suppress(InputError):
            settled += _settled(tables, layout, choices, [*answers, sentence], is_reviewed)
    return [_Settled(reading.layout, doubt.cause) for reading in settled]


def _split_readings(tables: Tables, layout: Layout, choices: TableChoices) -> list[Layout]:
    """Offer to split headings such as spike_IgG, if their pieces combine in every way."""
    rows = [line for line in layout.rows if line.role == LABELS]
    if len(rows) != 1 or layout.heading_row is None:
        return []
    part = place(tables.chosen(layout)[0], layout)[0]
    line = part.headings[layout.rows.index(rows[0])]
    if part.grid.has_numbers[line.at, part.values[0] - layout.heading_shift]:
        return []
    texts = part.grid.texts(part.across(line))
    for sign in _SPLITS:
        if _are_combinations(texts, sign):
            split = _with_split_headings(layout, sign)
            answer = f"The headings are split at {sign!r}."
            with suppress(InputError):
                settled = _settled(tables, split, choices, [answer], is_reviewed=True)
                return [reading.layout for reading in settled]
    return []


def _are_combinations(texts: Sequence[str], sign: str) -> bool:
    """Tell whether texts that are cut at this sign give pieces that combine in nearly every way."""
    cut = [text.split(sign) for text in texts]
    if len(set(map(len, cut))) > 1 or len(cut[0]) < 2:
        return False
    counts = [len(set(pieces)) for pieces in zip(*cut, strict=True)]
    return min(counts) > 1 and math.prod(counts) <= 1.25 * len(texts)


def _with_split_headings(layout: Layout, sign: str) -> Layout:
    labels = [line for line in layout.rows if line.role == LABELS]
    if not labels or not sign:
        raise InputError(
            f"split is {sign!r}, but the headings cannot be split. The columns must have headings "
            "that label a mode, and split must not be empty."
        )
    return replace(layout, rows=(*labels[:-1], replace(labels[-1], split=sign)))


def _told_apart(layouts: list[Layout]) -> list[Layout]:
    """Add to summaries that are alike where each one's values begin."""
    counts = Counter(layout.summary for layout in layouts)
    distinct = []
    for layout in layouts:
        summary = layout.summary
        if counts[summary] > 1:
            summary += f" In this layout, the values begin in row {layout.first_row + 1:,}."
        distinct.append(replace(layout, summary=summary))
    return distinct


def _summary(read: Labelled, layout: Layout) -> str:
    """Describe a reading in a sentence: its modes, and what sets it apart from others."""
    text = " × ".join(f"{mode.name} ({mode.size:,})" for mode in read.modes)
    values = [line.heading for line in layout.columns if line.role == VALUES and line.heading]
    if values and layout.other_columns != VALUES:
        text += f", with the values of {some_of(values)}"
    last = read.modes[-1]
    if layout.other_columns == VALUES and last.name != REPEAT:
        if last.size <= 50:
            text += f", where {last.name} is {some_of(last.texts, 4)}"
        else:
            text += f", where {last.name} is {last.texts[0]} to {last.texts[-1]}"
    if layout.merged:
        described = [name for name in read.modes[0].descriptors if name not in layout.merged]
        text += f", where each sample keeps its {some_of(described or layout.merged)}"
    if layout.block:
        text += f", from the block {layout.block}"
    missing = float(np.isnan(read.values).mean())
    return f"{text}; {100 * missing:.3g}% missing." if missing >= 0.005 else f"{text}."
