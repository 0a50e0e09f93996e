"""The components that several pages use."""
