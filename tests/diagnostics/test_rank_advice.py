import numpy as np
import pytest

import tnviz
from tnviz.data.tensors import named_tensor, planted
from tnviz.diagnostics.spectrum import spectrum


def test_three_amino_acids_give_rank_three(nway_tensor):
    advice = tnviz.suggest_rank(nway_tensor("claus"), mode=0)
    assert (advice.rank, advice.is_clear) == (3, True)
    assert "At rank 3, core consistency is 100" in advice.reason


def test_they_still_do_with_their_scatter_masked(measured):
    x = tnviz.mask_band(measured("claus"), "emission", "excitation", 10, below=True)
    assert tnviz.suggest_rank(x, highest=6, nonnegative=True).rank == 3


@pytest.mark.parametrize(
    ("rank", "noise"), [(1, 0.2), (2, 0.5), (3, 0), (4, 0.2), (5, 0.3), (6, 0.1), (8, 1)]
)
def test_the_planted_rank_is_found(rank, noise):
    assert (
        tnviz.suggest_rank(planted(rank, noise, seed=rank)).verdict
        == f"Suggested CPD rank: {rank}."
    )


def test_it_sees_through_missing_entries():
    values = planted(3, 0.2, seed=0).values
    values[np.random.default_rng(0).random(values.shape) < 0.2] = np.nan
    assert tnviz.suggest_rank(values, highest=6).rank == 3


def test_a_matrix_is_judged_by_its_singular_values():
    draw = np.random.default_rng(0).standard_normal
    advice = tnviz.suggest_rank(draw((30, 4)) @ draw((4, 20)) + 0.1 * draw((30, 20)))
    assert advice.rank == 4
    assert "no unique CPD" in advice.reason


def test_each_mode_has_the_singular_values_of_its_unfolding():
    x = np.random.default_rng(0).random((9, 2, 3))
    for mode, values in enumerate(spectrum(named_tensor(x)).singular_values):
        expected = np.linalg.svdvals(np.moveaxis(x, mode, 0).reshape(x.shape[mode], -1))
        assert values == pytest.approx(expected / np.linalg.norm(x))


def test_a_rank_that_noise_blurs_is_only_a_guess():
    advice = tnviz.suggest_rank(planted(8, 2.0, seed=0))
    assert (advice.verdict, advice.rank) == ("No clear rank.", 8)


def test_faces_and_noise_have_no_clear_rank(orl):
    faces = np.moveaxis(orl.images[::10, ..., 0], 0, -1)
    for x in (faces, np.random.default_rng(0).standard_normal((12, 12, 12))):
        advice = tnviz.suggest_rank(x)
        assert not advice.is_clear
        assert advice.rank == 1 or advice.evidence[advice.rank - 1].agreement >= 0.9


@pytest.mark.parametrize("options", [{}, {"ridge": 1e-3}, {"nonnegative": [1], "starts": 2}])
def test_the_errors_are_those_of_the_cpd_also_with_a_block_missing(options):
    x = planted(3, 0.2, seed=0).values[:12, :10, :8].copy()
    x[:, :3, :3] = np.nan
    errors = [each.error for each in tnviz.suggest_rank(x, highest=4, **options).evidence]
    assert errors == [tnviz.cpd(x, rank, **options).error for rank in range(1, 5)]


def test_terms_that_the_noise_hides_leave_it_unsure():
    rng = np.random.default_rng(7)
    x = np.einsum("ir,jr,kr->ijk", *(rng.random((n, 7)) for n in (24, 20, 16)))
    advice = tnviz.suggest_rank(x + np.sqrt(np.square(x).mean()) * rng.standard_normal(x.shape))
    assert (advice.rank, advice.is_clear) == (1, False)
    assert "the noise could hide one more term" in advice.reason


def test_the_guess_for_sugar_has_halves_that_agree_though_some_restarts_do_not(measured):
    advice = tnviz.suggest_rank(measured("sugar"), nonnegative=True, highest=6)
    assert (advice.rank, advice.is_clear) == (4, False)
    assert advice.evidence[3].split_half > 0.9 > advice.evidence[5].split_half


def test_a_rank_whose_terms_diverge_is_no_guess_though_it_predicts_best():
    advice = tnviz.suggest_rank(tnviz.load_bundled("serology"), highest=6, starts=3)
    assert min(advice.evidence, key=lambda each: each.test_error).consistency < 0
    assert advice.rank == 2


def test_a_rank_that_could_fit_any_noise_is_not_suggested():
    assert tnviz.suggest_rank(np.random.default_rng(1).random((2, 2, 2)), highest=4).rank == 1


def test_the_order_of_the_labels_does_not_change_the_guess():
    x = tnviz.load_bundled("serology").sortby("antigen").sortby("receptor")
    assert tnviz.suggest_rank(x, highest=6, starts=3).rank == 2
