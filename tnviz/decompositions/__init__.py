"""One module for each model, and their table in `methods`.

`base` and `solvers` hold what the models share, and `any_network` fits a network of any shape.
"""
