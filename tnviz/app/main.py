"""What every page shares: the window, the style and the navigation."""

import warnings
from pathlib import Path

import streamlit as st

from tnviz._support.errors import ConvergenceWarning
from tnviz._support.imports import late_import

_HERE = Path(__file__).parent


def ignore_warnings_that_pages_show() -> None:
    warnings.filterwarnings("ignore", "x is wholly missing")
    warnings.filterwarnings("ignore", "A half has only|Negative entries hold")
    warnings.filterwarnings("ignore", category=ConvergenceWarning)


def run() -> None:
    menu = late_import("tnviz.app.navigation").menu
    logo = (_HERE.parent / "course" / "logo.svg").read_text(encoding="utf-8")
    icon = logo.replace('96 32" width="96"', '32 32" width="32"')  # the mark without the name
    st.set_page_config(page_icon=icon, layout="wide", initial_sidebar_state=280)
    st.logo(logo, size="large")
    st.html(_HERE / "app.css")
    page = st.navigation(menu(), position="top")
    st.set_page_config(page_title=f"{page.title} · tnviz")
    page.run()
