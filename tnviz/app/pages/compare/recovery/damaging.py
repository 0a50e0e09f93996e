"""The choice of the holes or the noise, and the damaged tensor that it gives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import tnviz
from tnviz.app.pages.compare import settings as page_settings
from tnviz.app.pages.compare.recovery import strokes
from tnviz.app.pages.compare.recovery.searches import Problem, scale_mode
from tnviz.app.pages.compare.recovery.settings import (
    ADDED_NOISE,
    BRUSH,
    DRAW,
    FIBRES,
    HIDDEN,
    OWN_HOLES,
    PAINTED,
    PATTERN,
    SCALE,
    SMOOTH,
)
from tnviz.app.runtime.cache import cached_in_memory
from tnviz.app.settings.kinds import NONE, Menu, Multiselect, Steps
from tnviz.app.settings.preparation import numbered_modes
from tnviz.app.widgets.uploads.upload import OWN
from tnviz.data.modes import Mode
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.solvers.penalised.roughness import why_not_smooth
from tnviz.experiments.completion.scaling import Scale
from tnviz.scripts.calls import Call, Variable

_SHARES = {"fibres": 50, "block": 10}
_MIN_SMOOTH = 8  # positions, for a mode to be smooth by default


@dataclass(frozen=True)
class Damage:
    """A tensor, and what the methods are given in its place.

    Attributes:
        pattern: that of the holes, or "" for noise.
        smooth: the numbers of the smooth modes.
        scale: the setting Scale within, in the form that a link has.
        settings: name the damage in a saved file.
    """

    truth: Variable[NamedTensor]
    damaged: Variable[NamedTensor]
    pattern: str
    smooth: tuple[int, ...]
    scale: str
    settings: dict[str, object]

    @property
    def is_noise(self) -> bool:
        return not self.pattern

    @property
    def problem(self) -> Problem:
        return Problem(self.damaged.value, self.smooth, self.scale)

    def arguments(self, scaled: int | None) -> dict[str, Any]:
        """Give `smooth` and `scale` as a script passes them, for a result with this scaling."""
        modes = self.truth.value.modes
        scale: Scale = False if self.scale == NONE else None
        if scaled is not None:
            scale = modes.key(scaled)
        return {"smooth": list(map(modes.key, self.smooth)) or None, "scale": scale}


def show_controls(tensor: NamedTensor, *, is_noise: bool) -> None:
    pattern = "" if is_noise else _pattern_control(tensor).show()
    if is_noise:
        ADDED_NOISE.show()
    elif pattern == PAINTED:
        BRUSH.show()
    elif pattern != OWN_HOLES:
        _share_control(pattern).show()
    if pattern == "fibres":
        _fibres_control(tensor).show()
    _smooth_control(tensor).show()
    if not tensor.is_image:
        _scale_control(tensor).show()


def show_draw(damage: Damage) -> None:
    if damage.pattern not in (PAINTED, OWN_HOLES):
        DRAW.show()


def damage_of(x: Variable[NamedTensor], tensor: NamedTensor, *, is_noise: bool) -> Damage:
    """Damage a tensor as the link says. `tensor` is x with the plane that the pictures show."""
    pattern = "" if is_noise else _pattern_control(tensor).read()
    smooth = _smooth_modes(tensor)
    scale = SCALE.default if tensor.is_image else _scale_control(tensor).read()
    used: dict[str, object] = {"smooth_modes": tuple(mode + 1 for mode in smooth)}
    call: Call[Any]
    if pattern == OWN_HOLES:
        return Damage(x, x, pattern, smooth, scale, used | {"holes": pattern})
    if is_noise:
        # One level of noise for all variables would bury those with small units.
        scaled = scale_mode(Problem(tensor, smooth, scale))
        key = None if scaled is None else tensor.modes.key(scaled)
        scale = scale if scaled is None else str(scaled + 1)
        call = Call(tnviz.add_noise, x, ADDED_NOISE.read() / 100, scale=key, seed=DRAW.read())
        used |= {"added_noise": call.args[1], "draw": DRAW.read()}
    elif pattern == PAINTED:
        call = Call(tnviz.paint_holes, x, strokes.arguments(tensor), axes=tensor.plane[:2])
        used |= {"holes": pattern, "strokes": "_".join(strokes.texts(tensor))}
    else:
        along = {"mode": int(_fibres_control(tensor).read()) - 1} if pattern == "fibres" else {}
        share = _share_control(pattern).read() / 100
        call = Call(tnviz.hide, x, share, pattern, **along, seed=DRAW.read())
        used |= {"holes": pattern, "hidden": share, "draw": DRAW.read()}
    damaged = _damaged(tensor, call.function, call.args[1:], call.kwargs)
    return Damage(x, Variable("damaged", call, value=damaged), pattern, smooth, scale, used)


def first_plane(damage: Damage, tensor: NamedTensor) -> tuple[int, ...]:
    """Give the plane to show first: the usual one, unless others have holes and it has none."""
    counts = np.isnan(damage.damaged.value.values).sum(axis=tensor.plane)
    if not counts.ndim or counts[tensor.default_position] or not counts.any():
        return tensor.default_position
    return tuple(map(int, np.unravel_index(counts.argmax(), counts.shape)))


@cached_in_memory
def _damaged(
    tensor: NamedTensor, damaging: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> NamedTensor:
    return replace(tensor, values=np.asarray(damaging(tensor, *args, **kwargs))).freeze()


def _pattern_control(tensor: NamedTensor) -> Menu:
    options = dict(PATTERN.options)
    if not tensor.n_missing:
        del options[OWN_HOLES]
    is_own = OWN_HOLES in options and page_settings.TENSOR.read() == OWN
    return replace(PATTERN, options=options, default=OWN_HOLES if is_own else PATTERN.default)


def _share_control(pattern: str) -> Steps[int]:
    return replace(HIDDEN, default=_SHARES.get(pattern, HIDDEN.default))


def _fibres_control(tensor: NamedTensor) -> Menu:
    usual = tensor.plane[2] if len(tensor.plane) > 2 else len(tensor.shape) - 1
    return replace(FIBRES, options=numbered_modes(tensor.modes), default=str(usual + 1))


def _smooth_control(tensor: NamedTensor) -> Multiselect:
    modes = tensor.modes
    names = numbered_modes(modes)
    offered = [number for number, mode in enumerate(modes) if not why_not_smooth(mode)]
    usual = tensor.plane[:2] if tensor.is_image else [n for n in offered if _is_a_scale(modes[n])]
    return replace(
        SMOOTH,
        options={str(number + 1): names[str(number + 1)] for number in offered},
        default=[str(number + 1) for number in usual if number in offered],
    )


def _smooth_modes(tensor: NamedTensor) -> tuple[int, ...]:
    return tuple(sorted(int(number) - 1 for number in _smooth_control(tensor).read()))


def _scale_control(tensor: NamedTensor) -> Menu:
    smooth = _smooth_modes(tensor)
    names = numbered_modes(tensor.modes).items()
    offered = {number: name for number, name in names if int(number) - 1 not in smooth}
    return replace(SCALE, options={**SCALE.options, **offered})


def _is_a_scale(mode: Mode) -> bool:
    """Tell whether a mode's labels are places, such as wavelengths, and not mere numbering."""
    has_places = mode.labels is not None and (not mode.is_counted or mode.name in ("row", "column"))
    return has_places and mode.size >= _MIN_SMOOTH and not mode.is_of_samples
