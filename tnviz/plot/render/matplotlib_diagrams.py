"""A network's diagram in matplotlib."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.offsetbox import AnnotationBbox, HPacker, TextArea
from matplotlib.patches import Circle, Rectangle

from tnviz.plot.spec.diagrams.shapes import SPACE, TINT, Diagram, Label, Node

_NARROWING = 0.88  # DejaVu Sans is wider than the page's font
_INK = "black"
_LOOKS = {"plain": {}, "italic": {"style": "italic"}, "bold": {"weight": "bold"}}


def draw_diagram(axes: Axes, diagram: Diagram, point: float) -> None:
    """Fill the axes with the diagram. `point` is a pixel's size in points."""
    left, top, width, height = diagram.box
    axes.set(xlim=(left, left + width), ylim=(top + height, top))
    axes.set_axis_off()
    for part in diagram.parts:
        for strand in part.strands:
            xs = [place.real for place in strand.points]
            ys = [place.imag for place in strand.points]
            colour = strand.colour or _INK
            thickness = point * strand.width
            axes.plot(xs, ys, color=colour, lw=thickness, solid_capstyle="butt", zorder=1)
        for node in part.nodes:
            _draw_node(axes, node, point)
        for label in part.labels:
            _draw_label(axes, label, point)


def _draw_node(axes: Axes, node: Node, point: float) -> None:
    x, y = node.centre.real, node.centre.imag
    r = node.radius
    colour = node.colour or _INK
    patch = Rectangle((x - r, y - r), 2 * r, 2 * r) if node.shape == "square" else Circle((x, y), r)
    share = {"dot": 1, "square": TINT, "circle": 0}[node.shape]
    fill = tuple(1 - share * (1 - channel) for channel in to_rgb(colour))
    thickness = 0 if node.shape == "dot" else point * node.stroke
    patch.set(facecolor=fill, edgecolor=colour, linewidth=thickness, zorder=2)
    axes.add_patch(patch)


def _draw_label(axes: Axes, label: Label, point: float) -> None:
    size = point * _NARROWING * label.size
    for centre, line in label.rows():
        words = []
        for word in line:
            look = {"color": word.colour or _INK, "size": size, **_LOOKS[word.style]}
            words.append(TextArea(word.text, textprops=look))
        row = HPacker(pad=0, sep=SPACE * size, align="baseline", children=[*words])
        place = centre.real, centre.imag + 0.06 * label.size
        axes.add_artist(AnnotationBbox(row, place, frameon=False, pad=0))
