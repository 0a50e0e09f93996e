"""Arrays in, pictures out: images, charts and diagrams."""
