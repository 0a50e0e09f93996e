"""The fit of any einsum: the result, the public functions, their arguments, and core splits."""
