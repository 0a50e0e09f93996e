import numpy as np
import pytest

import tnviz
from tnviz.data.tensors import NamedTensor, planted
from tnviz.decompositions.spectrum import spectrum
from tnviz.diagnostics.rank_advice import advise


def named(values):
    return NamedTensor(values, tuple("abcd"[: values.ndim]), (0, 1), 1)


def test_three_amino_acids_give_rank_three(nway_tensor):
    advice = advise(named(nway_tensor("claus")))
    assert (advice.rank, advice.is_clear) == (3, True)
    assert "At rank 3, core consistency is 100" in advice.reason


@pytest.mark.parametrize(
    ("rank", "noise"), [(1, 0.2), (2, 0.5), (3, 0), (4, 0.2), (5, 0.3), (6, 0.1), (8, 0.3)]
)
def test_the_planted_rank_is_found(rank, noise):
    assert advise(planted(rank, noise, seed=rank)).verdict == f"Suggested CPD rank: {rank}."


def test_it_sees_through_missing_entries():
    values = planted(3, 0.2, seed=0).values
    values[np.random.default_rng(0).random(values.shape) < 0.2] = np.nan
    assert advise(named(values)).rank == 3


def test_a_matrix_is_judged_by_its_singular_values():
    draw = np.random.default_rng(0).standard_normal
    advice = advise(named(draw((30, 4)) @ draw((4, 20)) + 0.1 * draw((30, 20))))
    assert advice.rank == 4
    assert "no unique CPD" in advice.reason


def test_each_mode_has_the_singular_values_of_its_unfolding():
    x = np.random.default_rng(0).random((9, 2, 3))
    for mode, values in enumerate(spectrum(named(x)).singular_values):
        expected = np.linalg.svdvals(np.moveaxis(x, mode, 0).reshape(x.shape[mode], -1))
        assert values == pytest.approx(expected / np.linalg.norm(x))


def test_a_rank_that_noise_blurs_is_only_a_guess():
    advice = advise(planted(8, 2.0, seed=0))
    assert (advice.verdict, advice.rank) == ("No clear rank.", 8)


def test_faces_and_noise_have_no_clear_rank(orl):
    faces = np.moveaxis(orl.images[::10, ..., 0], 0, -1)
    for x in (faces, np.random.default_rng(0).standard_normal((12, 12, 12))):
        advice = tnviz.suggest_rank(x)
        assert not advice.is_clear
        assert advice.rank == 1 or advice.evidence[advice.rank - 1].agreement >= 0.9


@pytest.mark.parametrize("ridge", [0, 1e-3])
def test_the_errors_are_those_of_the_cpd_also_with_a_block_missing(ridge):
    x = planted(3, 0.2, seed=0).values[:12, :10, :8].copy()
    x[:, :3, :3] = np.nan
    errors = [each.error for each in tnviz.suggest_rank(x, ridge=ridge).evidence[:4]]
    assert errors == [tnviz.cpd(x, rank, ridge=ridge).error for rank in range(1, 5)]
