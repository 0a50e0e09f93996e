"""Statements about a paper, each judged from measured accuracies."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tnviz.experiments.papers.tables import Accuracies, Cell
from tnviz.experiments.summary import Gain, Spread, t_margin

NEAR = 1.0  # percentage points


class Verdict(StrEnum):
    """What the measurements say about a claim. Each verdict is also a string.

    Attributes
    ----------
    HOLDS
        Every part of the claim holds.
    IN_PART
        Some of its parts hold, but not all.
    UNCLEAR
        The difference is too close to call.
    UNTESTED
        There are too few splits to judge.
    FAILS
        No part holds, and at least one clearly does not.

    Examples
    --------
    >>> print(tnviz.Verdict.UNCLEAR)
    Too close to call
    """

    HOLDS = "Holds"
    IN_PART = "Holds in part"
    UNCLEAR = "Too close to call"
    UNTESTED = "Too few splits"
    FAILS = "Does not hold"


class Finding(NamedTuple):
    """A claim about a paper, with the verdict on it.

    Attributes
    ----------
    verdict : Verdict
        What the measurements say.
    statement : str
        The claim.
    evidence : str
        The measured figures, in words.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> finding = run.paper.findings(run.accuracies)[0]  # doctest: +SKIP
    >>> finding.statement  # doctest: +SKIP
    'With the SVM, QD and cKNN classifiers, LL1 features reach the published accuracies.'
    """

    verdict: Verdict
    statement: str
    evidence: str


@dataclass(frozen=True)
class Reproduces:
    """The claim that the measured accuracies match the published ones.

    It holds for a cell whose mean is within 1 point of the published figure. It fails if the mean
    misses by more than 1 point plus its own 95% margin. Otherwise it is too close to call. One
    split gives no verdict.

    Attributes
    ----------
    statement : str
        The claim in words.
    cells : tuple of Cell
        The cells that it is about.
    remark : str
        A comment that is added to the evidence.
    or_more : bool
        Whether a mean above the published figure also counts as a match.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> isinstance(run.paper.claims[0], tnviz.Reproduces)  # doctest: +SKIP
    True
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
            f"{'above or ' if self.or_more else ''}within {NEAR:g} point of the published figure. "
            f"The worst cell is {worst.row} with {worst.column}: {means[worst]:.1f} measured, "
            f"{worst.published:g} published."
        )
        verdicts = {_judge_gap(gap, accuracies[cell.trial]) for cell, gap in gaps.items()}
        return Finding(_overall(verdicts), self.statement, f"{evidence} {self.remark}".strip())


@dataclass(frozen=True)
class Beats:
    """The claim that some features are more accurate than others.

    It holds for a pair of cells if the 95% interval of their `Gain` lies above zero, and fails if
    it lies below. Otherwise it is too close to call. Without an interval there is no verdict.

    Attributes
    ----------
    statement : str
        The claim in words.
    pairs : tuple of (Cell, Cell)
        The first cell of each pair is claimed to beat the second.
    remark : str
        A comment that is added to the evidence.

    Examples
    --------
    >>> faces = tnviz.load_orl()
    >>> run = tnviz.reproduce("orl", faces, repeats=3)  # doctest: +SKIP
    >>> isinstance(run.paper.claims[-1], tnviz.Beats)  # doctest: +SKIP
    True
    """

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
