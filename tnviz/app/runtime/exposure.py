"""Who can reach the server."""

from urllib.parse import urlsplit

import streamlit as st

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = (
    "Forwarded",
    "Via",
    "X-Forwarded-For",
    "X-Forwarded-Host",
    "X-Forwarded-Proto",
    "X-Real-IP",
)


def is_private() -> bool:
    """Tell whether the visitor can only be this computer's own user.

    A server behind a proxy listens on loopback too, so its other options and the request count.
    """
    return _expects_no_other_computer() and _request_is_direct()


def _expects_no_other_computer() -> bool:
    allowed_hosts = st.get_option("server.allowedHosts") or ["*"]
    hosts = [
        st.get_option("server.address"),
        st.get_option("browser.serverAddress"),
        *allowed_hosts,
    ]
    # A proxy that rewrites the Host header works only if other origins are accepted.
    accepts_any_origin = not st.get_option("server.enableCORS")
    if accepts_any_origin or st.get_option("server.corsAllowedOrigins"):
        return False
    return all(host in LOCAL_HOSTS for host in hosts)


def _request_is_direct() -> bool:
    headers = st.context.headers
    if any(headers.get(name) for name in _PROXY_HEADERS):
        return False
    origin = headers.get("Origin")
    if origin is None:
        return True
    # A proxy may add no header, but the browser then names the proxy's host or port as its origin.
    address = urlsplit(origin)
    usual_port = 443 if address.scheme == "https" else 80
    port = address.port or usual_port
    return address.hostname in LOCAL_HOSTS and port == st.get_option("server.port")
