"""The camera, and the frame that crops a picture. `camera.js` works both in the browser."""

import base64
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from urllib.parse import urlsplit

import streamlit as st

from tnviz.app.runtime import kept_uploads
from tnviz.app.widgets.components import component_beside
from tnviz.app.widgets.display import literal


class Shot(NamedTuple):
    """A picture from the camera.

    Attributes:
        number: rises with each shot, and stays the same if the shot is sent again.
        target: the position of the class that was chosen when it was taken.
    """

    number: int
    target: int
    jpeg: bytes


def show_camera(
    key: str,
    on_shot: Callable[[Shot], None],
    *,
    owner: str = "",
    classes: Sequence[str] = (),
    picture: Mapping[str, object] | None = None,
    on_frame: Callable[[str, list[float]], None] = lambda _picture_id, _frame: None,
) -> None:
    """Show the camera. The browser sends each shot until `on_shot` has finished with it.

    Args:
        on_shot: may get a shot twice, if a run or the connection breaks off.
        owner: names what the shots are for. Unsent shots for another owner are dropped.
        classes: the names of a set's classes, among which the visitor chooses.
        picture: the one to crop: its `id`, `source`, `aspect`, `frame` and `reach`.
    """
    last_shot = f"{key} last shot"
    last_shown = f"{key} last shown"

    def receive() -> None:
        outbox = st.session_state[key].get("outbox") or {}
        for shot in outbox.get("shots", ()):
            if shot["number"] > st.session_state.get(last_shot, 0) and shot["owner"] == owner:
                on_shot(Shot(shot["number"], shot["target"], base64.b64decode(shot["jpeg"])))
                st.session_state[last_shot] = shot["number"]
        if frame := outbox.get("frame"):
            on_frame(frame["picture"], frame["place"])

    data = {"name": key, "owner": owner, "classes": list(classes), "picture": picture}
    data["done"] = st.session_state.get(last_shot, 0)
    # The time changes only with the data, so that Streamlit need not send a picture again.
    digest = hash(repr(data))
    last_digest, changed = st.session_state.get(last_shown, (None, None))
    if digest != last_digest:
        changed = time.time()
        st.session_state[last_shown] = digest, changed
    component = component_beside(__file__)
    component(key=key, data={**data, "time": changed}, on_outbox_change=receive)


def show_where_pictures_go() -> None:
    host = urlsplit(st.context.url or "").hostname
    computer = "the computer that runs this app"
    if host:
        computer += f", {literal(host)}"
    st.caption(
        f"A picture that you take or upload goes to {computer}. It stays in that computer's "
        f"memory for up to {kept_uploads.MINUTES} minutes after you leave, and no other visitor "
        "sees it. The live view never leaves your browser."
    )
