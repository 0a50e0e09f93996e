"""Draws a `Diagram` as SVG. A bond has a strand, and a core a slice, in each summand's colour."""

import math
from collections.abc import Iterator, Sequence

from tnviz.figures.diagram import Diagram, Edge, Junction, Node, Point
from tnviz.figures.markup import Markup, svg, tag

_LINE = 17


def diagram_svg(diagram: Diagram, colours: Sequence[str], description: str) -> Markup:
    ends = [point for edge in diagram.edges for point in (edge.start, edge.end)]
    xs, ys = zip(*ends, *(junction.centre for junction in diagram.junctions), strict=True)
    has_captions = any(edge.caption for edge in diagram.edges)
    side, above = (16 if has_captions else 6), diagram.radius + _LINE
    left, top = min(xs) - side, min(ys) - above
    upright = (e for e in diagram.edges if e.is_physical and e.start[0] == e.end[0])
    right = max([max(xs) + side, *(e.end[0] + 8 + 7 * len(str(e.sizes[0])) for e in upright)])
    return svg(
        (left, top, right - left, max(ys) + 8 - top),
        description,
        *(part for edge in diagram.edges for part in _edge(edge, colours, diagram.radius)),
        *(part for junction in diagram.junctions for part in _junction(junction, colours[0])),
        *(part for node in diagram.nodes for part in _node(node, colours, diagram.radius)),
    )


def _edge(edge: Edge, colours: Sequence[str], radius: float) -> Iterator[Markup]:
    (x1, y1), (x2, y2) = edge.start, edge.end
    is_level = y1 == y2
    strands = ["currentColor"] if edge.is_physical else colours
    pitch = min(6.0, 1.1 * radius / len(strands))
    for number, (size, colour) in enumerate(zip(edge.sizes, strands, strict=True)):
        shift = (number - (len(strands) - 1) / 2) * pitch
        dx, dy = (0.0, shift) if is_level else (shift, 0.0)
        width = 1.6 if edge.is_physical else min(_thickness(size), pitch - 1)
        ends = {"x1": x1 + dx, "y1": y1 + dy, "x2": x2 + dx, "y2": y2 + dy}
        yield tag("line", stroke=colour, stroke_width=width, **ends)

    if len(edge.sizes) == 1:
        first, second = [str(edge.sizes[0])], edge.caption
    else:
        first, second = _addition(edge.sizes, colours), f"= {sum(edge.sizes)}"
    along = 0.85 if edge.is_physical else 0.5
    x, y = x1 + along * (x2 - x1), y1 + along * (y2 - y1)
    clear = pitch * len(strands) / 2 + 3
    style = "faint" if edge.is_physical else "strong"
    if is_level:
        yield _text((x, y - clear - 8), "middle", *first)
        yield _text((x, y + clear + 9), "middle", second, classes=style)
    else:
        yield _text((x + clear + 2, y), "start", *first, tag("tspan", f" {second}", class_=style))


def _thickness(size: int) -> float:
    return min(1.2 + 0.8 * math.log2(size), 5)


def _junction(junction: Junction, colour: str) -> Iterator[Markup]:
    (x, y), width = junction.centre, _thickness(junction.size)
    wires = " ".join(f"M{x:g} {y:g}H{end_x:g}V{end_y:g}" for end_x, end_y in junction.ends)
    yield tag("path", d=wires, fill="none", stroke=colour, stroke_width=width)
    yield tag("circle", cx=x, cy=y, r=width / 2 + 3, fill=colour)
    yield _text((x, y - 14), "middle", str(junction.size))


def _addition(sizes: Sequence[int], colours: Sequence[str]) -> list[str]:
    terms = [
        tag("tspan", str(size), fill=colour, class_="strong")
        for size, colour in zip(sizes, colours, strict=True)
    ]
    plus = " + " if len(sizes) * len(str(max(sizes))) <= 6 else "+"
    return [part for term in terms for part in (plus, term)][1:]


def _node(node: Node, colours: Sequence[str], radius: float) -> Iterator[Markup]:
    """A ring for a physical core and a square frame for a contraction core."""
    x, y = node.centre
    stroke = radius * (0.34 if len(colours) > 1 else 0.22)
    inner = radius - stroke / 2
    if node.is_physical:
        name, shape = "circle", {"cx": x, "cy": y, "r": inner}
    else:
        corner = {"x": x - inner - node.stretch, "y": y - inner, "rx": inner / 4}
        name, shape = "rect", {**corner, "width": 2 * (inner + node.stretch), "height": 2 * inner}
    yield tag(name, class_="paper", **shape)
    for number, colour in enumerate(colours):
        yield tag(
            name,
            fill="none",
            stroke=colour,
            stroke_width=stroke,
            pathLength=len(colours),
            stroke_dasharray=f"1 {len(colours) - 1}",
            stroke_dashoffset=-number,
            **shape,
        )
    yield tag("text", node.name, x=x, y=y, class_="core-name", font_size=max(12, 0.72 * radius))


def _text(at: Point, anchor: str, *content: str, classes: str = "") -> Markup:
    return tag("text", *content, x=at[0], y=at[1], text_anchor=anchor, class_=f"label {classes}")
