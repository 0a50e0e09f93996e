"""What the models share: the fit that each returns, its declaration, and TensorLy's forms."""
