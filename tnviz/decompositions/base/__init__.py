"""What every model is built on: the fit that it returns, and its declaration."""
