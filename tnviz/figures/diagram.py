"""Where the cores, bonds and labels of a network's diagram lie. y runs down the page."""

from dataclasses import dataclass

from tnviz.networks.network import TensorNetwork

Point = tuple[float, float]

_ARMS: tuple[Point, ...] = ((-1, 0), (1, 0), (0, 1), (0, -1))


@dataclass(frozen=True)
class Node:
    """A core. A physical one has an open index; a contraction core has bonds alone."""

    name: str
    centre: Point
    is_physical: bool


@dataclass(frozen=True)
class Edge:
    """An index. A bond has one size for each summand; a physical index has one in all."""

    start: Point
    end: Point
    sizes: tuple[int, ...]
    is_physical: bool
    caption: str = ""


@dataclass(frozen=True)
class Diagram:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    radius: float


def star_diagram(
    network: TensorNetwork, radius: float, reach: Point, captions: tuple[str, ...] = ()
) -> Diagram:
    """A Tucker network of order up to 4: its first core in the middle, a factor on each arm.

    `reach` is the length of a level bond and of an upright one. `captions` name the modes.
    """
    (hub, bonds), *leaves = network.topology.items()
    nodes, edges = [Node(hub, (0, 0), is_physical=False)], []
    for mode, ((name, (physical, _)), bond) in enumerate(zip(leaves, bonds, strict=True)):
        dx, dy = _ARMS[mode]
        centre = (dx * reach[0], dy * reach[1])
        tip = (centre[0] + dx * radius * 2, centre[1] + dy * radius * 2)
        nodes.append(Node(name, centre, is_physical=True))
        edges += [
            Edge((0, 0), centre, tuple(sizes[bond] for sizes in network.summand_sizes), False),
            Edge(centre, tip, (network.sizes[physical],), True, captions[mode] if captions else ""),
        ]
    return Diagram(tuple(nodes), tuple(edges), radius)
