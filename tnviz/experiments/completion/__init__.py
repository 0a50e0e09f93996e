"""Fills holes and removes noise: the damage, the choice of a model, and its plain rivals."""
