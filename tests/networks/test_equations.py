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
        *((str(equation),) * 2 for _, equation in TOPOLOGIES.values()),
    ],
)
def test_an_equation_is_read_as_numpy_reads_it(text, expected):
    assert str(parse_network(text, LIMITS)) == expected


@pytest.mark.parametrize(
    ("before", "from_the_fault", "message"),
    [
        ("", "", "A core is missing"),
        ("ia,", ",aj", "A core is missing"),
        ("ia,aj", ";k", "“;” cannot stand here"),
        ("ia,aj", "-ij", "“-” cannot stand here"),
        ("i", "é,éj", "the letters a to z"),
        ("", "..i", "“.” cannot stand here"),
        ("i", "...", "in place of the ellipsis"),
        ("", "__import__('os')", "“_” cannot stand here"),
        ("ia", "a->i", "Index a is twice on one core"),
        ("ij->i", "i", "Index i is twice in the result"),
        ("ia,aj->i", ",j", "After the arrow"),
        ("ia,aj->ij", "->", "After the arrow"),
        ("ia,aj->ij", "k", "Index k is in the result, but on no core"),
        ("ia,aj->i", "aj", "Index a joins cores"),
        ("ia,a", "j->i", "Index j is on one core only"),
        ("abcdef", "g", "at most 6 indices"),
        ("abc,def,ghi,", "j", "at most 9 open"),
        ("a," * 12, "a", "at most 12 cores"),
        ("abcdef,abcdef,ghijkl,ghijkl,mnopq", "r,mnopqr", "at most 17 bonds"),
        (" " * 100, "a" * 10**6, "at most 100 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_pointed_out(before, from_the_fault, message):
    with pytest.raises(EquationError, match=message) as caught:
        parse_network(before + from_the_fault, LIMITS)
    assert caught.value.position == len(before)
