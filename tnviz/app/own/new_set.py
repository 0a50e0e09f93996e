"""The screen where a visitor makes a small set on the spot, from the camera or from files."""

import io
import zipfile
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from PIL import Image

from tnviz.app import kept_uploads
from tnviz.app.components import show_figure
from tnviz.app.display import escaped, heading, show_error
from tnviz.app.own import upload
from tnviz.app.own.camera import show_camera, show_where_pictures_go
from tnviz.app.own.uploaders import take_files
from tnviz.checks import counted
from tnviz.data.own.one_picture import WHOLE, framed, read_picture
from tnviz.data.own.source import File, Source
from tnviz.errors import InputError
from tnviz.plot.layout import thumbnails

KEPT, ARCHIVE, _PROBLEM = upload.NEW_SET, "tnviz-set.zip", "set problem"
_FEWEST_CLASSES, _MOST_CLASSES, _FEWEST_PICTURES, _MOST_PICTURES, _SIDE = 2, 5, 3, 40, 96


@dataclass(frozen=True)
class NewSet:
    """Each picture is its class's number with its 8-bit pixels. `is_open` shows this screen."""

    names: tuple[str, ...] = ("", "")
    pictures: tuple[tuple[int, np.ndarray], ...] = ()
    is_open: bool = True

    @property
    def nbytes(self) -> int:
        return 1 + sum(pixels.nbytes for _, pixels in self.pictures)

    @property
    def titles(self) -> list[str]:
        return [name.strip() or f"class {n}" for n, name in enumerate(self.names, 1)]

    def members(self, label: int) -> list[int]:
        return [at for at, (own, _) in enumerate(self.pictures) if own == label]

    def archive(self) -> bytes:
        """Give a zip with a folder for each class that has pictures."""
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for number, (label, pixels) in enumerate(self.pictures, 1):
                Image.fromarray(pixels).save(png := io.BytesIO(), "PNG")
                archive.writestr(f"{self.titles[label]}/{number}.png", png.getvalue())
        return file.getvalue()


def change(**changes: Any) -> None:
    kept_uploads.put(KEPT, replace(kept_uploads.get(KEPT) or NewSet(), **changes))


def show(new: NewSet) -> None:
    heading(
        "Make a set",
        f"Name {_FEWEST_CLASSES} to {_MOST_CLASSES} classes, and give each {_FEWEST_PICTURES} "
        "pictures or more. Vary the pose and the distance, but keep one background, or that is "
        "what will be learnt.",
    )
    left, right = st.columns((2, 3), gap="medium")
    with right:
        _show_classes(new)
    with left:
        titles = new.titles
        label = st.segmented_control(
            "Add pictures to",
            range(len(titles)),
            default=0,
            required=True,
            format_func=lambda at: f"{at + 1}: {escaped(new.names[at].strip() or 'unnamed')}",
            key="class-to-fill",
        )
        label = min(label or 0, len(titles) - 1)
        taking = f"Take a picture of {titles[label]}"
        show_camera(
            "new-set",
            lambda at, jpeg: _add(at, [File("camera.jpg", jpeg)]),
            label=taking,
            target=label,
            isForSet=True,
        )
        if files := take_files("set", "Or upload some"):
            _add(label, files)
            st.rerun()
        if problem := st.session_state.pop(_PROBLEM, None):
            show_error(problem)
        show_where_pictures_go()


def _show_classes(new: NewSet) -> None:
    def rename(label: int) -> None:
        names = list(kept_uploads.get(KEPT).names)
        names[label] = st.session_state.get(f"class-name-{label}", names[label])
        change(names=tuple(names))

    def remove(at: int) -> None:
        pictures = kept_uploads.get(KEPT).pictures
        change(pictures=pictures[:at] + pictures[at + 1 :])

    for label, name in enumerate(new.names):
        members = new.members(label)
        field, pictures = st.columns((1, 2), vertical_alignment="center")
        title = f"Class {label + 1}: {counted(len(members), 'picture')}"
        field.text_input(
            title,
            name,
            40,
            f"class-name-{label}",
            placeholder="Its name",
            on_change=rename,
            args=(label,),
        )
        if members:
            images = np.array([new.pictures[at][1] for at in members]) / 255
            hints = [f"Remove picture {n} of {new.titles[label]}" for n, _ in enumerate(members, 1)]
            with pictures:
                show_figure(
                    f"class-{label}",
                    "",
                    partial(thumbnails, images, members, hints, 52),
                    picked=-1,
                    on_pick=remove,
                )
    problem = _problem(new)
    with st.container(horizontal=True):
        if st.button("Use this set", type="primary", disabled=bool(problem)):
            upload.load_images(Source((File(ARCHIVE, new.archive()),)), None, class_level=1)
            change(is_open=False)
            st.rerun()
        is_full = len(new.names) >= _MOST_CLASSES
        st.button("Add a class", disabled=is_full, on_click=partial(change, names=(*new.names, "")))
        if new.pictures:
            st.download_button(
                "Save as a zip", new.archive, ARCHIVE, on_click="ignore", disabled=bool(problem)
            )
        st.button("Back", type="tertiary", on_click=partial(change, is_open=False))
    st.caption(f"{escaped(problem)} {'Click a picture to remove it.' * bool(new.pictures)}")


def _problem(new: NewSet) -> str:
    """Say what keeps it from being a set. A class with no picture is left out."""
    sizes = {at: len(new.members(at)) for at in range(len(new.names)) if new.members(at)}
    titles = [new.titles[at] for at in sizes]
    if len(set(titles)) < len(titles):
        return "Two classes have the same name."
    if any({*"/\\"} & {*title} or title.startswith((".", "__MACOSX")) for title in titles):
        return "A name becomes a folder, so it cannot hold a slash or begin with a dot."
    if len(sizes) < _FEWEST_CLASSES or min(sizes.values()) < _FEWEST_PICTURES:
        return (
            f"It needs {_FEWEST_CLASSES} classes, and {_FEWEST_PICTURES} pictures in each that has "
            "any."
        )
    return ""


def _add(label: int, files: list[File]) -> None:
    """Keep each picture's middle square. A bad file is named, and the others are still added."""
    new, problems = kept_uploads.get(KEPT), []
    pictures, room = list(new.pictures), _MOST_PICTURES - len(new.members(label))
    for file in files[:room]:
        try:
            square = framed(read_picture(Source((file,))), (_SIDE, _SIDE, 3), WHOLE)
            pictures.append((label, np.rint(255 * square).astype(np.uint8)))
        except InputError as error:
            problems.append(str(error))
    problems += [f"A class takes {_MOST_PICTURES} pictures here. Upload a folder for more."] * (
        len(files) > room
    )
    if problems:
        st.session_state[_PROBLEM] = InputError("\n".join(problems[-3:]))
    change(pictures=tuple(pictures))
