import numpy as np
import pytest
import tlviz
from numpy.testing import assert_allclose
from scipy.linalg import subspace_angles

import tnviz
from tests.diagnostics.planting import shared_loadings
from tests.support import labelled
from tnviz import InputError, cross_validate, outliers, split_half
from tnviz.diagnostics.validation import core_consistency, standing_out

X = labelled(tnviz.planted_tensor(3, 0.3)[::2, ::2, ::2])


def test_halves_agree_at_the_true_rank_and_not_beyond_it():
    result = split_half(X, 3)
    assert result > 0.98
    assert split_half(X, 4) < 0.5
    first, second = result.halves
    assert sorted([*first.coords["sample"], *second.coords["sample"]]) == sorted(X["sample"].values)
    score = tlviz.factor_tools.factor_match_score(
        first.to_tensorly(), second.to_tensorly(), consider_weights=False, skip_mode=0
    )
    assert (result, result.agreements.mean()) == (result.agreements.min(), pytest.approx(score))


def test_a_term_of_one_sample_is_not_found_again():
    x = X.copy()
    x[4] += 3 * np.outer(np.hanning(18), np.hanning(15))
    assert tnviz.cpd(x, 4, starts=3).starts_agreeing > 1
    assert split_half(x, 4, "sample") < 0.5


def test_held_out_entries_find_the_rank_and_the_noise():
    table = cross_validate(X.where(X.emission > X.excitation + 20), range(1, 6))
    assert table.test_error.idxmin() == 3
    assert table.train_error.is_monotonic_decreasing
    assert table.test_error[3] == pytest.approx(0.3, abs=0.06)
    noise = cross_validate(np.random.default_rng(0).standard_normal((9, 9, 9)), [1, 3])
    assert (noise.train_error < 1).all()
    assert (noise.test_error > 1).all()  # which a leak would lower


def test_a_strong_sample_has_leverage_and_a_noisy_one_a_residual():
    x = X.copy()
    x[2] *= 4
    x[5] += 3 * np.random.default_rng(0).standard_normal((18, 15))
    x[7], x[9, :9] = np.nan, np.nan
    table = outliers(tnviz.cpd(x, 3), x)
    assert table.idxmax().tolist() == ["mix3", "mix6"]
    assert_allclose(table.sum(), [3, 1])
    assert table.loc["mix8"].isna().all()


def test_one_sample_of_sugar_stands_out(measured):
    x = measured("sugar")
    # The second is also the leverage in the best converged fit of tensortools' masked HALS.
    for nonnegative, leverage in ((False, 0.25), (True, 0.11)):
        table = outliers(tnviz.cpd(x, 4, nonnegative=nonnegative), x)
        assert table.idxmax().tolist() == [70, 70]
        assert table.leverage.max() == pytest.approx(leverage, abs=0.01)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: split_half(X[:3], 1), "too few samples to split: 'sample' has 3"),
        (lambda: split_half(X, 2, mode="day"), "'day', but there is no such mode"),
        (lambda: cross_validate(X, []), "ranks is empty"),
        (lambda: cross_validate(X, [2], folds=1), "folds is 1, but must be at least 2"),
        (lambda: outliers(tnviz.cpd(X, 1), X[::-1]), "different labels along 'sample'"),
        (lambda: outliers(tnviz.cpd(X, 1), X.T), "x has the modes"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_among_few_samples_one_with_a_term_of_its_own_stands_out():
    assert standing_out(np.array([0.5, 0.6, 1, 0.4, 0.5]), np.full(5, 0.2)).tolist() == [2]
    assert not standing_out(np.ones(3), np.full(3, 1 / 3)).size


def planted_cpd(shape, rank, noise=0.0):
    rng = np.random.default_rng(0)
    x = np.einsum("ir,jr,kr->ijk", *(rng.standard_normal((size, rank)) for size in shape))
    return x + noise * x.std() * rng.standard_normal(shape)


@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize(("size", "centre"), [(3, None), (4, 2)])
def test_core_consistency_is_100_where_a_factor_has_more_columns_than_rank(size, centre, noise):
    x = tnviz.preprocess(planted_cpd((30, 25, size), 4, noise), centre)
    advice = tnviz.suggest_rank(x, highest=6, mode=0)
    assert advice.evidence[3].consistency == pytest.approx(100, abs=0.1)
    assert (advice.rank, advice.is_clear) == (4, True)


@pytest.mark.parametrize("rank", [3, 4])
def test_core_consistency_is_that_of_tlviz_where_the_core_is_unique(rank):
    x = planted_cpd((9, 8, 7), 3, 0.3)
    fit = tnviz.cpd(x, rank)
    weights, factors = fit.to_tensorly()
    balanced = None, [factor * weights ** (1 / 3) for factor in factors]
    theirs = tlviz.model_evaluation.core_consistency(balanced, x)
    assert core_consistency(x, fit) == pytest.approx(theirs)


@pytest.mark.parametrize("mode", [0, 2])
def test_halves_of_an_ll1_agree_at_the_true_ranks_and_not_beyond_them(mode):
    x = shared_loadings(noise=0.02, shape=(24, 12, 20))[0].transpose(2, 0, 1)
    options = {"mode": (mode + 1) % 3, "model": "ll1", "shared": 0, "starts": 1}
    assert split_half(x, (2, 2), **options) > 0.99
    assert split_half(x, (2, 3), **options) < 0.9
    assert split_half(x, (3, 2), **options) < 0.9


def test_an_ll1_term_agrees_by_the_largest_angle_between_its_spans():
    result = split_half(shared_loadings(noise=0.3)[0], (2, 2), 0, model="ll1", starts=1)
    (_, b, c), (_, other_b, other_c) = (half.factors for half in result.halves)
    for term, agreement in enumerate(result.agreements):
        angles = [
            subspace_angles(b[:, 2 * term : 2 * term + 2], other_b[:, 2 * term : 2 * term + 2]),
            subspace_angles(c[:, [term]], other_c[:, [term]]),
        ]
        assert agreement == pytest.approx(np.cos(angles[0].max()) * np.cos(angles[1].max()))
