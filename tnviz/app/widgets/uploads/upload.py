"""What a visitor has loaded, and the file that they are still choosing from."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.runtime import kept_uploads, url_state
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.widgets.uploads import saved_model
from tnviz.data.dataset import Dataset
from tnviz.data.modes import Modes
from tnviz.data.tensors import NamedTensor, longest_modes, named_tensor
from tnviz.decompositions.methods import METHODS
from tnviz.io.arrays.array_images import dataset_from
from tnviz.io.arrays.variables import ArrayFile, checked_tensor
from tnviz.io.labelled import Labelled, numbered
from tnviz.io.loading import LabelledReader
from tnviz.io.pictures.collection import Collection
from tnviz.io.pictures.folders import Folders
from tnviz.io.source import Source

OWN = "own"  # in links
DRAFT = "own draft"
IS_REPLACING = "replacing own data"
NEW_SET = "own set"
_LOADED = "own data"
_UPLOAD_SPECIFIC_KEYS = (
    *("class", "page", "group", "image", "first", "cell", "budget", "at", "plane"),
    *("strokes", "fibres", "smooth-along", "scale-within", "holes"),
    *METHODS,
    *url_state.TENSOR_KEYS,
)


@dataclass(frozen=True)
class Upload:
    """A visitor's files, and the data that was read from them.

    Attributes:
        choices: the arguments with which the package's loader gives the same.
        notes: on how a tensor was read. A `Dataset` has its own.
        folders: as in a `Collection`.
        numbered: a tensor as `load_labelled` gives it, so with numbers where it has no labels.
    """

    source: Source
    content: Dataset | NamedTensor
    choices: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    folders: Folders | None = None
    numbered: NamedTensor | None = None

    @property
    def nbytes(self) -> int:
        values = self.content.images if isinstance(self.content, Dataset) else self.content.values
        return values.nbytes + sum(file.size for file in self.source.files)


def loaded() -> Upload | None:
    return kept_uploads.get(_LOADED)


def load_images(source: Source, arrays: ArrayFile | None, **choices: Any) -> None:
    """Load the files as images. `arrays` is `source.arrays()`, which is slow to repeat."""
    with progress_bar():
        read = Collection(dataset_from(arrays, **choices)) if arrays else source.pictures(**choices)
    _set_loaded(Upload(source, read.dataset, choices, (), read.folders))


def load_tensor(source: Source, read: Labelled, **choices: Any) -> None:
    """Keep a tensor. `choices` are the arguments with which `load_labelled` reads it."""
    modes = Modes(mode for mode in numbered(read.modes) if mode.size > 1)
    if len(modes) < 2:
        raise InputError(f"{source.name} has only one row of values, but a tensor needs two modes.")
    plain = named_tensor(read.values)
    if plain.extremes == (0, 0):
        raise InputError(f"{source.name} is all zero, so there is nothing to decompose.")
    labelled = replace(plain, modes=modes, plane=longest_modes(modes))
    content = labelled if read.modes.are_labelled or choices.get("names") else plain
    _set_loaded(Upload(source, content, choices, read.notes, numbered=labelled))


def load_picture_as_tensor(source: Source) -> None:
    with progress_bar():
        read = LabelledReader(source).read()
    checked_tensor(read.values, source.name)
    load_tensor(source, read)


def ask_to_replace() -> None:
    st.session_state[IS_REPLACING] = True


def stop_replacing() -> None:
    kept_uploads.put(DRAFT, None)
    st.session_state.pop(IS_REPLACING, None)


def forget() -> None:
    for name in (_LOADED, NEW_SET):
        kept_uploads.put(name, None)
    saved_model.forget_model()
    url_state.forget(_UPLOAD_SPECIFIC_KEYS, everywhere=True)


def _set_loaded(upload: Upload) -> None:
    # A first upload may be what a link asked for, so the link's settings stay.
    earlier = loaded()
    if earlier:
        is_same = (
            earlier.source is upload.source
            and _classes(earlier) == _classes(upload)
            and _labels(earlier) == _labels(upload)
        )
        if not is_same:
            url_state.forget(_UPLOAD_SPECIFIC_KEYS, everywhere=True)
            if st.session_state["page"] == "analyse":
                url_state.forget(["view"])  # new data begins at the first step
        if isinstance(earlier.content, NamedTensor):
            url_state.forget(["tensor"])
    if isinstance(upload.content, NamedTensor):
        url_state.write("tensor", OWN)
    url_state.write("data", OWN)
    stop_replacing()
    kept_uploads.put(_LOADED, upload)


def _classes(upload: Upload) -> object:
    """Give what the settings of images rest on."""
    content = upload.content
    return (content.class_names, content.image_names) if isinstance(content, Dataset) else None


def _labels(upload: Upload) -> object:
    """Give what a tensor's settings rest on: the labels along each mode, but not its name."""
    return upload.numbered and [mode.texts for mode in upload.numbered.modes]
