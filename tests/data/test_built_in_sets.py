import hashlib

import numpy as np
import pytest
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import tnviz


@pytest.mark.parametrize(
    ("name", "shape", "classes", "objects"),
    [
        ("orl", (400, 112, 92, 1), 40, None),
        ("shapes", (768, 40, 40, 3), 8, 64),
        ("eth80", (3280, 32, 32, 3), 8, 80),
    ],
)
def test_each_set_is_whole_and_balanced(request, name, shape, classes, objects):
    dataset = request.getfixturevalue(name)
    assert dataset.images.shape == shape
    assert dataset.images.dtype == np.float32
    assert 0 <= dataset.images.min() < dataset.images.max() <= 1
    assert np.bincount(dataset.labels).tolist() == [shape[0] // classes] * classes
    assert len(dataset.class_names) == classes
    assert len(set(dataset.image_names)) == shape[0]
    assert (None if dataset.groups is None else len(set(dataset.groups))) == objects
    assert dataset.credit


def test_the_orl_faces_are_the_repaired_ones(orl):
    # Line-ending damage shears a face without any error, so pin the pixels.
    pixels = np.rint(orl.images * 255).astype(np.uint8)
    assert hashlib.sha256(pixels).hexdigest().startswith("9af88f3ac6c9119e")


def test_shapes_repeat_and_say_that_they_are_synthetic(shapes):
    assert tnviz.load_shapes().fingerprint == shapes.fingerprint
    assert "synthetic" in shapes.notes[0]


def test_shapes_can_be_learnt_but_not_trivially(shapes):
    scores = cross_val_score(
        KNeighborsClassifier(1),
        shapes.images.reshape(len(shapes), -1),
        shapes.labels,
        groups=shapes.groups,
        cv=GroupKFold(4),
    )
    assert 0.25 < scores.mean() < 0.9
