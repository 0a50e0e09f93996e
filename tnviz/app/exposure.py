"""Who can reach the server."""

from urllib.parse import urlsplit

import streamlit as st

LOCAL_HOSTS = ("127.0.0.1", "localhost", "::1")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


def is_private() -> bool:
    """Tell whether the visitor can only be this computer's own user.

    A server behind a proxy listens on loopback too, so the hosts and the request also count.
    """
    headers = st.context.headers
    hosts = [st.get_option("server.address"), *st.get_option("server.allowedHosts")]
    hosts += [urlsplit(origin).hostname] if (origin := headers.get("Origin")) else []
    return all(host in LOCAL_HOSTS for host in hosts) and not any(map(headers.get, _PROXY_HEADERS))
