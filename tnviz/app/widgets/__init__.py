"""Controls, and the components that several pages use."""
