"""What a visitor has loaded, and the file of arrays that they are still choosing from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from tnviz import scripts
from tnviz.app import kept_uploads, url_state
from tnviz.app.waiting import progress_bar
from tnviz.checks import Floats
from tnviz.data.dataset import Dataset
from tnviz.data.own.array_images import dataset_from
from tnviz.data.own.arrays import ArrayFile, checked_tensor
from tnviz.data.own.collection import Collection
from tnviz.data.own.loading import Source
from tnviz.data.tensors import NamedTensor, named_tensor, stacked_images
from tnviz.decompositions.methods import METHODS
from tnviz.errors import InputError

OWN = "own"  # in links
_LOADED, DRAFT, IS_REPLACING = "own data", "own draft", "replacing own data"
_UPLOAD_SPECIFIC_KEYS = (
    "class",
    "page",
    "group",
    "image",
    "cell",
    "budget",
    "at",
    "plane",
    *METHODS,
)


@dataclass(frozen=True)
class Upload:
    """A visitor's files, and the data that was read from them.

    Attributes:
        choices: the arguments with which the package's loader gives the same.
        notes: on how a tensor was read. A `Dataset` has its own.
        levels, level: as in a `Collection`.
    """

    source: Source
    content: Dataset | NamedTensor
    choices: dict[str, Any] = field(default_factory=dict)
    notes: Sequence[str] = ()
    levels: Sequence[Sequence[str]] = ()
    level: int = 0

    @property
    def nbytes(self) -> int:
        values = self.content.images if isinstance(self.content, Dataset) else self.content.values
        return values.nbytes + sum(file.size for file in self.source.files)

    @property
    def code(self) -> str:
        function = "load_dataset" if isinstance(self.content, Dataset) else "load_tensor"
        return scripts.loading(function, self.source, **self.choices)


def loaded() -> Upload | None:
    return kept_uploads.get(_LOADED)


def load_images(source: Source, arrays: ArrayFile | None, **choices: Any) -> None:
    """Load the files as images. `arrays` is `source.arrays()`, which is slow to repeat."""
    with progress_bar():
        read = Collection(dataset_from(arrays, **choices)) if arrays else source.pictures(**choices)
    _set_loaded(Upload(source, read.dataset, choices, (), read.levels, read.level))


def load_tensor(source: Source, arrays: ArrayFile, variable: str) -> None:
    tensor = _decomposable(arrays.tensor(variable), arrays.title(variable))
    _set_loaded(Upload(source, tensor, {"variable": variable or None}))


def load_picture_as_tensor(source: Source) -> None:
    with progress_bar():
        pictures = source.pictures(as_tensor=True).dataset
    values = checked_tensor(stacked_images(pictures.images).values, source.name)
    _set_loaded(Upload(source, _decomposable(values, source.name), {}, pictures.notes))


def stop_replacing() -> None:
    kept_uploads.put(DRAFT, None)
    st.session_state.pop(IS_REPLACING, None)


def forget() -> None:
    kept_uploads.put(_LOADED, None)
    url_state.forget(_UPLOAD_SPECIFIC_KEYS, everywhere=True)


def _decomposable(values: Floats, name: str) -> NamedTensor:
    if values.squeeze().ndim < 2:
        raise InputError(f"{name} has only one row of values, but a tensor needs two modes.")
    if (tensor := named_tensor(values)).extremes == (0, 0):
        raise InputError(f"{name} is all zero, so there is nothing to decompose.")
    return tensor


def _set_loaded(upload: Upload) -> None:
    # A first upload may be what a link asked for, so the link's settings stay.
    if earlier := loaded():
        if earlier.source is not upload.source or earlier.level != upload.level:
            url_state.forget(_UPLOAD_SPECIFIC_KEYS, everywhere=True)
        if isinstance(earlier.content, NamedTensor):
            url_state.forget(["tensor"])
    if isinstance(upload.content, NamedTensor):
        url_state.write("tensor", OWN)
    url_state.write("data", OWN)
    stop_replacing()
    kept_uploads.put(_LOADED, upload)
