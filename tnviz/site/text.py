"""A lesson's Markdown as HTML, with its formulas drawn as SVG so that they need no font."""

import re
from xml.etree import ElementTree

import ziamath
from markdown_it import MarkdownIt

from tnviz.course.lesson import in_colour
from tnviz.plot.render.markup import Markup, tag

_STYLING = re.compile(r"\\(textcolor\{#\w+\}|math\w+|text|underline|q?quad|[,;])|[{}\\]")
_FORMULA_PLACE = "\ue000"  # a character that Markdown leaves alone, and that no text has
_SIZE = 20  # pixels to an em

ziamath.config.svg2 = False  # or each glyph has an id, which a page may hold only once
ziamath.config.precision = 2


def prose(text: str) -> Markup:
    parts = in_colour(text).split("$")
    html = MarkdownIt().render(_FORMULA_PLACE.join(parts[::2]))
    formulas = iter(parts[1::2])
    return Markup(re.sub(_FORMULA_PLACE, lambda _: _drawn(next(formulas), inline=True), html))


def formula(latex: str) -> Markup:
    """Draw a displayed formula, in parts that may go on separate lines."""
    parts = in_colour(latex).split(r"\allowbreak")
    return Markup("".join(_drawn(part, inline=False) for part in parts))


def _drawn(latex: str, *, inline: bool) -> Markup:
    braced = re.sub(r"(\\math[a-z]+)\s+(\w)", r"\1{\2}", latex)
    drawing = ziamath.Latex(braced, size=_SIZE, inline=inline, color="currentColor").svgxml()
    for rule in drawing.iterfind("rect[@fill='black']"):  # ziamath's underline ignores `color`
        rule.set("fill", "currentColor")
    _, top, width, height = (float(number) / _SIZE for number in drawing.attrib["viewBox"].split())
    shapes = (Markup(ElementTree.tostring(shape, "unicode")) for shape in drawing)
    style = f"width:{width:.2f}em;vertical-align:{-top - height:.2f}em"
    spoken = " ".join(_STYLING.sub(" ", latex).split())
    look = {"class_": "maths", "viewBox": drawing.attrib["viewBox"], "style": style}
    return tag("svg", *shapes, role="img", aria_label=spoken, **look)
