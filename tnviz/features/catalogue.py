"""The kinds of features and their ranks. The app offers whatever is listed here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tnviz.checks import Floats
from tnviz.features.base import ImageTransformer
from tnviz.features.common_individual import CommonIndividual
from tnviz.features.common_parts import METHODS
from tnviz.features.image_networks import ImageSpectra
from tnviz.features.pixels import RawPixels
from tnviz.features.ranks import BASIS_RANK, TERMS, TUCKER_RANKS, Rank
from tnviz.features.stacking import TensorStacking
from tnviz.features.sum_of_networks import SumOfNetworks


@dataclass(frozen=True)
class FeatureKind:
    """
    Attributes:
        build: makes the transformer from one value for each of `ranks`, and a seed.
        prepare: work on each image alone that all splits and ranks can share. A selection of
            its result goes to `fit` in place of the images.
    """

    label: str
    ranks: tuple[Rank, ...]
    build: Callable[[Sequence[int], int], ImageTransformer]
    prepare: Callable[[Floats], Any] | None = None


def _individual_part(method: str, ranks: Sequence[int], seed: int) -> CommonIndividual:
    return CommonIndividual(method, *ranks, random_state=seed)  # type: ignore[arg-type, misc]


BASELINE = "raw"
FEATURES = {
    BASELINE: FeatureKind("Raw pixels", (), lambda _ranks, _seed: RawPixels()),
    **{
        name: FeatureKind(
            f"{method.label} individual",
            (TERMS, BASIS_RANK) if method.has_rank else (TERMS,),
            partial(_individual_part, name),
        )
        for name, method in METHODS.items()
    },
    "sum": FeatureKind(
        "Sum of networks", TUCKER_RANKS, lambda ranks, _seed: SumOfNetworks(ranks), ImageSpectra.of
    ),
    "stacking": FeatureKind(
        "Tensor stacking", TUCKER_RANKS, lambda ranks, _seed: TensorStacking(ranks)
    ),
}
