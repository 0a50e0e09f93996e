"""The classifiers of both papers, and two stronger ones. The app offers all that are here.

Each is set up in the same way for raw pixels as for any other features.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tnviz.experiments import estimators
from tnviz.experiments.estimators import (
    KernelSVC,
    RootSpreadScaler,
    TinyValueScaler,
    TotalVarianceScaler,
)

_MAX_KERNEL_SAMPLES = 10_000  # a kernel matrix of so many samples takes 800 MB
_QD_COMPONENTS = 40
_LDA_COMPONENTS = 300  # enough to keep all of ORL's 280 training images


class Hyperparameter(NamedTuple):
    """A classifier's one adjustable setting. `name` is also its link parameter."""

    name: str
    label: str
    meaning: str
    default: float
    values: tuple[float, ...]
    maximum: float = math.inf


GAMMA = Hyperparameter(
    "gamma",
    "Kernel sharpness γ",
    "A larger kernel parameter γ gives less weight to distant samples.",
    1,
    (0.5, 1, 2, 4),
)
_SHRINKING = (
    "Choose how far the within-class covariance is shrunk towards a multiple of the identity."
)
SHRINKAGE = Hyperparameter("shrinkage", "Shrinkage", _SHRINKING, 0.3, (0.1, 0.3, 0.5, 0.7, 0.9), 1)


class BuildOptions(NamedTuple):
    """The training features' shape, a seed, and the value of the hyperparameter."""

    shape: tuple[int, ...]
    seed: int
    hyperparameter: float | None


@dataclass(frozen=True)
class Classifier:
    """A kind of classifier: how to build it, and what training data it needs.

    Attributes:
        min_samples: the fewest training samples it can work with.
        min_per_class: the same within each class.
        max_samples: the most that it is given, if its memory grows with their square.
        metric: the distance by which an explanation finds neighbours.
    """

    label: str
    description: str
    build: Callable[[BuildOptions], BaseEstimator]
    min_samples: int = 2
    min_per_class: int = 1
    max_samples: int | None = None
    metric: str = "euclidean"
    hyperparameter: Hyperparameter | None = None


@dataclass(frozen=True)
class ClassifierSpec:
    """The classifier of a `Trial`.

    Attributes
    ----------
    kind : str
        Its name, as `tnviz.evaluate` takes it for `classifier`.
    hyperparameter : float or None
        The `dial` of `tnviz.evaluate`, or None for the default.
    label : str
        Its name in figures.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, "sum", (3, 3), classifier="1-nn", repeats=3)
    >>> result.trial.classifier.kind, result.trial.classifier.label
    ('1-nn', 'Nearest neighbour')
    """

    kind: str
    hyperparameter: float | None = None

    @property
    def label(self) -> str:
        entry = CLASSIFIERS[self.kind]
        if entry.hyperparameter is None or self.hyperparameter is None:
            return entry.label
        symbol = entry.hyperparameter.label.split()[-1].lower()
        return f"{entry.label}, {symbol} = {self.hyperparameter:g}"

    def build(self, shape: tuple[int, ...], seed: int) -> BaseEstimator:
        """Make the untrained estimator, for training features of this shape."""
        entry = CLASSIFIERS[self.kind]
        value = self.hyperparameter
        if value is None and entry.hyperparameter:
            value = entry.hyperparameter.default
        return entry.build(BuildOptions(shape, seed, value))


def _scaled_svm(kernel: str, options: BuildOptions) -> BaseEstimator:
    return make_pipeline(TotalVarianceScaler(), KernelSVC(kernel, 100, options.hyperparameter))


def _laplacian_svm(options: BuildOptions) -> BaseEstimator:
    return make_pipeline(RootSpreadScaler(), KernelSVC("laplacian", 10, options.hyperparameter))


def _neighbours(label: str, description: str, count: int, metric: str) -> Classifier:
    votes = estimators.votes_with_ties_to_the_nearest
    build = partial(KNeighborsClassifier, count, weights=votes, metric=metric, algorithm="brute")
    return Classifier(label, description, lambda _: build(), min_samples=count, metric=metric)


def _quadratic(options: BuildOptions) -> BaseEstimator:
    discriminant = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.5, tol=0)
    return _after_pca(_QD_COMPONENTS, options, discriminant)


def _discriminant_neighbour(options: BuildOptions) -> BaseEstimator:
    discriminant = LinearDiscriminantAnalysis(solver="eigen", shrinkage=options.hyperparameter)
    neighbour = KNeighborsClassifier(1, metric="cosine", algorithm="brute")
    return _after_pca(_LDA_COMPONENTS, options, discriminant, neighbour)


def _after_pca(components: int, options: BuildOptions, *steps: BaseEstimator) -> BaseEstimator:
    pca = PCA(min(components, *options.shape), random_state=options.seed)
    return make_pipeline(TotalVarianceScaler(), pca, *steps)


def _perceptron(options: BuildOptions) -> BaseEstimator:
    net = MLPClassifier((50, 50), random_state=options.seed)
    # The net's initial weights expect a variance near 1 in each input.
    return make_pipeline(TotalVarianceScaler(), _times(options.shape[1] ** 0.5), net)


def _unscaled_perceptron(options: BuildOptions) -> BaseEstimator:
    return make_pipeline(_times(255), MLPClassifier(100, max_iter=60, random_state=options.seed))


def _forest(options: BuildOptions) -> BaseEstimator:
    return make_pipeline(TinyValueScaler(), RandomForestClassifier(10, random_state=options.seed))


def _times(factor: float) -> BaseEstimator:
    return FunctionTransformer(partial(operator.mul, factor))


_svm = partial(Classifier, max_samples=_MAX_KERNEL_SAMPLES)
CLASSIFIERS = {
    "linear-svm": _svm(
        "Linear SVM",
        "This SVM has C = 100. The features are centred, and scaled to a total variance of 1.",
        partial(_scaled_svm, "linear"),
    ),
    "rbf-svm": _svm(
        "RBF SVM",
        "This SVM has C = 100. The spread of the training features sets the kernel's width.",
        partial(_scaled_svm, "rbf"),
        hyperparameter=GAMMA,
    ),
    "fixed-rbf-svm": _svm(
        "RBF SVM, fixed width",
        "This SVM reproduces Calvi et al. (2018), with C = 100 and kernel parameter γ = 1 / "
        "number of features. On the ETH-80 images, this γ works badly with raw pixels. For a "
        'fairer comparison, choose "RBF SVM".',
        lambda _: KernelSVC("rbf", 100),
    ),
    "laplacian-svm": _svm(
        "Laplacian SVM",
        "This SVM has C = 10 and uses city-block distances. Each feature is divided by the square "
        "root of its spread. Training on thousands of flattened samples takes a few seconds.",
        _laplacian_svm,
        hyperparameter=GAMMA,
    ),
    "1-nn": _neighbours("Nearest neighbour", "The nearest sample decides.", 1, "euclidean"),
    "3-nn": _neighbours(
        "3 neighbours", "The three closest training samples vote on the class.", 3, "euclidean"
    ),
    "cosine-10-nn": _neighbours(
        "10 cosine neighbours",
        "The ten training samples that are closest in cosine distance vote on the class.",
        10,
        "cosine",
    ),
    "qd": Classifier(
        "Quadratic discriminant",
        f"One Gaussian is fitted to each class, on up to {_QD_COMPONENTS} principal components. "
        "The covariance shrinkage is 0.5.",
        _quadratic,
        min_per_class=2,
    ),
    "lda-cosine": Classifier(
        "LDA + cosine neighbour",
        f"Linear discriminant analysis is applied to at most {_LDA_COMPONENTS} principal "
        "components. The closest training sample, by cosine distance, then gives the class.",
        _discriminant_neighbour,
        min_per_class=2,
        metric="cosine",
        hyperparameter=SHRINKAGE,
    ),
    "mlp": Classifier(
        "Neural net",
        "This net has two hidden layers of 50 units. It trains on centred and scaled features for "
        "up to 200 epochs.",
        _perceptron,
    ),
    "unscaled-mlp": Classifier(
        "Neural net, unscaled",
        "This net has 100 hidden units, and trains for 60 epochs on grey levels of 0 to 255. Like "
        'the "NN" of Kisil et al. (2018), it fails on uncentred inputs. For a fairer comparison, '
        'choose "Neural net".',
        _unscaled_perceptron,
    ),
    "forest": Classifier(
        "Random forest",
        "Ten fully grown trees.",
        _forest,
    ),
}
