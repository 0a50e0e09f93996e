"""Starts the Streamlit server."""

import threading
import time
from collections.abc import Sequence

from streamlit.web import cli

from tnviz.app import warm_up
from tnviz.app.exposure import LOCAL_HOSTS
from tnviz.app.threads import one_thread_each
from tnviz.imports import importing, late_import
from tnviz.paths import APP_SCRIPT

_SECONDS_FOR_THE_FIRST_VISIT = 5
_HOSTS = "--server.allowedHosts"


def serve(flags: Sequence[str]) -> None:
    one_thread_each()
    # The cache checks its budget and imports NumPy, as Streamlit would do without `importing`.
    from tnviz import cache, disk_cache  # noqa: F401

    disk_cache.budget_in_bytes()
    threading.Thread(target=_warm_up, daemon=True).start()
    cli.main(["run", str(APP_SCRIPT), *_with_local_hosts(flags)], prog_name="streamlit")


def _with_local_hosts(flags: Sequence[str]) -> list[str]:
    """The flag replaces the configured hosts, which would shut out the server's own browser."""
    if not any(flag.partition("=")[0] == _HOSTS for flag in flags):
        return list(flags)
    return [*(f"{_HOSTS}={host}" for host in LOCAL_HOSTS), *flags]


def _warm_up() -> None:
    """Compute the front page, and later load the libraries and data that would stall a class."""
    with importing:
        from tnviz.app.components import rendered
        from tnviz.app.pages.home.downloads import EXAMPLE
        from tnviz.cache import serving

    with serving():
        rendered(EXAMPLE)
    warm_up.start()
    time.sleep(_SECONDS_FOR_THE_FIRST_VISIT)
    for page in late_import("tnviz.app.navigation").PAGES:
        page.module()
    (data := late_import("tnviz.data.built_in")).shapes()
    data.bundled("serology")
    late_import("tnviz.experiments.papers.reproduction").stored("orl")
