"""Splits, classifiers and repeated trials."""
