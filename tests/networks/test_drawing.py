import numpy as np
import pytest

from tnviz import InputError
from tnviz.networks.drawing import Drawing

PRODUCT = Drawing.from_link("ij,jk->ik", "i 2 180,j 7", "A 0 0,B 100 0")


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
        (lambda d: d.retyped("...ij,...jk"), "aij,ajk->aik"),
    ],
)
def test_an_edit_changes_the_einsum_and_the_link_holds_all_of_it(edit, einsum):
    new = edit(PRODUCT)
    assert (new.einsum, Drawing.from_link(**new.link)) == (einsum, new)


def test_a_retyped_einsum_keeps_its_sizes_and_if_alike_its_places():
    alike, other = PRODUCT.retyped("ij,jkl"), PRODUCT.retyped("ja,ab,bj")
    longer, shorter = PRODUCT.retyped("ij,jk,kl"), PRODUCT.retyped("jk")
    assert (longer.places, shorter.places) == ({**PRODUCT.places, "C": 240}, {"B": 100})
    assert (alike.places, other.places, other.sizes["j"]) == (PRODUCT.places, {}, 7)


def test_no_core_is_put_on_another_and_the_26th_is_refused():
    drawing = PRODUCT.moved("A", 100, 0)
    for _ in range(23):
        drawing = drawing.with_core(100, 0)
    places = np.array(list(drawing.places.values()))
    assert np.sort(abs(places[:, None] - places))[:, 1].min() > 50
    with pytest.raises(InputError, match="at most 25 cores"):
        drawing.with_core()
    with pytest.raises(InputError, match="at most 25 cores"):
        drawing.retyped("a," * 25 + "a")
