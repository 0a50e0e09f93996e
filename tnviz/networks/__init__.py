"""Tensor networks: their `Graph`, its einsum and its drawing; their sum, contraction and refits."""
