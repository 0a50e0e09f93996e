"""Runs the app: the server, the cache, scheduling, the link's state, and uploads' lifetime."""
