from dataclasses import dataclass, replace

import joblib
import numpy as np
import pytest
from numpy.testing import assert_allclose

import tnviz
from tnviz import InputError
from tnviz._support.cache import forget_all
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.perturbations import Perturbation
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial, evaluate, fit_features, train_classifier
from tnviz.features.catalogue import FEATURES

SPLIT = Split(0.7)
SVM = ClassifierSpec("rbf-svm")


def at_rank_3(kind):
    return Features(kind, (3,) * len(FEATURES[kind].ranks))


@dataclass(frozen=True)
class FixedSplit(Split):
    """A real split is stratified, so other test labels would draw other training images."""

    def indices(self, dataset):
        is_test = np.arange(len(dataset)) % 10 >= 7
        return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def altered(dataset, part, where):
    values = getattr(dataset, part).copy()
    values[where] = np.roll(values[where], 3, axis=0) if part == "labels" else 1 - values[where]
    return replace(dataset, **{part: values})


def all_that_is_fitted(dataset, trial):
    features = fit_features(dataset, trial.features, trial.split)
    model, _ = train_classifier(dataset, trial.features, trial.classifier, trial.split)
    return joblib.hash((features, model))


@pytest.mark.parametrize("part", ["images", "labels"])
@pytest.mark.parametrize(
    ("kind", "classifier"),
    [*((kind, "rbf-svm") for kind in FEATURES), *(("sum", name) for name in CLASSIFIERS)],
)
def test_test_data_change_nothing_fitted_whatever_the_caches_hold(faces, part, kind, classifier):
    trial = Trial(at_rank_3(kind), ClassifierSpec(classifier), FixedSplit(0.7))
    train, test = trial.split.indices(faces)
    other_tests = altered(faces, part, test)
    original, accuracy = all_that_is_fitted(faces, trial), evaluate(faces, trial).accuracy

    assert all_that_is_fitted(other_tests, trial) == original
    assert evaluate(other_tests, trial).accuracy < accuracy  # so no stale outcome either
    assert all_that_is_fitted(altered(faces, part, train), trial) != original
    forget_all()
    assert all_that_is_fitted(other_tests, trial) == original


def test_each_change_repeats_only_the_steps_after_it(faces, monkeypatch):
    steps = []
    for owner, name in ((tnviz.CommonIndividual, "fit"), (ClassifierSpec, "build")):
        work = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, n=name, w=work: steps.append(n) or w(*a))

    def steps_for(**change):
        steps.clear()
        evaluate(faces, replace(Trial(at_rank_3("ll1"), SVM, SPLIT), **change))
        return steps

    assert steps_for() == ["fit", "build"]
    assert steps_for() == []
    assert steps_for(classifier=ClassifierSpec("qd")) == ["build"]
    assert steps_for(features=at_rank_3("ll1-weights")) == ["build"]
    assert steps_for(perturbation=Perturbation("noise", 30)) == []
    assert steps_for(features=Features("ll1", (2, 3))) == ["fit", "build"]


def test_kinds_that_share_a_fit_give_their_own_outputs(faces):
    individual, common, weights = (
        fit_features(faces, at_rank_3(kind), SPLIT).transform(faces.images)
        for kind in ("ll1", "ll1-common", "ll1-weights")
    )
    assert np.allclose(individual + common, faces.images.reshape(100, -1), atol=1e-6)
    assert weights.shape == (100, 7 * 3)


def test_spectra_prepared_for_the_whole_set_give_the_fit_of_the_training_images(faces):
    train, _ = SPLIT.indices(faces)
    alone = tnviz.SumOfNetworks((3, 3, 1)).fit(faces.images[train])
    ours = fit_features(faces, Features("sum", (3, 3, 1)), SPLIT)
    # A fit by itself finds only the leading vectors, so the two differ by float32's rounding.
    assert_allclose(ours.transform(faces.images), alone.transform(faces.images), atol=1e-4)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_classifier_learns_faces_but_not_shuffled_labels(faces, classifier):
    shuffled = replace(faces, labels=np.random.default_rng(0).permutation(faces.labels))
    trial = Trial(Features("centred"), ClassifierSpec(classifier), SPLIT)
    real, chance = evaluate(faces, trial), evaluate(shuffled, trial)
    assert np.bincount(real.true).tolist() == [3] * 10
    assert real.n_features == 28 * 23
    assert real.accuracy > 60
    assert chance.accuracy < 40


@pytest.mark.parametrize(
    ("classifier", "share", "cause"),
    [
        ("qd", 0.1, "at least 2 training images in each class, but this split gives 1"),
        ("lda-cosine", 0.1, "at least 2 training images in each class"),
        ("cosine-10-nn", 0.3, "at least 10 training images, but this split gives 6"),
    ],
)
def test_too_few_images_for_a_classifier_is_named(faces, classifier, share, cause):
    two = replace(faces, images=faces.images[:20], labels=faces.labels[:20], class_names=("a", "b"))
    with pytest.raises(InputError, match=cause):
        evaluate(two, Trial(Features("raw"), ClassifierSpec(classifier), Split(share)))


@pytest.mark.parametrize("kind", FEATURES)
def test_a_set_of_one_repeated_image_gets_a_sentence(faces, kind):
    same = replace(faces, images=faces.images[[0] * 100])
    with pytest.raises(InputError, match="the same for every training image"):
        evaluate(same, Trial(at_rank_3(kind), SVM, SPLIT))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_classes_of_identical_images_give_a_result_or_a_sentence(faces, classifier):
    copies = replace(faces, images=faces.images[faces.labels * 10])
    try:
        accuracy = evaluate(
            copies, Trial(Features("centred"), ClassifierSpec(classifier), SPLIT)
        ).accuracy
    except InputError as error:
        assert "each class to differ" in str(error)  # noqa: PT017
    else:
        assert accuracy == 100
