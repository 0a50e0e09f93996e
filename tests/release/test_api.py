import inspect
from operator import attrgetter

import numpy as np
import pytest

import tnviz

SWEEPS = "nonnegative_weights=False, ridge=0.0, seed=0, tol=5e-4, max_iter=500, callback=None"
SIGNATURES = {
    "CommonIndividual": "method='ll1', terms=3, rank=20, output='individual', random_state=0, *, "
    "max_groups=10",
    "Dataset": "*, name, images, labels, class_names, image_names, groups=None, credit='', "
    "notes=()",
    "SumOfNetworks": "ranks=(3, 3, 3)",
    "SumOfNetworks.inverse_transform": "self, features",
    "TensorStacking": "ranks=(3, 3, 3)",
    "TensorNetwork": "cores",
    "TensorNetwork.blocks": "self, name",
    "TensorNetwork.contract": "self, order=None",
    "TensorNetwork.core": "self, name",
    "TensorNetwork.recompress": "self, tol=1e-10",
    "cpd": f"x, rank, *, {SWEEPS}",
    "evaluate": "data, features='raw', ranks=None, *, classifier='linear-svm', dial=None, "
    "train_share=0.75, by_object=False, repeats=10, seed=0, perturbation=None",
    "fit_network": "x, einsum, bonds",
    "ll1": f"x, terms, rank, *, {SWEEPS}",
    "load_dataset": "path, *, size=None, variable=None, labels=None, sample_axis=None, "
    "image_shape=None, order=None",
    "load_eth80": "source=None, size=32, crop='view'",
    "load_orl": "",
    "load_shapes": "",
    "load_tensor": "path, *, variable=None, size=None",
    "planted_tensor": "rank, noise=0.0, seed=0",
    "suggest_rank": "x",
    "tensor_train": "x, ranks, *, tol=1e-6, max_iter=200, callback=None",
    "tucker": "x, ranks, *, tol=1e-6, max_iter=200, callback=None",
}
X = np.random.default_rng(0).random((6, 5, 4))
IMAGES, LABELS = np.random.default_rng(1).random((6, 20, 20, 3)), [0, 1, 2] * 2


@pytest.mark.parametrize("name", SIGNATURES)
def test_every_released_call_still_binds_with_its_defaults(name):
    assert name.partition(".")[0] in tnviz.__all__
    then = inspect.signature(eval(f"lambda {SIGNATURES[name]}: None")).parameters
    now = inspect.signature(attrgetter(name)(tnviz)).parameters
    for position, old in enumerate(then.values()):
        new = now[old.name]
        assert new.kind in (old.kind, old.POSITIONAL_OR_KEYWORD)
        assert old.default in (old.empty, new.default)
        assert old.kind == old.KEYWORD_ONLY or list(now).index(old.name) == position
    assert all(now[added].default is not inspect.Parameter.empty for added in now.keys() - then)


@pytest.mark.parametrize(
    ("fit", "shapes", "more"),
    [
        (lambda: tnviz.cpd(X, 2), [(6, 2), (5, 2), (4, 2)], "bases weights"),
        (lambda: tnviz.ll1(X, 2, [2, 1]), [(6, 3), (5, 3), (4, 2)], "bases weights ranks"),
        (lambda: tnviz.tucker(X, (3, 2, 2)), [(6, 3), (5, 2), (4, 2)], "core"),
        (lambda: tnviz.tensor_train(X, (3, 2)), [(1, 6, 3), (3, 5, 2), (2, 4, 1)], ""),
    ],
)
def test_a_fit_keeps_its_parts(fit, shapes, more):
    fit = fit()
    assert [factor.shape for factor in fit.factors] == shapes
    assert {"n_parameters", "strengths", *more.split()} <= set(dir(fit))
    assert fit.error == pytest.approx(np.linalg.norm(X - fit.to_tensor()) / np.linalg.norm(X))
    assert fit.transform(x=X, nonnegative_weights=True).shape == (4, 2)
    network = fit.to_network()
    assert np.allclose((2 * network - network / 2 + -network).contract(), fit.to_tensor() / 2)
    assert {"sizes", "topology", "n_parameters"} <= set(dir(network))
    assert {"values", "position"} <= set(dir(network.blocks("A")[0]))


@pytest.mark.parametrize("name", ["CommonIndividual", "SumOfNetworks", "TensorStacking"])
def test_a_transformer_takes_images_and_labels_by_name(name):
    kind = getattr(tnviz, name)
    expected = kind().fit(IMAGES, LABELS).transform(IMAGES)
    assert np.array_equal(kind().fit(images=IMAGES, labels=LABELS).transform(X=IMAGES), expected)
    assert np.array_equal(kind().fit_transform(IMAGES, labels=LABELS), expected)


def test_results_keep_their_parts(shapes):
    advice = tnviz.suggest_rank(tnviz.planted_tensor(2, 0.1))
    assert (advice.rank, type(advice.reason)) == (2, str)
    assert {"rank", "error", "gain", "consistency", "agreement"} <= set(dir(advice.evidence[0]))
    result = tnviz.evaluate(shapes, classifier="1-nn", repeats=2)
    assert (result.accuracies.shape, result.confusion.shape) == ((2,), (8, 8))
    assert (result.n_features, result.gain_over(baseline=result)) == (4800, (0, 0))
    assert issubclass(tnviz.InputError, ValueError)
