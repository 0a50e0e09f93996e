from itertools import pairwise

import numpy as np
import pytest

from tnviz import InputError
from tnviz.networks.links import link_of, read_drawing
from tnviz.plot.spec.diagrams.build import drawn_diagram
from tnviz.plot.spec.diagrams.placement import gaps

PRODUCT = read_drawing("ij,jk->ik", "i 2 180,j 7", "A 0 0,B 100 0")


@pytest.mark.parametrize(
    ("edit", "einsum"),
    [
        (lambda d: d.with_core(), "ij,jk,->ik"),
        (lambda d: d.with_leg("A"), "ijl,jk->ikl"),
        (lambda d: d.joined("A", "B"), "ija,jka->ik"),
        (lambda d: d.joined("A", "A"), "ijaa,jk->ik"),
        (lambda d: d.joined("B", "i"), "ij,jki->k"),
        (lambda d: d.with_core().joined("C", "j"), "ij,jk,j->ik"),
        (lambda d: d.opened("j", True), "ij,jk->ikj"),
        (lambda d: d.without("j"), "i,k->ik"),
        (lambda d: d.without("A"), "k->k"),
        (lambda d: d.without("A").without("B"), ""),
        (lambda d: d.split("B", "k", 2), "ij,aj,ka->ik"),
        (lambda d: d.retyped(read_drawing("...ij,...jk")), "aij,ajk->aik"),
    ],
)
def test_an_edit_changes_the_einsum_and_the_link_holds_all_of_it(edit, einsum):
    new = edit(PRODUCT)
    assert (new.einsum, read_drawing(**link_of(new))) == (einsum, new)


def test_a_retyped_einsum_keeps_its_places_if_alike():
    alike, other = (
        PRODUCT.retyped(read_drawing("ij,jkl")),
        PRODUCT.retyped(read_drawing("ja,ab,bj")),
    )
    longer, shorter = PRODUCT.retyped(read_drawing("ij,jk,kl")), PRODUCT.retyped(read_drawing("jk"))
    assert (longer.places, shorter.places) == ({**PRODUCT.places, "C": 240}, {"B": 100})
    assert (alike.places, other.places) == (PRODUCT.places, {})


def test_only_the_same_cores_keep_their_sizes():
    assert PRODUCT.retyped(read_drawing("jk,ij->ki")).sizes == PRODUCT.sizes
    for einsum in ("ja,ab,bj", "ij,jk,kl->il", "ijk->i"):
        assert set(PRODUCT.retyped(read_drawing(einsum)).sizes.values()) == {3}


def test_a_links_sizes_tell_words_from_letters():
    einsum = "ab cd, cd ef -> ab ef"
    assert read_drawing(einsum, "ab 2, cd=5").shapes == [(2, 5), (5, 3)]
    assert read_drawing(einsum, "a 2").einsum == "abcd,cdef->abef"


def test_words_outlast_edits_that_leave_no_space_between_them():
    drawing = read_drawing("row col, col out -> row out", "", "A 0 0,B 100 0")
    for edited in (drawing.without("row").without("out"), drawing.split("A", ["row"], 2)):
        assert read_drawing(**link_of(edited)) == edited
        assert read_drawing(edited.einsum).graph.inputs == edited.graph.inputs


@pytest.mark.parametrize("angle", range(0, 360, 30))
def test_no_open_leg_lies_under_a_bond(angle):
    sizes = ",".join(f"{index} 3 {angle}" for index in "ijk")
    drawing = read_drawing("aic,abjc,bkcdd->ijk", sizes, "A -200 0,B 0 -110,C 200 0")
    strands = {part.name: part.strands for part in drawn_diagram(drawing).parts}
    bonds = [pair for bond in "abcd" for line in strands[bond] for pair in pairwise(line.points)]
    for leg in "ijk":
        tip = np.array(strands[leg][0].points[-1])
        assert gaps(tip, *np.array(bonds).T).min() > 10


def test_no_core_is_put_on_another_and_the_26th_is_refused():
    drawing = PRODUCT.moved("A", 100, 0)
    for _ in range(23):
        drawing = drawing.with_core(100, 0)
    places = np.array(list(drawing.places.values()))
    assert np.sort(abs(places[:, None] - places))[:, 1].min() > 50
    with pytest.raises(InputError, match="at most 25 cores"):
        drawing.with_core()
    with pytest.raises(InputError, match="at most 25 cores"):
        drawing.retyped(read_drawing("a," * 25 + "a"))
