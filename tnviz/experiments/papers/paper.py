"""What tnviz knows about one paper."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tnviz.data.dataset import Dataset
from tnviz.experiments.papers.claims import Beats, Finding, Reproduces
from tnviz.experiments.papers.tables import Accuracies, Table
from tnviz.experiments.trials import Trial


@dataclass(frozen=True)
class Paper:
    """A paper's tables and claims, with the baselines that tnviz adds.

    Attributes
    ----------
    name : {"orl", "eth80"}
        The name of its data set, as `tnviz.reproduce` takes it.
    set_label : str
        The name of that set in figures.
    citation : str
        Its authors and year.
    repeats : int
        The number of splits that the paper averages.
    published, baselines, tuned : Table
        The paper's own table, the fair baselines, and the best settings that tuning found.
    tables : tuple of Table
        The tables `published`, `baselines` and `tuned`.
    trials : list of Trial
        The distinct trials of all the tables.
    claims : tuple of Beats or Reproduces
        The claims that a run is judged by.
    choices : tuple of str
        What the paper leaves open, and how tnviz decided it.
    load : callable
        Loads the data set from a path. Given None, it loads the set from its usual place.
    stored_note : str
        What to know about the data of the run that ships with tnviz.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> run.paper.citation  # doctest: +SKIP
    'Kisil, Calvi, Cichocki and Mandic (2018)'
    """

    name: str
    set_label: str
    citation: str
    load: Callable[[Path | None], Dataset]
    repeats: int
    published: Table
    baselines: Table
    tuned: Table
    claims: tuple[Beats | Reproduces, ...]
    choices: tuple[str, ...]
    stored_note: str = ""

    @property
    def tables(self) -> tuple[Table, ...]:
        return self.published, self.baselines, self.tuned

    @property
    def trials(self) -> list[Trial]:
        """The distinct trials of all the tables, with the published table's first."""
        return list(dict.fromkeys(cell.trial for table in self.tables for cell in table.cells))

    def findings(self, accuracies: Accuracies) -> list[Finding]:
        """Judge each of the paper's claims.

        Parameters
        ----------
        accuracies : dict
            The `accuracies` of a `Reproduction`.

        Returns
        -------
        list of Finding
            One for each claim. The list is empty until every trial has a result.
        """
        if not all(accuracies.get(trial) for trial in self.trials):
            return []
        return [claim.judge(accuracies) for claim in self.claims]
