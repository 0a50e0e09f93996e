"""The papers' features, their baselines and oriented edges, as scikit-learn transformers."""
