"""Gives Streamlit's options our defaults, wherever the user's own configuration is silent."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from tnviz._support.paths import START_CONFIG
from tnviz.app.runtime import internals
from tnviz.app.runtime.exposure import LOCAL_HOSTS

_FILES = (START_CONFIG, Path(__file__).with_name("defaults.toml"))


def skip_start_config() -> None:
    """Keep Streamlit from reading the file beside app.py, which it would rank above the user's.

    Call it before Streamlit starts. `use_defaults` supplies that file's values instead.
    """
    internals.ignore_config_file(START_CONFIG)


@cache
def use_defaults() -> None:
    """Fill in our defaults, and do so again whenever Streamlit reads its configuration."""
    internals.whenever_configured(_fill_in)


def defaults() -> dict[str, Any]:
    """Give our value for each option that we set, by its dotted name."""
    options = dict(internals.HIDDEN_OPTIONS)
    for file in _FILES:
        options.update(_flattened(tomllib.loads(file.read_text(encoding="utf-8"))))
    return options


def _fill_in() -> None:
    for name, value in defaults().items():
        if not _user_has_chosen(name):
            internals.set_option(name, value)
    # Naming a host must not shut out the server's own browser. An empty list allows every host.
    hosts = st.get_option("server.allowedHosts")
    if hosts:
        internals.set_option("server.allowedHosts", list(dict.fromkeys([*hosts, *LOCAL_HOSTS])))


def _user_has_chosen(name: str) -> bool:
    names = [name]
    if name.startswith(("theme.light.", "theme.dark.")):
        # Streamlit ranks these two sections above the plain [theme], which most users write.
        names += ["theme.base", f"theme.{name.rpartition('.')[2]}"]
    return any(map(internals.is_option_set, names))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the dotted name and the value of each option in nested TOML tables."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
