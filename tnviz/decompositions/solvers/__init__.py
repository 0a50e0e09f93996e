"""The algorithms that fit the models, and the linear algebra that they share."""
