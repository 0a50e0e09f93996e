"""Asks about the columns and the totals that a table has gained since its layout was made."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tnviz._support.types import Indices
from tnviz._support.wording import shortened, some_of
from tnviz.io.tables.labels import without_numbers
from tnviz.io.tables.layout import LABELS, VALUES
from tnviz.io.tables.numbers import Marks
from tnviz.io.tables.placement import Part
from tnviz.io.tables.proposals import words
from tnviz.io.tables.questions import Question

_SUMMARY = f"(?i)^({words.TOTAL}|{words.SPREAD})$"
_MAX_FORMS = 60  # of headings; more are genes or the like, and would swamp a script


def known_names(parts: Sequence[Part]) -> tuple[str, ...]:
    """List the forms of these parts' headings, and of their labels that are named like totals."""
    headings: dict[str, None] = {}
    summaries: dict[str, None] = {}
    for part in parts:
        if _takes_any_column(part):
            columns = range(part.grid.shape[1])
            headings |= dict.fromkeys(_form(part.heading(column)) for column in columns)
    for grid in dict.fromkeys(part.grid for part in parts):
        codes = np.flatnonzero(grid.words.matches(_SUMMARY))
        summaries |= dict.fromkeys(map(_form, grid.texts(codes)))
    if len(headings) > _MAX_FORMS:
        headings = dict.fromkeys(filter(_names_a_summary, headings))
    return tuple(name for name in headings | summaries if name)


def without_additions(part: Part) -> Part:
    """Give a part without the new rows and columns that its layout skips. Ask about any others."""
    layout = part.layout
    if layout.known is None or layout.additions == "keep":
        return part
    known = set(layout.known)
    columns = _new_columns(part, known)
    is_new_row, labels = _new_rows(part, known)
    if not len(columns) and not labels:
        return part
    if layout.additions == "skip":
        return replace(part, rows=part.rows[~is_new_row], values=np.setdiff1d(part.values, columns))
    names = [*map(part.heading, columns.tolist()), *labels]
    listed = some_of([repr(shortened(name, 30)) for name in names])
    raise Question(
        f"{part.grid.name} has {listed}, which this layout does not expect. The layout was made "
        "for another table.",
        "additions",
        {"skip": f"Leave out {listed}.", "keep": f"Read {listed} as data."},
    )


def _form(name: str) -> str:
    """Write a name so that the next of its series, such as s9 after s8, is equal."""
    return without_numbers(name).casefold()


def _names_a_summary(form: str) -> bool:
    return words.names_a_total(form) or words.names_a_spread(form)


def _takes_any_column(part: Part) -> bool:
    layout = part.layout
    has_headings = part.heading_row is not None
    return layout.other_columns == VALUES and has_headings and not layout.group_width


def _new_columns(part: Part, known: set[str]) -> Indices:
    """List the columns of values with unknown headings. Among new samples, only totals count."""
    if not _takes_any_column(part):
        return part.values[:0]
    headings = [part.heading(column) for column in part.values.tolist()]
    is_new = np.array([bool(text) and _form(text) not in known for text in headings])
    modes = [line.mode for line in part.headings if line.role == LABELS]
    are_new_samples = part.layout.samples in modes or is_new.mean() > 0.5
    if are_new_samples:
        is_new &= [_names_a_summary(_form(text)) for text in headings]
    return part.values[is_new]


def _new_rows(part: Part, known: set[str]) -> tuple[Marks, list[str]]:
    """Mark the rows with unknown labels that are named like totals, and list those labels."""
    grid = part.grid
    summaries = np.flatnonzero(grid.words.matches(_SUMMARY))
    new_codes = summaries[[_form(text) not in known for text in grid.texts(summaries)]]
    is_new = np.zeros(len(part.rows), bool)
    labels: list[str] = []
    for line in part.label_columns:
        codes = part.down(line)
        has_new_label = np.isin(codes, new_codes)
        is_new |= has_new_label
        labels += grid.texts(np.unique(codes[has_new_label]))
    return is_new, labels
