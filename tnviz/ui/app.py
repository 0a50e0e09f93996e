"""What every page shares: the window, the style and the navigation."""

import os
from pathlib import Path

import streamlit as st
from threadpoolctl import threadpool_limits

from tnviz.ui.navigation import PAGES

_HERE = Path(__file__).parent


@st.cache_resource(show_spinner=False)
def _one_thread_each() -> None:
    """On a busy machine BLAS threads wait for each other, and a fit can take 100 times as long.

    One thread also rounds as `tnviz reproduce` does.
    """
    if "OMP_NUM_THREADS" not in os.environ:
        os.environ["OMP_NUM_THREADS"] = "1"  # for the libraries that are not loaded yet
        threadpool_limits(1)


def run() -> None:
    _one_thread_each()
    logo = (_HERE / "logo.svg").read_text(encoding="utf-8")
    icon = logo.replace("96", "32")  # narrows the canvas to the mark alone
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=280)
    st.logo(logo, size="large")
    st.html(_HERE / "app.css")
    page = st.navigation([entry.page() for entry in PAGES], position="top")
    st.set_page_config(page_title=f"{page.title} · tnviz")
    page.run()
