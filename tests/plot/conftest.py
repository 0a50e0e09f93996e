import numpy as np
import pytest

import tnviz


@pytest.fixture(scope="session")
def x():
    rng = np.random.default_rng(0)
    factors = [rng.normal(size=(side, 3)) for side in (18, 16, 6)]
    return np.einsum("ir,jr,kr->ijk", *factors) + 0.2 * rng.normal(size=(18, 16, 6))


@pytest.fixture(scope="session")
def fits(x):
    listed = [
        tnviz.cpd(x, 3),
        tnviz.ll1(x, 3, 2),
        tnviz.tucker(x, (4, 3, 2)),
        tnviz.tensor_train(x, (3, 2)),
        tnviz.tensor_ring(x, (2, 3, 2)),
        tnviz.flat_svd(x, 2),
    ]
    return {fit.name: fit for fit in listed}


@pytest.fixture(scope="session")
def small():
    """Three classes of eight grey images, which overlap enough for mistakes."""
    rng, labels = np.random.default_rng(0), np.repeat(range(3), 8)
    images = 0.25 * rng.random((3, 9, 7, 1))[labels] + 0.7 * rng.random((24, 9, 7, 1))
    images = (np.rint(255 * images) / 255).astype(np.float32)
    names = tuple(f"{'abc'[label]}/{at}" for at, label in enumerate(labels))
    return tnviz.Dataset(
        name="Small", images=images, labels=labels, class_names=("a", "b", "c"), image_names=names
    )


@pytest.fixture(scope="session")
def results(small):
    settings = {"classifier": "1-nn", "repeats": 6, "train_share": 0.5}
    return [
        tnviz.evaluate(small, "sum", (3, 2, 1), **settings),
        tnviz.evaluate(small, "raw", **settings),
    ]


@pytest.fixture(scope="session")
def fusion(small):
    return tnviz.SumOfNetworks((3, 2, 1)).fit(small.images)


@pytest.fixture(scope="session")
def common(small):
    return tnviz.CommonIndividual("ll1", terms=2, rank=2).fit(small.images)


@pytest.fixture(scope="session")
def z():
    """2 X + Y, for two chains of whole numbers."""
    draw = np.random.default_rng(0).integers
    chains = [
        tnviz.TensorNetwork(
            {"A": (draw(1, 10, (4, n)), ("i", "a")), "B": (draw(1, 10, (n, 3)), ("a", "j"))}
        )
        for n in (3, 2)
    ]
    return tnviz.NetworkSum(chains, (2, 1))
