import re

import pytest

from tests.ui.visiting import boards, prose, visit
from tnviz.workbench.topologies import TOPOLOGIES


def shown_distance(page):
    return float(re.search(r"Distance of Z from [^|]+\|([^|]+)\|", boards(page))[1])


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_every_topology_adds_at_both_ends_of_its_controls(topology):
    largest = {"summands": 6, **dict.fromkeys("xywvut", 99), "part": "a"}
    images = {"fill": "images", "data": "shapes", "x": 1, "y": 2, "weight-y": -100, "tol": 9}
    for link in (largest, images):
        assert shown_distance(visit("networks", topology=topology, **link)) < 1e-12


@pytest.mark.parametrize("einsum", ["i", "a,a", "abcdi,aefg,behj,cfhk,dgjk", "i,j,k,l,m,n"])
def test_any_einsum_within_the_limits_gets_its_sum(einsum):
    link = {"topology": "own", "einsum": einsum, "summands": 3, "at": "9,9"}
    assert shown_distance(visit("networks", **link)) < 1e-12


def test_a_mistake_is_marked_and_stays_text():
    page = visit("networks", topology="own", einsum="ia,<b>aj")
    assert "|ia,|&lt;|b&gt;aj|At character 4: “&lt;” cannot stand here." in boards(page)


def test_a_number_cannot_hold_an_image():
    page = visit("networks", topology="own", einsum="a,a", fill="images")
    assert "cannot hold an image" in prose(page)


def test_each_bond_has_its_own_size_and_recompression_undoes_a_copy():
    shown = boards(visit("networks", topology="chain", x="2,3", y="x", copies="on"))
    assert "|b| |=| |3| |+| |3|" in shown
    assert shown.split("Z recompressed")[-1].count("|=| |2|") == 2


def test_images_that_cancel_still_get_their_check():
    weights = {"weight-x": 50, "weight-y": -50}
    assert shown_distance(visit("networks", fill="images", copies="on", **weights)) < 1e-12
