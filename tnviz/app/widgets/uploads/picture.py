"""A visitor's one picture, which follows them from page to page."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import streamlit as st

import tnviz
from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz.app.runtime import kept_uploads
from tnviz.app.saving.downloads import Arrays, Downloads, Rows
from tnviz.app.widgets.components import show_figure
from tnviz.app.widgets.display import show_error, show_notes
from tnviz.app.widgets.uploads.camera import Shot, show_camera, show_where_pictures_go
from tnviz.app.widgets.uploads.uploaders import use_files
from tnviz.data.dataset import Dataset
from tnviz.io.names import readable
from tnviz.io.pictures.one_picture import (
    WHOLE,
    Frame,
    StoredPicture,
    checked_frame,
    framed,
    read_picture,
)
from tnviz.io.source import File, Source
from tnviz.plot.render.png import as_jpeg, data_uri
from tnviz.scripts.calls import Call, Expression, Variable

_KEPT = "own picture"
_PROBLEM = "picture problem"
_CAMERA_FILE = "tnviz-picture.jpg"


@dataclass(frozen=True)
class _Picture:
    """A kept picture. `taken` is the camera's file, and `id` is new even for the same file."""

    name: str
    stored: StoredPicture
    taken: bytes
    frame: Frame = WHOLE
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def nbytes(self) -> int:
        return self.stored.pixels.nbytes + len(self.taken)


class OwnImage(NamedTuple):
    """The cropped picture. `name` is its `file_name` as people can read it."""

    values: Floats
    name: str
    frame: Frame
    file_name: str

    def variable(self, data: Expression[Dataset]) -> Variable[Floats]:
        """Record the picture as `image`, loaded to match the set `data`."""
        loading = Call(tnviz.load_picture, self.file_name, data, frame=self.frame)
        return Variable("image", loading, value=self.values)

    def added_to(
        self, downloads: Downloads, arrays: Callable[[], Arrays], rows: Callable[[], Rows]
    ) -> Downloads:
        """Add the picture and its results to a view's files. Their variables begin with `own_`."""

        def all_arrays() -> Arrays:
            own = {"image": self.values, "image_name": self.name, "frame": self.frame, **arrays()}
            return {**downloads.arrays(), **{f"own_{name}": array for name, array in own.items()}}

        def all_rows() -> Rows:
            yield from ({**row, "own_picture": "no"} for row in downloads.rows())
            yield from ({**row, "image": self.name, "own_picture": "yes"} for row in rows())

        contents = f"{downloads.contents}. Your picture is included"
        return replace(downloads, arrays=all_arrays, rows=all_rows, contents=contents)


def own_image(like: Dataset) -> OwnImage | None:
    """Give the kept picture, if there is one, as an image of the set."""
    picture: _Picture | None = kept_uploads.get(_KEPT)
    if not picture:
        return None
    shades, _ = picture.stored.on_scale(like.scale)
    values = framed(shades, like.image_shape, picture.frame)
    return OwnImage(values, readable(picture.name), picture.frame, picture.name)


def choose_image(like: Dataset) -> OwnImage | None:
    """Ask for a picture and its frame. Give it, if there is one, as an image of the set."""
    picture: _Picture | None = kept_uploads.get(_KEPT)
    cropping = None
    notes: list[str] = []
    if picture:
        shades, notes = picture.stored.on_scale(like.scale)
        cropping = _cropping(picture, shades, like)
    show_camera("own-picture", _keep_shot, picture=cropping, on_frame=_move)
    # An empty slot clears an old message at once, even while the page's trials keep it running.
    with st.empty():
        if problem := _problem():
            show_error(problem)
        else:
            show_notes(notes)
    # Folded away, so that on a phone the result follows the frame.
    fold = st.expander("Change or forget it") if picture else st.container()
    with fold:
        use_files("picture", "Upload a photograph", lambda files: _keep(files[0]), many=False)
        show_where_pictures_go()
    if not picture:
        return None
    with fold.container(horizontal=True):
        st.button(
            "Forget it",
            type="tertiary",
            icon=":material/delete:",
            on_click=partial(_set, None),
        )
        if picture.taken:
            st.download_button(
                "Save it",
                picture.taken,
                _CAMERA_FILE,
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
    return own_image(like)


def show_own_parts(data: Variable[Dataset], model: Expression[Any]) -> OwnImage | None:
    """Offer to split the picture on a fitted model's bases. Give the picture if it is on show."""
    has_one = bool(kept_uploads.get(_KEPT))
    icon = ":material/photo_camera:"
    fold = st.expander(
        "Split your own picture", has_one, icon=icon, key="own-parts", on_change="rerun"
    )
    if not fold.open:
        return None
    left, right = fold.columns((3, 5), gap="medium")
    with left:
        image = choose_image(data.value)
    with right:
        st.markdown(
            "Your picture is decomposed with the bases above, which are not refitted. Frame the "
            "subject as in the data set's images. Whatever the bases cannot represent stays in "
            "the individual part."
        )
        if image:
            parts = Call(plot.parts, model, image.variable(data), name="yours")
            show_figure("own-parts-figure", "Your picture", parts)
    return image


def _cropping(picture: _Picture, shades: Floats, like: Dataset) -> dict[str, object]:
    """Describe the picture and its frame as the camera's component takes them."""
    whole = np.array(shades.shape[1::-1])  # its width and height
    wanted = np.array(like.image_shape[1::-1])
    return {
        "id": picture.id,
        "source": data_uri(as_jpeg(shades), "image/jpeg"),
        "aspect": float(whole[0] / whole[1]),
        "frame": picture.frame,
        "reach": (wanted * min(whole / wanted) / whole).tolist(),
    }


def _problem() -> InputError | None:
    """Give the last upload's error. It lasts until the picture or the page changes."""
    page, message = st.session_state.get(_PROBLEM, (None, ""))
    if page == st.session_state["page"]:
        return InputError(message)
    st.session_state.pop(_PROBLEM, None)
    return None


def _set(picture: _Picture | None) -> None:
    st.session_state.pop(_PROBLEM, None)
    kept_uploads.put(_KEPT, picture)


def _keep(file: File, taken: bytes = b"") -> None:
    try:
        _set(_Picture(file.name, read_picture(Source((file,))), taken))
    except InputError as error:
        st.session_state[_PROBLEM] = st.session_state["page"], str(error)


def _keep_shot(shot: Shot) -> None:
    _keep(File(_CAMERA_FILE, shot.jpeg), shot.jpeg)


def _move(picture_id: str, frame: list[float]) -> None:
    picture: _Picture | None = kept_uploads.get(_KEPT)
    if picture and picture.id == picture_id:
        _set(replace(picture, frame=checked_frame(frame)))
