"""The steps that prepare a measured tensor. /analyse sets them, and other pages take them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import streamlit as st

import tnviz
from tnviz._support.errors import InputError
from tnviz._support.wording import capitalised, shortened, some_of
from tnviz.app.runtime import url_state
from tnviz.app.runtime.built_in import bundled
from tnviz.app.runtime.cache import cached
from tnviz.app.saving.sources import labelled_loading
from tnviz.app.settings import left_out
from tnviz.app.settings.kinds import NONE, Menu, Setting, Steps, Toggle
from tnviz.app.settings.left_out import REFITS, WITHOUT
from tnviz.app.settings.left_out_groups import WITHOUT_GROUPS, chosen_groups
from tnviz.app.settings.made_for import tie_settings_to
from tnviz.app.widgets.uploads.intake import require_upload
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.fluorescence import Wavelengths, wavelength_modes
from tnviz.data.modes import Mode, Modes
from tnviz.data.preprocessing import leave_out, mask_band, preprocess
from tnviz.data.tensors import NamedTensor
from tnviz.plot.spec.axes import Axis
from tnviz.scripts.calls import Call, Expression, Variable

EXAMPLES = {
    "serology": 2,
    "kinetic": 4,
    "il2": 3,
    "signals": 6,
    "mixtures": 3,
}  # each with the rank that it opens at
_MAX_ENTRIES = 20_000_000  # twice all of ETH-80

BAND = Steps(
    "band",
    "Mask scatter",
    "Marks an entry as missing if its emission wavelength is within this distance of its "
    "excitation wavelength. In fluorescence data, such entries hold scattered light, which a "
    "low-rank model cannot describe.",
    default=0.0,
    values_doc="the band's width",
)
BELOW = Toggle(
    "below",
    "And all below it",
    "Also masks emission at shorter wavelengths than the excitation, where no fluorescence is "
    "expected.",
)
SECOND_BAND = Steps(
    "band2",
    "Mask second-order scatter",
    "Marks an entry as missing if its emission wavelength is within this distance of twice its "
    "excitation wavelength, where second-order scatter appears.",
    default=0.0,
    values_doc="the band's width",
)
EMISSION = Setting(
    "emission",
    "Emission",
    "The mode that the scatter mask treats as the emission wavelength.",
    values_doc="a mode, from 1",
    default_doc="by the names, or the signal",
)
CENTRE = Menu(
    "centre",
    "Centre across",
    "Subtracts the mean along this mode. Centring across the samples removes what they all share.",
    options={NONE: "No mode"},
    default=NONE,
    values_doc="a mode from 1, or `none`",
    resets_zoom=True,
)
SCALE = Menu(
    "scale",
    "Scale within",
    "Scales each slice of this mode to the same magnitude, so that variables in different units "
    "count equally.",
    options={NONE: "No mode"},
    default=NONE,
    values_doc="a mode from 1, or `none`",
    resets_zoom=True,
)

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

    def undo(self) -> None:
        url_state.update(self.undone)


@dataclass(frozen=True)
class Prepared:
    """A tensor with the steps that prepared it.

    Attributes:
        source: names the original in a saved file.
        notes: on how the original was read.
        stages: the prepared tensor before the first sample was left out by a check, and after each.
        around_masks: the tensor just before the masks and just after, if there are any.
        unscaled: the prepared tensor before `scaling`, which has the arguments of `preprocess`.
    """

    original: NamedTensor
    source: Mapping[str, object]
    notes: Sequence[str]
    steps: Sequence[Step]
    stages: Sequence[Variable[NamedTensor]]
    around_masks: tuple[NamedTensor, NamedTensor] | None
    unscaled: Variable[NamedTensor]
    scaling: Mapping[str, str]

    @property
    def x(self) -> Variable[NamedTensor]:
        """The prepared tensor, with the steps of a script that make it."""
        return self.stages[-1]

    @property
    def tensor(self) -> NamedTensor:
        return self.x.value

    @property
    def settings(self) -> dict[str, object]:
        taken = "; ".join(step.text for step in self.steps if not step.problem)
        return {**self.source, "preparation": taken}


def prepare(kind: str) -> Prepared:
    """Take the steps that the link lists, on a bundled tensor or on the visitor's own."""
    source: dict[str, object] = {"tensor": kind}
    notes: Sequence[str] = ()
    loading: Expression[Any]
    if kind == OWN:
        upload = require_upload()
        assert upload.numbered
        original = upload.numbered
        loading = labelled_loading(upload)
        notes = upload.notes
        source |= {"data": upload.source.name, **upload.choices}
    else:
        original = bundled(kind)
        loading = Call(tnviz.load_bundled, kind)
    check_size(original.values.size, "For larger tensors, use tnviz from Python.")
    tie_settings_to(kind, original)

    scaling = list(_scaling(original.modes))
    # Scaling is repeated after each sample that is left out, so a script keeps the unscaled data.
    name = "data" if scaling else "x"
    cuts = _applied(_cuts(original.modes), Variable(name, loading, value=original), name)
    groups = _applied(_without_groups(original.modes, cuts.last.value.modes), cuts.last, name)
    masks = _applied(_bands(original), groups.last, name)
    drops = _applied(_drops(original.modes), masks.last, name)
    scaled = [_applied(scaling, unscaled, "x") for unscaled in drops.tensors]
    is_masked = masks.last is not groups.last
    return Prepared(
        original,
        source,
        notes,
        steps=[*cuts.steps, *groups.steps, *masks.steps, *drops.steps, *scaled[-1].steps],
        stages=[stage.last for stage in scaled],
        around_masks=(groups.last.value, masks.last.value) if is_masked else None,
        unscaled=drops.last,
        scaling=scaling[0].work.keywords if scaled[-1].last is not drops.last else {},
    )


def check_size(entries: int, advice: str) -> None:
    """Refuse a tensor that is too large for a page. `advice` gives the way out."""
    if entries > _MAX_ENTRIES:
        raise InputError(
            f"This tensor has {entries:,} entries, and the page takes up to {_MAX_ENTRIES:,}. "
            f"{advice}"
        )


def show_steps(prepared: Prepared) -> None:
    """List the steps, each with a button that undoes it."""
    row = st.container(horizontal=True, gap="xsmall", key="steps")
    for index, step in enumerate(prepared.steps):
        with row.container(
            border=True, horizontal=True, width="content", vertical_alignment="center"
        ):
            if step.problem:
                st.markdown(":red[:material/error:]", width="content")
            st.text(f"Skipped. {step.problem}" if step.problem else step.text)
            st.button(
                "Undo",
                key=f"undo-{index}",
                type="tertiary",
                icon=":material/undo:",
                on_click=step.undo,
            )


def numbered_modes(modes: Modes) -> dict[str, str]:
    """Give the modes' names by their numbers in a link."""
    return {str(number): mode.name for number, mode in enumerate(modes, 1)}


def wavelengths(tensor: NamedTensor) -> Wavelengths | None:
    """Give the two modes of the scatter mask, as they were found or as the visitor swapped them."""
    proposed = _wavelength_modes(tensor)
    if not proposed:
        return None
    numbers = range(1, len(tensor.shape) + 1)
    return proposed.with_emission(EMISSION.picked(numbers, proposed.emission))


def band_widths(emission: Mode) -> list[float]:
    """List round widths, up to a quarter of the mode's span."""
    span = np.ptp(np.asarray(emission.labels, float))
    return [float(f"{tick:.9g}") for tick in Axis.spanning("", (0, span / 4), 25).ticks]


def _cuts(modes: Modes) -> Iterator[Step]:
    for number, mode in enumerate(modes):
        setting = WITHOUT[number]
        undone = {setting.name: None}
        if left_out.takes_ranges(modes, number):
            if typed := (setting.text() or "").strip():
                yield _leaving_out_ranges(mode, typed, undone)
        elif positions := left_out.positions(setting, mode):
            yield _leaving_out(mode, positions, undone)


def _without_groups(modes: Modes, after_cuts: Modes) -> Iterator[Step]:
    """Yield a step for each group that is left out, unless the cuts have taken all of it."""
    chosen = chosen_groups(modes)
    remaining = [set(mode.texts) for mode in after_cuts]
    for group in chosen:
        labels = {modes[group.mode].texts[position] for position in group.positions}
        if labels & remaining[group.mode]:
            remaining[group.mode] -= labels
            others = ",".join(other.key for other in chosen if other is not group)
            text = f"Left out {group.descriptor} {shortened(group.text, 40)}"
            work = partial(leave_out, mode=group.descriptor, labels=group.value)
            yield Step(text, work, {WITHOUT_GROUPS.name: others or None})


def _leaving_out_ranges(mode: Mode, typed: str, undone: Mapping[str, str | None]) -> Step:
    try:
        ranges = left_out.ranges(typed, mode)
    except InputError as error:
        return Step("", partial(leave_out), undone, str(error))
    texts = [" to ".join(f"{end:.12g}" for end in dict.fromkeys(ends)) for ends in ranges]
    text = f"Left out {mode.name} {some_of(texts, 8)} {mode.unit}".rstrip()
    return Step(text, partial(leave_out, mode=mode.name, labels=ranges), undone)


def _leaving_out(mode: Mode, positions: Sequence[int], undone: Mapping[str, str | None]) -> Step:
    labels = [left_out.label_at(mode, position) for position in positions]
    names = [shortened(mode.texts[position], 40) for position in positions]
    text = f"Left out {mode.name} {some_of(names, 8)}"
    return Step(text, partial(leave_out, mode=mode.name, labels=labels), undone)


def _bands(tensor: NamedTensor) -> Iterator[Step]:
    numbers = wavelengths(tensor)
    if not numbers:
        return
    emission = tensor.modes[numbers.emission]
    excitation = tensor.modes[numbers.excitation]
    widths = band_widths(emission)
    unit = emission.unit or excitation.unit
    masking = partial(mask_band, first=emission.name, second=excitation.name)

    def within(width: float) -> str:
        return f"Masked {emission.name} within {width:g} {unit}".rstrip()

    if width := replace(BAND, steps=widths).read():
        below = BELOW.read()
        text = f"{within(width)} of {excitation.name}"
        if below:
            text += ", and below"
        undone = {BAND.name: None, BELOW.name: None}
        yield Step(text, partial(masking, width=width, below=below), undone)
    if width := replace(SECOND_BAND, steps=widths).read():
        text = f"{within(width)} of twice the {excitation.name}"
        yield Step(text, partial(masking, width=width, factor=2), {SECOND_BAND.name: None})


def _drops(modes: Modes) -> Iterator[Step]:
    """Yield a step for each sample that a check left out."""
    number = modes.number(None)
    samples = modes[number]
    cut = set(left_out.positions(WITHOUT[number], samples))
    for group in chosen_groups(modes):
        if group.mode == number:
            cut.update(group.positions)
    listed = left_out.positions(REFITS, samples)
    dropped = [position for position in listed if position not in cut]
    for position in dropped:
        others = ",".join(str(other + 1) for other in dropped if other != position)
        step = _leaving_out(samples, [position], {REFITS.name: others or None})
        yield step._replace(text=f"{step.text} after a check")


def _scaling(modes: Modes) -> Iterator[Step]:
    names = numbered_modes(modes)
    chosen = {}
    phrases = []
    for setting, verb in ((CENTRE, "centred across"), (SCALE, "scaled within")):
        if name := names.get(setting.text() or ""):
            chosen[setting.name] = name
            phrases.append(f"{verb} {name}")
    if chosen:
        text = capitalised(" and ".join(phrases))
        yield Step(text, partial(preprocess, **chosen), dict.fromkeys(chosen))


class _Applied(NamedTuple):
    """Steps with their problems, and the tensor before them and after each that worked."""

    steps: list[Step]
    tensors: list[Variable[NamedTensor]]

    @property
    def last(self) -> Variable[NamedTensor]:
        return self.tensors[-1]


def _applied(steps: Iterable[Step], tensor: Variable[NamedTensor], name: str) -> _Applied:
    """Take each step that can be taken, and record its result under `name`."""
    applied = _Applied([], [tensor])
    for step in steps:
        outcome = step
        if not step.problem:
            call = Call(step.work.func, applied.last, **step.work.keywords)
            try:
                result = _after(applied.last.value, step.work)
                applied.tensors.append(Variable(name, call, value=result))
            except InputError as error:
                outcome = step._replace(problem=str(error))
        applied.steps.append(outcome)
    return applied


@cached
def _after(tensor: NamedTensor, work: Callable[[NamedTensor], Any]) -> NamedTensor:
    result = work(tensor)
    if not np.nan_to_num(result.values).any():
        raise InputError("Only zeros and missing entries would be left.")
    return replace(tensor, values=result.values, modes=Modes.of(result))
