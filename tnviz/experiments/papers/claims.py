"""Statements about a paper, each judged from measured accuracies."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tnviz.experiments.papers.tables import Accuracies, Cell
from tnviz.experiments.summary import Gain, Spread, t_margin

NEAR = 1.0  # percentage points


class Verdict(StrEnum):
    HOLDS = "Holds"
    IN_PART = "Holds in part"
    UNCLEAR = "Too close to call"
    UNTESTED = "Too few splits"
    FAILS = "Does not hold"


class Finding(NamedTuple):
    verdict: Verdict
    statement: str
    evidence: str


@dataclass(frozen=True)
class Reproduces:
    """The claim that no cell's mean is more than `NEAR` from the published figure.

    With `or_more`, a mean above the published figure counts as reaching it.
    """

    statement: str
    cells: tuple[Cell, ...]
    remark: str = ""
    or_more: bool = False

    def judge(self, accuracies: Accuracies) -> Finding:
        means = {cell: Spread.of(accuracies[cell.trial]).mean for cell in self.cells}
        shortfalls = {cell: (cell.published or 0) - mean for cell, mean in means.items()}
        gaps = {cell: gap if self.or_more else abs(gap) for cell, gap in shortfalls.items()}
        worst = max(gaps, key=gaps.__getitem__)
        evidence = (
            f"{sum(gap <= NEAR for gap in gaps.values())} of {len(gaps)} cells are "
            f"{'higher or ' if self.or_more else ''}within {NEAR:g} point. The worst is "
            f"{worst.row} with {worst.column}: {means[worst]:.1f} measured, "
            f"{worst.published:g} published."
        )
        verdicts = {_judge_gap(gap, accuracies[cell.trial]) for cell, gap in gaps.items()}
        return Finding(_overall(verdicts), self.statement, f"{evidence} {self.remark}".strip())


@dataclass(frozen=True)
class Beats:
    """The claim that each pair's first cell beats the second, by more than the 95% interval."""

    statement: str
    pairs: tuple[tuple[Cell, Cell], ...]
    remark: str = ""

    def judge(self, accuracies: Accuracies) -> Finding:
        verdicts = set()
        parts = []
        for ours, theirs in self.pairs:
            scores = accuracies[ours.trial], accuracies[theirs.trial]
            gain = Gain.of(*scores, ours.trial.split)
            verdicts.add(_judge_gain(gain))
            mine, other = (Spread.of(series[: gain.count]).mean for series in scores)
            parts.append(f"{ours.column}: {mine:.1f} against {other:.1f} ({gain.text()}).")
        return Finding(_overall(verdicts), self.statement, " ".join([*parts, self.remark]).strip())


def _judge_gap(gap: float, accuracies: Sequence[float]) -> Verdict:
    """Judge a cell's gap. It fails only if more splits of the set would hardly close the gap."""
    if len(accuracies) < 2:
        return Verdict.UNTESTED
    if gap <= NEAR:
        return Verdict.HOLDS
    margin = t_margin(accuracies)
    return Verdict.FAILS if margin is not None and gap - margin > NEAR else Verdict.UNCLEAR


def _judge_gain(gain: Gain) -> Verdict:
    if gain.is_clear:
        return Verdict.HOLDS if gain.mean > 0 else Verdict.FAILS
    return Verdict.UNTESTED if gain.margin is None else Verdict.UNCLEAR


def _overall(verdicts: set[Verdict]) -> Verdict:
    if len(verdicts) == 1:
        return verdicts.pop()
    if Verdict.HOLDS in verdicts:
        return Verdict.IN_PART
    return Verdict.FAILS if Verdict.FAILS in verdicts else Verdict.UNCLEAR
