"""Gives Streamlit's options our defaults, wherever the user's own configuration is silent."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from streamlit import config

from tnviz._support.paths import START_CONFIG
from tnviz.app.runtime.exposure import LOCAL_HOSTS

_FILES = (START_CONFIG, Path(__file__).with_name("defaults.toml"))
_OURS = "tnviz"


def skip_start_config() -> None:
    """Keep Streamlit from reading the file beside app.py, which it would rank above the user's.

    Call it before Streamlit starts. `use_defaults` supplies that file's values instead.
    """
    usual_files = config.get_config_files

    def users_files(file_name: str) -> list[str]:
        return [file for file in usual_files(file_name) if Path(file).resolve() != START_CONFIG]

    config.get_config_files = users_files


@cache
def use_defaults() -> None:
    """Fill in our defaults, and do so again whenever Streamlit reads its configuration."""
    config.on_config_parsed(_fill_in, lock=True)  # at once, if it has been read already
    config.on_config_parsed(_fill_in, force_connect=True, lock=True)


def _fill_in() -> None:
    for file in _FILES:
        for name, value in _options(tomllib.loads(file.read_text(encoding="utf-8"))):
            if not _user_has_chosen(name):
                config.set_option(name, value, _OURS)
    # Naming a host must not shut out the server's own browser. An empty list allows every host.
    if hosts := config.get_option("server.allowedHosts"):
        config.set_option("server.allowedHosts", list(dict.fromkeys([*hosts, *LOCAL_HOSTS])), _OURS)


def _user_has_chosen(name: str) -> bool:
    names = [name]
    if name.startswith(("theme.light.", "theme.dark.")):
        # Streamlit ranks these two sections above the plain [theme], which most users write.
        names += ["theme.base", f"theme.{name.rpartition('.')[2]}"]
    return any(config.is_manually_set(each) for each in names)


def _options(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the dotted name and the value of each option in nested TOML tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _options(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
