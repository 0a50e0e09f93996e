from dataclasses import replace

import pytest

from tnviz._support.cache import forget_all


@pytest.fixture(autouse=True)
def _nothing_remembered():
    forget_all()


@pytest.fixture(scope="session")
def faces(orl):
    """Ten people at a quarter of the size."""
    return replace(
        orl,
        images=orl.images[:100, ::4, ::4],
        labels=orl.labels[:100],
        class_names=orl.class_names[:10],
        image_names=orl.image_names[:100],
    )
