"""Diagrams of networks.

`placement`, `layout` and `wiring` place a graph. `build` makes `shapes` of it, with the help of
`strands` and `labelling`, and `sums` joins several diagrams.

`plot.render` draws those. A point is a complex number, whose imaginary part runs down the page.
"""
