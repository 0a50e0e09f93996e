"""The ranks that a curve of accuracy can vary, and the values to try."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tnviz.experiments.trials import Features
from tnviz.features.catalogue import FEATURES
from tnviz.features.ranks import BASIS_RANK, COMPONENTS, TERMS, TUCKER_RANKS, Rank


@dataclass(frozen=True)
class RankSweep:
    """A series of `steps` that all of `ranks` take together. It stops before fits get slow."""

    label: str
    ranks: tuple[Rank, ...]
    steps: tuple[int, ...]

    def applies_to(self, features: Features) -> bool:
        return self.ranks[0] in FEATURES[features.kind].ranks

    def applied_to(self, features: Features, value: int) -> Features:
        """Give the features with the swept ranks at this value."""
        named = zip(FEATURES[features.kind].ranks, features.ranks, strict=True)
        ranks = tuple(value if rank in self.ranks else own for rank, own in named)
        return replace(features, ranks=ranks)

    def value_in(self, features: Features) -> int | None:
        """Give the swept ranks' value in these features, or None if they have no single one."""
        named = zip(FEATURES[features.kind].ranks, features.ranks, strict=True)
        values = {value for rank, value in named if rank in self.ranks}
        return values.pop() if len(values) == 1 else None

    def values(self, image_shape: Sequence[int], also: int | None = None) -> list[int]:
        """List the steps, and one more value if it is given, as far as the images allow."""
        limit = min(rank.limit(image_shape) for rank in self.ranks)
        values = (*self.steps, also) if also else self.steps
        return sorted({min(value, limit) for value in values})


SWEEPS = {
    "terms": RankSweep(TERMS.label, (TERMS,), (1, 2, 3, 5, 8, 12, 20)),
    "rank": RankSweep(BASIS_RANK.label, (BASIS_RANK,), (1, 2, 3, 5, 8, 12, 20)),
    "sides": RankSweep("Height and width ranks", TUCKER_RANKS[:2], (1, 2, 3, 4, 6, 8, 12, 16)),
    "colour": RankSweep("Third rank R₃", TUCKER_RANKS[2:], (1, 2, 3, 5, 7, 9, 12)),
    "components": RankSweep(COMPONENTS.label, (COMPONENTS,), (1, 2, 5, 10, 20, 40, 80, 160)),
}


def sweeps_for(features: Sequence[Features], image_shape: Sequence[int]) -> dict[str, RankSweep]:
    """Find the sweeps that change any of the features, in the features' order."""
    return {
        name: sweep
        for row in features
        for name, sweep in SWEEPS.items()
        if sweep.applies_to(row) and len(sweep.values(image_shape)) > 1
    }
