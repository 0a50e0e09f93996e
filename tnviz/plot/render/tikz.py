"""A diagram as a LaTeX document of one TikZ picture."""

from collections.abc import Iterator

from tnviz.plot.spec.diagrams.shapes import TINT, Diagram, Label, Node, Part, Word

_POINT = 0.75  # to a pixel
_ESCAPES = str.maketrans(
    {"−": "$-$", "≈": r"$\approx$", "~": r"$\sim$"}
    | {sign: rf"\symbol{{{ord(sign)}}}" for sign in r"\{}$&#^_%"}
)
_COMMANDS = {"italic": r"\textsl", "bold": r"\textbf"}


def tikz_file(diagram: Diagram) -> bytes:
    """Write the document. Its picture defines its own colours, so it can be pasted elsewhere."""
    colours = dict.fromkeys(colour for part in diagram.parts for colour in _colours(part) if colour)
    lines = [
        r"\documentclass[tikz, border=2pt]{standalone}",
        r"\usepackage{lmodern}",
        r"\begin{document}",
        rf"\begin{{tikzpicture}}[x={_POINT}pt, y=-{_POINT}pt, inner sep=0pt]",
        *(f"  {_definition(colour)}" for colour in colours),
        *(f"  {line}" for part in diagram.parts for line in _part(part)),
        r"\end{tikzpicture}",
        r"\end{document}",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def _colours(part: Part) -> list[str | None]:
    words = (word for label in part.labels for line in label.lines for word in line)
    return [
        *(strand.colour for strand in part.strands),
        *(node.colour for node in part.nodes),
        *(word.colour for word in words),
    ]


def _definition(colour: str) -> str:
    return rf"\definecolor{{{_name(colour)}}}{{HTML}}{{{colour[1:].upper()}}}"


def _part(part: Part) -> Iterator[str]:
    for strand in part.strands:
        path = " -- ".join(map(_point, strand.points))
        yield rf"\draw[{_name(strand.colour)}, line width={_POINT * strand.width:.2f}pt] {path};"
    yield from map(_node, part.nodes)
    for label in part.labels:
        yield from _label(label)


def _node(node: Node) -> str:
    colour = _name(node.colour)
    circle = f"{_point(node.centre)} circle[radius={_POINT * node.radius:.2f}pt]"
    if node.shape == "dot":
        return rf"\fill[{colour}] {circle};"
    outline = f"draw={colour}, line width={_POINT * node.stroke:.2f}pt"
    if node.shape == "circle":
        return rf"\filldraw[fill=white, {outline}] {circle};"
    corner = node.radius * (1 + 1j)
    square = f"{_point(node.centre - corner)} rectangle {_point(node.centre + corner)}"
    return rf"\filldraw[fill={colour}!{100 * TINT:.0f}, {outline}] {square};"


def _label(label: Label) -> Iterator[str]:
    size = f"{_POINT * label.size:.1f}"
    for centre, line in label.rows():
        font = rf"font=\fontsize{{{size}}}{{{size}}}\sffamily"
        base = _point(centre + 0.34j * label.size)
        text = r"\,".join(map(_word, line))  # thin spaces, to make up for TeX's wide + and =
        yield rf"\node[anchor=base, {font}] at {base} {{{text}}};"


def _word(word: Word) -> str:
    text = word.text.translate(_ESCAPES)
    if word.style in _COMMANDS:
        text = f"{_COMMANDS[word.style]}{{{text}}}"
    return rf"\textcolor{{{_name(word.colour)}}}{{{text}}}" if word.colour else text


def _point(point: complex) -> str:
    return f"({point.real:z.1f}, {point.imag:z.1f})"


def _name(colour: str | None) -> str:
    return f"c{colour[1:]}" if colour else "black"
