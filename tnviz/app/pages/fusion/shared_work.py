"""The work that the figures and files of /fusion share, and the figures that are drawn from it."""

from collections.abc import Sequence

from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.shared_trials import prepared
from tnviz.data.dataset import Dataset
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.plot import datasets, fusion
from tnviz.plot.spec.figure import Figure

summed = cached(fusion.summed)
_previews = cached(datasets.previews)


@cached
def fitted(dataset: Dataset, ranks: tuple[int, ...]) -> SumOfNetworks:
    return SumOfNetworks(ranks).fit(prepared(dataset, "sum"))


def image_networks(dataset: Dataset, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    return fusion.summands_figure(summed(dataset, images, ranks))


def fused_core(dataset: Dataset, images: Sequence[int], ranks: Sequence[int], block: int) -> Figure:
    return fusion.core_figure(summed(dataset, images, ranks), block)


def fused_factors(dataset: Dataset, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    return fusion.factors_figure(summed(dataset, images, ranks))


def scatter(model: SumOfNetworks, dataset: Dataset, axes: int, marked: int) -> Figure:
    return fusion.scatter_figure(model, dataset, axes, marked, _previews)
