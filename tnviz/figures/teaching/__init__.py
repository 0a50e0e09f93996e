"""The pieces that only lessons need. `ui/components/lessons.css` styles them."""
