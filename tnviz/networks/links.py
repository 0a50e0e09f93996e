"""A drawing as the three texts of a link: its einsum, its sizes and its cores."""

import re

from tnviz.networks.drawing import LIMITS, MAX_SIZE, USUAL_SIZE, Drawing, on_canvas
from tnviz.networks.equations import Subscripts, other_reading, read_einsum
from tnviz.networks.graph import Graph, unused_index
from tnviz.networks.spelling import ELLIPSIS, WORD

_SIZE = re.compile(
    rf" *(?P<index>{WORD})[ =]+(?P<size>[0-9]{{1,12}})(?: +(?P<angle>[0-9]{{1,3}}))? *"
)
_CORE = re.compile(r"(?:^|,) *([A-Z][0-9]?)(?: (-?[0-9]{1,4}) (-?[0-9]{1,4}))?(?=,|$)")


def read_drawing(network: str, sizes: str = "", cores: str = "") -> Drawing:
    """Read an einsum, sizes as in "i 4 180,a 2" and cores as in "A 0 0,B 100 0".

    An ellipsis becomes one index. Sizes and cores that make no sense are ignored.
    """
    if not network.strip():
        return Drawing()
    matches = [match for match in map(_SIZE.fullmatch, sizes.split(",")) if match]
    graph = _read_graph(network, {match["index"] for match in matches})
    all_sizes = dict.fromkeys(graph.indices, USUAL_SIZE)
    legs = {}
    for match in matches:
        index, size, angle = match.groups()
        if index in all_sizes:
            all_sizes[index] = min(max(int(size), 1), MAX_SIZE)
            if angle:
                legs[index] = int(angle)

    listed = _CORE.findall(cores)
    names = [name for name, _, _ in listed]
    usable_names = set(names) - set(graph.indices)
    if len(usable_names) < len(names) or len(names) != len(graph.names):
        return Drawing(graph, all_sizes, {}, legs)
    places = {name: on_canvas(int(x), int(y)) for name, x, y in listed if x}
    is_placed = len(set(places.values())) == len(names)
    return Drawing(graph.with_names(names), all_sizes, places if is_placed else {}, legs)


def link_of(drawing: Drawing) -> dict[str, str]:
    """Give the arguments with which `read_drawing` gives this drawing."""
    sizes = [
        f"{index} {size} {drawing.legs.get(index, '')}".strip()
        for index, size in drawing.sizes.items()
    ]
    cores = []
    for name in drawing.graph.names:
        place = drawing.places.get(name)
        cores.append(name if place is None else f"{name} {place.real:z.0f} {place.imag:z.0f}")
    return {"network": drawing.einsum, "sizes": ",".join(sizes), "cores": ",".join(cores)}


def ignored_sizes(sizes: str, drawing: Drawing) -> list[str]:
    """List the parts of a link's sizes that its drawing does not have."""

    def is_used(part: str) -> bool:
        match = _SIZE.fullmatch(part)
        return match is not None and drawing.sizes.get(match["index"]) == int(match["size"])

    return [part.strip() for part in sizes.split(",") if part.strip() and not is_used(part)]


def without_ellipsis(read: Subscripts) -> Graph:
    """Give the graph with one index in place of any ellipsis."""
    spare = [unused_index(read.counts)] if ELLIPSIS in read.counts else []
    return read.expanded(spare, [len(spare)] * len(read.cores))


def _read_graph(einsum: str, sized: set[str]) -> Graph:
    """Read an einsum. If it is valid in letters and in words, the `sized` indices decide."""
    graph = read_einsum(einsum, without_ellipsis, LIMITS)
    other = other_reading(einsum, graph, LIMITS)
    if other is None:
        return graph
    readings = graph, without_ellipsis(other)
    return max(readings, key=lambda reading: len(sized.intersection(reading.indices)))
