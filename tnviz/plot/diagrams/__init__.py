"""Diagrams of networks: `layout` places the graph, `build` makes `shapes` of it, and `svg`,
`tikz` and `printing` draw those. A point is a complex number, whose imaginary part
runs down the page.
"""
