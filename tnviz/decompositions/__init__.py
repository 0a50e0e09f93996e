"""The decompositions, one module each, and the solvers and algebra that they share."""
