"""The figures of /networks. `ui/components/networks.css` styles them."""
