"""The steps that prepare a measured tensor. /analyse sets them, and /compare takes them too."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

from tnviz.app import controls, url_state
from tnviz.app.own.intake import require_upload
from tnviz.app.own.upload import OWN
from tnviz.cache import cached
from tnviz.checks import shortened, some_of
from tnviz.data.built_in import bundled
from tnviz.data.modes import Mode, Modes
from tnviz.data.preprocessing import leave_out, mask_band, preprocess
from tnviz.data.tensors import NamedTensor
from tnviz.errors import InputError
from tnviz.plot.axes import Axis
from tnviz.scripts import call, lines

EXAMPLES = {"serology": 2, "kinetic": 4, "il2": 3}  # each with the rank that it opens at
_MOST_ENTRIES = 20_000_000  # twice all of ETH-80
_NUMBER = r"[-−]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_RANGE = re.compile(rf"\s*({_NUMBER})\s*(?:(?:to|-|–|\.\.)\s*({_NUMBER}))?\s*", re.IGNORECASE)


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
        for key, value in self.undone.items():
            url_state.write(key, value) if value else url_state.forget([key])


@dataclass(frozen=True)
class Prepared:
    """
    Attributes:
        loading: the call that gives `original`.
        drops: the samples that were left out after a fit, one at a time.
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
    modes = original.modes
    cuts, tensors = _applied([*_cuts(modes), *_bands(modes)], original)
    drops, tensors = _applied(list(_drops(modes)), tensors[-1])
    scaled = [_applied(list(_scaling(modes)), each) for each in tensors]
    return Prepared(
        original, loading, source, notes, cuts, drops, scaled[-1][0], [t[-1] for _, t in scaled]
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
            border=True, horizontal=True, width="content", vertical_alignment="center", wrap=False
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


def takes_ranges(modes: Modes, at: int) -> bool:
    """Tell whether a mode's parts are left out by typed ranges, and not from a list."""
    return modes[at].is_numeric and at != modes.number(None)


def positions(key: str, mode: Mode) -> list[int]:
    """Read positions from the link, where they count from 1."""
    typed = dict.fromkeys((url_state.read(key) or "").split(","))
    numbers = (int(each) for each in typed if re.fullmatch("[1-9][0-9]{0,8}", each))
    return [number - 1 for number in numbers if number <= mode.size]


def band_modes(modes: Modes) -> tuple[Mode, Mode, list[float]] | None:
    """Find two axes of one unit that come close, the higher first, and the widths of a band."""
    axes = [m for at, m in enumerate(modes) if takes_ranges(modes, at) and not m.is_counted]
    for first, second in permutations(axes, 2):
        high, low = (np.asarray(each.labels, float) for each in (first, second))
        widths = list(Axis.spanning("", (0, np.ptp(high) / 4), 25).ticks)
        is_close = any(np.abs(high[:, None] - n * low).min() <= widths[-1] for n in (1, 2))
        if first.unit == second.unit and high.mean() >= low.mean() and is_close:
            return first, second, [float(f"{each:.9g}") for each in widths]
    return None


def _cuts(modes: Modes) -> Iterator[Step]:
    for at, mode in enumerate(modes):
        key = f"without{at + 1}"
        if not takes_ranges(modes, at):
            if chosen := positions(key, mode):
                yield _leaving_out(mode, chosen, {key: None})
        elif typed := (url_state.read(key) or "").strip():
            found = [_RANGE.fullmatch(part) for part in re.split("[,;]", typed) if part.strip()]
            ends = [[float(e.replace("−", "-")) for e in m.groups() if e] for m in found if m]
            ranges = [(each[0], each[-1]) for each in ends]
            named = some_of([" to ".join(f"{end:.12g}" for end in each) for each in ends or [[0]]])
            text = f"Left out {mode.name} {named} {mode.unit}".rstrip()
            problem = (
                f"{shortened(typed, 40)} is no list of numbers and ranges, as in 250 to 270, 300."
            )
            work = partial(leave_out, mode=mode.name, labels=ranges)
            yield Step(text, work, {key: None}, "" if found and all(found) else problem)


def _leaving_out(mode: Mode, chosen: Sequence[int], undone: Mapping[str, str | None]) -> Step:
    labels = [
        np.asarray(mode.labels)[at].item() if mode.is_numeric else mode.texts[at] for at in chosen
    ]
    text = f"Left out {mode.name} {some_of([shortened(mode.texts[at], 40) for at in chosen], 8)}"
    return Step(text, partial(leave_out, mode=mode.name, labels=labels), undone)


def _bands(modes: Modes) -> Iterator[Step]:
    if not (found := band_modes(modes)):
        return
    first, second, widths = found
    for factor, key in ((1, "band"), (2, "band2")):
        if width := controls.nearest(key, widths, 0.0):
            below = factor == 1 and url_state.read("below") == "on"
            text = (
                f"Masked {first.name} within {f'{width:g} {first.unit}'.rstrip()} of "
                f"{'twice the ' * (factor == 2)}{second.name}{', and below' * below}"
            )
            options: dict[str, Any] = (
                {"factor": 2} if factor == 2 else {"below": True} if below else {}
            )
            work = partial(mask_band, first=first.name, second=second.name, width=width, **options)
            yield Step(text, work, {key: None})


def _drops(modes: Modes) -> Iterator[Step]:
    samples = modes[at := modes.number(None)]
    gone = set(positions(f"without{at + 1}", samples))
    chosen = [each for each in positions("refits", samples) if each not in gone]
    for position in chosen:
        others = ",".join(str(each + 1) for each in chosen if each != position)
        step = _leaving_out(samples, [position], {"refits": others})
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
