"""Labelled image sets: the `Dataset` type and the built-in sets."""
