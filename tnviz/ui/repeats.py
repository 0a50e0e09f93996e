"""Repeated trials that a page fills in across reruns, and that visitors share."""

import warnings
from dataclasses import dataclass, replace
from itertools import takewhile

from tnviz.data.dataset import Dataset
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Outcome, evaluate, fit_features
from tnviz.features.base import ImageTransformer
from tnviz.ui.caching import cached
from tnviz.ui.shared_work import prepared

# Both are expected: the neural net has a stated number of epochs, and a class may have one image.
warnings.filterwarnings("ignore", "Stochastic Optimizer: Maximum iterations")
warnings.filterwarnings("ignore", "The number of unique classes is greater")


@dataclass(frozen=True)
class Series:
    """The repeats of one setting. `split` is that of the first."""

    dataset: Dataset
    features: Features
    classifier: str
    split: Split

    def finished(self, most: int) -> list[Outcome]:
        """The outcomes of the first repeats, as far as anyone has run them."""
        known = _known(self.dataset, self.features, self.classifier, self.split)
        return [known[repeat] for repeat in takewhile(known.__contains__, range(most))]

    def run(self, repeat: int) -> None:
        known = _known(self.dataset, self.features, self.classifier, self.split)
        if repeat not in known:
            split = replace(self.split, repeat=repeat)
            known[repeat] = _outcome(self.dataset, self.features, self.classifier, split)


# A cached function cannot be asked what it holds without running it, so finished work is listed.
@cached(200)
def _known(
    dataset: Dataset, features: Features, classifier: str, split: Split
) -> dict[int, Outcome]:
    return {}


# Cached so that visitors who ask at the same moment wait for one computation.
@cached(16)
def _outcome(dataset: Dataset, features: Features, classifier: str, split: Split) -> Outcome:
    return evaluate(dataset, _fitted(dataset, features, split), classifier, split)


@cached(50)
def _fitted(dataset: Dataset, features: Features, split: Split) -> ImageTransformer:
    return fit_features(dataset, features, split, prepared(dataset, features.kind))
