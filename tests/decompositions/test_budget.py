from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from tnviz.comparison.inside import core_of, term_pictures

from tests.support import distance
from tnviz.data.tensors import BUNDLED, NamedTensor, planted, stacked_images
from tnviz.decompositions.budget import (
    FitSpec,
    budgets,
    fitted,
    ranks_within,
    rising_frames,
    sweep_frames,
)
from tnviz.decompositions.methods import METHODS

every = pytest.mark.parametrize("name", METHODS)
FIRST_SLICE = np.s_[:, :, :1]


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
        method.solve(faces.values, ranks).error
        for ranks in every_choice
        if method.possible(ranks, shape) == ranks
        and budget / 2 < method.parameters(ranks, shape) <= budget
        and (name != "ll1" or ranks[1] > 1)
    )
    chosen = fitted(faces, FitSpec(name, ranks_within(faces, name, budget)))
    assert chosen.fit.error <= 1.02 * best


@every
def test_both_films_end_on_the_fit_itself(faces, name):
    choice = FitSpec(name, ranks_within(faces, name, 600))
    fit = fitted(faces, choice).fit
    rising = rising_frames(faces, choice, FIRST_SLICE)
    replay, curve = sweep_frames(faces, choice, FIRST_SLICE)
    assert rising[0].ranks == (1,) * len(choice.ranks)
    assert [frame.error for frame in replay] == [curve[frame.position - 1] for frame in replay]
    for last in (rising[-1], replay[-1]):
        assert last.error == pytest.approx(fit.error, abs=1e-4)
        assert_allclose(last.part, fit.to_tensor()[FIRST_SLICE], atol=1e-5)


def test_a_tensor_with_no_best_fit_is_flagged_and_the_penalty_cures_it():
    """a∘a∘b + a∘b∘a + b∘a∘a has rank 3, yet is a limit of diverging fits of rank 2."""
    x = np.zeros((2, 2, 2))
    x[0, 0, 1] = x[0, 1, 0] = x[1, 0, 0] = 1
    turn = np.random.default_rng(0).standard_normal((3, 6, 2))
    tensor = NamedTensor(np.einsum("abc,ia,jb,kc->ijk", x, *turn), ("a", "b", "c"), (0, 1), 2)
    assert fitted(tensor, FitSpec.of("cpd", (2,), penalised=False)).diverges
    assert not fitted(tensor, FitSpec.of("cpd", (2,), penalised=True)).diverges
    assert not fitted(planted(3, 0.1, 0), FitSpec("cpd", (3,))).diverges


def test_the_inside_of_an_ll1_fit_has_its_terms_and_their_singular_values(faces):
    fit = fitted(faces, FitSpec("ll1", (2, 3))).fit
    singular_values = np.linalg.svdvals(fit.bases)[:, :3] * fit.strengths[:, None]
    assert_allclose(core_of(faces, fit).values, singular_values.ravel())
    for (picture, _), basis in zip(term_pictures(faces, fit, FIRST_SLICE), fit.bases, strict=True):
        assert_allclose(np.abs(picture[..., 0]), np.abs(basis) / np.abs(basis).max())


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
    assert dict(zip(tensor.modes, tensor.shape, strict=True)) == sizes
    assert bool(tensor.gaps) == (name != "pines")


def test_the_cpd_takes_no_more_terms_than_an_exact_fit_needs():
    assert ranks_within(planted(4, 0, seed=0), "cpd", 2000) == (4,)
    assert ranks_within(planted(4, 0.1, seed=0), "cpd", 2000) == (18,)
