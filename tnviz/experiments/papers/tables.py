"""Tables whose every cell is a trial, and the accuracies that fill them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial

# For each trial of a table, its accuracy in every repeat so far.
Accuracies = Mapping[Trial, Sequence[float]]


class Cell(NamedTuple):
    """One cell of a paper's `Table`.

    Attributes
    ----------
    row, column : str
        Its headings.
    trial : Trial
        Its settings. `Reproduction.accuracies[cell.trial]` gives what was measured.
    published : float or None
        The paper's accuracy in per cent, if the paper gives one.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> run.paper.published["LL1", "SVM"].published  # doctest: +SKIP
    94.7
    """

    row: str
    column: str
    trial: Trial
    published: float | None = None


@dataclass(frozen=True)
class Table:
    """A table of a `Paper`, in which every cell is a trial.

    `table[row, column]` gives the `Cell` with those headings.

    Attributes
    ----------
    title : str
        Its heading.
    note : str
        How to read it.
    rows, columns : list of str
        The headings of its rows and columns.
    cells : tuple of Cell
        Its cells, row by row.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> run.paper.published.rows  # doctest: +SKIP
    ['Original', 'CPD', 'LL1']
    """

    title: str
    note: str
    cells: tuple[Cell, ...]

    @classmethod
    def grid(
        cls,
        title: str,
        note: str,
        rows: Mapping[str, Features],
        columns: Mapping[str, tuple[ClassifierSpec, Split]],
        published: Sequence[Sequence[float]] | None = None,
    ) -> "Table":
        """Make a table that pairs every row's features with every column's classifier."""
        cells = (
            Cell(row, column, Trial(features, *setting), published[i][j] if published else None)
            for i, (row, features) in enumerate(rows.items())
            for j, (column, setting) in enumerate(columns.items())
        )
        return cls(title, note, tuple(cells))

    @property
    def rows(self) -> list[str]:
        return list(dict.fromkeys(cell.row for cell in self.cells))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(cell.column for cell in self.cells))

    def __getitem__(self, place: tuple[str, str]) -> Cell:
        (cell,) = (cell for cell in self.cells if (cell.row, cell.column) == place)
        return cell

    def pick(self, rows: Sequence[str], columns: Sequence[str]) -> tuple[Cell, ...]:
        return tuple(self[row, column] for row in rows for column in columns)

    def against(
        self, row: str, other_row: str, columns: Sequence[str]
    ) -> tuple[tuple[Cell, Cell], ...]:
        return tuple((self[row, column], self[other_row, column]) for column in columns)


def tuned_table(columns: Mapping[str, Mapping[str, Trial]]) -> Table:
    """Make the table of the best trials that `benchmarks/tuning.py` finds, given by column."""
    rows = next(iter(columns.values()))
    return Table(
        "Past the paper",
        "For each row we tried the same candidate ranks and classifiers, and kept the best. This "
        "tuning used other splits (seed 1) but the same images, so these accuracies are a little "
        "optimistic.",
        tuple(Cell(row, name, trials[row]) for row in rows for name, trials in columns.items()),
    )
