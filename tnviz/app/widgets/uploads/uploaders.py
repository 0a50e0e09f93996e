"""Upload fields that hand their files over and empty themselves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from tnviz.app.runtime import internals, kept_uploads
from tnviz.io.source import File


def take_files(key: str, label: str, *, many: Any = True) -> list[File]:
    """Show a field, and give what was put in it. Call `st.rerun` after using any.

    The field is then empty, so that later files are not added to these, and their bytes are freed.
    """
    with _field(key, label, many) as files:
        return files


def use_files(
    key: str, label: str, use: Callable[[list[File]], None], *, many: bool = True, **options: Any
) -> None:
    """Show a field, pass its files to `use`, and rerun.

    The field is emptied only afterwards, so a run that is cut short, as by a shot, loses no file.
    """
    with _field(key, label, many, **options) as files:
        if files:
            use(files)
    if files:
        st.rerun()


@contextmanager
def _field(key: str, label: str, many: Any, **options: Any) -> Iterator[list[File]]:
    """Give a field's files, and empty it if the block ends normally."""
    rounds = st.session_state.setdefault("upload rounds", {})
    field_key = f"{key}-{rounds.get(key, 0)}"
    given = st.file_uploader(label, accept_multiple_files=many, key=field_key, **options)
    if not given:
        yield []
        return
    uploaded = list(given) if many else [given]
    kept_uploads.keep_work_private()
    yield [File(file.name, file.getvalue()) for file in uploaded]
    rounds[key] = rounds.get(key, 0) + 1
    internals.free_uploaded_files(uploaded)
