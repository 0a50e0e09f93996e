"""Starts the Streamlit server."""

from collections.abc import Sequence

from streamlit.web import cli

from tnviz.paths import APP_SCRIPT


def serve(flags: Sequence[str]) -> None:
    cli.main(["run", str(APP_SCRIPT), *flags], prog_name="streamlit")
