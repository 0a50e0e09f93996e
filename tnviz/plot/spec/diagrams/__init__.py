"""Diagrams of networks: `placement` and `layout` place the graph, and `build` makes `shapes` of it.

`plot.render` draws those. A point is a complex number, whose imaginary part runs down the page.
"""
