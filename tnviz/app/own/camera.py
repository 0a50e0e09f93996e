"""The camera, and the frame that crops a picture. `camera.js` works both in the browser."""

import base64
from collections.abc import Callable
from urllib.parse import urlsplit

import streamlit as st

from tnviz.app import kept_uploads
from tnviz.app.components import component_beside
from tnviz.app.display import literal


def show_camera(
    key: str,
    on_shot: Callable[[int, bytes], None],
    on_frame: Callable[[list[float]], None] = lambda _frame: None,
    **data: object,
) -> None:
    """`on_shot` gets the `target` that was in `data` when a picture was taken, and its JPEG."""
    done = f"{key} last shot"

    def take_shots() -> None:
        for number, target, text in st.session_state[key].get("shots") or ():
            if number > st.session_state.get(done, 0):
                st.session_state[done] = number
                on_shot(target, base64.b64decode(text))

    def take_frame() -> None:
        if frame := st.session_state[key].get("frame"):
            on_frame(frame[:3])

    usual = {"label": "Take the picture", "target": 0, "isForSet": False}
    data = usual | data | {"done": st.session_state.get(done, 0)}
    component = component_beside(__file__)
    component(key=key, data=data, on_shots_change=take_shots, on_frame_change=take_frame)


def show_where_pictures_go() -> None:
    host = urlsplit(st.context.url or "").hostname
    st.caption(
        "A picture that you take or upload goes to the computer that runs this "
        f"app{f', {literal(host)}' if host else ''}. It stays in its memory for up to "
        f"{kept_uploads.MINUTES} minutes after you leave, and no other visitor sees it. The live "
        "view goes nowhere."
    )
