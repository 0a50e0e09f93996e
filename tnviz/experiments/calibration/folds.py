"""Deals samples into the folds of a cross-validation."""

from typing import NamedTuple

import numpy as np

from tnviz._support.types import Indices
from tnviz._support.wording import counted

SPLITS = ("shuffled", "contiguous")


class Folds(NamedTuple):
    """How to deal samples.

    Attributes:
        groups: a code for each sample. Those that share one stay in one fold.
        grouped_by: the groups' name, or "" if each sample is a group of its own.
    """

    wanted: int
    split: str
    groups: Indices
    grouped_by: str
    seed: int

    def deal(self, members: Indices) -> list[Indices]:
        """Split these samples into folds. There are fewer than wanted if there are fewer groups."""
        codes = self.groups[members]
        order = np.array(list(dict.fromkeys(codes.tolist())))
        if self.split == "shuffled":
            order = np.random.default_rng(self.seed).permutation(order)
        parts = np.array_split(order, min(self.wanted, len(order)))
        return [members[np.isin(codes, part)] for part in parts]

    def describe(self, members: Indices) -> str:
        """Name the folds, as in "5 shuffled folds" or "leaving out one batch at a time"."""
        count = len(self.deal(members))
        if count == len(np.unique(self.groups[members])):
            return f"leaving out one {self.grouped_by or 'sample'} at a time"
        text = counted(count, f"{self.split} fold")
        return (
            f"{text} that keep the samples of each {self.grouped_by} together"
            if self.grouped_by
            else text
        )
