"""Fits any model with a penalty on the size and the roughness of its cores."""
