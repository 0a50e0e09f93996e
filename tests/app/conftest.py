import pytest
import streamlit as st
from streamlit.components.v2.component_manager import BidiComponentManager

import tnviz
from tnviz.app.pages.compare import side_by_side
from tnviz.app.pages.draw import fit, split
from tnviz.app.runtime import configuration, kept_uploads
from tnviz.app.saving import download_menus


@pytest.fixture(autouse=True)
def _no_search_for_installed_components(monkeypatch):
    """Ours are inline, and reading every package's metadata is most of a visit's time."""
    monkeypatch.setattr(
        BidiComponentManager, "discover_and_register_components", lambda *_, **__: None
    )


@pytest.fixture(autouse=True)
def _no_sessions_of_earlier_tests(monkeypatch):
    """A visit with headers passes for one to a real server, whose sessions are watched."""
    monkeypatch.setattr(kept_uploads, "_sessions", {})


@pytest.fixture
def offered(monkeypatch):
    """What each run offered for saving."""
    seen = []
    show_menus = download_menus.show_menus

    def recording(downloads):
        seen.append(downloads)
        show_menus(downloads)

    monkeypatch.setattr(download_menus, "show_menus", recording)
    return seen


@pytest.fixture
def drawn(monkeypatch):
    """The figures that scripts show."""
    figures = []
    monkeypatch.setattr(tnviz.plot, "show", lambda *shown: figures.extend(shown))
    return figures


@pytest.fixture(autouse=True)
def _no_filling_of_the_chart(monkeypatch):
    """It takes dozens of fits. tests/browser watches it fill."""
    for page in (side_by_side, fit, split):
        monkeypatch.setattr(page, "run_next", lambda *_, **__: None)


@pytest.fixture(autouse=True, scope="session")
def _the_projects_own_config():
    """Streamlit reads its files once, also from the working folder, which some tests change."""
    configuration.skip_start_config()
    configuration.use_defaults()
    st.get_option("server.address")
