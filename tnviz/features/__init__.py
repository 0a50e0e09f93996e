"""Image features from the two papers, as scikit-learn transformers."""
