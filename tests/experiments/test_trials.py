from dataclasses import dataclass, replace

import joblib
import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose

import tnviz
from tnviz import InputError
from tnviz.data.samples import Samples
from tnviz.data.tensors import named_tensor
from tnviz.experiments.classifiers import CLASSIFIERS, ClassifierSpec
from tnviz.experiments.evaluation import evaluate_trials
from tnviz.experiments.papers import PAPERS
from tnviz.experiments.perturbations import Perturbation
from tnviz.experiments.repeats import repeat_trials
from tnviz.experiments.splits import Split
from tnviz.experiments.steps import TrialSteps
from tnviz.experiments.trials import Features, Trial, fit_features, run_trial, train_classifier
from tnviz.features.catalogue import FEATURES
from tnviz.features.edges import OrientedEdges
from tnviz.features.sample_networks import SampleSpectra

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


def all_that_is_fitted(steps, dataset, trial):
    features = fit_features(steps, dataset, trial.features, trial.split)
    return joblib.hash((features, train_classifier(steps, dataset, trial)))


@pytest.mark.parametrize(
    ("kind", "classifier"),
    [
        *((method, "rbf-svm") for method in sorted({kind.method for kind in FEATURES.values()})),
        *(("stacking", name) for name in CLASSIFIERS if name != "rbf-svm"),
    ],
)
def test_test_data_change_nothing_fitted_whatever_the_steps_hold(steps, faces, kind, classifier):
    faces = faces.take(range(40))
    trial = Trial(at_rank_3(kind), ClassifierSpec(classifier), FixedSplit(0.7))
    train, test = trial.split.indices(faces)
    original = all_that_is_fitted(steps, faces, trial)
    accuracy = run_trial(steps, faces, trial).accuracy
    for part in ("images", "labels"):
        other_tests = altered(faces, part, test)
        assert all_that_is_fitted(steps, other_tests, trial) == original
        assert run_trial(steps, other_tests, trial).accuracy < accuracy  # so no stale outcome
        assert all_that_is_fitted(steps, altered(faces, part, train), trial) != original
    assert all_that_is_fitted(TrialSteps(), altered(other_tests, "images", test), trial) == original


@pytest.fixture
def work_done(monkeypatch):
    """Lists the costly calls, by their names."""
    names = []

    def watch(owner, method, name):
        work = getattr(owner, method)
        monkeypatch.setattr(owner, method, lambda *args: names.append(name) or work(*args))

    watch(tnviz.CommonIndividual, "fit", "fit")
    watch(tnviz.SumOfNetworks, "fit", "fit")
    watch(ClassifierSpec, "build", "train")
    watch(OrientedEdges, "transform", "edges")
    counted = replace(
        FEATURES["sum"], prepare=lambda x: names.append("spectra") or SampleSpectra.of(x)
    )
    monkeypatch.setitem(FEATURES, "sum", counted)
    return names


def test_each_change_repeats_only_the_steps_after_it(steps, faces, work_done):
    def work_for(**change):
        work_done.clear()
        run_trial(steps, faces, replace(Trial(at_rank_3("ll1"), SVM, SPLIT), **change))
        return work_done

    assert work_for() == ["fit", "train"]
    assert work_for() == []
    assert work_for(classifier=ClassifierSpec("qd")) == ["train"]
    assert work_for(features=at_rank_3("ll1-weights")) == ["train"]
    assert work_for(perturbation=Perturbation("noise", 30)) == []
    assert work_for(features=Features("ll1", (2, 3))) == ["fit", "train"]


def test_a_call_does_each_step_once_and_keeps_nothing_unless_it_is_given_steps(faces, work_done):
    def work_for(**arguments):
        work_done.clear()
        tnviz.evaluate(faces, "sum", (2, 2, 3), tensor="edges", repeats=2, **arguments)
        return work_done

    everything = ["edges", "spectra", "fit", "train", "fit", "train"]
    assert work_for() == everything
    assert work_for() == everything
    steps = tnviz.TrialSteps()
    assert work_for(steps=steps) == everything
    assert work_for(steps=steps, classifier="1-nn") == ["train", "train"]
    assert work_for(steps=steps, perturbation=("noise", 10)) == ["edges", "edges"]


def test_a_sweep_trains_once_on_each_split_for_all_strengths(faces, work_done):
    result = tnviz.evaluate(faces, "sum", (2, 2, 1), classifier="1-nn", repeats=2)
    work_done.clear()
    assert list(tnviz.sweep(result, "noise")) == [0, 10, 20, 30, 40, 50]
    assert work_done == ["spectra", "fit", "train", "fit", "train"]


def test_a_papers_classifiers_share_each_splits_fit(faces, work_done):
    trials = [trial for trial in PAPERS["orl"].trials if trial.features.ranks == (6, 6, 1)]
    trials = [trial for trial in trials if not trial.classifier.kind.endswith("mlp")]
    assert len(list(repeat_trials(faces, trials, 2, 0, jobs=1))) == 2
    assert work_done == ["spectra", *["fit", "train", "train", "train", "train"] * 2]


def test_a_trial_runs_on_any_labelled_tensor_wherever_its_samples_lie(steps):
    rng = np.random.default_rng(0)
    subjects = np.repeat([f"mouse {number}" for number in range(8)], 5)
    is_awake = np.arange(40) >= 20
    values = rng.standard_normal((4, 40, 30))
    values[:, is_awake] += 2 * np.sin(np.arange(30))
    descriptors = {
        "state": ("recording", np.where(is_awake, "awake", "asleep")),
        "mouse": ("recording", subjects),
    }
    x = xarray.DataArray(values, descriptors, ("channel", "recording", "time"))
    samples = Samples(named_tensor(x), "state", "mouse")
    split = Split(0.5, by_object=True)
    train, test = split.indices(samples)
    assert not set(subjects[train]) & set(subjects[test])
    outcome = run_trial(steps, samples, Trial(Features("sum", (1, 1, 1)), SVM, split))
    assert [samples.class_names[label] for label in outcome.predicted] == list(x.state[test])
    (result,) = evaluate_trials(samples, [Trial(Features("raw"), SVM, split)], repeats=2)
    assert result.confusion.tolist() == [[20, 0], [0, 20]]
    assert b"awake" in tnviz.plot.confusion(result).to_bytes("svg")
    with pytest.raises(InputError, match="leaves out 1 class with a single sample"):
        Split(0.5).indices(samples.take(range(21)))


def test_kinds_that_share_a_fit_give_their_own_outputs(steps, faces):
    individual, common, weights = (
        fit_features(steps, faces, at_rank_3(kind), SPLIT).transform(faces.images)
        for kind in ("ll1", "ll1-common", "ll1-weights")
    )
    assert np.allclose(individual + common, faces.images.reshape(100, -1), atol=1e-6)
    assert weights.shape == (100, 7 * 3)


def test_spectra_prepared_for_the_whole_set_give_the_fit_of_the_training_images(steps, faces):
    train, _ = SPLIT.indices(faces)
    alone = tnviz.SumOfNetworks((3, 3, 1)).fit(faces.images[train])
    ours = fit_features(steps, faces, Features("sum", (3, 3, 1)), SPLIT)
    # A fit by itself finds only the leading vectors, so the two differ by float32's rounding.
    assert_allclose(ours.transform(faces.images), alone.transform(faces.images), atol=1e-4)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_classifier_learns_faces_but_not_shuffled_labels(steps, faces, classifier):
    shuffled = replace(faces, labels=np.random.default_rng(0).permutation(faces.labels))
    trial = Trial(Features("centred"), ClassifierSpec(classifier), SPLIT)
    real, chance = run_trial(steps, faces, trial), run_trial(steps, shuffled, trial)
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
def test_too_few_images_for_a_classifier_is_named(steps, faces, classifier, share, cause):
    two = replace(faces.take(range(20)), class_names=("a", "b"))
    with pytest.raises(InputError, match=cause):
        run_trial(steps, two, Trial(Features("raw"), ClassifierSpec(classifier), Split(share)))


@pytest.mark.parametrize("kind", FEATURES)
def test_a_set_of_one_repeated_image_gets_a_sentence(steps, faces, kind):
    same = replace(faces.take(range(0, 30, 2)), images=faces.images[[0] * 15])
    with pytest.raises(InputError, match="the same for every training image"):
        run_trial(steps, same, Trial(at_rank_3(kind), SVM, SPLIT))


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_classes_of_identical_images_give_a_result_or_a_sentence(steps, faces, classifier):
    copies = replace(faces, images=faces.images[faces.labels * 10])
    try:
        accuracy = run_trial(
            steps, copies, Trial(Features("centred"), ClassifierSpec(classifier), SPLIT)
        ).accuracy
    except InputError as error:
        assert "needs variation within each class" in str(error)  # noqa: PT017
    else:
        assert accuracy == 100
