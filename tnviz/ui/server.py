"""Starts the Streamlit server."""

import threading
from collections.abc import Sequence

from streamlit.web import cli

from tnviz.imports import importing
from tnviz.paths import APP_SCRIPT
from tnviz.ui.threads import one_thread_each


def serve(flags: Sequence[str]) -> None:
    one_thread_each()
    import numpy  # noqa: F401  Streamlit imports it too, and knows nothing of `importing`

    threading.Thread(target=_prepare_front_page, daemon=True).start()
    cli.main(["run", str(APP_SCRIPT), *flags], prog_name="streamlit")


def _prepare_front_page() -> None:
    """While the server starts and the browser loads its scripts."""
    with importing:
        from tnviz.data.orl import load_orl
        from tnviz.exports.story import story

    story(load_orl())
