"""Reads picture files, alone or in collections."""
