from itertools import product

import numpy as np
import pytest

from tnviz._support.errors import InputError
from tnviz.course.blocks import counting_block, mode_matrix, outer, typed_number, typed_vector
from tnviz.course.colours import SAMPLES, blended_bases, weights_on_bases
from tnviz.course.examples import face_cosines, face_tensor, running_sum
from tnviz.course.materials import Materials, kept
from tnviz.decompositions.solvers.linalg import low_rank_factors, unfold


def test_both_unfoldings_follow_their_formulas():
    x = counting_block()
    for i, j, k in product(*map(range, x.shape)):
        by_columns, by_rows = (j + 4 * k, i + 3 * k, i + 3 * j), (2 * j + k, 2 * i + k, 4 * i + j)
        for mode, row in enumerate((i, j, k)):
            assert unfold(x, mode, "F")[row, by_columns[mode]] == x[i, j, k]
            assert unfold(x, mode, "C")[row, by_rows[mode]] == x[i, j, k]


def test_the_outer_product_of_typed_vectors():
    x = outer(*(typed_vector("v", text) for text in ("(1, 1, 1)", "1 2 3", "[1,10,100]")))
    assert x[1, :, 2].tolist() == [100, 200, 300]
    assert typed_vector("v", "−1; 1/2, .5").tolist() == [-1, 0.5, 0.5]


@pytest.mark.parametrize("text", ["", "a", "1,2,3,4,5", "1e9", "nan", "1/0"])
def test_a_bad_vector_is_refused(text):
    with pytest.raises(InputError, match="b needs 1 to 4 numbers"):
        typed_vector("b", text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("−0.5", -0.5),
        ("\N{EN DASH}0.5", -0.5),
        ("\N{EM DASH}2", -2),
        ("-1/2", -0.5),
        ("1/", None),
        ("50%", None),
        ("inf", None),
    ],
)
def test_numbers_are_read_as_people_write_them(text, value):
    assert typed_number(text) == value


@pytest.mark.parametrize("kind", ["reverse", "blur", "shrink"])
@pytest.mark.parametrize("size", [3, 106])
def test_a_mode_matrix_keeps_the_brightness(kind, size):
    assert np.allclose(mode_matrix(kind, size) @ np.ones(size), 1)


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_any_bases_rebuild_the_same_colours(share):
    bases = blended_bases(share)
    weights = weights_on_bases(SAMPLES, bases)
    assert np.allclose(weights @ bases, SAMPLES)
    assert (weights.min() < -1e-9) == (share > 0)


def test_low_rank_factors_rebuild_a_matrix_of_that_rank():
    rng = np.random.default_rng(0)
    matrix = rng.random((7, 2)) @ rng.random((2, 5))
    a, b = low_rank_factors(matrix, 2)
    assert np.allclose(a @ b.T, matrix)


def test_results_last_as_long_as_the_materials_that_keep_them():
    @kept
    def made(_materials, values):
        return object()

    first, second = Materials(), Materials()
    assert made(first, np.arange(3)) is made(first, np.arange(3))
    assert made(first, np.arange(3)) is not made(first, np.arange(4))
    assert made(first, np.arange(3)) is not made(second, np.arange(3))


def test_what_the_lessons_say_of_the_faces_holds():
    materials = Materials()
    run = running_sum(face_tensor(materials), 40)
    assert (np.diff(run.errors) < 0).all()
    before, after = face_cosines(materials, 20)
    assert before > 0.85
    assert abs(after) < 0.05
