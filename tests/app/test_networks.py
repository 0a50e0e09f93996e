import re

import pytest

from tests.app.visiting import figure_text, prose, visit
from tnviz.decompositions.solvers.network_solver import NetworkSolver
from tnviz.networks.examples import TOPOLOGIES


def shown_distance(page):
    return float(re.search(r"Distance of Z from [^|]+\|([^|]+)\|", figure_text(page))[1])


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_every_topology_adds_integers_at_its_largest_bonds_and_images_at_small_ones(topology):
    largest = {"summands": 3, **dict.fromkeys("xyw", 99), "part": "a"}
    images = {"fill": "images", "data": "shapes", "x": 1, "y": 2, "weight-y": -100, "tol": 9}
    for link in (largest, images):
        assert shown_distance(visit("networks", topology=topology, **link)) < 1e-12


@pytest.mark.parametrize("einsum", ["i", "a,a", "abcdi,aefg,behj,cfhk,dgjk", "i,j,k,l,m,n"])
def test_any_einsum_within_the_limits_gets_its_sum(einsum):
    link = {"topology": "own", "einsum": einsum, "summands": 3, "at": "9,9"}
    assert shown_distance(visit("networks", **link)) < 1e-12


@pytest.mark.parametrize("einsum", ["a,b,abijk", "be,cdijk,ade,abc", "abcde,abcde"])
def test_a_crowded_core_of_six_summands_is_drawn(einsum):
    assert shown_distance(visit("networks", topology="own", einsum=einsum, summands=6)) < 1e-12


def test_a_mistake_is_marked_and_stays_text():
    page = visit("networks", topology="own", einsum="ia,<b>aj")
    assert "|ia,|&lt;|b&gt;aj|At character 4: “&lt;” is not allowed here." in figure_text(page)


def test_a_number_cannot_hold_an_image():
    page = visit("networks", topology="own", einsum="a,a", fill="images")
    assert "cannot hold an image" in prose(page)


def test_each_bond_has_its_own_size_and_recompression_undoes_a_copy():
    shown = figure_text(visit("networks", topology="chain", x="2,3", y="x", copies="on"))
    assert "|b| |=| |3| |+| |3|" in shown
    assert shown.split("Z recompressed")[-1].count("|=| |2|") == 2


def test_images_that_cancel_still_get_their_check():
    weights = {"weight-x": 50, "weight-y": -50}
    assert shown_distance(visit("networks", fill="images", copies="on", **weights)) < 1e-12


def test_copies_of_an_image_recompress_to_its_bonds():
    shown = figure_text(visit("networks", fill="images", topology="chain", x=20, copies="on"))
    assert shown.split("Z recompressed")[-1].count("|=| |20|") == 2


def test_a_core_with_four_bonds_shows_every_summand():
    link = {"topology": "own", "einsum": "abcd,ia,jb,kc,ld"}
    assert "|A of Y|2 × 2 × 2, sliced along a|" in figure_text(visit("networks", **link))
    assert "|A of Z|5 × 5 × 5, sliced along b|" in figure_text(visit("networks", part="a", **link))


def test_the_largest_fused_matrix_keeps_its_numbers():
    link = {"topology": "chain", "summands": 6, **dict.fromkeys("xywvut", 4)}
    fused = figure_text(visit("networks", **link)).split("→")[1].split("B of Z")[0]
    assert len(re.findall(r"(?<=\|)\d(?=\|)", fused)) == 6 * 4 * 4


def test_a_bright_sum_gets_its_own_scale():
    weights = {"weight-x": 100, "weight-y": 100}
    assert "|0|2|Z|contracted|" in figure_text(visit("networks", fill="images", **weights))


def test_joining_bonds_are_not_read_as_markdown():
    assert r"A\~B and A\~C" in prose(visit("networks", topology="own", einsum="i,j,k"))


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_x_added_to_itself_returns_to_its_bonds_on_every_topology(topology, offered):
    page = visit("networks", topology=topology, x=2, copies="on")
    assert "Z recompressed" in figure_text(page)
    rows = {row["network"]: row for row in offered[-1].rows()}
    sizes = {name: size for name, size in rows["X"].items() if name.startswith("size_")}
    assert sizes.items() <= rows["recompressed"].items()
    assert rows["recompressed"]["distance"] < 1e-12


def test_a_fit_that_has_not_converged_says_so(monkeypatch):
    monkeypatch.setattr(NetworkSolver, "affordable_sweeps", lambda *_: 2)
    page = visit("networks", topology="own", einsum="aib,bja->ij", fill="images", x=2, y=2)
    assert "Fitting X and Y stopped before it converged" in prose(page)


def test_the_reading_of_an_ambiguous_einsum_is_named():
    page = visit("networks", topology="own", einsum="in hid, hid out -> in out")
    assert "Each word was read as one index" in prose(page)
