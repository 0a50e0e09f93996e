"""The kinds of features and their ranks. The app offers whatever is listed here."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from tnviz._support.types import Floats
from tnviz.features.base import SampleTransformer
from tnviz.features.baselines import CentredSamples, FlatSamples, PrincipalComponents
from tnviz.features.common_individual import CommonIndividual
from tnviz.features.common_parts import METHODS
from tnviz.features.ranks import BASIS_RANK, COMPONENTS, TERMS, TUCKER_RANKS, Rank, mode_ranks
from tnviz.features.sample_networks import SampleSpectra
from tnviz.features.stacking import TensorStacking
from tnviz.features.sum_of_networks import SumOfNetworks


@dataclass(frozen=True)
class FeatureKind:
    """A kind of features: its ranks, and how to build its transformer.

    Attributes:
        method: kinds that name the same method share one fit, and one colour.
        build: makes the transformer from one value for each of `ranks`, and a seed.
        prepare: work on each image alone that all splits and ranks can share. A selection of
            its result goes to `fit` in place of the images.
        output: which of the method's outputs this is, if it has several.
        is_remainder: whether the features are what is left after subtracting a common part.
    """

    label: str
    method: str
    ranks: tuple[Rank, ...]
    build: Callable[[Sequence[int], int], SampleTransformer]
    prepare: Callable[[Floats], Any] | None = None
    output: str | None = None
    is_remainder: bool = False

    def ranks_for(self, order: int) -> tuple[Rank, ...]:
        """Give its ranks for samples of this order. `ranks` are those for images."""
        return mode_ranks(order) if self.ranks == TUCKER_RANKS else self.ranks

    def view_of(self, fitted: SampleTransformer) -> SampleTransformer:
        """Give the method's fitted transformer, set to give this kind's output."""
        return copy(fitted).set_params(output=self.output) if self.output else fitted


def _common_individual(method: str, ranks: Sequence[int], seed: int) -> CommonIndividual:
    return CommonIndividual(method, *ranks, random_state=seed)  # type: ignore[arg-type, misc]


def _parts(name: str) -> dict[str, FeatureKind]:
    method = METHODS[name]
    ranks = (TERMS, BASIS_RANK) if method.has_rank else (TERMS,)
    kind = FeatureKind("", name, ranks, partial(_common_individual, name))
    return {
        name: replace(kind, label=f"{method.label} individual", is_remainder=True),
        f"{name}-common": replace(kind, label=f"{method.label} common", output="common"),
        f"{name}-weights": replace(kind, label=f"{method.label} weights", output="weights"),
    }


BASELINE = "raw"
FLAT = "flat"  # the baseline, on any tensor but the pixels
FEATURES = {
    BASELINE: FeatureKind("Raw pixels", BASELINE, (), lambda *_: FlatSamples()),
    "centred": FeatureKind(
        "Minus the mean", "centred", (), lambda *_: CentredSamples(), is_remainder=True
    ),
    "pca": FeatureKind("PCA", "pca", (COMPONENTS,), lambda ranks, _: PrincipalComponents(*ranks)),
    **{key: kind for name in METHODS for key, kind in _parts(name).items()},
    "sum": FeatureKind(
        "Sum of networks",
        "sum",
        TUCKER_RANKS,
        lambda ranks, _: SumOfNetworks(ranks),
        prepare=SampleSpectra.of,
    ),
    "stacking": FeatureKind(
        "Tensor stacking", "stacking", TUCKER_RANKS, lambda ranks, _: TensorStacking(ranks)
    ),
}
