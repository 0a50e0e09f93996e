"""How a figure is described: its kinds, their arrangement and their axes."""
