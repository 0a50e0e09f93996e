"""The ranks that a user can choose, and how far each may go for images of a given shape."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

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
        "meaning": "How many mixes of directions are kept.",
    },
}


@dataclass(frozen=True)
class Rank:
    """A rank that a user sets. `name` is its link parameter; `limit` takes an image's shape."""

    name: str
    label: str
    meaning: str
    default: int
    limit: Callable[[Sequence[int]], int]

    def on(self, tensor: str) -> "Rank":
        """Give it as it is for "pixels", or with the default and the words that suit edges."""
        return self if tensor == "pixels" else replace(self, **_ON_EDGES.get(self.name, {}))


def _side_limit(mode: int) -> Callable[[Sequence[int]], int]:
    return lambda shape: min(shape[mode], _MAX_TUCKER_RANK)


TERMS = Rank(
    "terms",
    "Terms R",
    "How many common bases a group shares. For the CPD this is its rank.",
    3,
    lambda _shape: _MAX_TERMS,
)
BASIS_RANK = Rank(
    "rank",
    "LL1 rank L",
    "The matrix rank of each LL1 basis. At 1, LL1 is the CPD.",
    20,
    lambda shape: min(shape[0], shape[1] * shape[2], _MAX_BASIS_RANK),
)
TUCKER_RANKS = (
    Rank("r1", "Height rank R₁", "How many top-to-bottom patterns are kept.", 3, _side_limit(0)),
    Rank("r2", "Width rank R₂", "How many left-to-right patterns are kept.", 3, _side_limit(1)),
    Rank("r3", "Colour rank R₃", "How many colour mixes are kept.", 3, lambda shape: shape[2]),
)
COMPONENTS = Rank(
    "components",
    "PCA components",
    "How many principal components are kept: at most one for each training image.",
    40,
    lambda shape: min(math.prod(shape), _MAX_COMPONENTS),
)
