"""The renderers. They know the kinds of figure in `plot.spec`, and never a page or a method."""
