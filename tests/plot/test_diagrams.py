import re
from itertools import combinations, pairwise, product
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from tests.networks.graphs import filled, random_topology
from tnviz import TensorNetwork, contraction, plot
from tnviz._support.palette import SUMMANDS
from tnviz.networks.addition import NetworkSum
from tnviz.networks.examples import TOPOLOGIES
from tnviz.plot.render.html import to_html
from tnviz.plot.render.svg_diagrams import svg_file
from tnviz.plot.render.tikz import tikz_file
from tnviz.plot.spec.diagrams.build import MEDIUM, network_diagram
from tnviz.plot.spec.diagrams.layout import free_layout
from tnviz.plot.spec.diagrams.sums import in_a_row
from tnviz.plot.spec.kinds import Core, Patch

GRAPHS = {name: graph for name, (_, graph) in TOPOLOGIES.items()}


def addition_of(name, *bonds):
    topology, rng = GRAPHS[name].cores, np.random.default_rng(0)
    sizes = [
        {i: bond if i in GRAPHS[name].bonds else 112 for i in GRAPHS[name].indices}
        for bond in bonds
    ]
    summands = (
        TensorNetwork(
            {core: (rng.random([bonds[i] for i in axes]), axes) for core, axes in topology.items()}
        )
        for bonds in sizes
    )
    return NetworkSum(tuple(summands), (1,) * len(bonds), GRAPHS[name].output)


def assert_nothing_crosses_a_label(diagram):
    def box(centre, reach):
        return Bbox([[p.real, p.imag] for p in (centre - reach, centre + reach)])

    labels = [
        box(label.centre, label.half_size)
        for part in diagram.parts
        for label in part.labels
        if not any(node.centre == label.centre for node in part.nodes)
    ]
    strands = [strand for part in diagram.parts for strand in part.strands]
    nodes = [box(n.centre, n.radius * (0.7 + 0.7j)) for part in diagram.parts for n in part.nodes]
    assert not any(a.overlaps(b) for a, b in combinations(labels + nodes, 2))
    for label, strand in product(labels, strands):
        for ends in pairwise(strand.points):
            assert not Path([[p.real, p.imag] for p in ends]).intersects_bbox(label, filled=False)


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("bonds", [(1, 1), (3, 2, 4), (12,) * 4, (10,) * 6])
def test_no_label_is_crossed_at_any_size(name, bonds):
    assert_nothing_crosses_a_label(in_a_row(plot.diagram(addition_of(name, *bonds)).terms, ""))


@pytest.mark.parametrize("seed", range(40))
def test_any_graph_gets_every_index_labelled_and_uncrossed(seed):
    rng = np.random.default_rng(seed)
    topology = random_topology(rng)
    total = sum(filled(topology, rng)[0] for _ in range(3))
    colours = SUMMANDS[: len(total.summand_sizes)]
    diagram = network_diagram(total, free_layout(total.graph), colours, MEDIUM, "")
    assert {part.name for part in diagram.parts if part.labels} == {*total.sizes, *topology}
    assert_nothing_crosses_a_label(diagram)


@pytest.fixture(scope="module")
def tucker_sum():
    return plot.diagram(addition_of("tucker", 8, 2)).terms[-1].diagram


def test_bonds_add_and_thicken_and_the_two_kinds_of_core_differ(tucker_sum):
    parts = {part.name: part for part in tucker_sum.parts}
    assert [parts[core].nodes[0].shape for core in "GABC"] == ["square", *["circle"] * 3]
    thick, thin = parts["a"].strands
    assert thick.width > thin.width
    assert (thick.colour, thin.colour) == SUMMANDS[:2]


def test_all_formats_draw_one_geometry(tucker_sum):
    drawing, tikz = ElementTree.fromstring(svg_file(tucker_sum)), tikz_file(tucker_sum).decode()
    texts = ["".join(text.itertext()) for text in drawing.findall(".//{*}text")]
    assert texts == [*(f"{i} = 112" for i in "ijk"), *(f"{b} = 8 + 2" for b in "abc"), *"GABC"]
    in_svg = [
        line.get("points").replace(",", " ").split() for line in drawing.findall(".//{*}polyline")
    ]
    in_tikz = re.findall(r"\\draw.*\((\S+), (\S+)\) -- \((\S+), (\S+)\)", tikz)
    assert np.array_equal(np.array(in_svg, float), np.array(in_tikz, float))
    assert tikz.count(r"\node") == len(texts)
    page = re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", tucker_sum.to_bytes("pdf")).groups()
    assert np.array(page, float) == pytest.approx(0.75 * np.add(tucker_sum.box[2:], 12))


def test_tikz_sets_a_joining_bonds_tilde_as_no_accent_and_its_label_tightly():
    tikz = tikz_file(plot.diagram(addition_of("pieces", 2, 2)).terms[-1].diagram).decode()
    assert r"\textsl{A$\sim$B}\,=\," in tikz


def test_each_side_of_a_block_shows_its_outer_slice_as_seen_from_outside():
    patch = Patch(np.arange(1.0, 9).reshape(2, 2, 2), (1, 1, 0), "#0000ff", "X")
    scene = ElementTree.fromstring(to_html(Core((3, 3, 2), [patch], "abc", np.full(3, 20), "G")))
    block = scene.find(".//*[@title='X']")
    assert {face.get("class").split()[-1]: "".join(face.itertext()) for face in block} == {
        "front": "1357",
        "back": "4286",
        "right": "3478",
        "left": "2165",
        "top": "2413",
        "bottom": "5768",
    }
    assert "translate3d(10.0px, 10.0px, -0.0px)" in block.get("style")


def drawn(einsum, **options):
    shapes = [(3,) * len(term) for term in einsum.split("->")[0].split(",")]
    return plot.einsum(contraction(einsum, *shapes), **options)


@pytest.mark.parametrize(
    ("einsum", "fewest"),
    [
        ("abci,adej,bdfk,cefl", 0),  # a tetrahedron
        ("abc,ade,bfg,dfh,cij,eik,gjl,hkl", 0),  # a cube
        ("abcd,aefg,behi,fhjk,cijl,dgkl", 0),  # an octahedron
        ("abcd,aefg,behi,cfhj,dgij", 1),  # five cores that are all joined
    ],
)
def test_dense_networks_cross_as_few_wires_as_they_can(einsum, fewest):
    diagram = drawn(einsum)
    wires = [
        Path([[p.real, p.imag] for p in s.points]) for part in diagram.parts for s in part.strands
    ]
    apart = ((a, b) for a, b in combinations(wires, 2) if not _share_an_end(a, b))
    assert sum(a.intersects_path(b, filled=False) for a, b in apart) == fewest
    assert_nothing_crosses_a_label(diagram)


def _share_an_end(first, second):
    return any(np.allclose(first.vertices[a], second.vertices[b]) for a in (0, -1) for b in (0, -1))


def test_traces_shared_indices_and_pieces_are_drawn_and_a_bond_goes_round_a_core():
    places = {"A": (0, 0), "B": (100, 0), "C": (200, 0), "D": (100, 200)}
    parts = {part.name: part for part in drawn("iiab,b,ab,c->b", places=places).parts}
    (loop,), (arc,) = parts["i"].strands, parts["a"].strands
    assert loop.points[0] == pytest.approx(loop.points[-1])
    assert min(abs(np.array(arc.points) - 100)) > 30
    assert [(len(parts[i].strands), len(parts[i].nodes)) for i in "bc"] == [(4, 1), (1, 1)]
    assert parts["D"].nodes[0].centre == 100 + 200j
