"""Prints a benchmark's results."""

from collections.abc import Iterable, Sequence
from itertools import chain


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, with each row as soon as it is ready."""
    print(f"\n{title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
