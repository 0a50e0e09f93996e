"""One module for each model, their table, and in `base` and `solvers` what they share."""
