"""Where a graph's cores lie, with bonds about 1 long."""

import numpy as np

from tnviz.networks.graph import Graph
from tnviz.plot.spec.diagrams.placement import Points, placed
from tnviz.plot.spec.diagrams.wiring import Layout, wired

_SPOKE = 0.75  # the length of a wire from a core to a fork
_BETWEEN_PIECES = 1.4
_MAX_ROW_WIDTH = 7


def row_layout(graph: Graph) -> Layout:
    """Lay out compactly: physical cores in a row with their legs down, and the rest above.

    It suits one contraction core or one branching bond, with other bonds between neighbours.
    A graph with any other bond gets the free layout.
    """
    cores_of = graph.cores_by_index
    row = [cores_of[index][0] for index in graph.output]
    pairs = [cores for cores in cores_of.values() if len(cores) == 2 and {*cores} <= {*row}]
    spans = [abs(row.index(first) - row.index(second)) for first, second in pairs]
    if max(spans, default=1) > 1 or len(spans) >= len(row):
        return free_layout(graph)
    above = complex((len(row) - 1) / 2, -0.8)
    return Layout(
        {name: row.index(name) if name in row else above for name in graph.names},
        {index: above for index, cores in cores_of.items() if len(cores) > 2},
        dict.fromkeys(graph.output, 1j),
    )


def free_layout(graph: Graph) -> Layout:
    """Lay out any graph, so that distances on the page follow those along bonds.

    Separate pieces stand side by side, in rows.
    """
    places: dict[str, complex] = {}
    hubs: dict[str, complex] = {}
    corner = 0j
    bottom = 0.0
    for piece in graph.pieces:
        points, forks = _placed_piece(graph.with_cores({name: graph.cores[name] for name in piece}))
        if places:
            if corner.real + np.ptp(points.real) > _MAX_ROW_WIDTH:
                corner = 1j * (bottom + 0.7 * _BETWEEN_PIECES)
            points += corner - complex(points.real.min(), points.imag.min())
        places.update(zip(piece, points[: len(piece)].tolist(), strict=True))
        hubs.update(zip(forks, points[len(piece) :].tolist(), strict=True))
        corner = complex(points.real.max() + _BETWEEN_PIECES, points.imag.min())
        bottom = max(bottom, points.imag.max())
    return wired(graph, {name: places[name] for name in graph.names}, hubs)


def _placed_piece(graph: Graph) -> tuple[Points, list[str]]:
    """Place the cores, and after them the forks of the listed indices."""
    count = len(graph.names)
    forks: list[str] = []
    lengths: dict[tuple[int, ...], float] = {}
    reading: list[int] = []
    for index, cores in graph.cores_by_index.items():
        ends = tuple(dict.fromkeys(map(graph.names.index, cores)))
        if len(ends) == 1:
            reading += ends
        elif graph.count_ends(index) == 2:
            lengths[ends] = lengths.get(ends, 0.8) + 0.2  # parallel bonds need more room
        else:
            lengths |= {(end, count + len(forks)): _SPOKE for end in ends}
            forks.append(index)
    return placed(lengths, count + len(forks), reading or range(count)), forks
