"""Splits, classifiers and repeated trials; the papers' tables; fits within a budget; summands."""
