"""The `tnviz` command."""

import argparse
from importlib.metadata import version


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="tnviz",
        description="Start the app. Other flags, such as --server.port 8600, go on to Streamlit.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"tnviz {version('tnviz')}")
    _, flags = parser.parse_known_args()

    from tnviz.ui.server import serve  # slow to import, and --help does without

    serve(flags)
