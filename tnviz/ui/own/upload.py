"""What a visitor has loaded, and the file of arrays that they are still choosing from."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from tnviz.comparison.methods import METHODS
from tnviz.data.dataset import Dataset
from tnviz.data.own.array_images import dataset_from
from tnviz.data.own.arrays import ArrayFile
from tnviz.data.own.loading import Source
from tnviz.data.tensors import NamedTensor, plain_tensor
from tnviz.errors import InputError
from tnviz.exports import code
from tnviz.ui import address
from tnviz.ui.waiting import progress_bar

OWN = "own"  # in links
_LOADED, DRAFT, IS_REPLACING = "own data", "own draft", "replacing own data"
_OF_ONE_UPLOAD = ("class", "page", "group", "image", "cell", "budget", "at", "plane", *METHODS)


@dataclass(frozen=True)
class Upload:
    """`choices` are the arguments with which the package's loader gives the same."""

    source: Source
    content: Dataset | NamedTensor
    choices: dict[str, Any] = field(default_factory=dict)

    @property
    def code(self) -> str:
        function = "load_dataset" if isinstance(self.content, Dataset) else "load_tensor"
        return code.loading(function, self.source, **self.choices)


def loaded() -> Upload | None:
    return st.session_state.get(_LOADED)


def load_images(source: Source, arrays: ArrayFile | None, **choices: Any) -> None:
    """`arrays` is what `source.arrays()` gave, which can take a second."""
    with progress_bar():
        if arrays:
            dataset = dataset_from(arrays, **choices)
        else:
            dataset = source.pictures(choices.get("size"))
    _keep(Upload(source, dataset, choices))


def load_tensor(source: Source, arrays: ArrayFile, variable: str) -> None:
    tensor = plain_tensor(arrays.tensor(variable))
    if tensor.extremes == (0, 0):
        raise InputError(f"{arrays.title(variable)} is all zero, so there is nothing to decompose.")
    _keep(Upload(source, tensor, {"variable": variable or None}))


def stop_replacing() -> None:
    for key in (DRAFT, IS_REPLACING):
        st.session_state.pop(key, None)


def forget() -> None:
    st.session_state.pop(_LOADED, None)
    address.forget(_OF_ONE_UPLOAD)


def _keep(upload: Upload) -> None:
    # A first upload may be what a link asked for, so the link's settings stay.
    if earlier := loaded():
        if earlier.source is not upload.source:
            address.forget(_OF_ONE_UPLOAD)
        if isinstance(earlier.content, NamedTensor):
            address.forget(["tensor"])
    if isinstance(upload.content, NamedTensor):
        address.write("tensor", OWN)
    address.write("data", OWN)
    st.session_state[_LOADED] = upload
    stop_replacing()
