"""Serves plotly's JavaScript from the installed package.

Streamlit's own route for a component's files would compress these 5 MB for every request, and
would not let a browser keep them.
"""

import gzip
from functools import cache
from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tnviz._support.paths import plotly_script

# Relative to the app. It holds the version, so that a browser may keep the file for good.
ADDRESS = f"plotly-{version('plotly')}/plotly.min.js"
_HEADERS = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}


@cache
def _compressed() -> bytes:
    return gzip.compress(plotly_script().read_bytes(), 5)


def _respond(_request: Request) -> Response:
    return Response(_compressed(), headers=_HEADERS, media_type="text/javascript")


ROUTE = Route(f"/{{base_path:path}}{ADDRESS}", _respond)
