"""From /compare, with a module for each view."""
