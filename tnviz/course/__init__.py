"""The worked examples of /learn."""
