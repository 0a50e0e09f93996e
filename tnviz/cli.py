"""The `tnviz` command."""

import sys

from tnviz.ui.server import serve


def main() -> None:
    """Start the app. Flags such as `--server.port 8600` go on to Streamlit."""
    serve(sys.argv[1:])
