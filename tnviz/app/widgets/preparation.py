"""The steps that prepare a measured tensor. /analyse sets them, and /compare takes them too."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from tnviz._support.errors import InputError
from tnviz._support.wording import shortened, some_of
from tnviz.app.runtime import url_state
from tnviz.app.runtime.cache import cached
from tnviz.app.runtime.made_for import tie_settings_to
from tnviz.app.widgets import controls, left_out
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.built_in import bundled
from tnviz.data.fluorescence import Wavelengths, wavelength_modes
from tnviz.data.modes import Mode, Modes
from tnviz.data.preprocessing import leave_out, mask_band, preprocess
from tnviz.data.tensors import NamedTensor
from tnviz.plot.spec.axes import Axis
from tnviz.scripts.lines import call, lines

EXAMPLES = {"serology": 2, "kinetic": 4, "il2": 3}  # each with the rank that it opens at
_MOST_ENTRIES = 20_000_000  # twice all of ETH-80

_wavelength_modes = cached(wavelength_modes)


class Step(NamedTuple):
    """A call of a function of the package, without its first argument.

    Attributes:
        undone: the link parameters that undo it. None forgets one.
        problem: why it is skipped, if it is.
    """

    text: str
    work: partial[Any]
    undone: Mapping[str, str | None]
    problem: str = ""

    def code(self, name: str) -> str:
        return call(f"tnviz.{self.work.func.__name__}", name, **self.work.keywords)

    def undo(self) -> None:
        url_state.update(self.undone)


@dataclass(frozen=True)
class Prepared:
    """
    Attributes:
        loading: the call that gives `original`.
        drops: the samples that were left out after a fit, one at a time.
        around_masks: the tensor just before the masks and just after, if there are any.
        stages: the prepared tensor before the first drop, and after each.
    """

    original: NamedTensor
    loading: str
    source: Mapping[str, object]
    notes: Sequence[str]
    cuts: Sequence[Step]
    drops: Sequence[Step]
    scaling: Sequence[Step]
    stages: Sequence[NamedTensor]
    around_masks: tuple[NamedTensor, NamedTensor] | None

    @property
    def tensor(self) -> NamedTensor:
        return self.stages[-1]

    @property
    def steps(self) -> list[Step]:
        return [*self.cuts, *self.drops, *self.scaling]

    @property
    def settings(self) -> dict[str, object]:
        return {**self.source, "preparation": "; ".join(each.text for each in _done(self.steps))}

    def code(self, fitting: str = "", refitting: str = "") -> str:
        """Write the code that makes `x`. `fitting` follows it, and `refitting` each drop."""
        name = "data" if _done(self.scaling) else "x"
        scaling = [f"x = {each.code(name)}" for each in _done(self.scaling)]
        code = [f"{name} = {self.loading}", *(f"{name} = {s.code(name)}" for s in _done(self.cuts))]
        for at, drop in enumerate(_done(self.drops)):
            code += [*scaling, refitting if at else fitting] if refitting else []
            code.append(f"{name} = {drop.code(name)}")
        return lines(*code, *scaling, refitting if refitting and _done(self.drops) else fitting)


def prepare(kind: str) -> Prepared:
    """Take the steps that the link lists, on a bundled tensor or on the visitor's own."""
    source: dict[str, object] = {"tensor": kind}
    if kind == OWN:
        upload = require_upload()
        assert upload.numbered
        original, loading, notes = upload.numbered, upload.labelled_code, upload.notes
        source |= {"data": upload.source.name, **upload.choices}
    else:
        original, loading, notes = bundled(kind), f"tnviz.load_bundled({kind!r})", ()
    check_size(original.values.size, "The Python package goes further.")
    tie_settings_to(kind, original)
    modes = original.modes
    cuts, (*_, cut) = _applied(list(_cuts(modes)), original)
    masks, (*_, masked) = _applied(list(_bands(original)), cut)
    drops, tensors = _applied(list(_drops(modes)), masked)
    scaled = [_applied(list(_scaling(modes)), each) for each in tensors]
    return Prepared(
        original,
        loading,
        source,
        notes,
        cuts=[*cuts, *masks],
        drops=drops,
        scaling=scaled[-1][0],
        stages=[results[-1] for _, results in scaled],
        around_masks=(cut, masked) if _done(masks) else None,
    )


def check_size(entries: int, advice: str) -> None:
    if entries > _MOST_ENTRIES:
        raise InputError(
            f"This tensor has {entries:,} entries, and the page takes up to {_MOST_ENTRIES:,}. "
            f"{advice}"
        )


def show_steps(prepared: Prepared) -> None:
    """List the steps, each with a button that undoes it."""
    row = st.container(horizontal=True, gap="xsmall", key="steps")
    for at, step in enumerate(prepared.steps):
        with row.container(
            border=True, horizontal=True, width="content", vertical_alignment="center"
        ):
            if step.problem:
                st.markdown(":red[:material/error:]", width="content")
            st.text(f"Skipped. {step.problem}" if step.problem else step.text)
            st.button(
                "Undo",
                key=f"undo-{at}",
                type="tertiary",
                icon=":material/undo:",
                on_click=step.undo,
            )


def wavelengths(tensor: NamedTensor) -> Wavelengths | None:
    """Give the two modes of the scatter mask, as they were found or as the visitor swapped them."""
    if not (found := _wavelength_modes(tensor)):
        return None
    numbers = range(1, len(tensor.shape) + 1)
    return found.with_emission(controls.picked("emission", numbers, found.emission))


def band_widths(emission: Mode) -> list[float]:
    """List round widths, up to a quarter of the mode's span."""
    span = np.ptp(np.asarray(emission.labels, float))
    return [float(f"{each:.9g}") for each in Axis.spanning("", (0, span / 4), 25).ticks]


def _cuts(modes: Modes) -> Iterator[Step]:
    for at, mode in enumerate(modes):
        key = left_out.key_of(at)
        if not left_out.takes_ranges(modes, at):
            if chosen := left_out.positions(key, mode):
                yield _leaving_out(mode, chosen, {key: None})
        elif typed := (url_state.read(key) or "").strip():
            yield _leaving_out_ranges(mode, typed, {key: None})


def _leaving_out_ranges(mode: Mode, typed: str, undone: Mapping[str, str | None]) -> Step:
    try:
        ranges = left_out.ranges(typed, mode)
    except InputError as error:
        return Step("", partial(leave_out), undone, str(error))
    texts = [" to ".join(f"{end:.12g}" for end in dict.fromkeys(ends)) for ends in ranges]
    text = f"Left out {mode.name} {some_of(texts, 8)} {mode.unit}".rstrip()
    return Step(text, partial(leave_out, mode=mode.name, labels=ranges), undone)


def _leaving_out(mode: Mode, chosen: Sequence[int], undone: Mapping[str, str | None]) -> Step:
    labels = [
        np.asarray(mode.labels)[at].item() if mode.is_numeric else mode.texts[at] for at in chosen
    ]
    text = f"Left out {mode.name} {some_of([shortened(mode.texts[at], 40) for at in chosen], 8)}"
    return Step(text, partial(leave_out, mode=mode.name, labels=labels), undone)


def _bands(tensor: NamedTensor) -> Iterator[Step]:
    if not (found := wavelengths(tensor)):
        return
    emission, excitation = tensor.modes[found.emission], tensor.modes[found.excitation]
    widths, unit = band_widths(emission), emission.unit or excitation.unit
    masking = partial(mask_band, first=emission.name, second=excitation.name)

    def within(width: float) -> str:
        return f"Masked {emission.name} within {width:g} {unit}".rstrip()

    if width := controls.nearest("band", widths, 0.0):
        text, work = f"{within(width)} of {excitation.name}", partial(masking, width=width)
        if url_state.read("below") == "on":
            text, work = f"{text}, and below", partial(work, below=True)
        yield Step(text, work, {"band": None, "below": None})
    if width := controls.nearest("band2", widths, 0.0):
        text = f"{within(width)} of twice the {excitation.name}"
        yield Step(text, partial(masking, width=width, factor=2), {"band2": None})


def _drops(modes: Modes) -> Iterator[Step]:
    samples = modes[at := modes.number(None)]
    gone = set(left_out.positions(left_out.key_of(at), samples))
    chosen = [each for each in left_out.positions("refits", samples) if each not in gone]
    for position in chosen:
        others = ",".join(str(each + 1) for each in chosen if each != position)
        step = _leaving_out(samples, [position], {"refits": others or None})
        yield step._replace(text=f"{step.text} after a check")


def _scaling(modes: Modes) -> Iterator[Step]:
    named = {str(at): mode.name for at, mode in enumerate(modes, 1)}
    chosen = {k: named[v] for k in ("centre", "scale") if (v := url_state.read(k) or "") in named}
    wording = {"centre": "centred across", "scale": "scaled within"}
    if text := " and ".join(f"{wording[key]} {name}" for key, name in chosen.items()):
        yield Step(text[0].upper() + text[1:], partial(preprocess, **chosen), dict.fromkeys(chosen))


def _done(steps: Sequence[Step]) -> list[Step]:
    return [each for each in steps if not each.problem]


def _applied(steps: list[Step], tensor: NamedTensor) -> tuple[list[Step], list[NamedTensor]]:
    """Give the steps with their problems, and the tensor before them and after each that worked."""
    tensors = [tensor]
    for at, step in enumerate(steps):
        try:
            tensors += [] if step.problem else [_after(tensors[-1], step.work)]
        except InputError as error:
            steps[at] = step._replace(problem=str(error))
    return steps, tensors


@cached
def _after(tensor: NamedTensor, work: Callable[[NamedTensor], Any]) -> NamedTensor:
    if not np.nan_to_num((result := work(tensor)).values).any():
        raise InputError("Only zeros and missing entries would be left.")
    return replace(tensor, values=result.values, modes=Modes.of(result))
