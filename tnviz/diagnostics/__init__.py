"""Whether a fit can be trusted, and which rank the data support."""
