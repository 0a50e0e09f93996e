"""Where the cores, bonds and labels of a network's diagram lie. y runs down the page."""

from dataclasses import dataclass

from tnviz.networks.network import TensorNetwork

Point = tuple[float, float]

_ARMS: tuple[Point, ...] = ((-1, 0), (1, 0), (0, 1), (0, -1))


@dataclass(frozen=True)
class Node:
    """A core. A physical one has an open index; a contraction core has bonds alone.

    `stretch` widens a contraction core to each side.
    """

    name: str
    centre: Point
    is_physical: bool
    stretch: float = 0


@dataclass(frozen=True)
class Edge:
    """An index. A bond has one size for each summand; a physical index has one in all."""

    start: Point
    end: Point
    sizes: tuple[int, ...]
    is_physical: bool
    caption: str = ""


@dataclass(frozen=True)
class Junction:
    """A bond of three cores or more: a level line with a dot, and a drop to each of `ends`."""

    centre: Point
    ends: tuple[Point, ...]
    size: int


@dataclass(frozen=True)
class Diagram:
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]
    radius: float
    junctions: tuple[Junction, ...] = ()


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


def row_diagram(network: TensorNetwork, radius: float, pitch: float) -> Diagram:
    """The physical cores in a row with their open indices below, and what they share above.

    It suits a network with one contraction core at most, whose other bonds join neighbours.
    """
    topology, sizes, physical = network.topology, network.sizes, set(network.physical)
    row = [name for name, indices in topology.items() if physical.intersection(indices)]
    places = {name: (at * pitch, 0.0) for at, name in enumerate(row)}
    middle, top = (len(row) - 1) * pitch / 2, -4 * radius
    nodes = [
        Node(name, places[name], True) if name in row else Node(name, (middle, top), False, middle)
        for name in topology
    ]
    edges, junctions = [], []
    for index, size in sizes.items():
        start, *others = (places[name] for name in row if index in topology[name])
        if len(others) > 1:
            junctions.append(Junction((middle, top), (start, *others), size))
        else:
            end = others[0] if others else (start[0], 2.4 * radius if index in physical else top)
            edges.append(Edge(start, end, (size,), index in physical))
    return Diagram(tuple(nodes), tuple(edges), radius, tuple(junctions))
