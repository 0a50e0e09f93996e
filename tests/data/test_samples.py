import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
import xarray
from numpy.testing import assert_array_equal

import tnviz
from tnviz.data.samples import Samples
from tnviz.data.tensors import named_tensor
from tnviz.experiments.splits import Split


@pytest.fixture
def data():
    """Twelve images, whose classes are in no sorted order and include an empty one."""
    return tnviz.Dataset(
        name="Mine",
        images=np.random.default_rng(0).random((12, 8, 9, 3), np.float32),
        labels=np.tile([2, 0, 1], 4),
        class_names=("s2", "s10", "s1", "unused"),
        image_names=tuple(f"photo {number}" for number in range(12)),
        groups=10 * (np.arange(12) % 6),
        credit="Me",
        notes=("A note.",),
    )


def test_a_set_of_images_is_a_labelled_tensor_in_the_same_memory(data):
    x = data.to_xarray()
    assert x.dims == ("image", "height", "width", "colour")
    assert np.shares_memory(x.values, data.images)
    assert x.attrs == {"credit": "Me"}
    fourth = x.sel(image="photo 4")
    assert (fourth["class"], fourth["object"]) == ("s2", 40)
    assert_array_equal(fourth, data.images[4])


@pytest.mark.parametrize("by_object", [False, True])
def test_the_same_splits_come_back_from_xarray_with_the_samples_anywhere(data, by_object):
    x = data.to_xarray().transpose("height", "width", "image", "colour")
    samples = Samples(named_tensor(x), "class", "object")
    assert samples.class_names == ("s2", "s10", "s1")
    assert_array_equal(samples.labels, data.labels)
    assert_array_equal(samples.values, data.images)
    split = Split(0.5, by_object, seed=3)
    assert_array_equal(split.indices(samples), split.indices(data))


def test_categories_that_miss_a_value_give_way_to_the_values(data):
    x = data.to_xarray()
    x["class"].values[0] = "new"
    assert Samples(named_tensor(x), "class").class_names == ("new", "s1", "s10", "s2")


def test_a_selection_keeps_each_images_class_object_name_and_picture(data):
    edges = tnviz.tensorise(data, "edges")
    chosen = edges.take([7, 2])
    assert isinstance(chosen, tnviz.Dataset)
    assert chosen.image_names == ("photo 7", "photo 2")
    assert (chosen.labels.tolist(), chosen.groups.tolist()) == ([0, 1], [10, 20])
    assert (chosen.name, chosen.class_names, chosen.notes) == ("Mine", data.class_names, data.notes)
    assert_array_equal(chosen.images, edges.images[[7, 2]])
    assert_array_equal(chosen.pictures, data.images[[7, 2]])


def test_classes_of_one_name_stay_apart(data):
    twins = replace(data, class_names=("crane", "crane", "heron")).snapshot()
    assert_array_equal(twins.labels, data.labels)


@pytest.mark.parametrize("part", ["images", "labels", "groups"])
def test_the_fingerprint_follows_a_change_until_the_set_is_frozen(data, part):
    snapshot = data.snapshot()
    assert snapshot.fingerprint == data.fingerprint
    getattr(data, part)[0] = 1
    assert snapshot.fingerprint != data.fingerprint
    assert snapshot.fingerprint == replace(snapshot).fingerprint  # computed anew
    for frozen in (snapshot, data.freeze()):
        assert frozen.snapshot() is frozen
        with pytest.raises(ValueError, match="read-only"):
            getattr(frozen, part)[0] = 0


@pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda data: pickle.loads(pickle.dumps(data, 4))]
)
def test_a_writable_copy_of_a_frozen_set_does_not_keep_its_fingerprint(data, copied):
    fingerprint = data.freeze().fingerprint
    twin = copied(data)
    assert twin.fingerprint == fingerprint
    twin.images[0] = 0
    assert twin.fingerprint != fingerprint
    assert twin.freeze().fingerprint != fingerprint


def test_an_unknown_descriptor_is_named():
    descriptors = {"state": ("trial", ["a", "b"]), "band": ("time", [1, 1, 2])}
    tensor = named_tensor(xarray.DataArray(np.ones((2, 3)), descriptors, ("trial", "time")))
    with pytest.raises(tnviz.InputError, match=r"classes is 'sex', but .* 'state' and 'band'"):
        Samples(tensor, "sex")
    with pytest.raises(tnviz.InputError, match="descriptors of trial are 'state'"):
        Samples(tensor, "state", "band")
