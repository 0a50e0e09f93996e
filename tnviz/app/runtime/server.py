"""Starts the Streamlit server."""

import logging
import signal
import sys
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from tnviz._support.imports import late_import
from tnviz._support.paths import APP_SCRIPT
from tnviz.app.main import ignore_warnings_that_pages_show
from tnviz.app.runtime import budgets, configuration, internals, plotly_route, warm_up
from tnviz.app.runtime.host_check import explain_refused_hosts
from tnviz.app.runtime.threads import one_thread_each

ROUTES = [plotly_route.ROUTE]
MIDDLEWARE = [Middleware(explain_refused_hosts)]


def serve(flags: Sequence[str]) -> None:
    """Do what `streamlit run app.py` does, with every option open to the user's configuration."""
    configuration.skip_start_config()
    prepare()
    # uvicorn shuts down on Ctrl+C and then raises the signal again, which would read as a failure.
    signal.signal(signal.SIGINT, lambda *_: sys.exit(0))
    internals.run_server(APP_SCRIPT, flags)


def prepare() -> None:
    """Set the defaults, limit the threads and check the budgets, before the server is built."""
    configuration.use_defaults()
    one_thread_each()
    ignore_warnings_that_pages_show()
    budgets.memory_bytes()
    budgets.disk_bytes()


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    """Start the work that goes on beside the pages."""
    _log_no_visitors()
    late_import("tnviz.app.runtime.housekeeping").start()
    threading.Thread(target=warm_up.at_start, daemon=True).start()
    if not st.get_option("server.headless"):
        threading.Thread(target=internals.open_in_browser, daemon=True).start()
    yield


def _log_no_visitors() -> None:
    """Keep uvicorn to its warnings. Below that, it logs the address of each visitor."""
    if st.get_option("logger.level") != "debug":
        logging.getLogger("uvicorn.error").setLevel(logging.WARNING)
