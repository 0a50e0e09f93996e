"""Recorded calls, which both compute a view and write the Python script that repeats it."""
