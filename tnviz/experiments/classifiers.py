"""The classifiers of both papers. The app offers whatever is listed here.

Each has one fixed setting, the same for raw pixels as for any other features.
"""

from collections.abc import Callable
from dataclasses import dataclass

from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from tnviz.experiments.estimators import KernelSVC, TotalVarianceScaler

_QD_COMPONENTS = 40


@dataclass(frozen=True)
class Classifier:
    """
    Attributes:
        build: makes the estimator from the training features' shape and a seed.
        least_images: the fewest training images it can work with.
        least_per_class: the same within each class.
    """

    label: str
    description: str
    build: Callable[[tuple[int, ...], int], BaseEstimator]
    least_images: int = 2
    least_per_class: int = 1


def _scaled_svm(kernel: str) -> Callable[[tuple[int, ...], int], BaseEstimator]:
    return lambda *_: make_pipeline(TotalVarianceScaler(), KernelSVC(kernel, C=100, gamma=1.0))


def _neighbours(label: str, description: str, count: int, metric: str) -> Classifier:
    return Classifier(
        label,
        description,
        lambda *_: KNeighborsClassifier(count, metric=metric, algorithm="brute"),
        least_images=count,
    )


def _quadratic(shape: tuple[int, ...], seed: int) -> BaseEstimator:
    return make_pipeline(
        TotalVarianceScaler(),
        PCA(min(_QD_COMPONENTS, *shape), random_state=seed),
        QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=0.5, tol=0),
    )


def _perceptron(shape: tuple[int, ...], seed: int) -> BaseEstimator:
    return make_pipeline(
        TotalVarianceScaler(),
        # Its initial weights expect a variance near 1 in each input.
        FunctionTransformer(lambda features: features * shape[1] ** 0.5),
        MLPClassifier((50, 50), random_state=seed),
    )


CLASSIFIERS = {
    "linear-svm": Classifier(
        "Linear SVM",
        "C = 100, on features centred and scaled to a total variance of 1.",
        _scaled_svm("linear"),
    ),
    "rbf-svm": Classifier(
        "RBF SVM",
        "C = 100, with the kernel's width set by the spread of the training features.",
        _scaled_svm("rbf"),
    ),
    "fixed-rbf-svm": Classifier(
        "RBF SVM, fixed width",
        "C = 100 and γ = 1 / number of features, which reproduces Calvi et al. (2018). "
        "On ETH-80 that width handicaps raw pixels: RBF SVM is the fairer contest.",
        lambda *_: KernelSVC("rbf", C=100),
    ),
    "1-nn": _neighbours("Nearest neighbour", "The closest training image decides.", 1, "euclidean"),
    "3-nn": _neighbours("3 neighbours", "The three closest training images vote.", 3, "euclidean"),
    "cosine-10-nn": _neighbours(
        "10 cosine neighbours", "The ten training images at the smallest angle vote.", 10, "cosine"
    ),
    "qd": Classifier(
        "Quadratic discriminant",
        f"One Gaussian per class on up to {_QD_COMPONENTS} principal components, shrinkage 0.5.",
        _quadratic,
        least_per_class=2,
    ),
    "mlp": Classifier(
        "Neural net",
        "Two hidden layers of 50 units, on centred and scaled features, for up to 200 epochs.",
        _perceptron,
    ),
    "forest": Classifier(
        "Random forest",
        "Ten fully grown trees.",
        lambda _shape, seed: RandomForestClassifier(10, random_state=seed),
    ),
}
