"""The lessons, their examples and their questions, for /learn and for the exported course."""
