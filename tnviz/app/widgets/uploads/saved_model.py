"""The saved model that a visitor has opened, and the files of their new samples."""

import hashlib
import zipfile
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import streamlit as st

from tnviz._support.errors import InputError
from tnviz.app.runtime import kept_uploads, url_state
from tnviz.app.widgets.display import show_error
from tnviz.experiments.calibration.model import Calibration
from tnviz.experiments.calibration.storage import is_model, model_in
from tnviz.io.names import readable
from tnviz.io.source import File, Source

LINK_KEY = "calibration"
_MODEL = "saved model"
_NEW_FILES = "new samples"
_PROBLEM = "problem with a model's file"


@dataclass(frozen=True)
class OpenedModel:
    name: str
    model: Calibration
    nbytes: int


@dataclass(frozen=True)
class NewFiles:
    """The files, a digest of them, and the visitor's answers to questions on their cells."""

    source: Source
    digest: str
    answers: Mapping[str, str] = field(default_factory=dict)

    @property
    def fingerprint(self) -> Hashable:
        return self.digest, tuple(self.answers.items())

    @property
    def nbytes(self) -> int:
        return sum(file.size for file in self.source.files)


def opened() -> OpenedModel | None:
    return kept_uploads.get(_MODEL)


def new_files() -> NewFiles | None:
    return kept_uploads.get(_NEW_FILES)


def ask_for_model() -> None:
    """Let /analyse show the saved model, or ask for one, in place of the analysis."""
    url_state.write(LINK_KEY, "own")


def is_asked_for() -> bool:
    return url_state.read(LINK_KEY) == "own"


def holds_model(files: Sequence[File]) -> bool:
    return any(file.name.lower().endswith(".npz") and is_model(file) for file in files)


def keep(files: Sequence[File]) -> None:
    """Open the model among these files, if there is one, and keep the rest as new samples."""
    models = list(filter(_is_model, files))
    others = [file for file in files if file not in models]
    try:
        if is_asked_for() and not models and not opened():
            raise InputError(_why_no_model(files))
        if len(models) > 1:
            raise InputError(f"These files hold {len(models)} saved models. Open one at a time.")
        if models:
            _open(models[0])
    except InputError as error:
        st.session_state[_PROBLEM] = InputError(str(error))
        return
    if others:
        kept_uploads.put(_NEW_FILES, NewFiles(Source(tuple(others)), _digest(others)))


def show_problem() -> None:
    """Say why the last files were not taken, if they were not."""
    with st.empty():
        if problem := st.session_state.pop(_PROBLEM, None):
            show_error(problem)


def answer(question: str, value: str) -> None:
    if files := new_files():
        kept_uploads.put(_NEW_FILES, replace(files, answers={**files.answers, question: value}))


def forget_new_files() -> None:
    kept_uploads.put(_NEW_FILES, None)


def forget_model() -> None:
    kept_uploads.put(_MODEL, None)
    forget_new_files()


def _is_model(file: File) -> bool:
    """Tell a model, or a `.npz` so damaged that it may have been one."""
    if not file.name.lower().endswith(".npz"):
        return False
    return is_model(file) or not zipfile.is_zipfile(file.open())


def _why_no_model(files: Sequence[File]) -> str:
    name = Source(tuple(files)).name
    return f"There is no saved model in {name}. Open the model first, or together with the samples."


def _open(file: File) -> None:
    model = model_in(file)
    kept_uploads.put(_MODEL, OpenedModel(readable(file.name), model, 2 * file.size))
    ask_for_model()


def _digest(files: Sequence[File]) -> str:
    parts = [(file.name, hashlib.sha256(file.read()).digest()) for file in files]
    return hashlib.sha256(repr(parts).encode()).hexdigest()
