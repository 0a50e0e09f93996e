"""Save and Show the code."""
