"""The renderers. They know the kinds of figure in `plot.specs`, and never a page or a method."""
