"""The pages. Each is a module in `pages` with a function `show`."""

from dataclasses import dataclass
from importlib import import_module

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from tnviz.errors import InputError
from tnviz.ui.display import mistake


@dataclass(frozen=True)
class PageEntry:
    """`name` is both the module and the address."""

    name: str
    title: str
    icon: str
    summary: str = ""

    def page(self) -> StreamlitPage:
        return st.Page(
            self.show,
            title=self.title,
            icon=f":material/{self.icon}:",
            url_path=self.name,
            default=self is HOME,
        )

    def show(self) -> None:
        try:
            # Imported on the first visit, so that no page waits for another's libraries.
            import_module(f"tnviz.ui.pages.{self.name}").show()
        except InputError as error:
            mistake(error)


HOME = PageEntry("home", "Home", "home")
PAGES = (
    HOME,
    PageEntry(
        "data", "Data", "photo_library", "What am I looking at? Browse faces, objects and shapes."
    ),
    PageEntry(
        "common",
        "Common parts",
        "join_inner",
        "What do these images share? Split them with the CPD and LL1.",
    ),
    PageEntry(
        "fusion",
        "Fusion",
        "hub",
        "How does a sum of Tucker networks give features? Follow it step by step.",
    ),
    PageEntry(
        "classify",
        "Classify",
        "target",
        "Do the features help? Watch them race raw pixels on the same splits.",
    ),
)
