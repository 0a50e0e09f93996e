"""Shapes: a synthetic colour set with ETH-80's structure of classes, objects and views."""

from collections.abc import Callable
from itertools import product

import numpy as np
from matplotlib.colors import hsv_to_rgb

from tnviz._support.types import Floats
from tnviz.data.dataset import Dataset

SIZE = 40
OBJECTS = 8
VIEWS = 12
SEED = 0
# Wider than the step between the classes' hues, so that colour alone cannot tell them apart.
HUE_SPREAD = 0.14
BACKDROP = np.array([0.11, 0.14, 0.24])


def _polygon(angle: Floats, sides: int) -> Floats:
    return np.cos(np.pi / sides) / np.cos(angle % (2 * np.pi / sides) - np.pi / sides)


def _heart(angle: Floats) -> Floats:
    from_top = np.abs((angle + np.pi) % (2 * np.pi) - np.pi)
    angles = np.radians([0, 12, 28, 45, 65, 90, 120, 150, 168, 180])
    return np.interp(from_top, angles, [0.45, 0.72, 0.94, 1.02, 0.99, 0.84, 0.69, 0.72, 0.84, 1.0])


# Each outline gives the radius at an angle measured from straight up.
OUTLINES: dict[str, Callable[[Floats], Floats]] = {
    "heart": _heart,
    "star": lambda angle: 0.58 / (0.55 + 0.6 * np.abs(np.sin(2.5 * angle))),
    "triangle": lambda angle: 1.15 * _polygon(angle, 3),
    "clover": lambda angle: 0.42 + 0.55 * np.abs(np.cos(2 * angle)) ** 0.6,
    "gem": lambda angle: 0.92 * _polygon(angle, 6),
    "drop": lambda angle: 0.68 + 0.48 * np.exp(-2.6 * np.abs(np.sin(angle / 2)) * 2),
    "diamond": lambda angle: 1 / (1.25 * np.abs(np.sin(angle)) + 0.95 * np.abs(np.cos(angle))),
    "flower": lambda angle: 0.62 + 0.34 * np.abs(np.cos(3.5 * angle)) ** 0.7,
}


def load_shapes() -> Dataset:
    """Draw Shapes, a synthetic set of 768 colour images of 40 × 40 pixels.

    It has 8 classes, 8 objects in each class, and 12 views of each object. So it is arranged like
    ETH-80, but needs no download. The classes' hues overlap, so colour alone does not separate
    them. Every call gives the same images.

    Returns
    -------
    Dataset
        The images. Its `groups` say which object each view shows.

    Examples
    --------
    >>> shapes = tnviz.load_shapes()
    >>> shapes.images.shape, shapes.class_names[:3]
    ((768, 40, 40, 3), ('heart', 'star', 'triangle'))
    """
    rng = np.random.default_rng(SEED)
    objects = [
        _draw_object(outline, label / len(OUTLINES), rng)
        for label, outline in enumerate(OUTLINES.values())
        for _ in range(OBJECTS)
    ]
    numbers = product(OUTLINES, range(1, OBJECTS + 1), range(1, VIEWS + 1))
    return Dataset(
        name="Shapes",
        images=np.concatenate(objects, dtype=np.float32),
        labels=np.repeat(np.arange(len(OUTLINES)), OBJECTS * VIEWS),
        class_names=tuple(OUTLINES),
        image_names=tuple(f"{name}{number}/{view}" for name, number, view in numbers),
        groups=np.repeat(np.arange(len(objects)), VIEWS),
        credit="Drawn by tnviz; no photograph is in this set.",
        notes=("These images are synthetic. Results on them say nothing about photographs.",),
    )


def _draw_object(
    outline: Callable[[Floats], Floats], class_hue: float, rng: np.random.Generator
) -> Floats:
    """Draw all views of one glossy object: (VIEWS, SIZE, SIZE, 3)."""
    hue = (class_hue + rng.uniform(-HUE_SPREAD, HUE_SPREAD)) % 1
    colour = hsv_to_rgb([hue, rng.uniform(0.45, 0.75), rng.uniform(0.88, 1)])
    plumpness = rng.uniform(0, 0.25)
    size = rng.uniform(0.68, 0.84)

    def per_view(low: float, high: float) -> Floats:
        return rng.uniform(low, high, (VIEWS, 1, 1))

    down, right = np.mgrid[-1 : 1 : SIZE * 1j, -1 : 1 : SIZE * 1j]
    x = (right - per_view(-0.1, 0.1)) / (size * per_view(0.8, 1.05))
    y = (down - per_view(-0.1, 0.1)) / size
    turn = np.linspace(-0.9, 0.9, VIEWS)[:, None, None] + rng.uniform(-0.2, 0.2)
    radius = np.hypot(x, y)
    edge = (1 - plumpness) * outline(np.arctan2(x, -y) - turn) + plumpness * 0.8

    cover = np.clip(0.5 + (edge - radius) * SIZE * size / 2.6, 0, 1)[..., None]
    light = 1 - 0.22 * np.minimum(radius / edge, 1) ** 3 - 0.13 * (x + y)
    gloss = 0.45 * np.exp(-((x + 0.22) ** 2 + (y + 0.25) ** 2) / 0.09)[..., None]
    body = colour * light[..., None] * (1 - gloss) + gloss
    glow = 0.16 * np.exp(-3 * np.maximum(radius - edge, 0))[..., None] * colour
    backdrop = BACKDROP * (per_view(0.8, 1.25) - 0.25 * down)[..., None] + glow
    return np.clip(cover * body + (1 - cover) * backdrop, 0, 1)
