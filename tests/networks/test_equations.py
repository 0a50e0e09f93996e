import pytest

from tnviz.networks.equations import EquationError, parse
from tnviz.networks.examples import TOPOLOGIES


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ia,ajb,bk->kji", "ia,ajb,bk->kji"),
        (" i a ,\u00a0aj → ij\n", "ia,aj->ij"),
        ("ja,ai", "ja,ai->ij"),
        ("ab,ab->", "ab,ab->"),
        *((str(equation),) * 2 for _, equation in TOPOLOGIES.values()),
    ],
)
def test_an_equation_is_read_as_numpy_reads_it(text, expected):
    assert str(parse(text)) == expected


@pytest.mark.parametrize(
    ("before", "from_the_fault", "message"),
    [
        ("", "", "A core is missing"),
        ("ia,", ",aj", "A core is missing"),
        ("ia,aj", ";k", "“;” cannot stand here"),
        ("ia,aj", "-ij", "“-” cannot stand here"),
        ("i", "A,Aj", "small letters"),
        ("", "...i", "“.” cannot stand here"),
        ("", "__import__('os')", "“_” cannot stand here"),
        ("ia", "a->i", "Index a is twice on one core"),
        ("ij->i", "i", "Index i is twice in the result"),
        ("ia,aj->i", ",j", "After the arrow"),
        ("ia,aj->ij", "->", "After the arrow"),
        ("ia,aj->ij", "k", "Index k is in the result, but on no core"),
        ("ia,aj->i", "aj", "Index a joins cores"),
        ("ia,a", "j->i", "Index j is on one core only"),
        ("abcde", "f", "at most 5 indices"),
        ("abc,def,", "g", "at most 6 physical"),
        ("a," * 8, "a", "at most 8 cores"),
        ("abcde,abcde,fghij,fghij,", "k,k", "at most 10 bonds"),
        (" " * 100, "a" * 10**6, "at most 100 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_pointed_out(before, from_the_fault, message):
    with pytest.raises(EquationError, match=message) as caught:
        parse(before + from_the_fault)
    assert caught.value.position == len(before)
