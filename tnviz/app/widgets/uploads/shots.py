"""The small pictures of a set that is being made. `shots.js` reports the clicks on them."""

from collections.abc import Callable, Collection, Mapping

import streamlit as st

from tnviz.app.widgets.components import component_beside
from tnviz.plot.render.png import data_uri


def show_shots(
    key: str, title: str, jpegs: Mapping[str, bytes], on_remove: Callable[[Collection[str]], None]
) -> None:
    """Show a class's pictures, given by their ids. `on_remove` gets the ids of those clicked."""

    def report() -> None:
        if removed := st.session_state[key].get("removed"):
            on_remove(removed["ids"])

    data = [
        {
            "id": picture_id,
            "source": data_uri(jpeg, "image/jpeg"),
            "hint": f"Remove picture {number} of {title}",
        }
        for number, (picture_id, jpeg) in enumerate(jpegs.items(), 1)
    ]
    component_beside(__file__)(key=key, data=data, on_removed_change=report)
