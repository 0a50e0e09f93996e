"""Decompositions of one tensor, side by side."""
