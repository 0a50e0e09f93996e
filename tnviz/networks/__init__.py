"""Tensor networks and their sum."""
