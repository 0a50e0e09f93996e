"""The new samples: their files, the table of their predictions, and the one that is clicked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

import tnviz
from tnviz import plot
from tnviz._support.errors import InputError
from tnviz._support.wording import counted
from tnviz.app.pages.analyse.new_samples.model_in_use import ModelInUse
from tnviz.app.pages.analyse.new_samples.settings import NEW_SAMPLE, REFIT
from tnviz.app.pages.analyse.page_figure import PageFigure
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.waiting import progress_bar
from tnviz.app.settings.left_out import label_at
from tnviz.app.widgets.display import escaped, literal, show_error, show_notes
from tnviz.app.widgets.uploads import saved_model
from tnviz.app.widgets.uploads.saved_model import NewFiles
from tnviz.app.widgets.uploads.uploaders import use_files
from tnviz.data.bundled import NEW_MIXTURES
from tnviz.data.mixtures import new_mixtures
from tnviz.data.modes import Mode
from tnviz.data.tensors import NamedTensor
from tnviz.experiments.calibration.model import HIGH_RESIDUAL, Calibration
from tnviz.io.tables.questions import Question
from tnviz.plot.calibration import flagged_first
from tnviz.scripts.calls import Call, Variable
from tnviz.scripts.steps import paths_of


@dataclass(frozen=True)
class Predicted:
    """New samples with their predictions.

    Attributes:
        origin: names their files.
        notes: on how they were read.
    """

    use: ModelInUse
    new: Variable[NamedTensor]
    origin: str
    notes: Sequence[str]

    @property
    def samples(self) -> Mode:
        modes = self.new.value.modes
        return modes[modes.number(self.use.model.sample_mode)]

    @property
    def can_refit(self) -> bool:
        model = self.use.model
        reasons = _predictions(model, self.new.value, False)["reason"]
        return len(model.modes) > 1 and bool(reasons.str.contains(HIGH_RESIDUAL).any())

    @property
    def refit(self) -> bool:
        return self.can_refit and REFIT.read()

    @property
    def table(self) -> Any:
        return _predictions(self.use.model, self.new.value, self.refit)

    @property
    def recorded(self) -> Variable[Any]:
        options = {"refit": True} if self.refit else {}
        call = self.use.recorded.method("predict", self.new, **options)
        return Variable("predictions", call, value=None, then="print(predictions.to_string())")

    @property
    def chosen(self) -> int:
        first = int(flagged_first(self.table)[0])
        return NEW_SAMPLE.picked(range(1, self.samples.size + 1), first)

    @property
    def finding(self) -> str:
        count = self.samples.size
        flagged = int(self.table["flagged"].sum())
        opening = f"From {self.origin}: {counted(count, 'new sample')}"
        if not flagged:
            return f"{opening}, and none is flagged."
        verb = "is" if flagged == 1 else "are"
        return f"{opening}, and {flagged:,} {verb} flagged as unlike the training samples."

    def figures(self) -> list[PageFigure]:
        """Give the table, and the data, model and residual of the chosen sample."""
        model = self.use.recorded
        label = label_at(self.samples, self.chosen)
        return [
            PageFigure(
                "New samples",
                self.finding,
                Call(plot.new_samples, model, self.new, refit=self.refit),
            ),
            PageFigure(
                "One new sample",
                "A pattern in the residual is something that the training samples lacked. A high "
                "leverage with a small residual means that the sample has known substances in "
                "unusual amounts.",
                Call(plot.new_sample, model, self.new, label, refit=self.refit),
            ),
        ]


def ask_for_files(label: str = "New samples, in files like those of the training data") -> None:
    def keep(files: Any) -> None:
        NEW_SAMPLE.forget()
        saved_model.keep(files)

    use_files("new-samples", label, keep)
    saved_model.show_problem()


def predicted(use: ModelInUse) -> Predicted | None:
    """Read the visitor's new files, or else the example's. Give None if there are neither."""
    files = saved_model.new_files()
    with progress_bar():
        if files:
            tensor, notes = _read(use.model, files)
            reading = use.recorded.method("read", paths_of(files.source), **files.answers)
            result = Predicted(
                use, Variable("new", reading, value=tensor), files.source.name, notes
            )
        elif use.has_example:
            new = Variable("new", Call(tnviz.load_bundled, NEW_MIXTURES), value=new_mixtures())
            result = Predicted(use, new, "the example", ())
        else:
            return None
        _predictions(use.model, result.new.value, result.refit)  # here it has the progress bar
    return result


def show(use: ModelInUse) -> Predicted | None:
    """Show the predictions, or why the files give none."""
    try:
        result = predicted(use)
    except InputError as error:
        _show_obstacle(error)
        return None
    if not result:
        return None
    table, sample = result.figures()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(escaped(result.finding), width="stretch")
        if result.can_refit:
            REFIT.show()
        _show_remove_button()

    def pick(position: int) -> None:
        NEW_SAMPLE.write(position + 1)

    table.show("new-samples-table", titled=False, picked=result.chosen, on_pick=pick)
    sample.show("new-sample", titled=False)
    st.caption(f"Click a row to see that sample. {sample.reading}")
    show_notes(result.notes)
    return result


def _show_obstacle(error: InputError) -> None:
    if isinstance(error, Question):
        with st.container(border=True):
            st.text(error.args[0])
            with st.container(horizontal=True):
                for answer, sentence in error.answers.items():
                    reply = partial(saved_model.answer, error.field, answer)
                    st.button(escaped(sentence), on_click=reply)
    else:
        show_error(error)
    _show_remove_button()


def _show_remove_button() -> None:
    if files := saved_model.new_files():
        st.button(
            "Remove",
            icon=":material/close:",
            help=f"Forget {literal(files.source.name)}.",
            on_click=saved_model.forget_new_files,
        )


@cached
def _read(model: Calibration, files: NewFiles) -> tuple[NamedTensor, list[str]]:
    read = model._read(files.source, files.answers)
    return NamedTensor(read.values, read.modes, (0, 1)).freeze(), read.notes


@cached
def _predictions(model: Calibration, new: NamedTensor, refit: bool) -> Any:
    return model.predict(new, refit=refit)
