"""A visitor's one picture, which follows them from page to page."""

import io
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st
from PIL import Image

from tnviz import plot
from tnviz.app import kept_uploads
from tnviz.app.components import show_figure
from tnviz.app.display import show_error
from tnviz.app.own.camera import show_camera, show_where_pictures_go
from tnviz.app.own.uploaders import take_files
from tnviz.checks import Floats
from tnviz.data.dataset import Dataset
from tnviz.data.own.one_picture import WHOLE, Frame, checked_frame, framed, read_picture
from tnviz.data.own.source import File, Source
from tnviz.errors import InputError
from tnviz.plot.render.png import data_uri
from tnviz.scripts import Script, call

_KEPT, _PROBLEM, _TAKEN = "own picture", "picture problem", "tnviz-picture.jpg"


@dataclass(frozen=True)
class _Picture:
    """`jpeg` is what the browser shows."""

    name: str
    pixels: Floats
    jpeg: bytes
    taken: bytes
    frame: Frame = WHOLE

    @property
    def nbytes(self) -> int:
        return self.pixels.nbytes + len(self.jpeg) + len(self.taken)


class OwnImage(NamedTuple):
    """The cropped picture, and the code that loads it as `image`."""

    values: Floats
    code: str


def choose_image(like: Dataset, data_code: str = "data") -> OwnImage | None:
    """Ask for a picture and its frame. Give it, if there is one, as an image of the set."""
    place = st.container()
    picture: _Picture | None = kept_uploads.get(_KEPT)
    # Folded away, so that on a phone the result follows the frame.
    with (fold := st.expander("Change or forget it") if picture else st.container()):
        if files := take_files("picture", "Upload a photograph", many=False):
            _keep(files[0])
            st.rerun()
        show_where_pictures_go()
    cropping = {}
    if picture:
        whole, wanted = np.array(picture.pixels.shape[1::-1]), np.array(like.image_shape[1::-1])
        reach = (wanted * min(whole / wanted) / whole).tolist()
        cropping = {
            "picture": data_uri(picture.jpeg, "image/jpeg"),
            "frame": picture.frame,
            "reach": reach,
        }
    with place:
        show_camera("own-picture", lambda _, jpeg: _keep(File(_TAKEN, jpeg)), _move, **cropping)
        if problem := st.session_state.pop(_PROBLEM, None):
            show_error(problem)
    if not picture:
        return None
    with fold.container(horizontal=True):
        st.button(
            "Forget it",
            type="tertiary",
            icon=":material/delete:",
            on_click=kept_uploads.put,
            args=(_KEPT, None),
        )
        if picture.taken:
            st.download_button(
                "Save it",
                picture.taken,
                _TAKEN,
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
    loading = call("tnviz.load_picture", repr(picture.name), data_code, frame=picture.frame)
    return OwnImage(framed(picture.pixels, like.image_shape, picture.frame), f"image = {loading}")


def show_own_parts(like: Dataset, model: Any, data_code: str, model_code: str) -> Script:
    """Offer to split the picture on a fitted model's bases. Give the code that repeats it."""
    has_one, icon = bool(kept_uploads.get(_KEPT)), ":material/photo_camera:"
    fold = st.expander(
        "Split your own picture", has_one, icon=icon, key="own-parts", on_change="rerun"
    )
    if not fold.open:
        return Script([], [])
    left, right = fold.columns((3, 5), gap="medium")
    with left:
        image = choose_image(like, data_code)
    with right:
        st.markdown(
            "Your picture is split on the bases above, which are not fitted again. Frame it as the "
            "set's images are framed. Whatever the bases cannot make stays in its individual part."
        )
        if not image:
            return Script([], [])
        show_figure(
            "own-parts-figure",
            "Your picture",
            partial(plot.parts, model, image.values, name="yours"),
        )
    return Script([image.code], [f'tnviz.plot.parts({model_code}, image, name="yours")'])


def _keep(file: File) -> None:
    try:
        pixels = read_picture(Source((file,)))
    except InputError as error:
        st.session_state[_PROBLEM] = InputError(str(error))
        return
    levels = np.rint(255 * pixels).astype(np.uint8)
    Image.fromarray(levels if levels.shape[2] == 3 else levels[..., 0]).save(
        jpeg := io.BytesIO(), "JPEG", quality=85
    )
    taken = file.content if file.name == _TAKEN and isinstance(file.content, bytes) else b""
    kept_uploads.put(_KEPT, _Picture(file.name, pixels, jpeg.getvalue(), taken))


def _move(frame: list[float]) -> None:
    if picture := kept_uploads.get(_KEPT):
        kept_uploads.put(_KEPT, replace(picture, frame=checked_frame(frame)))
