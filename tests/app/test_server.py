"""The server's configuration and its housekeeping, without a browser."""

import json
import os
import subprocess
import sys
from unittest.mock import Mock

import pytest

from tests.support import as_folder
from tnviz._support.paths import APP_SCRIPT
from tnviz.app.runtime import housekeeping

# The command, which prints its options where it would have started to listen.
_PRINT_OPTIONS = """
import json
from streamlit import config
from streamlit.web import bootstrap
from tnviz.cli import main

def show(*_):
    print(json.dumps({name: each.value for name, each in config.get_config_options().items()}))

bootstrap.run_asgi_app = show
main()
"""


def options_of_the_command(home, folder, *flags, **environment):
    command = [sys.executable, "-c", _PRINT_OPTIONS, *flags]
    environment = {**os.environ, "HOME": str(home), "USERPROFILE": str(home), **environment}
    ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    assert ended.stderr == b""
    return json.loads(ended.stdout)


def configured(folder, text):
    return as_folder({".streamlit/config.toml": text.encode()}, folder)


def test_without_a_configuration_the_app_is_private_and_themed(tmp_path):
    options = options_of_the_command(tmp_path, tmp_path)
    assert options["server.address"] == "127.0.0.1"
    assert options["server.allowedHosts"] == ["127.0.0.1", "localhost", "::1"]
    assert options["browser.gatherUsageStats"] is False
    assert options["theme.dark.primaryColor"] == "#4b97e0"


def test_each_source_of_the_users_wins_in_streamlits_order(tmp_path):
    home = configured(
        tmp_path / "home",
        """
        server = {address = "localhost", maxUploadSize = 1}
        client = {toolbarMode = "minimal"}
        theme = {primaryColor = "red", baseRadius = "1px"}
        """,
    )
    project = configured(tmp_path / "project", "server = {maxUploadSize = 2}")
    options = options_of_the_command(
        home,
        project,
        "--theme.baseRadius=3px",
        "--server.allowedHosts=lab.example.org",
        STREAMLIT_CLIENT_TOOLBAR_MODE="developer",
    )
    assert options["server.address"] == "localhost"
    assert options["server.allowedHosts"] == ["lab.example.org", "127.0.0.1", "localhost", "::1"]
    assert options["server.maxUploadSize"] == 2
    assert options["client.toolbarMode"] == "developer"
    assert options["theme.baseRadius"] == "3px"
    assert (options["theme.primaryColor"], options["theme.dark.primaryColor"]) == ("red", None)
    assert options["theme.dark.textColor"] == "#e8ebf1"


def test_in_the_clone_the_users_global_file_wins_too(tmp_path):
    home = configured(tmp_path, 'server = {address = "localhost"}\ntheme = {base = "dark"}')
    options = options_of_the_command(home, APP_SCRIPT.parent)
    assert options["server.address"] == "localhost"
    assert options["theme.light.backgroundColor"] is None
    assert options["browser.gatherUsageStats"] is False


def test_a_failing_task_stops_neither_the_others_nor_the_next_round(monkeypatch, caplog):
    monkeypatch.setattr(housekeeping, "SECONDS_BETWEEN_ROUNDS", 0)
    failing = Mock(side_effect=[RuntimeError("a fault"), None, SystemExit])
    other = Mock()
    with pytest.raises(SystemExit):
        housekeeping.repeat([failing, other])
    assert other.call_count == 2
    assert "a fault" in caplog.text
