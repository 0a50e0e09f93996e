"""Finds whether a table's numbers have a decimal point or a decimal comma."""

from collections.abc import Sequence

import numpy as np

from tnviz.io.tables.cells import Codes, Grid
from tnviz.io.tables.questions import Question

_MAX_JUDGED = 200  # in each part, of the numbers that have two readings


def decimal_mark(parts: Sequence[tuple[Grid, Codes]]) -> str:
    """Read the mark off the values that allow only one. Ask if those do not tell."""
    marks = set()
    ambiguous: list[tuple[Grid, int]] = []
    has_small_whole_number = False
    for grid, codes in parts:
        is_used = np.zeros(len(grid.words.kinds), bool)
        is_used[codes] = True
        point = grid.words.with_point
        comma = grid.words.with_comma
        allows_point = is_used & ~np.isnan(point)
        allows_comma = is_used & ~np.isnan(comma)
        if (allows_point & ~allows_comma).any():
            marks.add(".")
        if (allows_comma & ~allows_point).any():
            marks.add(",")
        allows_both = np.flatnonzero(allows_point & allows_comma)
        is_whole = point[allows_both] == comma[allows_both]
        has_small_whole_number |= bool(point[allows_both[is_whole]].any())
        ambiguous += [(grid, code) for code in allows_both[~is_whole][:_MAX_JUDGED]]
    if len(marks) == 1 or not ambiguous:
        return "," if marks == {","} else "."

    texts = [grid.word(code) for grid, code in ambiguous]
    grid, code = ambiguous[0]
    # With three decimals, 30 would be 30.000. With the fewest, 1.560 would be 1.56.
    looks_grouped = has_small_whole_number and any(text.endswith("0") for text in texts)
    has_commas = any("," in text for text in texts)
    if not (marks or looks_grouped or has_commas or grid.separator == ";"):
        return "."
    with_comma = grid.words.with_comma[code]
    with_point = grid.words.with_point[code]
    raise Question(
        f"{texts[0]} in {grid.name} could be {with_comma:g} or {with_point:g}.",
        "decimal",
        {
            ",": f"The decimal mark is a comma, so {texts[0]} means {with_comma:g}.",
            ".": f"The decimal mark is a point, so {texts[0]} means {with_point:g}.",
        },
        'Give the decimal mark: decimal="," if the file writes one and a half as 1,5, or '
        'decimal="." if the file writes 1.5.',
    )
