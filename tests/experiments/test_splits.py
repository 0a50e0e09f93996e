from dataclasses import replace

import numpy as np
import pytest

from tnviz import InputError, evaluate
from tnviz.experiments.splits import Split


def test_a_split_takes_the_same_share_of_each_class(orl):
    train, test = Split(0.7).indices(orl)
    assert sorted([*train, *test]) == list(range(400))
    assert np.bincount(orl.labels[train]).tolist() == [7] * 40


def test_seed_and_repeat_each_change_the_split_and_nothing_else_does(orl):
    splits = [Split(0.7), Split(0.7), Split(0.7, seed=1), Split(0.7, repeat=1)]
    assert len({tuple(split.indices(orl)[0]) for split in splits}) == 3


def test_held_out_objects_have_no_view_in_training(shapes):
    train, test = Split(0.75, by_object=True).indices(shapes)
    assert not set(shapes.groups[train]) & set(shapes.groups[test])
    assert np.bincount(shapes.labels[test]).tolist() == [24] * 8


def test_a_class_of_one_image_is_left_out_with_a_warning(orl):
    labels = np.where(np.arange(400) == 0, 40, orl.labels)
    data = replace(orl, labels=labels, class_names=(*orl.class_names, "lone"))
    assert sorted(np.concatenate(Split(0.7).indices(data))) == list(range(1, 400))
    with pytest.warns(UserWarning, match="with a single image.*: lone"):
        result = evaluate(data, classifier="lda-cosine", repeats=1)
    assert result.confusion[40].sum() == result.confusion[:, 40].sum() == 0


def test_impossible_splits_name_their_cause(orl):
    lone = replace(orl, labels=np.array([0] + [1] * 399), class_names=("lone", "rest"))
    single = replace(orl, labels=orl.labels * 0, class_names=("all",))
    for split, dataset, message in [
        (Split(1.0), orl, "train_share is 1.0"),
        (Split(0.5, by_object=True), orl, "no object can be held out"),
        (Split(0.5), lone, "leaves out 1 class with a single image.*: lone.*leaves 1"),
        (Split(0.5), single, "1 class"),
    ]:
        with pytest.raises(InputError, match=message):
            split.indices(dataset)
