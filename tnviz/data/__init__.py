"""Labelled tensors, their views as samples and as images, preprocessing, and the built-in data."""
