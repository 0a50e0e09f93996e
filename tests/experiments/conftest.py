from dataclasses import replace

import pytest

from tnviz.experiments.steps import TrialSteps


@pytest.fixture
def steps():
    return TrialSteps()


@pytest.fixture(scope="session")
def faces(orl):
    """Ten people at a quarter of the size."""
    ten = orl.take(range(100))
    return replace(ten, images=ten.images[:, ::4, ::4], class_names=orl.class_names[:10])
