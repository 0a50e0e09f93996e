"""Turns a table's descriptors into one value for each label of the mode that they describe."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tnviz._support.types import Indices
from tnviz._support.wording import capitalised, shortened, some_of
from tnviz.data.labels import Labels
from tnviz.data.modes import Mode
from tnviz.io.tables.cells import factorised
from tnviz.io.tables.labels import narrowed, ordered_labels
from tnviz.io.tables.matching import Axis
from tnviz.io.tables.numbers import Kind, Vocabulary
from tnviz.io.tables.placement import Part
from tnviz.io.tables.questions import VaryingDescriptor
from tnviz.io.tables.series import Series


def described(
    axis: Axis, series: Series, parts: Sequence[Part], decimal: str
) -> tuple[Mode, list[str]]:
    """Give a mode a descriptor, and notes on it.

    An empty cell says nothing. Two that differ for one label are refused, unless only in spelling.
    """
    try:
        return _described(axis, series, parts, decimal), []
    except VaryingDescriptor:
        usual = series.usual_spellings()
        changed = [text for text in usual if usual[text] != text]
        if not changed:
            raise
    mode = _described(axis, series.renamed(usual), parts, decimal)
    readings = [f"{shortened(text, 40)!r} as {shortened(usual[text], 40)!r}" for text in changed]
    return mode, [f"In {series.line.name}, tnviz read {some_of(readings)}."]


def _described(axis: Axis, series: Series, parts: Sequence[Part], decimal: str) -> Mode:
    mode = axis.mode
    name = series.line.name
    values, value_of_text = descriptor_values(list(series.texts), decimal)
    unknown = len(values) - 1
    chosen = np.full(mode.size, unknown)
    for part, positions, numbers in zip(parts, axis.positions, series.numbers, strict=True):
        labels, typed = np.broadcast_arrays(positions, value_of_text[numbers])
        is_known = typed != unknown
        before = chosen.copy()
        # Backwards, so that the first of a label's values stays.
        chosen[labels[is_known][::-1]] = typed[is_known][::-1]
        chosen = np.where(before == unknown, chosen, before)
        differs = is_known & (typed != chosen[labels])
        if differs.any():
            row, column = np.argwhere(differs)[0]
            label = labels[row, column]
            raise VaryingDescriptor(
                f"{capitalised(name)} cannot describe {mode.name}, because it has two values for "
                f"one label: {mode.slice_name(label)} has {values[chosen[label]]}, but also "
                f"{values[typed[row, column]]} ({part.grid.line(part.rows[row])} of "
                f"{part.grid.name}).",
                name,
            )
    if (chosen != unknown).all():
        values = narrowed(values[:-1])
    return replace(mode, descriptors={**mode.descriptors, name: values[chosen]})


def sorting_keys(values: Labels) -> Labels | Indices:
    """Give numbers that sort as a descriptor's values do in their natural order."""
    if values.dtype.kind != "U":
        return values
    codes, distinct = factorised(values)
    return ordered_labels(distinct.tolist()).positions[codes]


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
    ordered = ordered_labels(known, decimal)
    positions = np.full(len(texts), len(ordered.labels))
    positions[is_known] = ordered.positions
    unknown = "" if ordered.labels.dtype.kind == "U" else np.nan
    return np.append(ordered.labels, unknown), positions
