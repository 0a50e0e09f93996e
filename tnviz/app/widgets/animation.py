"""Animations whose position is part of the link."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from tnviz.app.runtime import url_state
from tnviz.app.widgets import controls
from tnviz.app.widgets.components import SHOWN, Description, rendered, show_figure
from tnviz.plot.spec.kinds import Animation


def show_animation(key: str, description: Description, **links: Sequence[int] | None) -> Animation:
    """`links` names the parameter of the step, with None, and then that of the items on offer."""
    animation = rendered(description)[0]
    assert isinstance(animation, Animation)
    frame = {}
    for name, items in links.items():
        offered = items or animation.steps
        frame[name] = offered[controls.picked(name, offered, 0 if items else -1)]
    show_figure(key, "", description, frame=frame, on_frame=url_state.write)
    step, *item = frame.values()
    st.session_state[SHOWN]["The step on show"] = replace(animation, step=step, item=sum(item))
    st.session_state[SHOWN]["Several steps"] = animation.side_by_side(sum(item))
    return animation
