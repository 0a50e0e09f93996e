"""The pages. Each is a module in `pages` with a function `show`."""

from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType

import streamlit as st

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz.app.runtime import url_state
from tnviz.app.runtime.waiting import working
from tnviz.app.saving import download_menus
from tnviz.app.widgets.display import show_error
from tnviz.app.widgets.settings import Setting
from tnviz.decompositions.methods import METHODS


@dataclass(frozen=True)
class PageEntry:
    """`name` is both the module and the address. `link_keys` lists its link parameters."""

    name: str
    title: str
    icon: str
    link_keys: str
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
        with working():
            try:
                self.module().show()
            except InputError as error:
                show_error(error)

    def settings(self) -> Sequence[Setting]:
        """List the page's settings. That imports the page, but does not run it."""
        return getattr(self.module(), "SETTINGS", ())

    def link_parameters(self) -> list[str]:
        return [setting.name for setting in self.settings()] or self.link_keys.split()

    def module(self) -> ModuleType:
        """Imported on first use, so that no page waits for another's libraries."""
        return late_import(f"tnviz.app.pages.{self.name}")


HOME = PageEntry("home", "Home", "home", "data step item")
PAGES = (
    HOME,
    PageEntry(
        "learn",
        "Learn",
        "school",
        f"lesson homework {url_state.LESSON_KEYS}",
        "What is a tensor? Take the course.",
    ),
    PageEntry(
        "data",
        "Data",
        "photo_library",
        "data class page",
        "Browse the sets, or open your own.",
    ),
    PageEntry(
        "analyse",
        "Analyse",
        "science",
        f"tensor view at {' '.join(url_state.TENSOR_KEYS)} model starts highest",
        "What is in my data, and can I trust it?",
        "Decompose",
    ),
    PageEntry(
        "compare",
        "Compare",
        "view_column",
        f"tensor data group image planted noise seed methods budget {' '.join(METHODS)} penalty "
        f"at view fit frame column columns plane {' '.join(url_state.PREPARATION_KEYS)}",
        "Which decomposition, at which rank?",
        "Decompose",
    ),
    PageEntry(
        "networks",
        "Networks",
        "polyline",
        "topology einsum fill data summands x y w v u t weight-x weight-y weight-w weight-v "
        "weight-u weight-t copies seed part at tol",
        "How do two networks add?",
        "Networks",
    ),
    PageEntry(
        "draw",
        "Draw",
        "draw",
        "network sizes cores view order entry core legs bond cuts picture image seed",
        "What does my network compute, cost and keep?",
        "Networks",
    ),
    PageEntry(
        "common",
        "Common parts",
        "join_inner",
        "data method terms rank group seed image",
        "What do these images share?",
        "The papers",
    ),
    PageEntry(
        "fusion",
        "Fusion",
        "hub",
        "data channels r1 r2 r3 images seed image block axes",
        "How does their sum give features?",
        "The papers",
    ),
    PageEntry(
        "classify",
        "Classify",
        "target",
        "data channels features terms rank r1 r2 r3 components classifier gamma shrinkage split "
        "train repeats seed view inspect cell image vary perturb noise shift occlusion "
        "brightness",
        "Do the features beat raw pixels?",
        "The papers",
    ),
    PageEntry(
        "papers",
        "Papers",
        "fact_check",
        "data splits seed live",
        "Do the published tables hold?",
        "The papers",
    ),
)


def menu() -> dict[str, list[st.Page]]:
    groups: dict[str, list[st.Page]] = {}
    for entry in PAGES:
        groups.setdefault(entry.group, []).append(entry.page())
    return groups


def page_named(name: str) -> st.Page:
    return next(entry for entry in PAGES if entry.name == name).page()
