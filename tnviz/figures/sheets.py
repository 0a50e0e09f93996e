"""Figures for print, as plain descriptions. `printing` draws them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz.checks import Floats
from tnviz.figures.palette import GREY


class Scale(NamedTuple):
    """From black to white, or the signed colours if it runs from −high to +high."""

    name: str
    low: float = 0
    high: float = 1

    @classmethod
    def signed(cls, name: str, limit: float) -> "Scale":
        return cls(name, -limit, limit)

    @property
    def is_signed(self) -> bool:
        return self.low == -self.high


PIXELS = Scale("Pixels")


class Tile(NamedTuple):
    """`image` is (height, width, channels)."""

    image: Floats
    title: str = ""
    scale: Scale = PIXELS


@dataclass(frozen=True)
class Pictures:
    """Rows of tiles of one shape. None leaves a gap, and `note` stands below them.

    `aspect` is a tile's height over its width, if that is not to be the first image's.
    """

    rows: Sequence[Sequence[Tile | None]]
    row_titles: Sequence[str] = ()
    note: str = ""
    aspect: float | None = None
    is_numbered: bool = False

    @classmethod
    def of_numbers(cls, values: Floats) -> "Pictures":
        """A small array of up to three axes, slice by slice, with its numbers written in."""
        slices = np.moveaxis(values.reshape((*values.shape, 1, 1)[:3]), 2, 0)
        scale = Scale.signed("Entries", float(np.abs(values).max()) or 1)
        titles = (f"Slice {at + 1}" * (len(slices) > 1) for at in range(len(slices)))
        return cls(
            [
                [
                    Tile(each[..., None], title, scale)
                    for each, title in zip(slices, titles, strict=True)
                ]
            ],
            is_numbered=True,
        )

    @classmethod
    def wrapped(
        cls, tiles: Sequence[Tile], columns: int = 8, note: str = "", aspect: float | None = None
    ) -> "Pictures":
        return cls(
            [tiles[at : at + columns] for at in range(0, len(tiles), columns)], (), note, aspect
        )


class Series(NamedTuple):
    """A series without a name stays out of the legend. `spread` reaches above and below `y`."""

    name: str
    x: ArrayLike
    y: ArrayLike
    colour: str = GREY
    style: Literal["line", "curve", "dashes", "points", "hollow", "bars"] = "line"
    spread: ArrayLike | None = None
    variant: int = 0  # of the marker or the dashes


@dataclass(frozen=True)
class Chart:
    """`log` holds the letters of the logarithmic axes."""

    x_title: str
    y_title: str
    series: Sequence[Series]
    title: str = ""
    log: str = ""
    x_ticks: Mapping[float, str] | None = None


@dataclass(frozen=True)
class Matrix:
    """A square whose rows and columns come in classes of the given `sizes`."""

    x_title: str
    y_title: str
    values: ArrayLike
    scale: Scale
    class_names: Sequence[str]
    sizes: Sequence[int]
    title: str = ""


@dataclass(frozen=True)
class Charts:
    panels: Sequence[Chart | Matrix]
    columns: int = 3
