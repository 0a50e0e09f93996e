import pytest

from tnviz.networks.equations import EquationError, parse_network
from tnviz.networks.examples import LIMITS, TOPOLOGIES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ia,ajb,bk->kji", "ia,ajb,bk->kji"),
        (" i a ,\u00a0aj → ij\n", "ia,aj->ij"),
        ("ja,ai", "ja,ai->ij"),
        ("ab,ab->", "ab,ab->"),
        ("ja,aB", "ja,aB->Bj"),
        ("ij, jk -> ik", "ij,jk->ik"),
        ("i a b, abj -> ij", "iab,abj->ij"),
        ("'ij,jk->ik'", "ij,jk->ik"),
        ("“ij,jk->ik”", "ij,jk->ik"),
        ('c = np.einsum("ij,jk", a, b, optimize="greedy")', "ij,jk->ik"),
        ("""oe.contract('''ij,jk->ki''', d["a"], b)""", "ij,jk->ki"),
        *((str(equation),) * 2 for _, equation in TOPOLOGIES.values()),
    ],
)
def test_an_equation_is_read_as_numpy_reads_it(text, expected):
    assert str(parse_network(text, LIMITS)) == expected


@pytest.mark.parametrize(
    ("text", "inputs", "output"),
    [
        ("row col, col out -> row out", ["row col", "col out"], "row out"),
        ("in hid, hid out -> in out", ["in hid", "hid out"], "in out"),
        ("row col, col out", ["row col", "col out"], "out row"),
        ("i1 r_1, r_1 j -> j i1", ["i1 r_1", "r_1 j"], "j i1"),
        ("row, col -> row col", ["row", "col"], "row col"),
        ("(dim), (dim) ->", ["dim", "dim"], ""),
        ('einops.einsum(d["x"], w, "b dim, dim -> b")', ["b dim", "dim"], "b"),
    ],
)
def test_words_are_indices_and_are_written_so_that_they_stay_so(text, inputs, output):
    equation = parse_network(text, LIMITS)
    assert list(map(" ".join, equation.inputs)) == inputs
    assert " ".join(equation.output) == output
    assert parse_network(str(equation)) == equation


@pytest.mark.parametrize(
    ("before", "from_the_fault", "message"),
    [
        ("", "", "A core is missing"),
        ("ia,", ",aj", "A core is missing"),
        ("ia,aj", ";k", "“;” is not allowed here"),
        ("ia,aj", "-ij", "“-” is not allowed here"),
        ("i", "é,éj", "the letters a to z"),
        ("", "..i", "“.” is not allowed here"),
        ("i", "...", "Replace the ellipsis"),
        ("", "__import__('os')", "“_” is not allowed here"),
        ("ia", "a->i", "Index a appears twice on one core"),
        ("ij->i", "i", "Index i appears twice in the result"),
        ("ia,aj->i", ",j", "After the arrow"),
        ("ia,aj->ij", "->", "After the arrow"),
        ("ia,aj->ij", "k", "Index k is in the result, but on no core"),
        ("ia,aj->i", "aj", "Index a joins cores"),
        ("ia,a", "j->i", "Index j is on one core only"),
        ("row col, col out -> row ", "oot", "Index oot is in the result, but on no core"),
        ("", "(row col), col -> row", "cannot be grouped"),
        ("row ", "c" * 21, "at most 20 characters"),
        ('np.einsum("ij,jk->i', 'z", a, b)', "Index z is in the result"),
        ("abcdef", "g", "at most 6 indices"),
        ("abc,def,ghi,", "j", "at most 9 open"),
        ("a," * 12, "a", "at most 12 cores"),
        ("abcdef,abcdef,ghijkl,ghijkl,mnopq", "r,mnopqr", "at most 17 bonds"),
        (" " * 400, "a" * 10**6, "at most 400 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_pointed_out(before, from_the_fault, message):
    with pytest.raises(EquationError, match=message) as caught:
        parse_network(before + from_the_fault, LIMITS)
    assert caught.value.position == len(before)
