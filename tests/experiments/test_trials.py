from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.svm import SVC

from tnviz import InputError
from tnviz.experiments.classifiers import CLASSIFIERS
from tnviz.experiments.estimators import KernelSVC
from tnviz.experiments.splits import Split
from tnviz.experiments.summary import Spread, commonest_mistake, paired_gains
from tnviz.experiments.trials import Features, Outcome, evaluate, fit_features
from tnviz.features.catalogue import FEATURES

SPLIT = Split(0.7)


@pytest.fixture(scope="module")
def faces(orl):
    """Ten people at a quarter of the size."""
    return replace(
        orl,
        images=orl.images[:100, ::4, ::4],
        labels=orl.labels[:100],
        class_names=orl.class_names[:10],
    )


def fitted(dataset, kind, split=SPLIT):
    entry = FEATURES[kind]
    prepared = entry.prepare and entry.prepare(dataset.images)
    return fit_features(dataset, Features(kind, (3,) * len(entry.ranks)), split, prepared)


def test_the_sum_of_networks_reaches_94_per_cent_on_eth80(eth80):
    spectra = FEATURES["sum"].prepare(eth80.images)
    scores = []
    for repeat in range(50):
        split = Split(0.75, repeat=repeat)
        features = fit_features(eth80, Features("sum", (3, 3, 3)), split, spectra)
        scores.append(evaluate(eth80, features, "fixed-rbf-svm", split).accuracy)
    assert np.mean(scores) >= 94.0


@pytest.mark.parametrize("kind", FEATURES)
def test_test_images_never_reach_the_features(faces, kind):
    _, test = SPLIT.indices(faces)
    images = faces.images.copy()
    images[test] = np.random.default_rng(0).random(images[test].shape)
    ours, scrambled = fitted(faces, kind), fitted(replace(faces, images=images), kind)
    assert_array_equal(ours.transform(faces.images), scrambled.transform(faces.images))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_classifier_learns_faces_but_not_shuffled_labels(faces, classifier):
    shuffled = replace(faces, labels=np.random.default_rng(0).permutation(faces.labels))
    real, chance = (evaluate(d, fitted(d, "raw"), classifier, SPLIT) for d in (faces, shuffled))
    assert real.confusion.sum(axis=1).tolist() == [3] * 10
    assert real.n_features == 28 * 23
    assert real.accuracy > 60
    assert chance.accuracy < 40


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_fast_svm_predicts_as_scikit_learns(faces, kernel):
    rows, labels = faces.images.reshape(100, -1), faces.labels
    ours, theirs = KernelSVC(kernel, C=100), SVC(kernel=kernel, C=100, gamma="auto")
    assert_array_equal(*(svm.fit(rows[::4], labels[::4]).predict(rows) for svm in (ours, theirs)))


def test_too_few_images_for_a_classifier_is_named(faces):
    split = Split(0.1)
    with pytest.raises(InputError, match=r"at least 2 training images in each class, .* gives 1"):
        evaluate(faces, fitted(faces, "raw", split), "qd", split)


def test_summaries_of_known_outcomes():
    good, poor = Outcome(np.array([[5, 0], [0, 5]]), 1), Outcome(np.array([[4, 1], [3, 2]]), 1)
    assert paired_gains([good, poor], [poor, poor]) == [40, 0]
    assert Spread.of([1, 2, 3]) == Spread(2, 1)
    assert Spread.of([4]) == Spread(4, None)
    assert commonest_mistake(poor.confusion) == (1, 0)
    assert commonest_mistake(good.confusion) is None
