"""The ranks that a curve of accuracy can vary, and the values to try."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tnviz.data.samples import Samples
from tnviz.experiments.trials import Features, named_ranks
from tnviz.features.ranks import BASIS_RANK, COMPONENTS, TERMS, TUCKER_RANKS, Rank, mode_ranks
from tnviz.features.tensors import MEASURED, suited_rank, tensor_shape
from tnviz.io.limits import MAX_ORDER


@dataclass(frozen=True)
class RankSweep:
    """A series of `steps` that all of `ranks` take together. It stops before fits get slow."""

    label: str
    ranks: tuple[Rank, ...]
    steps: tuple[int, ...]

    def applies_to(self, features: Features) -> bool:
        return self.ranks[0] in named_ranks(features)

    def applied_to(self, features: Features, value: int) -> Features:
        """Give the features with the swept ranks at this value."""
        named = named_ranks(features).items()
        ranks = tuple(value if rank in self.ranks else own for rank, own in named)
        return replace(features, ranks=ranks)

    def value_in(self, features: Features) -> int | None:
        """Give the swept ranks' value in these features, or None if they have no single one."""
        named = named_ranks(features).items()
        values = {value for rank, value in named if rank in self.ranks}
        return values.pop() if len(values) == 1 else None

    def values(self, sample_shape: Sequence[int], also: int | None = None) -> list[int]:
        """List the steps, and one more value if it is given, as far as the samples allow."""
        limit = min(rank.limit(sample_shape) for rank in self.ranks)
        values = (*self.steps, also) if also else self.steps
        return sorted({min(value, limit) for value in values})


_MODE_STEPS = (1, 2, 3, 4, 6, 8, 12, 16)
_OF_IMAGES = ("sides", "colour")
_OF_EACH_MODE = {
    rank.name: RankSweep(rank.label, (rank,), _MODE_STEPS) for rank in mode_ranks(MAX_ORDER - 1)
}
SWEEPS = {
    "terms": RankSweep(TERMS.label, (TERMS,), (1, 2, 3, 5, 8, 12, 20)),
    "rank": RankSweep(BASIS_RANK.label, (BASIS_RANK,), (1, 2, 3, 5, 8, 12, 20)),
    "sides": RankSweep("Height and width ranks", TUCKER_RANKS[:2], _MODE_STEPS),
    "colour": RankSweep("Third rank R₃", TUCKER_RANKS[2:], (1, 2, 3, 5, 7, 9, 12)),
    "components": RankSweep(COMPONENTS.label, (COMPONENTS,), (1, 2, 5, 10, 20, 40, 80, 160)),
    **_OF_EACH_MODE,
}


def sweeps_for(features: Sequence[Features], samples: Samples) -> dict[str, RankSweep]:
    """Find the sweeps that change any of the features, in the features' order.

    An image's height and width ranks move together. Another sample's modes each have a sweep.
    """
    tensor = features[0].tensor
    shape = tensor_shape(samples, tensor)
    sweeps = {}
    for row in features:
        for name, sweep in SWEEPS.items():
            is_offered = name not in (_OF_IMAGES if tensor == MEASURED else _OF_EACH_MODE)
            if is_offered and sweep.applies_to(row) and len(sweep.values(shape)) > 1:
                sweeps[name] = sweep
    for name in sweeps.keys() & _OF_EACH_MODE:
        (rank,) = sweeps[name].ranks
        sweeps[name] = replace(sweeps[name], label=suited_rank(rank, samples, tensor).label)
    return sweeps
