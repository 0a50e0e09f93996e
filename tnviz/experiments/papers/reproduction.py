"""A run of a paper's trials, and its form as JSON."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.resources import files
from typing import Any

from tnviz.checks import one_of, whole_number
from tnviz.data.dataset import Dataset
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.papers.paper import Paper
from tnviz.experiments.papers.tables import Accuracies, Cell
from tnviz.experiments.repeats import repeat_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Spread
from tnviz.experiments.trials import Features, Trial

_FORMAT = 1
_DIGITS = 4


@dataclass(frozen=True)
class Reproduction:
    """`data_fingerprint` and `notes` are those of the data set that it ran on."""

    paper: Paper
    seed: int
    accuracies: Accuracies
    data_fingerprint: str
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, paper: Paper, dataset: Dataset, seed: int, measured: Sequence[float]
    ) -> "Reproduction":
        """`measured` runs through `paper.trials` once for each repeat, and may stop anywhere."""
        trials = paper.trials
        accuracies = {trial: measured[at :: len(trials)] for at, trial in enumerate(trials)}
        return cls(paper, seed, accuracies, dataset.fingerprint, dataset.notes)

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
        """A sentence on the splits that this run shares with a stored one, if it shares any."""
        gaps = [
            (abs(mine - theirs), cell)
            for trial, cell in {
                c.trial: c for t in self.paper.tables[::-1] for c in t.cells
            }.items()
            for mine, theirs in zip(self.accuracies[trial], other.accuracies[trial], strict=False)
        ]
        if not gaps or (self.seed, self.data_fingerprint) != (other.seed, other.data_fingerprint):
            return ""
        widest, cell = max(gaps, key=lambda pair: pair[0])
        equal = sum(gap == 0 for gap, _ in gaps)
        text = f"Equal to the stored run: {equal} of {len(gaps)} accuracies."
        if widest:
            text += (
                f" The widest gap is {widest:.1f} points, for {cell.row} with {cell.column}: "
                "another processor or library rounds differently, which training can magnify."
            )
        return text

    def difference_from(self, dataset: Dataset, trial: Trial, measured: Sequence[float]) -> str:
        """Why a trial's accuracies so far give another figure than this stored run, if they do."""
        if trial not in self.accuracies:
            return ""
        count, mean = len(self.accuracies[trial]), f"{Spread.of(self.accuracies[trial]).mean:.1f}"
        causes = []
        if len(measured) < count:
            causes.append(f"Here they are measured again, and {len(measured)} have finished.")
        elif f"{Spread.of(measured).mean:.1f}" == mean:
            return ""
        if dataset.fingerprint != self.data_fingerprint:
            causes.append(f"That run used another copy of {dataset.name}. {self.paper.stored_note}")
        why = " ".join(causes) or "This computer rounds differently, which training can magnify."
        stored = f"The Papers page stores {mean}% for {trial.features.label}"
        return f"{stored} on these {count} splits. {why}"

    def to_json(self) -> str:
        record = {
            "format": _FORMAT,
            "paper": self.paper.name,
            "command": self.command,
            "seed": self.seed,
            "repeats": self.repeats,
            "data": {"fingerprint": self.data_fingerprint, "notes": self.notes},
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
        trial, spread = cell.trial, Spread.of(self.accuracies[cell.trial])
        return {
            "row": cell.row,
            "column": cell.column,
            "published": cell.published,
            "mean": round(spread.mean, _DIGITS),
            "sd": spread.sd and round(spread.sd, _DIGITS),
            **trial.settings,
            "accuracies": [round(each, _DIGITS) for each in self.accuracies[trial]],
        }


def _unrounded(accuracy: float) -> float:
    """The share of up to 1,000 test images that it was rounded from.

    Without it a stored mean of 89.05 can print as 89.1, and the same splits measured live as 89.0.
    """
    exact = 100 * float(Fraction(accuracy / 100).limit_denominator(1000))
    return exact if round(exact, _DIGITS) == accuracy else accuracy


@cache
def stored(name: str) -> Reproduction:
    """The full run that ships with tnviz. `make papers` renews it."""
    path = files(__package__) / "stored" / f"{name}.json"
    return Reproduction.from_json(path.read_text(encoding="utf-8"))


def reproduce(
    paper: str, data: Dataset | None = None, *, repeats: int | None = None, seed: int = 0
) -> Reproduction:
    """Measure the tables of the paper that used "orl" or "eth80", as `tnviz reproduce` does.

    `data` is a copy of that set. A full run has 100 or 50 `repeats` of about ten seconds each.
    """
    entry = PAPERS[one_of("paper", paper, PAPERS)]
    repeats = whole_number("repeats", entry.repeats if repeats is None else repeats)
    dataset = entry.load(None) if data is None else data
    rows = repeat_trials(dataset, entry.trials, repeats, whole_number("seed", seed, least=0), 1)
    return Reproduction.of(entry, dataset, seed, [accuracy for row in rows for accuracy in row])
