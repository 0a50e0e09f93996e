"""Reads tables in three steps.

1. `cells`: a file becomes grids of cells, through `text_files` or `workbooks`.
2. `layout` says what the cells are. `placement` and `assembly` apply it, and guess nothing.
3. `proposals` makes all the guesses, and gives the sensible layouts. `reader` joins the steps.
"""
