"""The work that the figures and files of /fusion share, and the figures that are drawn from it."""

from collections.abc import Sequence

from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.shared_trials import prepared
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.features.sum_of_networks import SumOfNetworks
from tnviz.plot import datasets, fused_features, fusion
from tnviz.plot.spec.figure import Figure

summed = cached(fusion.summed)
_previews = cached(datasets.previews)


@cached
def fitted(dataset: Samples, ranks: tuple[int, ...]) -> SumOfNetworks:
    samples = prepared(dataset, "sum") if isinstance(dataset, Dataset) else dataset
    return SumOfNetworks(ranks).fit(samples)


def image_networks(dataset: Samples, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    return fusion.summands_figure(summed(dataset, images, ranks))


def fused_core(dataset: Samples, images: Sequence[int], ranks: Sequence[int], block: int) -> Figure:
    return fusion.core_figure(summed(dataset, images, ranks), block)


def fused_factors(dataset: Samples, images: Sequence[int], ranks: Sequence[int]) -> Figure:
    return fusion.factors_figure(summed(dataset, images, ranks))


def scatter(model: SumOfNetworks, dataset: Samples, axes: int, marked: int) -> Figure:
    return fused_features.scatter_figure(model, dataset, axes, marked, _previews)
