from xml.etree import ElementTree

import numpy as np
import pytest

from tnviz.figures.diagram import star_diagram
from tnviz.figures.diagram_svg import diagram_svg
from tnviz.figures.fused_core import fused_core_svg
from tnviz.networks.topologies import tucker_network

COLOURS = ("#0000ff", "#ff8800")


def ones(ranks):
    factors = [np.ones(shape) for shape in zip((30, 20, 10), ranks, strict=True)]
    return tucker_network(np.ones(ranks), factors)


@pytest.fixture
def total():
    return ones((3, 2, 1)) + ones((4, 2, 2))


def test_the_diagram_adds_bonds_and_keeps_physical_sizes(total):
    diagram = star_diagram(total, radius=20, reach=(150, 100))
    drawing = ElementTree.fromstring(diagram_svg(diagram, COLOURS, "A sum"))
    labels = ["".join(text.itertext()).strip() for text in drawing.iter("text")]
    assert list(filter(None, labels)) == [
        *("3 + 4", "= 7", "30"),
        *("2 + 2", "= 4", "20"),
        *("1 + 2 = 3", "10"),
        *"GABC",
    ]
    assert [node.name for node in diagram.nodes if not node.is_physical] == ["G"]


def test_the_second_block_starts_at_the_far_corner_of_the_first(total):
    drawing = ElementTree.fromstring(fused_core_svg(total.blocks("G"), COLOURS, "xy", "ABC"))
    first, second = (
        [np.array(face.get("transform")[7:-1].split(), float).reshape(3, 2) for face in faces]
        for faces in (block.findall("g") for block in drawing.findall("g"))
    )
    (across, down, corner), (away, _, _) = first[:2]
    assert second[0][2] == pytest.approx(corner + 3 * down + 2 * across + away, abs=0.01)
    assert [path.get("stroke") for path in drawing.iter("path")][::3] == list(COLOURS)
    assert [text.text for text in drawing.iter("text")] == ["A: 7", "B: 4", "C: 3"]
