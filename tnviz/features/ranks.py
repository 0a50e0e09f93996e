"""The ranks that a user can choose, and how far each may go for samples of a given shape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tnviz._support.wording import capitalised
from tnviz.data.modes import Modes

# Higher ranks are valid but slow, and show nothing new.
_MAX_TERMS = 40
_MAX_BASIS_RANK = 24
_MAX_TUCKER_RANK = 32
_MAX_COMPONENTS = 256
_ON_EDGES: dict[str, dict[str, Any]] = {
    "r1": {"default": 6},
    "r2": {"default": 6},
    "r3": {
        "default": 7,
        "label": "Direction rank R₃",
        "meaning": "Choose how many combinations of edge directions are kept.",
    },
}


@dataclass(frozen=True)
class Rank:
    """A rank that a user sets. `name` is its link parameter; `limit` takes a sample's shape.

    Attributes:
        mode: the mode of a sample that it belongs to, if it belongs to one.
    """

    name: str
    label: str
    meaning: str
    default: int
    limit: Callable[[Sequence[int]], int] = field(compare=False)
    mode: int | None = None

    def on(self, tensor: str) -> "Rank":
        """Give it as it is for "pixels", or with the default and the words that suit edges."""
        return self if tensor == "pixels" else replace(self, **_ON_EDGES.get(self.name, {}))

    def for_modes(self, modes: Modes) -> "Rank":
        """Give it with the default and the words that suit measured samples with these modes."""
        if self.mode is not None:
            name = modes[self.mode].name
            label = f"{capitalised(name)} rank R{_subscript(self.mode + 1)}"
            return replace(
                self,
                label=label,
                meaning=f"Choose how many basis vectors are kept for the {name} mode.",
            )
        if self.name == BASIS_RANK.name:
            # At its limit, L would allow any matrix, and LL1 would no longer be unique.
            return replace(self, default=min(max(self.limit(modes.shape) // 4, 2), self.default))
        return self


def _mode_limit(mode: int) -> Callable[[Sequence[int]], int]:
    return lambda shape: min(shape[mode], _MAX_TUCKER_RANK)


def _subscript(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def _mode_rank(mode: int, label: str, meaning: str) -> Rank:
    number = mode + 1
    return Rank(f"r{number}", f"{label} R{_subscript(number)}", meaning, 3, _mode_limit(mode), mode)


def mode_ranks(order: int) -> tuple[Rank, ...]:
    """Give a rank for each mode of a sample. The first three are worded for images."""
    meaning = "Choose how many basis vectors are kept for this mode of each sample."
    further = (_mode_rank(mode, "Rank", meaning) for mode in range(len(TUCKER_RANKS), order))
    return (*TUCKER_RANKS[:order], *further)


TERMS = Rank(
    "terms",
    "Terms R",
    "Choose how many common bases (patterns that a group of samples shares) are fitted. For the "
    "CPD, this number is the rank.",
    3,
    lambda _shape: _MAX_TERMS,
)
BASIS_RANK = Rank(
    "rank",
    "LL1 rank L",
    "Choose L, the matrix rank of each common basis in LL1. With L = 1, LL1 is the same as the "
    "CPD.",
    20,
    lambda shape: min(shape[0], math.prod(shape[1:]), _MAX_BASIS_RANK),
)
TUCKER_RANKS = (
    _mode_rank(
        0,
        "Height rank",
        "Choose how many basis vectors are kept for the images' height (top-to-bottom patterns).",
    ),
    _mode_rank(
        1,
        "Width rank",
        "Choose how many basis vectors are kept for the images' width (left-to-right patterns).",
    ),
    _mode_rank(
        2,
        "Colour rank",
        "Choose how many colour mixes (combinations of the colour channels) are kept.",
    ),
)
COMPONENTS = Rank(
    "components",
    "PCA components",
    "Choose how many principal components are kept. There can be at most as many components as "
    "training samples.",
    40,
    lambda shape: min(math.prod(shape), _MAX_COMPONENTS),
)
