"""Models that take new samples: their fit, their validation and their files."""
