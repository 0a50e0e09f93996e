"""The picture that a visitor paints holes on. `painter.js` reports the strokes."""

import streamlit as st

from tnviz.app.pages.compare.recovery import strokes
from tnviz.app.pages.compare.recovery.settings import BRUSH
from tnviz.app.runtime.cache import cached_in_memory
from tnviz.app.widgets.components import component_beside
from tnviz.data.tensors import NamedTensor
from tnviz.plot.planes import Plane
from tnviz.plot.render.png import png_uri

_KEY = "painter"
_ROOM = (250, 190)
_png_uri = cached_in_memory(png_uri)


def show(plane: Plane, damaged: NamedTensor) -> None:
    tensor = plane.tensor
    painted = strokes.texts(tensor)

    def report() -> None:
        sent = st.session_state[_KEY].get("painted")
        if sent and len(sent["strokes"]) <= strokes.MAX_LENGTH:
            strokes.write([text for text in str(sent["strokes"]).split("_") if text])

    values = tensor.picture(damaged.values[tensor.selection(plane.position)])
    width, height = plane.picture(values, _ROOM, "").size
    data = {
        "source": _png_uri(values, plane.scale),
        "rows": len(values),
        "columns": values.shape[1],
        "width": width,
        "height": height,
        "plane": strokes.plane_number(tensor, plane.position),
        "radius": BRUSH.read(),
        "strokes": "_".join(painted),
        "maxLength": strokes.MAX_LENGTH,
    }
    component_beside(__file__)(key=_KEY, data=data, width=width, on_painted_change=report)


def show_buttons(tensor: NamedTensor) -> None:
    painted = strokes.texts(tensor)
    with st.container(horizontal=True, vertical_alignment="center"):
        # Undo reads the strokes when it runs, so that two quick clicks remove two.
        st.button(
            "Undo", icon=":material/undo:", on_click=_undo, args=(tensor,), disabled=not painted
        )
        st.button(
            "Clear",
            icon=":material/ink_eraser:",
            on_click=strokes.write,
            args=([],),
            disabled=not painted,
        )
        st.caption(
            "Drag on the picture to paint holes. On a keyboard, the arrows move the brush, and "
            "Space starts or stops painting.",
            width="stretch",
        )


def _undo(tensor: NamedTensor) -> None:
    strokes.write(strokes.texts(tensor)[:-1])
