"""Writes formulas as MathML, which browsers draw themselves. Sphinx would fetch MathJax."""

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


def write_inline(writer: HTML5Translator, formula: nodes.math) -> None:
    writer.body.append(convert(formula.astext()))
    raise nodes.SkipNode


def write_block(writer: HTML5Translator, formula: nodes.math_block) -> None:
    writer.body.append(convert(formula.astext(), display="block"))
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (write_inline, None), (write_block, None))
