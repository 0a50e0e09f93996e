"""Ways to degrade test samples. The app offers all that are listed here."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats, Indices
from tnviz._support.validation import whole_number
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples


@dataclass(frozen=True)
class PerturbationKind:
    """One way to degrade samples.

    Attributes:
        measure: what a strength is, for a slider or an axis.
        strengths: in per cent. 0 is among them, and changes nothing.
        apply: takes samples, a strength as a share of 1, and a generator.
    """

    label: str
    description: str
    measure: str
    strengths: range
    apply: Callable[[Floats, float, np.random.Generator], Floats]

    def checked_strength(self, argument: str, strength: object) -> int:
        minimum = -100 if self.strengths.start < 0 else 0
        return whole_number(argument, strength, minimum=minimum, maximum=100)


def _noise(images: Floats, strength: float, rng: np.random.Generator) -> Floats:
    return images + strength * rng.standard_normal(images.shape, np.float32)


def _relative_noise(samples: Floats, strength: float, rng: np.random.Generator) -> Floats:
    spreads = np.nanstd(samples, axis=tuple(range(1, samples.ndim)), keepdims=True)
    return samples + strength * spreads * rng.standard_normal(samples.shape)


def _shift(images: Floats, strength: float, rng: np.random.Generator) -> Floats:
    count, height, width, _ = images.shape
    angles = rng.uniform(0, 2 * np.pi, (count, 1))

    def sources(size: int, direction: Floats) -> Indices:
        """Give the place from which each pixel comes, along one side."""
        moves = np.rint(strength * width * direction)
        return np.clip(np.arange(size) - moves, 0, size - 1).astype(int)

    rows = sources(height, np.sin(angles))
    columns = sources(width, np.cos(angles))
    return images[np.arange(count)[:, None, None], rows[:, :, None], columns[:, None]]


def _occlusion(images: Floats, strength: float, rng: np.random.Generator) -> Floats:
    def covered(size: int) -> np.typing.NDArray[np.bool_]:
        side = round(size * strength**0.5)
        offsets = np.arange(size) - np.floor(rng.random((len(images), 1)) * (size - side + 1))
        return (offsets >= 0) & (offsets < side)

    rows, columns = map(covered, images.shape[1:3])
    return np.where((rows[:, :, None] & columns[:, None])[..., None], 0, images)


def _brightness(images: Floats, strength: float, _rng: np.random.Generator) -> Floats:
    return images * (1 + strength)


PERTURBATIONS = {
    "noise": PerturbationKind(
        "Noise",
        "Every pixel gets independent Gaussian noise.",
        "Noise sd (% of white)",
        range(0, 51, 10),
        _noise,
    ),
    "shift": PerturbationKind(
        "Shift",
        "Each image moves in a random direction, and its edge pixels fill the gap.",
        "Shift (% of the width)",
        range(0, 21, 4),
        _shift,
    ),
    "occlusion": PerturbationKind(
        "Occlusion",
        "A black patch covers a random part of each image.",
        "Area covered (%)",
        range(0, 26, 5),
        _occlusion,
    ),
    "brightness": PerturbationKind(
        "Brightness",
        "Every pixel is multiplied by the same factor.",
        "Change in brightness (%)",
        range(-60, 61, 20),
        _brightness,
    ),
}
_OF_MEASUREMENTS = {
    "noise": replace(
        PERTURBATIONS["noise"],
        description="Every entry gets independent Gaussian noise.",
        measure="Noise sd (% of the sample's)",
        apply=_relative_noise,
    ),
    "brightness": replace(
        PERTURBATIONS["brightness"],
        label="Gain",
        description="Every entry is multiplied by the same factor.",
        measure="Change in gain (%)",
    ),
}


def perturbations_for(samples: Samples) -> dict[str, PerturbationKind]:
    """List the ways in which these samples can be degraded."""
    return PERTURBATIONS if isinstance(samples, Dataset) else _OF_MEASUREMENTS


@dataclass(frozen=True)
class Perturbation:
    """The way in which a `Trial` degrades its test samples.

    Attributes
    ----------
    kind : {"noise", "shift", "occlusion", "brightness"}
        `tnviz.evaluate` describes each.
    strength : int
        In per cent.

    Examples
    --------
    >>> samples = tnviz.Samples(tnviz.load_bundled("signals"), "gesture")
    >>> result = tnviz.evaluate(samples, classifier="1-nn", repeats=1, perturbation=("noise", 20))
    >>> result.trial.perturbation
    Perturbation(kind='noise', strength=20)
    """

    kind: str
    strength: int

    def applied(self, images: Floats, seed: int) -> Floats:
        """Give a degraded copy in [0, 1]. One seed makes the same draws at every strength."""
        rng = np.random.default_rng(seed)
        return np.clip(PERTURBATIONS[self.kind].apply(images, self.strength / 100, rng), 0, 1)

    def applied_to(self, samples: Samples, positions: Indices, seed: int) -> Floats:
        """Give a degraded copy of some samples. Only images are clipped."""
        if isinstance(samples, Dataset):
            return self.applied(samples.values[positions], seed)
        if self.kind not in _OF_MEASUREMENTS:
            raise InputError(
                f"The perturbation {self.kind!r} needs images. For other samples, use 'noise', or "
                "use 'brightness' to change the gain."
            )
        apply = _OF_MEASUREMENTS[self.kind].apply
        return apply(samples.values[positions], self.strength / 100, np.random.default_rng(seed))
