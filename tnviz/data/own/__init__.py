"""Readers for users' own files: collections of pictures, and arrays."""
