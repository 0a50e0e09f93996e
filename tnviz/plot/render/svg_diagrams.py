"""A diagram as SVG: inline, in the theme's colours, or as a file in black on white."""

from collections.abc import Iterator

from tnviz.plot.render.markup import Markup, svg, tag
from tnviz.plot.spec.diagrams.shapes import TINT, Diagram, Label, Node, Part

_INK = "currentColor"
_BASELINE = 0.34  # below a line's middle. Drawing programs ignore `dominant-baseline`.
_LOOKS = {"plain": {}, "italic": {"font_style": "italic"}, "bold": {"font_weight": "bold"}}


def inline_svg(diagram: Diagram, *, takes_focus: bool = True) -> Markup:
    picks = diagram.picks
    button = {"tabindex": 0, "role": "button"} if takes_focus else {"aria_hidden": "true"}
    groups = []
    for part in diagram.parts:
        if part.name in picks:
            contents = [tag("title", part.description), _halo(part), *_shapes(part)]
            groups.append(tag("g", *contents, data_pick=picks[part.name], **button))
        else:
            groups.append(tag("g", *_shapes(part)))
    drawing = tag("g", *groups, class_="drawing")
    return svg(diagram.box, diagram.description, drawing, role="group" if picks else "img")


def svg_file(diagram: Diagram) -> bytes:
    box = diagram.box
    return tag(
        "svg",
        tag("title", diagram.description),
        *(tag("g", *_shapes(part)) for part in diagram.parts),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(f"{side:.1f}" for side in box),
        width=box.width * diagram.print_scale,
        height=box.height * diagram.print_scale,
        color="#000",
        font_family="Helvetica, Arial, sans-serif",
    ).encode()


def _shapes(part: Part) -> Iterator[Markup]:
    for strand in part.strands:
        yield _line(strand.points, stroke=strand.colour or _INK, stroke_width=strand.width)
    for node in part.nodes:
        colour = node.colour or _INK
        if node.shape == "dot":
            yield _node(node, fill=colour)
            continue
        yield _node(node, fill="#fff", class_="paper")
        tint = TINT if node.shape == "square" else 0
        yield _node(node, fill=colour, fill_opacity=tint, stroke=colour, stroke_width=node.stroke)
    for label in part.labels:
        yield from _text(label)


def _halo(part: Part) -> Markup:
    """Draw the wide outline that takes the clicks, and shows that the part is chosen."""
    strands = [_line(strand.points, stroke_width=strand.width + 9) for strand in part.strands]
    nodes = [_node(node, stroke_width=13) for node in part.nodes]
    return tag("g", *strands, *nodes, class_="halo")


def _line(points: tuple[complex, ...], **style: object) -> Markup:
    path = " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
    return tag("polyline", points=path, fill="none", **style)


def _node(node: Node, **style: object) -> Markup:
    x, y = float(node.centre.real), float(node.centre.imag)
    r = node.radius
    if node.shape == "square":
        return tag("rect", x=x - r, y=y - r, width=2 * r, height=2 * r, **style)
    return tag("circle", cx=x, cy=y, r=r, **style)


def _text(label: Label) -> Iterator[Markup]:
    for centre, line in label.rows():
        words = (tag("tspan", word.text, fill=word.colour, **_LOOKS[word.style]) for word in line)
        x = float(centre.real)
        y = centre.imag + _BASELINE * label.size
        text = Markup(" ".join(words))
        yield tag("text", text, x=x, y=y, fill=_INK, font_size=label.size, text_anchor="middle")
