"""Breaks long lists of code into lines."""

import textwrap
from collections.abc import Sequence

WIDTH = 88
_INDENT = "    "
_LITERAL_WIDTH = WIDTH - 24  # leaves room for a name or a keyword before it


def bracketed(
    opening: str, entries: Sequence[str], closing: str, width: int = _LITERAL_WIDTH
) -> str:
    """Put entries in brackets: on one line if they fit, and otherwise on one line each."""
    line = opening + ", ".join(entries) + closing
    if len(line) <= width and "\n" not in line:
        return line
    body = "".join(f"{entry},\n" for entry in entries)
    return f"{opening}\n{textwrap.indent(body, _INDENT)}{closing}"


def filled(opening: str, entries: Sequence[str], closing: str) -> str:
    """Put short entries in brackets, with as many on each line as fit."""
    rows: list[str] = []
    for entry in entries:
        if rows and len(rows[-1]) + len(entry) + len(", ") <= WIDTH - 3 * len(_INDENT):
            rows[-1] += f", {entry}"
        else:
            rows.append(entry)
    return bracketed(opening, rows, closing)
