from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import distance
from tnviz.data.bundled import BUNDLED
from tnviz.data.tensors import named_tensor, planted, stacked_images
from tnviz.decompositions.methods import METHODS
from tnviz.experiments.budget import FitSpec, budgets, fitted, ranks_within, rising_specs

every = pytest.mark.parametrize("name", METHODS)


@pytest.fixture(scope="module")
def faces(orl):
    return stacked_images(orl.images[::50, ::8, ::8])


@every
@pytest.mark.parametrize("shape", [(1, 9, 8, 1), (1, 9, 8, 3), (5, 9, 8, 1), (5, 9, 8, 3)])
def test_every_budget_is_kept(name, shape):
    tensor = stacked_images(np.random.default_rng(0).random(shape))
    method = METHODS[name]
    for budget in budgets(tensor.shape):
        if ranks := ranks_within(tensor, name, budget):
            stored = fitted(tensor, FitSpec(name, ranks)).fit.n_parameters
            assert stored == method.parameters(ranks, tensor.shape) <= budget
        elif not method.unsupported_reason(tensor.shape):
            assert budget < method.parameters(method.smallest(tensor.shape), tensor.shape)


@pytest.mark.parametrize("name", ["ll1", "tucker", "tt"])
@pytest.mark.parametrize("budget", [150, 300])
def test_the_chosen_ranks_are_about_the_best_of_all(faces, name, budget):
    method, shape = METHODS[name], faces.shape
    every_choice = product(*(range(1, min(limit, 8) + 1) for limit in method.limits(shape)))
    best = min(
        method.function(faces.values, **method.arguments(ranks)).error
        for ranks in every_choice
        if method.possible(ranks, shape) == ranks
        and budget / 2 < method.parameters(ranks, shape) <= budget
        and (name != "ll1" or ranks[1] > 1)
    )
    chosen = fitted(faces, FitSpec(name, ranks_within(faces, name, budget)))
    assert chosen.fit.error <= 1.02 * best


@every
def test_rising_ranks_and_replayed_sweeps_end_on_the_fit_itself(faces, name):
    spec = FitSpec(name, ranks_within(faces, name, 600))
    rising, sweeps = rising_specs(spec, faces.shape), []
    assert (rising[0].ranks, rising[-1]) == ((1,) * len(spec.ranks), spec)
    METHODS[name].function(faces.values, **spec.arguments, callback=sweeps.append)
    fit = fitted(faces, spec).fit
    assert sweeps[-1].error == pytest.approx(fit.error, abs=1e-4)
    assert_allclose(sweeps[-1].to_tensor(), fit.to_tensor(), atol=1e-5)


def test_a_tensor_with_no_best_fit_is_flagged_and_the_penalty_cures_it():
    """a∘a∘b + a∘b∘a + b∘a∘a has rank 3, yet is a limit of diverging fits of rank 2."""
    x = np.zeros((2, 2, 2))
    x[0, 0, 1] = x[0, 1, 0] = x[1, 0, 0] = 1
    turn = np.random.default_rng(0).standard_normal((3, 6, 2))
    tensor = named_tensor(np.einsum("abc,ia,jb,kc->ijk", x, *turn))
    assert fitted(tensor, FitSpec.of("cpd", (2,), penalised=False)).fit.cancellation > 3
    assert fitted(tensor, FitSpec.of("cpd", (2,), penalised=True)).fit.cancellation < 3
    assert fitted(planted(3, 0.1, 0), FitSpec("cpd", (3,))).fit.cancellation < 3


def test_the_core_of_an_ll1_fit_holds_the_singular_values_of_its_terms(faces):
    fit = fitted(faces, FitSpec("ll1", (2, 3))).fit
    singular_values = np.linalg.svdvals(fit.bases)[:, :3] * fit.strengths[:, None]
    assert_allclose(fit.diagonal.values, singular_values.ravel())
    assert fit.diagonal.terms.tolist() == [0, 0, 0, 1, 1, 1]


def test_a_planted_tensor_has_the_rank_and_the_noise_asked_for():
    clean, noisy = (planted(3, noise, seed=1).values for noise in (0, 0.4))
    assert np.linalg.matrix_rank(clean.reshape(len(clean), -1)) == 3
    assert distance(clean, noisy) == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("kinetic", {"sample": 64, "emission": 12, "excitation": 10, "time": 60}),
        ("il2", {"ligand": 13, "time": 4, "dose": 12, "cell type": 8}),
        ("pines", {"row": 145, "column": 145, "band": 200}),
    ],
)
def test_the_bundled_tensors_have_named_modes(name, sizes):
    tensor = BUNDLED[name][1]()
    assert dict(zip(tensor.modes.names, tensor.shape, strict=True)) == sizes
    assert bool(tensor.n_missing) == (name != "pines")


def test_the_cpd_takes_no_more_terms_than_an_exact_fit_needs():
    assert ranks_within(planted(4, 0, seed=0), "cpd", 2000) == (4,)
    assert ranks_within(planted(4, 0.1, seed=0), "cpd", 2000) == (18,)
