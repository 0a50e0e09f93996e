"""A run of a paper's trials, and its form as JSON or as text."""

import hashlib
import json
import textwrap
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from importlib.resources import files
from typing import Any

import numpy as np
from tabulate import tabulate

from tnviz._support.validation import one_of, whole_number
from tnviz._support.wording import counted
from tnviz.data.dataset import Dataset
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.paper import Paper
from tnviz.experiments.papers.tables import Accuracies, Cell, Table
from tnviz.experiments.repeats import repeat_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Spread
from tnviz.experiments.trials import Features, Trial

_FORMAT = 1
_DIGITS = 4
_WIDTH = 100


def checksum_of(dataset: Dataset) -> str:
    """Compute the digest by which a run's JSON names its data. It is part of that format."""
    names = repr((dataset.images.shape, dataset.class_names, dataset.image_names))
    digest = hashlib.sha256(names.encode())
    for array in (dataset.images, dataset.labels, dataset.groups):
        if array is not None:
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


@dataclass(frozen=True)
class Reproduction:
    """The measured accuracies of a paper's tables, from `tnviz.reproduce`.

    Attributes
    ----------
    paper : Paper
        The tables and the claims.
    accuracies : dict
        Maps each `Trial` to its accuracy on each split, in per cent.
    repeats : int
        The number of splits.
    seed : int
        The seed of the splits.
    command : str
        The shell command that repeats the run.
    data_checksum : str
        The SHA-256 digest of the data set.
    notes : tuple of str
        The notes of the data set.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> run.command  # doctest: +SKIP
    'tnviz reproduce orl --repeats 3 --seed 0'
    """

    paper: Paper
    seed: int
    accuracies: Accuracies
    data_checksum: str
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        paper: Paper,
        dataset: Dataset,
        seed: int,
        measured: Sequence[float],
        checksum: Callable[[Dataset], str] = checksum_of,
    ) -> "Reproduction":
        """Collect accuracies, which list `paper.trials` repeat by repeat and may stop anywhere."""
        trials = paper.trials
        accuracies = {trial: measured[index :: len(trials)] for index, trial in enumerate(trials)}
        return cls(paper, seed, accuracies, checksum(dataset), dataset.notes)

    @property
    def fingerprint(self) -> Hashable:
        return self.paper.name, self.seed, tuple(map(tuple, self.accuracies.values()))

    @property
    def repeats(self) -> int:
        return min(map(len, self.accuracies.values()))

    @property
    def command(self) -> str:
        return f"tnviz reproduce {self.paper.name} --repeats {self.repeats} --seed {self.seed}"

    def agreement(self, other: "Reproduction") -> str:
        """Say how well this run agrees with a stored one on the splits that they share."""
        cells = {cell.trial: cell for table in self.paper.tables[::-1] for cell in table.cells}
        gaps = [
            (abs(mine - theirs), cell)
            for trial, cell in cells.items()
            for mine, theirs in zip(self.accuracies[trial], other.accuracies[trial], strict=False)
        ]
        if not gaps or self.seed != other.seed or self.data_checksum != other.data_checksum:
            return ""
        widest, cell = max(gaps, key=lambda pair: pair[0])
        equal = sum(gap == 0 for gap, _ in gaps)
        text = f"{equal} of {len(gaps)} accuracies equal those of the stored run."
        if widest:
            text += (
                f" The widest gap is {widest:.1f} points, for {cell.row} with {cell.column}. "
                "Processors and libraries round differently, and training can magnify the "
                "difference."
            )
        return text

    def difference_from(self, checksum: str, trial: Trial, measured: Sequence[float]) -> str:
        """Explain why `measured` has another mean than this stored run, or give "" if not.

        `checksum` is that of the data on which it was measured.
        """
        if trial not in self.accuracies:
            return ""
        count = len(self.accuracies[trial])
        mean = f"{Spread.of(self.accuracies[trial]).mean:.1f}"
        causes = []
        if len(measured) < count:
            causes.append(
                f"Those splits are being run again here, and {len(measured)} have finished."
            )
        elif f"{Spread.of(measured).mean:.1f}" == mean:
            return ""
        if checksum != self.data_checksum:
            paper = self.paper
            causes.append(
                f"The stored run used another copy of {paper.set_label}. {paper.stored_note}"
            )
        why = " ".join(causes) or (
            "This computer rounds numbers differently, and training can magnify the difference."
        )
        stored = f"The Papers page stores {mean}% for {trial.features.label}"
        return f"{stored} on these {count} splits. {why}"

    def to_json(self) -> str:
        """Export the run as JSON.

        Returns
        -------
        str
            It has the command, the seed and the checksum of the data. For each cell, it has the
            settings, the published figure, and the accuracy on each split with the mean and sd.
        """
        record = {
            "format": _FORMAT,
            "paper": self.paper.name,
            "command": self.command,
            "seed": self.seed,
            "repeats": self.repeats,
            "data": {"fingerprint": self.data_checksum, "notes": self.notes},
            "cells": [
                {"table": table.title, **self._cell_record(cell)}
                for table in self.paper.tables
                for cell in table.cells
            ],
        }
        return json.dumps(record).replace(' {"table":', '\n{"table":')  # a line for each cell

    @classmethod
    def from_json(cls, text: str) -> "Reproduction":
        record = json.loads(text)
        accuracies = {
            Trial(
                Features(cell["features"], tuple(cell["ranks"])),
                ClassifierSpec(cell["classifier"], cell["dial"]),
                Split(cell["train_share"], cell["by_object"]),
            ): list(map(_unrounded, cell["accuracies"]))
            for cell in record["cells"]
        }
        data = record["data"]
        paper = PAPERS[record["paper"]]
        return cls(paper, record["seed"], accuracies, data["fingerprint"], tuple(data["notes"]))

    def _cell_record(self, cell: Cell) -> dict[str, Any]:
        accuracies = self.accuracies[cell.trial]
        spread = Spread.of(accuracies)
        return {
            "row": cell.row,
            "column": cell.column,
            "published": cell.published,
            "mean": round(spread.mean, _DIGITS),
            "sd": spread.sd and round(spread.sd, _DIGITS),
            **cell.trial.settings,
            "accuracies": [round(accuracy, _DIGITS) for accuracy in accuracies],
        }


def _unrounded(accuracy: float) -> float:
    """Recover the exact share of up to 1,000 test images from a rounded accuracy.

    Without it a stored mean of 89.05 can print as 89.1, and the same splits measured live as 89.0.
    """
    exact = 100 * float(Fraction(accuracy / 100).limit_denominator(1000))
    return exact if round(exact, _DIGITS) == accuracy else accuracy


def stored(name: str) -> Reproduction:
    """Load the full run that ships with tnviz. `make papers` renews it."""
    path = files(__package__) / "stored" / f"{name}.json"
    return Reproduction.from_json(path.read_text(encoding="utf-8"))


def reproduce(
    paper: str, data: Dataset | None = None, *, repeats: int | None = None, seed: int = 0
) -> Reproduction:
    """Measure the tables of one of the two papers, as the command `tnviz reproduce` does.

    Parameters
    ----------
    paper : {"orl", "eth80"}
        The data set of the paper. "orl" is the paper on common and individual features, and "eth80"
        the paper on feature fusion.
    data : Dataset, optional
        A copy of that set. By default it comes from `load_orl` or `load_eth80`.
    repeats : int, optional
        The number of splits, each of which takes about ten seconds. By default it is the paper's
        own: 100 for "orl" and 50 for "eth80".
    seed : int, default 0
        Chooses the splits.

    Returns
    -------
    Reproduction
        `tnviz.plot.paper_table` draws its tables beside the published figures, and
        `tnviz.plot.findings` says which claims hold. A claimed gain needs at least three splits to
        be judged.

    References
    ----------
    Kisil, Calvi, Cichocki and Mandic (2018). Common and Individual Feature Extraction using Tensor
    Decompositions.

    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> figure = tnviz.plot.paper_table(run)  # doctest: +SKIP
    """
    entry = PAPERS[one_of("paper", paper, PAPERS)]
    repeats = whole_number("repeats", entry.repeats if repeats is None else repeats)
    dataset = entry.load(None) if data is None else data
    rows = repeat_trials(dataset, entry.trials, repeats, whole_number("seed", seed, minimum=0), 1)
    return Reproduction.of(entry, dataset, seed, [accuracy for row in rows for accuracy in row])


def report(run: Reproduction) -> str:
    """Write a run as text for a terminal. Its tables are also valid Markdown."""
    paper = run.paper
    lead = (
        f"{paper.citation}, on {paper.set_label}. Test accuracy is in per cent, as mean ± sd over "
        f"{counted(run.repeats, 'split')} from seed {run.seed}. The paper uses {paper.repeats} "
        "splits. Published figures are in brackets."
    )
    parts = [textwrap.fill(" ".join([lead, *run.notes]), _WIDTH)]
    for table in paper.tables:
        parts += [textwrap.fill(f"{table.title}. {table.note}", _WIDTH), table_text(run, table)]
    findings = [
        f"{verdict}: {statement} {evidence}"
        for verdict, statement, evidence in paper.findings(run.accuracies)
    ]
    parts += [
        "Which claims hold. In this list, ± gives the 95% interval of a difference in accuracy.",
        _bullets(findings),
    ]
    parts += ["Our own choices.", _bullets(list(paper.choices))]
    return "\n\n".join(parts)


def table_text(run: Reproduction, table: Table) -> str:
    def text(row: str, column: str) -> str:
        cell = table[row, column]
        measured = Spread.of(run.accuracies[cell.trial]).text(2)
        if table is run.paper.tuned:
            return f"{measured}: {cell.trial.summary}"
        return measured if cell.published is None else f"{measured} ({cell.published:g})"

    rows = [[row, *(text(row, column) for column in table.columns)] for row in table.rows]
    return tabulate(rows, ["Features", *table.columns], "github", disable_numparse=True)


def _bullets(sentences: list[str]) -> str:
    wrapper = textwrap.TextWrapper(_WIDTH, initial_indent="- ", subsequent_indent="  ")
    return "\n".join(map(wrapper.fill, sentences))
