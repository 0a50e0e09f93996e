"""Finds labels that sum up the others, such as a total or a mean, and offers to leave them out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tnviz._support.types import Floats
from tnviz._support.wording import and_list, shortened
from tnviz.data.modes import Mode
from tnviz.io.labelled import Labelled
from tnviz.io.tables.cells import Grid
from tnviz.io.tables.labels import without_numbers
from tnviz.io.tables.layout import IGNORED, LABELS, VALUES, Layout, Line
from tnviz.io.tables.placement import place
from tnviz.io.tables.proposals import words
from tnviz.io.tables.questions import Doubt

_MAX_SUMMARIES = 6  # at the end of a mode
_MAX_NAMES_JUDGED = 500
_FIBRES_JUDGED = 200
_CHANCE = 1e-4  # a slice sums up the others if so close a match is less likely than this


def doubt_on_summaries(read: Labelled, layout: Layout, grids: Sequence[Grid]) -> Doubt | None:
    """Ask about the labels that are named like summaries, or whose values are computed as such."""
    reduced = layout
    only_means = layout
    findings: dict[str, str] = {}
    for axis, mode in enumerate(read.modes):
        if mode.labels is None or mode.labels.dtype.kind != "U" or mode.size < 2:
            continue
        computed = dict(_computed(np.moveaxis(read.values, axis, 0), mode.texts))
        summaries = _named(mode.texts, bool(computed)) | computed
        if not summaries:
            continue
        findings |= summaries
        if len(summaries) < mode.size:
            reduced = _without_labels(reduced, grids, mode, summaries)
        means = [text for text in summaries if words.names_a_mean(text)]
        if means and any(map(words.names_a_spread, summaries)):
            others = set(mode.texts) - {means[0]}
            only_means = _without_labels(only_means, grids, mode, others)
    names = and_list(repr(shortened(text, 30)) for text in findings) if findings else ""
    answers = {
        reduced: f"This layout leaves out {names}.",
        only_means: "This layout keeps only the means.",
        layout: f"This layout keeps {names} as data.",
    }
    if len(answers) < 2:
        return None
    answers[layout] = answers.pop(layout)  # last, even if another answer equals it
    label, finding = next(iter(findings.items()))
    cause = (
        f"{shortened(label, 30)!r} in {grids[0].name} {finding}. The values with that label could "
        "be data, or a summary of the other values."
    )
    return Doubt(cause, list(answers.items()))


def _named(texts: Sequence[str], has_computed: bool) -> dict[str, str]:
    """Find the labels that are named like summaries. A spread counts only beside another."""
    if len(texts) > _MAX_NAMES_JUDGED:
        texts = [*texts[:_MAX_SUMMARIES], *texts[-_MAX_SUMMARIES:]]
    sums = [text for text in texts if words.names_a_sum(text)]
    means = [text for text in texts if words.names_a_mean(text)]
    statistics = [text for text in texts if words.names_a_statistic(text)]
    n_plain = len(texts) - len({*sums, *statistics})
    has_spread = any(map(words.names_a_spread, statistics))
    if n_plain < 2:
        sums = []
    if not (has_computed or (means and (has_spread or n_plain > 1))):
        statistics = []
    return dict.fromkeys([*sums, *statistics], "is named like a statistic")


def _computed(slices: Floats, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield the first or last labels whose slices are computed from the rest, each with how."""
    if len(texts) < 3:
        return
    n_fibres = slices[0].size
    judged = np.unravel_index(
        np.arange(0, n_fibres, n_fibres // _FIBRES_JUDGED + 1), slices.shape[1:]
    )
    fibres = np.moveaxis(slices, 0, -1)[judged].T
    for first in range(max(len(texts) - _MAX_SUMMARIES, 2), len(texts)):
        if _is_of_series(texts[first], texts[first - 1]):
            continue
        findings = [_how_computed(fibre, fibres[:first]) for fibre in fibres[first:]]
        if findings[0]:
            yield from ((t, f) for t, f in zip(texts[first:], findings, strict=True) if f)
            return
    if not _is_of_series(texts[0], texts[1]) and (finding := _how_computed(fibres[0], fibres[1:])):
        yield texts[0], finding


def _is_of_series(text: str, neighbour: str) -> bool:
    return without_numbers(text) == without_numbers(neighbour)


def _how_computed(summary: Floats, parts: Floats) -> str:
    """Say which statistic of the parts a slice is, within their rounding. "" means none."""
    counts = np.isfinite(parts).sum(axis=0)
    is_judged = np.isfinite(summary) & (counts > 1)
    if np.count_nonzero(is_judged) < 2:
        return ""
    summary = summary[is_judged]
    parts = parts[:, is_judged]
    # Slices in proportion, as in a made-up example, can add up by chance.
    if np.linalg.matrix_rank(np.nan_to_num(parts)) < 2:
        return ""
    own_rounding = _rounding(summary)
    parts_rounding = _rounding(parts)
    deviation = np.nanstd(parts, axis=0, ddof=1)
    statistics = {
        "sum": (np.nansum(parts, axis=0), parts_rounding * np.sqrt(len(parts))),
        "mean": (np.nanmean(parts, axis=0), parts_rounding),
        "standard deviation": (deviation, parts_rounding),
        "standard error": (deviation / np.sqrt(counts[is_judged]), parts_rounding),
        "population's standard deviation": (np.nanstd(parts, axis=0), parts_rounding),
        "median": (np.nanmedian(parts, axis=0), parts_rounding),
    }
    for name, (expected, rounding) in statistics.items():
        error = np.abs(summary - expected).max()
        if error > own_rounding + rounding + 1e-9 * np.abs(expected).max():
            continue
        # A slice of data would differ from the statistic by about as much as the parts differ.
        chances = np.minimum(2 * max(error, own_rounding / 2) / (deviation + 1e-300), 1)
        if chances.prod() < _CHANCE:
            return f"is the {name} of the others"
    return ""


def _rounding(values: Floats) -> float:
    """Give half a unit of the last decimal that these values have."""
    known = values[np.isfinite(values)]
    for decimals in range(10):
        if np.allclose(known, known.round(decimals), rtol=1e-13, atol=0):
            return 0.5 * 10.0**-decimals
    return 1e-10


def _without_labels(
    layout: Layout, grids: Sequence[Grid], mode: Mode, labels: Collection[str]
) -> Layout:
    """Leave out the rows, columns or blocks with these labels. A mode of one label goes too."""
    is_last = mode.size - len(labels) == 1
    if layout.blocks and layout.blocks.mode == mode.name:
        return replace(layout, skipped_blocks=(*layout.skipped_blocks, *sorted(labels)))
    for line in layout.columns:
        if line.role == LABELS and line.mode == mode.name and not (line.split or line.fill):
            patterns = [(*[None] * line.at, label) for label in sorted(labels)]
            layout = replace(layout, skipped_rows=(*layout.skipped_rows, *patterns))
            if is_last:
                return _with_columns(layout, [Line(line.at, IGNORED, heading=line.heading)])
            return layout
    for number, line in enumerate(layout.rows):
        if line.role == LABELS and line.mode == mode.name and not layout.group_width:
            return _without_columns(layout, grids[0], number, labels, is_last)
    return layout


def _without_columns(
    layout: Layout, grid: Grid, number: int, labels: Collection[str], is_last: bool
) -> Layout:
    """Leave out the columns that have these labels in the layout's row of this number."""
    part = place(grid, layout)[0]
    texts = grid.texts(part.across(part.headings[number]))
    ignored = [
        Line(column, IGNORED, heading=part.heading(column))
        for column, text in zip(part.values.tolist(), texts, strict=True)
        if text in labels
    ]
    if is_last:
        layout = replace(layout, rows=layout.rows[:number] + layout.rows[number + 1 :])
    return _with_columns(replace(layout, other_columns=VALUES), ignored)


def _with_columns(layout: Layout, lines: Sequence[Line]) -> Layout:
    by_position = {line.at: line for line in (*layout.columns, *lines)}
    return replace(layout, columns=tuple(by_position[at] for at in sorted(by_position)))
