"""What a visitor can take from each page: figures, arrays, a table and a script."""
