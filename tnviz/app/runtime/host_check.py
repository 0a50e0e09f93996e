"""Tells a visitor whose host name is not allowed why, and what to do.

Streamlit itself refuses only the WebSocket, which leaves an empty page.
"""

import html
import re

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from tnviz.app.runtime.internals import is_health_check, is_host_allowed

_HOST_AND_PORT = re.compile(r"(?:(?P<name>\w[\w.-]*)|\[(?P<ipv6>[0-9a-fA-F:.]+)\])(?::\d+)?")
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Host name not allowed · tnviz</title>
<style>
  html {{ color-scheme: light dark; font: 17px/1.5 system-ui, sans-serif; }}
  body {{ max-width: 40em; margin: 10vh auto; padding: 0 16px; overflow-wrap: anywhere; }}
  h1 {{ font-size: 1.6em; line-height: 1.2; }}
  h2 {{ font-size: 1.1em; margin: 1.6em 0 0; }}
  pre {{ padding: 12px; border-radius: 8px; background: #8882; white-space: pre-wrap; }}
</style>
<h1>tnviz is not set up for this host name</h1>
<p>You reached it as <b>{host}</b>. It answers only to the names that it was started with, so that
other websites cannot reach it through your browser.
<h2>If you are a visitor</h2>
<p>Use the address exactly as you were given it, or send this page to whoever runs the server.
<h2>If you run the server</h2>
<p>If that name is yours, start tnviz again with this flag added, once for each name:
<pre>--server.allowedHosts {host}</pre>
<p>On the server itself, the name <b>localhost</b> is always allowed.
"""


def explain_refused_hosts(app: ASGIApp) -> ASGIApp:
    """Wrap an app, so that a request for a page under a refused host gets the explanation."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        # A monitor uses the server's bare address, and needs an answer.
        if scope["type"] == "http" and not is_health_check(scope["path"]):
            host = Headers(scope=scope).get("host", "")
            if not is_host_allowed(host):
                await _explanation(host)(scope, receive, send)
                return
        await app(scope, receive, send)

    return checked


def _explanation(host_header: str) -> HTMLResponse:
    # The name may be pasted into a shell, so anything but a plain name is left out.
    match = _HOST_AND_PORT.fullmatch(host_header)
    host = (match["name"] or match["ipv6"]) if match else "NAME"
    page = _PAGE.format(host=html.escape(host))
    return HTMLResponse(page, status_code=403, headers={"Cache-Control": "no-store"})
