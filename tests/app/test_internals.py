"""What we assume of Streamlit beyond its API reference.

A failure here means that Streamlit has changed: mend tnviz/app/runtime/internals.py. The server's
start and a closed tab are tested on a real server, in test_server.py and tests/browser.
"""

import ast
import re
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
import streamlit as st
from streamlit import cli_util, config
from streamlit.runtime import Runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.testing.v1 import AppTest
from streamlit.testing.v1.util import patch_config_options

from tnviz._support.paths import PACKAGE
from tnviz.app.runtime import configuration, internals


def result_in_a_page(work):
    visit = AppTest.from_string(
        "import streamlit as st; st.session_state.result = st.session_state.work()",
        default_timeout=60,
    )
    visit.session_state.work = work
    visit.run()
    assert not visit.exception
    return visit.session_state.result


def text_of(folder, *patterns):
    files = [file for pattern in patterns for file in folder.rglob(pattern)]
    return "\n".join(file.read_text("utf-8") for file in files)


@pytest.fixture
def media(monkeypatch):
    """Streamlit's own store of served files, without a server around it."""
    media = MediaFileManager(MemoryMediaFileStorage("/media"))
    monkeypatch.setattr(Runtime, "instance", lambda: SimpleNamespace(media_file_mgr=media))
    return media


def test_only_the_installed_series_of_streamlit_is_allowed():
    major, minor = map(int, version("streamlit").split(".")[:2])
    declared = (PACKAGE.parent / "pyproject.toml").read_text("utf-8")
    assert re.search(rf'"streamlit>=[\d.]+,<{major}\.{minor + 1}"', declared)


def test_the_app_reaches_no_internals_through_st():
    """import-linter sees imports, but not `st.runtime` or `st._main`."""
    documented_modules = {"components", "typing"}
    for file in (PACKAGE / "app").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "st":
                is_module = isinstance(getattr(st, node.attr, None), type(st))
                assert not node.attr.startswith("_"), file
                assert not is_module or node.attr in documented_modules, file


def test_the_types_are_those_of_streamlits_containers():
    def containers():
        return [st.container(), st.empty(), st.sidebar, *st.columns(1), st.expander("More")]

    made = result_in_a_page(containers)
    assert all(isinstance(container, internals.Container) for container in made)
    assert isinstance(made[-1], internals.Expander)


def test_every_option_that_we_set_exists_and_the_hidden_ones_are_listed():
    options = config.get_config_options()
    hidden = {name for name in configuration.defaults() if options[name].visibility != "visible"}
    assert hidden == set(internals.HIDDEN_OPTIONS)
    assert st.get_option("runner.postScriptGC") is False
    assert internals.is_option_set("runner.postScriptGC")
    assert not internals.is_option_set("server.sslKeyFile")


def test_the_names_that_we_select_are_listed_and_are_in_streamlits_front_end():
    ours = text_of(PACKAGE, "*.css", "*.js")
    assert set(re.findall(r'data-testid="(\w+)"', ours)) == set(internals.TEST_IDS)
    assert set(re.findall(r"\.(st[A-Z]\w+)", ours)) == set(internals.CLASS_NAMES)
    assert set(re.findall(r"data-test-[\w-]+", ours)) == set(internals.ATTRIBUTES)

    theirs = text_of(Path(st.__file__).parent / "static", "*.js")
    present = set(re.findall(r"st[A-Z]\w+|data-test-[\w-]+", theirs))
    assert {*internals.TEST_IDS, *internals.CLASS_NAMES, *internals.ATTRIBUTES} - present == set()


def test_the_browser_is_opened_at_the_servers_address(monkeypatch):
    monkeypatch.setattr(cli_util, "open_browser", opened := Mock())
    with patch_config_options({"server.address": "127.0.0.1", "server.port": 8600}):
        internals.open_in_browser()
    opened.assert_called_once_with("http://127.0.0.1:8600")


def test_a_host_is_judged_by_the_option():
    with patch_config_options({"server.allowedHosts": ["*.example.org"]}):
        assert internals.is_host_allowed("class.example.org:8501")
        assert not internals.is_host_allowed("example.com")


def test_served_bytes_have_a_relative_address(media):
    address = internals.serve_bytes(b"picture", "image/jpeg", "figure")
    file_id = re.fullmatch(r"media/(\w+)\.\w+", address)[1]
    assert media.read_file(file_id).content == b"picture"


def test_a_download_outlasts_any_number_of_runs_and_is_gone_after_two_rounds(media):
    one_round = internals.take_over_file_removal()
    address = media.execute_deferred(media.add_deferred(lambda: b"1,2", "text/csv", "button"))
    file_id = address.removeprefix("/media/").removesuffix(".csv")
    for _ in range(5):
        media.remove_orphaned_files()  # as Streamlit does after each run
    one_round()
    assert media.read_file(file_id).content == b"1,2"
    one_round()
    assert media.read_file(file_id) is None


def test_an_uploaded_file_can_be_freed():
    def page():
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from tnviz.app.runtime.internals import free_uploaded_files

        if file := st.file_uploader("File"):
            run = get_script_run_ctx()
            before = run.uploaded_file_mgr.get_files(run.session_id, [file.file_id])
            free_uploaded_files([file])
            after = run.uploaded_file_mgr.get_files(run.session_id, [file.file_id])
            st.session_state.counts = len(before), len(after)

    visit = AppTest.from_function(page, default_timeout=60).run()
    visit.file_uploader[0].upload("table.csv", b"1,2").run()
    assert visit.session_state.counts == (1, 0)


def test_an_outdated_run_is_stopped():
    reached = []

    def page():
        internals.stop_if_outdated()
        reached.append("current")
        get_script_run_ctx().script_requests.request_stop()
        internals.stop_if_outdated()
        reached.append("outdated")

    visit = AppTest.from_string("import streamlit as st; st.session_state.page()")
    visit.session_state.page = page
    visit.run(timeout=60)
    assert reached == ["current"]


def test_an_emptied_session_has_no_state():
    def keys_after_emptying():
        Runtime.instance().uploaded_file_mgr = get_script_run_ctx().uploaded_file_mgr
        st.session_state.upload = b"1,2"
        internals.current_session().empty()
        return list(st.session_state)

    assert result_in_a_page(keys_after_emptying) == []
