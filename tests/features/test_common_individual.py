import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import nnls

from tests.support import distance
from tnviz import CommonIndividual, InputError
from tnviz.features.analysis import cosine_similarity
from tnviz.features.common_parts import common_bases, split_on_bases


@pytest.fixture(scope="module")
def faces(orl):
    return orl.images[:60, ::4, ::4], orl.labels[:60]


def test_a_planted_common_part_is_told_from_the_individual_one():
    rng = np.random.default_rng(0)
    bases = rng.random((2, 30, 2)) @ rng.random((2, 2, 30))
    common = np.einsum("kr,rij->kij", rng.random((24, 2)), bases)
    own = 0.1 * rng.standard_normal(common.shape)
    found = CommonIndividual("ll1", terms=2, rank=2).fit_transform(common + own)
    assert distance(own.reshape(24, -1), found) < 0.25


def test_the_three_outputs_add_up(faces):
    images, labels = faces
    model = CommonIndividual(rank=5).fit(images, labels)
    individual, common, weights = (
        model.set_params(output=output).transform(images)
        for output in ("individual", "common", "weights")
    )
    assert weights.shape == (60, 10 * 3)
    assert_allclose(individual + common, images.reshape(60, -1), atol=1e-5)
    assert_allclose(weights @ model.bases_.reshape(30, -1), common, atol=1e-4)


def test_weights_are_the_non_negative_least_squares_solution():
    rng = np.random.default_rng(0)
    bases, images = rng.standard_normal((5, 6, 4, 3)), rng.standard_normal((3, 6, 4, 3))
    expected = [nnls(bases.reshape(5, -1).T, image.ravel())[0] for image in images]
    assert_allclose(split_on_bases(bases, images).weights, expected, atol=1e-10)


@pytest.mark.parametrize("labels", [None, [0] * 60, [0] * 59 + [1]])
def test_without_usable_classes_all_images_form_one_group(faces, labels):
    assert len(CommonIndividual("cpd", terms=2).fit(faces[0], labels).bases_) == 2


def test_a_colour_group_is_decomposed_as_wide_matrices(shapes):
    group = shapes.images[::96]
    parts = split_on_bases(common_bases(group, "ll1", terms=2, rank=4, seed=0).bases_, group)
    assert np.linalg.matrix_rank(parts.bases.reshape(2, 40, 120), tol=1e-3).tolist() == [4, 4]
    assert parts.error == pytest.approx(distance(parts.samples, parts.common), rel=1e-4)
    assert parts.errors[3] == pytest.approx(distance(parts.samples[3], parts.common[3]), rel=1e-4)


def test_removing_the_common_part_makes_different_people_dissimilar(orl):
    individual = CommonIndividual().fit(orl.images[::10]).transform(orl.images)
    before, after = (cosine_similarity(x, orl.labels) for x in (orl.images, individual))
    assert before.between > 0.9
    assert abs(after.between) < 0.05
    assert after.within > 0.3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "pca"}, "method is 'pca', but must be one of 'cpd', 'll1'"),
        ({"output": "all"}, "output is 'all'"),
        ({"rank": 24}, "rank is 24, but must be at most 23"),
        ({"method": "cpd", "terms": 0}, "terms is 0, but must be at least 1"),
        ({"random_state": -1}, "random_state is -1"),
    ],
)
def test_bad_settings_are_named(faces, options, message):
    with pytest.raises(InputError, match=message):
        CommonIndividual(**options).fit(*faces)
