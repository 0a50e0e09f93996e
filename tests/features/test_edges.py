import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.ndimage import gaussian_filter
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import tnviz
from tnviz import InputError, OrientedEdges

IMAGES = np.random.default_rng(0).random((3, 33, 33, 3))


def test_it_equals_a_pixel_by_pixel_reference():
    (image,), maps = IMAGES[:1], np.zeros((33, 33, 8))
    for i, j in np.ndindex(33, 33):
        down = image[min(i + 1, 32), j] - image[max(i - 1, 0), j]
        right = image[i, min(j + 1, 32)] - image[i, max(j - 1, 0)]
        gradient = max(right + 1j * down, key=abs)
        turns = np.angle(gradient * np.exp(-2j * np.pi * np.arange(8) / 8)) * 8 / (2 * np.pi)
        maps[i, j] = abs(gradient) * np.maximum(1 - abs(turns), 0)
    maps, weights = (
        gaussian_filter(each, (1.5, 1.5, 0), mode="constant", truncate=9)
        for each in (maps, np.ones_like(maps))
    )
    expected = np.sqrt(maps / weights)[1::3, 1::3]
    (found,) = OrientedEdges(8, step=3, sigma=1.5).fit_transform([image])
    assert_allclose(found, expected / np.linalg.norm(expected), atol=1e-5)


def test_a_quarter_turn_of_the_image_moves_the_directions_by_a_quarter():
    model = OrientedEdges().fit(IMAGES)
    turned = np.roll(np.rot90(model.transform(IMAGES), -1, (1, 2)), 3, axis=3)
    assert_allclose(model.transform(np.rot90(IMAGES, -1, (1, 2))), turned, atol=1e-5)


def test_brightness_and_contrast_do_not_matter_and_a_blank_image_gives_zeros():
    model = OrientedEdges().fit(IMAGES)
    assert_allclose(model.transform(0.3 + IMAGES / 2), model.transform(IMAGES), atol=1e-5)
    assert not model.transform(np.ones_like(IMAGES)).any()


@pytest.mark.parametrize(
    ("shape", "expected"),
    [((32, 32, 3), (8, 8, 15)), ((112, 92, 1), (9, 8, 13)), ((1, 3, 1), (1, 3, 13))],
)
def test_the_grid_suits_the_images_size(shape, expected):
    assert OrientedEdges(colour=True).fit_transform(np.ones((2, *shape))).shape[1:] == expected


@pytest.mark.parametrize(
    ("images", "cause"),
    [(np.ones((8, 8, 3)), "one colour image"), (np.full((2, 8, 8, 3), 200, np.uint8), "by 255")],
)
def test_images_that_would_be_misread_are_refused(images, cause):
    with pytest.raises(InputError, match=cause):
        OrientedEdges(colour=True).fit(images)


@pytest.mark.parametrize(
    "bad", [{"orientations": 1}, {"step": 0}, {"sigma": -1}, {"step": "2"}, {"colour": "no"}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(InputError, match=next(iter(bad))):
        OrientedEdges(**bad).fit(IMAGES)


@pytest.mark.parametrize("kind", [tnviz.SumOfNetworks, tnviz.TensorStacking])
def test_full_ranks_keep_any_number_of_channels(kind):
    tensors = OrientedEdges(7, colour=True).fit_transform(IMAGES)
    model = kind(tensors.shape[1:]).fit(tensors)
    assert_allclose(model.inverse_transform(model.transform(tensors)), tensors, atol=1e-4)


def test_evaluating_on_edges_equals_a_pipeline_and_beats_the_pixels(orl):
    ours = tnviz.evaluate(orl, "sum", classifier="1-nn", tensor="edges", repeats=3)
    train, test = ours.trial.split.indices(orl)
    steps = OrientedEdges(), tnviz.SumOfNetworks((6, 6, 7)), KNeighborsClassifier(1)
    model = make_pipeline(*steps).fit(orl.images[train], orl.labels[train])
    assert (model.predict(orl.images[test]) == ours.outcomes[0].predicted).all()
    assert ours.gain_over(tnviz.evaluate(orl, classifier="1-nn", repeats=3))[0] > 0
