"""Splits, classifiers and repeated trials; the papers' tables; and fits within a budget."""
