"""Diagrams of networks: `layout` places the graph, `build` makes `shapes` of it, and `svg`, `pdf`
and `tikz` draw those. A point is a complex number, whose imaginary part runs down the page.
"""
