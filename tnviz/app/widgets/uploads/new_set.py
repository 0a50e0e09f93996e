"""The screen where a visitor makes a small set on the spot, from the camera or from files."""

import io
import zipfile
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
import streamlit as st
from numpy.typing import NDArray
from PIL import Image

from tnviz._support.errors import InputError
from tnviz._support.wording import and_list, counted
from tnviz.app.runtime import kept_uploads
from tnviz.app.widgets.display import escaped, heading, show_notes
from tnviz.app.widgets.uploads import upload
from tnviz.app.widgets.uploads.camera import Shot, show_camera, show_where_pictures_go
from tnviz.app.widgets.uploads.shots import show_shots
from tnviz.app.widgets.uploads.uploaders import use_files
from tnviz.data.pixel_scale import EIGHT_BITS
from tnviz.io.pictures.folders import is_system_file
from tnviz.io.pictures.one_picture import WHOLE, framed, read_picture
from tnviz.io.source import File, Source
from tnviz.plot.render.png import as_jpeg

KEPT = upload.NEW_SET
ARCHIVE = "tnviz-set.zip"
_MIN_CLASSES = 2
_MAX_CLASSES = 5
_MIN_PICTURES = 3  # in a class
_MAX_PICTURES = 40
_SIDE = 96


class _Picture(NamedTuple):
    """A picture of the set. `label` is its class's position, and `jpeg` what the browser shows."""

    id: str
    label: int
    pixels: NDArray[np.uint8]
    jpeg: bytes


@dataclass(frozen=True)
class NewSet:
    """A set that is being made.

    Attributes:
        is_open: whether this screen shows.
        last_shot: the number of the camera's latest shot, so that none is added twice.
        notes: on the files that were added last.
    """

    names: tuple[str, ...] = ("", "")
    pictures: tuple[_Picture, ...] = ()
    is_open: bool = True
    last_shot: int = 0
    notes: tuple[str, ...] = ()
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def nbytes(self) -> int:
        return 1 + sum(picture.pixels.nbytes + len(picture.jpeg) for picture in self.pictures)

    @property
    def titles(self) -> list[str]:
        return [name.strip() or f"class {number}" for number, name in enumerate(self.names, 1)]

    def members(self, label: int) -> list[_Picture]:
        return [picture for picture in self.pictures if picture.label == label]

    def archive(self) -> bytes:
        """Give a zip with a folder for each class that has pictures."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for number, picture in enumerate(self.pictures, 1):
                png = io.BytesIO()
                Image.fromarray(picture.pixels).save(png, "PNG")
                archive.writestr(f"{self.titles[picture.label]}/{number}.png", png.getvalue())
        return file.getvalue()


def change(**changes: Any) -> None:
    kept_uploads.put(KEPT, replace(kept_uploads.get(KEPT) or NewSet(), **changes))


def show(new: NewSet) -> None:
    heading(
        "Make a set",
        f"Name {_MIN_CLASSES} to {_MAX_CLASSES} classes, and give each {_MIN_PICTURES} pictures "
        "or more. Vary the pose and the distance, but keep one background, or the classifier will "
        "learn the background.",
    )
    left, right = st.columns((2, 3), gap="medium")
    with left:
        show_camera("new-set", _add_shot, owner=new.id, classes=new.titles)
        show_where_pictures_go()
    with right:
        for label in range(len(new.names)):
            _show_class(new, label)
        with st.container():  # always there, so that the buttons keep their places
            show_notes(new.notes)
        _show_buttons(new)


def _show_class(new: NewSet, label: int) -> None:
    """Show a class's name and pictures. Its own upload field leaves no doubt where a file goes."""
    key = f"class-name-{label}"
    members = new.members(label)

    def rename() -> None:
        names = list(kept_uploads.get(KEPT).names)
        names[label] = st.session_state.get(key, names[label])
        change(names=tuple(names))

    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="bottom", key=f"new-class-{label}"):
            count = f"Class {label + 1}: {counted(len(members), 'picture')}"
            st.text_input(
                count, new.names[label], 40, key, placeholder="Its name", on_change=rename
            )
            uploading = f"Upload pictures of class {label + 1}"
            add = partial(_add, label)
            use_files(f"set-{label}", uploading, add, label_visibility="collapsed", width=110)
        if members:
            jpegs = {picture.id: picture.jpeg for picture in members}
            show_shots(f"class-{label}", new.titles[label], jpegs, _remove)


def _show_buttons(new: NewSet) -> None:
    problem = _problem(new)
    with st.container(horizontal=True):
        if st.button("Use this set", type="primary", disabled=bool(problem)):
            upload.load_images(Source((File(ARCHIVE, new.archive()),)), None, class_level=1)
            change(is_open=False, notes=())
            st.rerun()
        is_full = len(new.names) >= _MAX_CLASSES
        st.button(
            "Add a class",
            disabled=is_full,
            help=f"A set made here has at most {_MAX_CLASSES} classes." if is_full else None,
            on_click=_add_class,
        )
        if new.pictures:
            st.download_button(
                "Save as a zip", new.archive, ARCHIVE, on_click="ignore", disabled=bool(problem)
            )
        st.button("Back", type="tertiary", on_click=partial(change, is_open=False))
    hint = "Click a picture to remove it." if new.pictures else ""
    st.caption(f"{escaped(problem)} {hint}")


def _problem(new: NewSet) -> str:
    """Say what keeps it from being a set. A class with no picture is left out."""
    sizes = Counter(picture.label for picture in new.pictures)
    titles = [new.titles[label] for label in sorted(sizes)]
    if len(set(titles)) < len(titles):
        return "Two classes have the same name."
    if any("/" in title or "\\" in title or title.startswith(".") for title in titles):
        return "A class name becomes a folder name, so it cannot hold a slash or begin with a dot."
    if reserved := [title for title in titles if is_system_file(title)]:
        return (
            f"A class name becomes a folder name, and {reserved[0]} is the name of a system file."
        )
    if len(sizes) < _MIN_CLASSES or min(sizes.values()) < _MIN_PICTURES:
        return (
            f"The set needs at least {_MIN_CLASSES} classes with {_MIN_PICTURES} pictures each. "
            f"Any other class must also have {_MIN_PICTURES} pictures, or be empty."
        )
    return ""


def _add_class() -> None:
    names = (*kept_uploads.get(KEPT).names, "")
    change(names=names[:_MAX_CLASSES])


def _remove(ids: Collection[str]) -> None:
    pictures = kept_uploads.get(KEPT).pictures
    change(pictures=tuple(picture for picture in pictures if picture.id not in ids), notes=())


def _add_shot(shot: Shot) -> None:
    if shot.number > kept_uploads.get(KEPT).last_shot:
        _add(shot.target, [File("the camera's picture", shot.jpeg)], last_shot=shot.number)


def _add(label: int, files: Sequence[File], **changes: Any) -> None:
    """Keep each picture's middle square. A bad file is named, and the others are still added."""
    new = kept_uploads.get(KEPT)
    room = _MAX_PICTURES - len(new.members(label))
    added: list[_Picture] = []
    notes = []
    surplus = []
    for file in files:
        source = Source((file,))
        if len(added) == room:
            surplus.append(source.name)
            continue
        try:
            shades, remarks = read_picture(source).on_scale(EIGHT_BITS)
        except InputError as error:
            notes.append(f"Skipped: {error}")
            continue
        notes += [f"{source.name}: {remark}" for remark in remarks]
        square = framed(shades, (_SIDE, _SIDE, 3), WHOLE)
        pixels = np.rint(255 * square).astype(np.uint8)
        added.append(_Picture(uuid4().hex, label, pixels, as_jpeg(square)))
    if surplus:
        notes.append(
            f"Skipped {and_list(surplus)}: a class takes at most {_MAX_PICTURES} pictures here. "
            "Upload a folder for more."
        )
    change(pictures=(*new.pictures, *added), notes=tuple(notes), **changes)
