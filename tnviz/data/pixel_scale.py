"""How the values in a file become shades from 0 to 1."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tnviz._support.types import Floats


class PixelScale(NamedTuple):
    """The stored values that count as black and as white. `Dataset.scale` is one.

    Attributes
    ----------
    black, white : float
        The values in the files that became 0 and 1.
    type_max : int or None
        The highest value of the stored type, such as 65,535. It is None for signed, floating and
        32-bit values, since their type does not say what white is.

    Examples
    --------
    >>> tnviz.load_orl().scale
    PixelScale(black=0, white=255, type_max=255)
    """

    black: float
    white: float
    type_max: int | None

    @classmethod
    def of_type(cls, type_max: int | None) -> "PixelScale":
        """Give a type's own scale. That of measurements leaves them as they are."""
        return cls(0, type_max or 1, type_max)

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> "PixelScale | None":
        """Read the scale from a saved file's settings, if they hold one."""
        match settings:
            case {
                "stored_black": int() | float() as black,
                "stored_white": int() | float() as white,
                "stored_type_max": int() | None as type_max,
            } if black < white:
                return cls(black, white, type_max)
        return None

    @property
    def settings(self) -> dict[str, float | None]:
        return {f"stored_{name}": value for name, value in self._asdict().items()}

    @property
    def is_types_own(self) -> bool:
        return self == self.of_type(self.type_max)

    def stored(self, shade: float) -> float:
        """Give the stored value that has this shade."""
        return self.black + shade * (self.white - self.black)

    def converted(self, shades: Floats, target: "PixelScale") -> Floats:
        """Give the shades that the same stored values have on another scale."""
        if self == target:
            return shades
        span = target.white - target.black
        return (shades * (self.white - self.black) + (self.black - target.black)) / span


EIGHT_BITS = PixelScale.of_type(255)
