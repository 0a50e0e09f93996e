"""Writes the Python code that repeats a view."""
