"""What runs the app: the server, the cache, scheduling, and the lifetime of uploads."""
