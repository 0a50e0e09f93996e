from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tnviz
from tnviz.experiments import explanation
from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.evaluation import Evaluation
from tnviz.experiments.explanation import ConfusedImage, ConfusionCell
from tnviz.experiments.splits import Split
from tnviz.experiments.sweeps import SWEEPS, sweeps_for
from tnviz.experiments.trials import Features, Outcome, Trial, fit_features
from tnviz.features.catalogue import FEATURES
from tnviz.plot.edges import drawable
from tnviz.plot.render.html import to_html
from tnviz.plot.spec.kinds import Picture

SPLIT = Split(0.7)


def test_cells_and_their_images_from_known_outcomes(faces):
    outcomes = [
        Outcome(*map(np.array, columns), n_features=1, seconds=0)
        for columns in (
            ([0, 1, 5], [0, 0, 1], [0, 1, 1]),
            ([0, 1, 6], [0, 0, 1], [1, 1, 0]),
        )
    ]
    trial = Trial(Features("raw"), ClassifierSpec("1-nn"), SPLIT)
    confusion = Evaluation(replace(faces, class_names=("a", "b")), trial, outcomes).confusion
    assert confusion.tolist() == [[1, 3], [1, 1]]
    assert explanation.ranked_cells(confusion)[:2] == [(0, 1), (1, 0)]
    assert explanation.confused_images(outcomes, ConfusionCell(0, 1)) == [
        ConfusedImage(image=1, times=2, tested=2, repeat=0),
        ConfusedImage(image=0, times=1, tested=2, repeat=1),
    ]


@pytest.mark.parametrize("kind", FEATURES)
def test_an_explanation_shows_the_neighbour_that_decided(steps, faces, kind):
    trial = Trial(Features(kind, (2,) * len(FEATURES[kind].ranks)), ClassifierSpec("1-nn"), SPLIT)
    train, test = SPLIT.indices(faces)
    found = explanation.explain(steps, faces, trial, faces.images[test[4]])
    assert faces.labels[found.in_features.images[0]] == found.predicted
    distances = np.linalg.norm(
        (faces.images[train] - faces.images[test[4]]).reshape(70, -1), axis=1
    )
    assert found.in_pixels.images.tolist() == train[distances.argsort()[:4]].tolist()
    assert_allclose(found.in_pixels.distances, np.sort(distances)[:4], rtol=1e-4)


@pytest.mark.parametrize("kind", ["raw", "pca", "sum", "stacking", "ll1-common", "ll1-weights"])
def test_what_is_kept_has_the_features_of_the_image(steps, faces, kind):
    trial = Trial(Features(kind, (2,) * len(FEATURES[kind].ranks)), ClassifierSpec("1-nn"), SPLIT)
    image = SPLIT.indices(faces)[1][0]
    pair = np.stack(
        [explanation.explain(steps, faces, trial, faces.images[image]).kept, faces.images[image]]
    )
    assert_allclose(*fit_features(steps, faces, trial.features, SPLIT).transform(pair), atol=1e-3)


def test_a_sweep_moves_its_own_ranks_within_the_images_limits(faces):
    features = [Features("sum", (5, 5, 1)), Features("raw")]
    assert list(sweeps_for(features, faces)) == ["sides"]
    assert SWEEPS["sides"].values((10, 7, 1), also=5) == [1, 2, 3, 4, 5, 6, 7]
    assert SWEEPS["sides"].applied_to(features[0], 2) == Features("sum", (2, 2, 1))
    assert SWEEPS["sides"].value_in(Features("sum", (5, 4, 1))) is None


def test_people_who_were_left_out_are_called_far_much_more_often_than_known_ones(steps, orl):
    known = replace(orl.take(range(350)), class_names=orl.class_names[:35]).freeze()
    split = Split(0.7)
    strangers, others = (
        np.mean(
            [
                explanation.strangeness(steps, known, split, image) >= explanation.FAR
                for image in images
            ]
        )
        for images in (orl.images[350:], known.images[split.indices(known)[1]])
    )
    assert others < 0.1 < 0.3 < strangers


def test_the_mistakes_of_a_set_that_is_already_edges_are_drawn_as_strokes(faces):
    edges = tnviz.tensorise(faces, "edges")
    result = tnviz.evaluate(edges, classifier="1-nn", repeats=1)
    image = int(result.outcomes[0].test[0])
    strokes = Picture(drawable(edges.images[image]), 92, f"Image {faces.image_names[image]}")
    assert to_html(strokes) in to_html(tnviz.plot.explanation(result, image))
