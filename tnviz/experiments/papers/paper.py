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

    Attributes:
        name: its data set's name in links and commands.
        load: gives that set from a path, or from where it is usually found.
        repeats: how many the paper averages, which makes a full run.
        choices: what the paper leaves open, and tnviz had to decide.
        stored_note: what to know about the data of the run that ships with tnviz.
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
        """Judge each claim, or none until every trial has a result."""
        if not all(accuracies.get(trial) for trial in self.trials):
            return []
        return [claim.judge(accuracies) for claim in self.claims]
