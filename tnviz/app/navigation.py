"""The pages. Each is a module in `pages` with a function `show` and a tuple `SETTINGS`."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType

import streamlit as st

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz.app.runtime import url_state
from tnviz.app.runtime.waiting import working
from tnviz.app.saving import download_menus
from tnviz.app.settings.kinds import Setting
from tnviz.app.widgets.components import start_figures
from tnviz.app.widgets.display import show_error


@dataclass(frozen=True)
class PageEntry:
    """A page in the menu. `name` is both its module and its address."""

    name: str
    title: str
    icon: str
    summary: str = ""
    group: str = ""

    def page(self) -> st.Page:
        return st.Page(
            self.show,
            title=self.title,
            icon=f":material/{self.icon}:",
            url_path=self.name,
            default=self is HOME,
        )

    def show(self) -> None:
        url_state.enter(self.name, self.link_parameters())
        download_menus.reserve_place()
        start_figures(self.settings())
        with working():
            try:
                self.module().show()
            except InputError as error:
                show_error(error)

    def settings(self) -> Sequence[Setting]:
        """List the page's settings. That imports the page, but does not run it."""
        return self.module().SETTINGS

    def link_parameters(self) -> list[str]:
        return [setting.name for setting in self.settings()]

    def module(self) -> ModuleType:
        """Import the page on first use, so that no page waits for another's libraries."""
        return late_import(f"tnviz.app.pages.{self.name}")


HOME = PageEntry("home", "Home", "home")
PAGES = (
    HOME,
    PageEntry("learn", "Learn", "school", "What is a tensor? Take the course."),
    PageEntry("data", "Data", "photo_library", "Browse the data sets, or open your own."),
    PageEntry(
        "analyse", "Analyse", "science", "What is in my data, and can I trust it?", "Decompose"
    ),
    PageEntry(
        "compare", "Compare", "view_column", "Which decomposition, at which rank?", "Decompose"
    ),
    PageEntry("networks", "Networks", "polyline", "How do two networks add?", "Networks"),
    PageEntry("draw", "Draw", "draw", "What does my network compute, cost and keep?", "Networks"),
    PageEntry("common", "Common parts", "join_inner", "What do these samples share?", "The papers"),
    PageEntry("fusion", "Fusion", "hub", "How does their sum give features?", "The papers"),
    PageEntry("classify", "Classify", "target", "Do the features beat raw pixels?", "The papers"),
    PageEntry("papers", "Papers", "fact_check", "Do the published tables hold?", "The papers"),
)


def menu() -> dict[str, list[st.Page]]:
    """List the pages by group, as `st.navigation` takes them."""
    groups: dict[str, list[st.Page]] = {}
    for entry in PAGES:
        groups.setdefault(entry.group, []).append(entry.page())
    return groups


def page_named(name: str) -> st.Page:
    return next(entry for entry in PAGES if entry.name == name).page()
