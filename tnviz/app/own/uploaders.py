"""Upload fields that hand their files over and empty themselves."""

from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from tnviz.app import kept_uploads
from tnviz.data.own.source import File


def take_files(key: str, label: str, *, many: Any = True, **options: Any) -> list[File]:
    """Show a field, and give what was put in it. Call `st.rerun` after using any.

    The field is then empty, so that later files are not added to these, and their bytes are freed.
    """
    rounds = st.session_state.setdefault("upload rounds", {})
    given = st.file_uploader(
        label, accept_multiple_files=many, key=f"{key}-{rounds.get(key, 0)}", **options
    )
    if not given:
        return []
    uploaded = list(given) if many else [given]
    kept_uploads.keep_work_private()
    rounds[key] = rounds.get(key, 0) + 1
    if run := get_script_run_ctx():
        for file in uploaded:
            run.uploaded_file_mgr.remove_file(run.session_id, file.file_id)  # type: ignore[attr-defined]
    return [File(each.name, each.getvalue()) for each in uploaded]
