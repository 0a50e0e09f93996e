from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import tnviz
from tnviz.experiments.classifiers import CLASSIFIERS, Classifier
from tnviz.experiments.splits import Split


def test_it_agrees_with_scikit_learn_on_the_same_split(shapes):
    train, test = Split(0.2, by_object=True, seed=4, repeat=1).indices(shapes)
    rows = shapes.images.reshape(len(shapes), -1)
    model = KNeighborsClassifier(1).fit(rows[train], shapes.labels[train])
    result = tnviz.evaluate(
        shapes, classifier="1-nn", train_share=0.2, by_object=True, seed=4, repeats=2
    )
    assert result.accuracies[1] == pytest.approx(100 * model.score(rows[test], shapes.labels[test]))
    assert 100 * np.trace(result.confusion) / result.confusion.sum() == pytest.approx(
        result.accuracies.mean()
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"features": "hog"}, "features is 'hog'"),
        ({"features": "sum", "ranks": (3,)}, "must hold 3 numbers"),
        ({"classifier": "1-nn", "dial": 2}, "1-nn has no hyperparameter"),
        ({"train_share": 75}, "between 0 and 1"),
        ({"perturbation": "noise"}, "must be a pair"),
        ({"perturbation": ("noise", -5)}, "at least 0"),
        ({"classifier": "small"}, "at most 9 training images"),
    ],
)
def test_bad_arguments_are_named(shapes, monkeypatch, arguments, message):
    monkeypatch.setitem(CLASSIFIERS, "small", Classifier("Small", "", None, max_samples=9))
    with pytest.raises(tnviz.InputError, match=message):
        tnviz.evaluate(shapes, **arguments)


@pytest.mark.parametrize("tensor", ["pixels", "edges"])
@pytest.mark.parametrize("changed", ["images", "labels"])
def test_arrays_that_were_changed_in_place_are_evaluated_anew(faces, changed, tensor):
    data = replace(faces, images=faces.images.copy(), labels=faces.labels.copy())
    settings = {"classifier": "1-nn", "repeats": 2, "tensor": tensor}
    before = tnviz.evaluate(data, **settings)
    np.random.default_rng(0).shuffle(getattr(data, changed))
    assert tnviz.evaluate(data, **settings).accuracies.mean() < 30 < before.accuracies.mean()
    assert np.array_equal(getattr(before.dataset, changed), getattr(faces, changed))
    # Work that is new for the unchanged set must not meet the changed arrays in the cache.
    assert tnviz.evaluate(faces, seed=1, **settings).accuracies.mean() > 80


def test_a_tensorised_set_is_the_callers_own_and_a_figure_follows_a_change(faces):
    data = replace(faces, images=faces.images.copy())
    tnviz.tensorise(data, "edges").images[:] = 0
    assert tnviz.tensorise(data, "edges").images.any()
    before = tnviz.plot.gallery(data).to_bytes("html")
    data.images[:] = 1 - data.images
    assert tnviz.plot.gallery(data).to_bytes("html") != before


@pytest.mark.parametrize(
    ("classifier", "dial"), [("rbf-svm", 0), ("lda-cosine", 0), ("lda-cosine", 2)]
)
def test_a_dial_out_of_range_is_refused(classifier, dial):
    samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    with pytest.raises(tnviz.InputError, match="must be above 0"):
        tnviz.evaluate(samples, classifier=classifier, dial=dial)
