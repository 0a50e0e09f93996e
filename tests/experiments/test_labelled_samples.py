"""`evaluate` on labelled tensors, whose descriptors give the classes and the groups."""

import os
from pathlib import Path

import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyClassifier
from sklearn.metrics import balanced_accuracy_score

import tnviz
from tests.recordings import recordings
from tests.support import missing
from tnviz import InputError, Samples, Split, evaluate
from tnviz.data.preprocessing import scaled_by_training
from tnviz.data.tensors import named_tensor
from tnviz.experiments.classifiers import CLASSIFIERS

ROLES = {"classes": "activity", "groups": "subject"}
pytestmark = pytest.mark.filterwarnings("ignore::tnviz.ConvergenceWarning")


def relabelled(x, descriptor, where, value):
    return x.assign_coords({descriptor: ("recording", np.where(where, value, x[descriptor]))})


@pytest.mark.parametrize("shape", [(4, 30), (4, 6, 3, 3), (12,)])
@pytest.mark.parametrize("features", ["raw", "centred", "pca", "sum", "stacking", "ll1-weights"])
def test_planted_classes_are_recognised_at_any_order_with_holes(features, shape):
    x = recordings(4, 2, missing=0.05, noise=0.1, shape=shape)
    assert evaluate(x, features, **ROLES, repeats=1).accuracies.tolist() == [100]


@pytest.mark.parametrize(
    "classifier", sorted(CLASSIFIERS.keys() - {"unscaled-mlp", "fixed-rbf-svm"})
)
def test_a_tiny_unit_changes_nothing(classifier):
    result = evaluate(1e-9 * recordings(), "sum", **ROLES, classifier=classifier, repeats=1)
    assert result.accuracies.tolist() == [100]


def test_images_give_the_same_predictions_as_a_labelled_tensor(shapes):
    settings = {"features": "sum", "ranks": (3, 3, 2), "classifier": "1-nn", "repeats": 2}
    as_images = evaluate(shapes, **settings, by_object=True)
    labelled = evaluate(shapes.to_xarray(), **settings, classes="class", groups="object")
    assert_array_equal(labelled.confusion, as_images.confusion)


@pytest.mark.parametrize("seed", range(30))
def test_no_group_is_on_both_sides_and_every_class_is_trained_on(seed):
    rng = np.random.default_rng(seed)
    descriptors = {
        "class": ("sample", rng.choice(4, 24, p=(0.6, 0.2, 0.1, 0.1))),
        "group": ("sample", rng.integers(rng.integers(3, 12), size=24)),
    }
    samples = Samples(
        xarray.DataArray(np.ones((24, 2)), descriptors, ("sample", "v")), *descriptors
    )
    train, test = Split(rng.uniform(0.1, 0.9), True, seed).indices(samples)
    assert len(test)
    assert not set(samples.groups[train]) & set(samples.groups[test])
    spread = {label for label in samples.labels if np.ptp(samples.groups[samples.labels == label])}
    assert set(samples.labels[train]) == spread


def test_held_out_subjects_show_a_leak_that_a_random_split_hides():
    """Each subject has a pattern of their own, and one class that has nothing to do with it."""
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(40), 4)
    values = rng.standard_normal((40, 4, 20))[subjects] + 0.1 * rng.standard_normal((160, 4, 20))
    descriptors = {"ill": ("sample", subjects % 2), "subject": ("sample", subjects)}
    x = xarray.DataArray(values, descriptors, ("sample", "a", "b"))
    assert evaluate(x, classes="ill", classifier="1-nn").spread.mean > 95
    assert evaluate(x, classes="ill", groups="subject", classifier="1-nn").spread.mean < 65


@pytest.mark.parametrize(("centre", "scale"), [([1], [0]), ([2], [1]), ([1, 2], [0, 2]), ([], [0])])
def test_scaling_is_that_of_preprocess_on_the_training_samples_alone(centre, scale):
    x = recordings(missing=0.1)
    train = np.arange(0, 54, 2)
    scaled = scaled_by_training(named_tensor(x), 1, train, centre, scale).values
    if not set(centre) & set(scale):
        assert_allclose(scaled[:, train], tnviz.preprocess(x[:, train], centre, scale), atol=1e-12)
    changed = x.copy()
    changed[:, 1] *= 1000
    again = scaled_by_training(named_tensor(changed), 1, train, centre, scale).values
    assert_array_equal(np.delete(again, 1, 1), np.delete(scaled, 1, 1))


def test_scaling_lets_quiet_sensors_count():
    x = recordings()
    x[0] = 1000 * np.random.default_rng(0).standard_normal(x[0].shape)
    assert evaluate(x, **ROLES, classifier="1-nn").spread.mean < 60
    scaled = evaluate(x, **ROLES, classifier="1-nn", centre="recording", scale="sensor")
    assert scaled.spread.mean == 100


def test_unbalanced_classes_get_a_balanced_accuracy_and_the_commonest_class():
    result = evaluate(tnviz.load_bundled("serology"), "sum", classes="status", repeats=2)
    for split, outcome in enumerate(result.outcomes):
        balanced = balanced_accuracy_score(outcome.true, outcome.predicted)
        assert result.balanced_accuracies[split] == pytest.approx(100 * balanced)
        training = np.delete(result.dataset.labels, outcome.test)
        guess = DummyClassifier().fit(training, training).score(outcome.true, outcome.true)
        assert result.commonest_class.accuracies[split] == pytest.approx(100 * guess)
    assert "the commonest class has 44.5%" in repr(result)
    assert b"The commonest class" in tnviz.plot.accuracies(result).to_bytes("svg")
    assert "commonest" not in repr(evaluate(recordings(), **ROLES, repeats=1))


def test_what_cannot_be_tested_is_left_out_with_its_cause():
    x = recordings()
    is_first = x.recording == "r001"
    for changed, roles, cause in [
        (
            relabelled(x, "activity", is_first, "hop"),
            {"classes": "activity"},
            "single sample.*: hop",
        ),
        (relabelled(x, "activity", x.subject == "s2", "hop"), ROLES, r"hop \(all in subject s2\)"),
        (relabelled(x, "activity", is_first, ""), ROLES, "1 sample with no 'activity': r001"),
        (relabelled(x, "subject", is_first, "nan"), ROLES, "1 sample with no 'subject': r001"),
        (x.where(~is_first), ROLES, "1 sample with no values: r001"),
    ]:
        with pytest.warns(UserWarning, match=cause):
            result = evaluate(changed, **roles, repeats=2)
        assert result.spread.mean == 100


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "classes must name the descriptor.* 'activity' and 'subject'"),
        ({"classes": "sensor"}, "a mode and not a descriptor.*merge_modes"),
        ({"classes": [0, 1]}, "must be the name of a descriptor"),
        (
            {"classes": "activity", "groups": "activity"},
            "must differ from the classes and from the single samples",
        ),
        ({"classes": "activity", "by_object": True}, "groups is not given"),
        ({**ROLES, "tensor": "edges"}, "edges can be computed only for a Dataset of images"),
        ({**ROLES, "perturbation": ("shift", 4)}, "needs images"),
        ({**ROLES, "features": "sum", "ranks": (3, 3, 3)}, "must hold 2 numbers"),
        ({**ROLES, "features": "sum", "ranks": (5, 3)}, "at most 4, the size of the sensor mode"),
    ],
)
def test_a_mistake_is_named(arguments, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(recordings(), **arguments)


def test_sweeps_vary_one_mode_and_noise_is_not_clipped():
    result = evaluate(100 * recordings(), "sum", (3, 3), **ROLES, repeats=1)
    assert [each.n_features for each in tnviz.sweep(result, "r1").values()] == [3, 6, 9, 12]
    assert tnviz.sweep(result, "noise", [20])[20].accuracies.tolist() == [100]


def test_a_selection_keeps_the_numbers_of_its_classes():
    samples = Samples(recordings(), **ROLES)
    walks = samples.take(samples.labels == 2)
    assert (walks.labels.tolist(), walks.class_names) == ([2] * 18, ("run", "sit", "walk"))
    assert repr(walks) == "<18 samples of 4 × 30 in 3 classes>"


def test_whole_groups_are_left_out():
    x = tnviz.leave_out(recordings(), "subject", ["s1", "s4"])
    assert x.sizes["recording"] == 36
    assert set(x.subject.values) == {"s2", "s3", "s5", "s6"}
    with pytest.raises(InputError, match="no label 's9' along subject"):
        tnviz.leave_out(x, "subject", "s9")


def test_merged_modes_become_descriptors_of_one_mode_of_samples():
    x = recordings(repeats=1)
    crossed = x.drop_vars("recording").set_index(recording=["subject", "activity"]).unstack()
    crossed.loc[{"subject": "s6", "activity": "walk"}] = np.nan
    merged = tnviz.merge_modes(crossed, ["subject", "activity"])
    assert_array_equal(merged, x.transpose("recording", ...)[:-1])
    assert_array_equal(merged.activity, x.activity[:-1])
    assert Samples(merged).sample_names[1] == "s1, sit"


def test_removing_the_common_part_of_the_signals_clearly_helps():
    settings = {"classes": "gesture", "groups": "subject", "classifier": "rbf-svm"}
    signals = tnviz.load_bundled("signals")
    gain, margin = evaluate(signals, "ll1", **settings).gain_over(evaluate(signals, **settings))
    assert gain > margin


@pytest.mark.parametrize(("hidden", "at_least"), [(0, 97), (0.1, 92)])
def test_the_sum_of_networks_beats_flat_samples_on_basic_motions(hidden, at_least):
    path = Path(os.environ.get("TNVIZ_TEST_FILES", ""), "basic_motions.npz")
    if not path.exists():
        missing("needs basic_motions.npz in TNVIZ_TEST_FILES")
    stored = np.load(path)
    is_hidden = np.random.default_rng(0).random(stored["X"].shape) < hidden
    values = np.where(is_hidden, np.nan, stored["X"])
    x = xarray.DataArray(values, {"activity": ("a", stored["y"])}, ("a", "sensor", "time"))
    settings = {"classes": "activity", "classifier": "rbf-svm"}
    ours = evaluate(x, "sum", (3, 3), **settings).spread.mean
    assert ours >= at_least
    assert ours > evaluate(x, **settings).spread.mean
