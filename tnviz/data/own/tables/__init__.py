"""Readers for text tables and workbooks: their cells, their block of numbers, and its modes."""
