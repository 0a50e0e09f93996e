"""Sums of networks of any topology, to look into and to check."""
