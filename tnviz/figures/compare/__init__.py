"""The figures of /compare. `ui/components/compare.css` styles them."""
