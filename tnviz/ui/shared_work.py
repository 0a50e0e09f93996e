"""Cached work that more than one page needs."""

from typing import Any

from tnviz.data.dataset import Dataset
from tnviz.features.catalogue import FEATURES
from tnviz.ui.caching import cached


def prepared(dataset: Dataset, kind: str) -> Any:
    """What a kind of features can work out for each image ahead of any fit, or None."""
    return _prepared(dataset, kind) if FEATURES[kind].prepare else None


@cached(4, "Decomposing each image")
def _prepared(dataset: Dataset, kind: str) -> Any:
    prepare = FEATURES[kind].prepare
    assert prepare
    return prepare(dataset.images)
