import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tnviz.experiments.classifiers import ClassifierSpec
from tnviz.experiments.perturbations import PERTURBATIONS, Perturbation
from tnviz.experiments.splits import Split
from tnviz.experiments.trials import Features, Trial, run_trial

GREY = np.full((50, 20, 50, 3), 0.5, np.float32)


@pytest.mark.parametrize("kind", PERTURBATIONS)
def test_a_perturbation_is_seeded_stays_an_image_and_does_nothing_at_zero(shapes, kind):
    images, strongest = (
        shapes.images[:20].copy(),
        Perturbation(kind, PERTURBATIONS[kind].strengths[-1]),
    )
    spoiled = strongest.applied(images, seed=1)
    assert_array_equal(spoiled, strongest.applied(images, seed=1))
    assert (spoiled.shape, spoiled.dtype) == (images.shape, images.dtype)
    assert 0 <= spoiled.min() <= spoiled.max() <= 1
    assert_array_equal(Perturbation(kind, 0).applied(images, seed=1), shapes.images[:20])


def test_strengths_mean_what_their_labels_say():
    assert Perturbation("noise", 10).applied(GREY, 0).std() == pytest.approx(0.1, rel=0.01)
    assert_allclose(Perturbation("brightness", -40).applied(GREY, 0), 0.3)
    assert_allclose((Perturbation("occlusion", 25).applied(GREY, 0) == 0).mean((1, 2, 3)), 0.25)
    spot = np.zeros_like(GREY[..., :1])
    spot[:, 10, 25] = 1
    _, rows, columns, _ = np.nonzero(Perturbation("shift", 12).applied(spot, 0))
    assert_allclose(np.hypot(rows - 10, columns - 25), [6] * 50, atol=0.71)


def test_dimming_fools_a_distance_but_not_an_angle(steps, faces):
    def predictions(classifier, perturbation):
        trial = Trial(Features("raw"), ClassifierSpec(classifier), Split(0.7), perturbation)
        return run_trial(steps, faces, trial)

    dim = Perturbation("brightness", -60)
    assert_array_equal(*(predictions("cosine-10-nn", p).predicted for p in (None, dim)))
    assert predictions("1-nn", dim).accuracy < 50 < predictions("1-nn", None).accuracy
