import numpy as np
import pytest

from tnviz.comparison.advice import advise
from tnviz.comparison.spectrum import spectrum
from tnviz.data.tensors import BUNDLED, NamedTensor, planted


def named(values):
    return NamedTensor(values, tuple("abcd"[: values.ndim]), (0, 1), 1)


def test_three_amino_acids_give_rank_three(nway_tensor):
    advice = advise(named(nway_tensor("claus")))
    assert advice.rank == 3
    assert "At rank 3, core consistency is 100" in advice.reason


@pytest.mark.parametrize(
    ("rank", "noise"), [(1, 0.2), (2, 0.5), (3, 0), (4, 0.2), (5, 0.3), (6, 0.1), (8, 0.3)]
)
def test_the_planted_rank_is_found(rank, noise):
    assert advise(planted(rank, noise, seed=rank)).rank == rank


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


def test_where_only_rank_one_is_consistent_it_guesses_higher_and_says_so():
    advice = advise(BUNDLED["il2"][1]())
    assert not any(each.is_sound for each in advice.evidence[1:])
    assert advice.rank > 1
    assert advice.reason.startswith("No rank above 1 passes both checks")
