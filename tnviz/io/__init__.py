"""Reads users' pictures, arrays and tables."""
