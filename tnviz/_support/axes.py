"""The axes of an array."""

from typing import Any

from numpy.typing import NDArray


def other_modes(values: NDArray[Any], mode: int) -> tuple[int, ...]:
    """Give the axes that run within a slice of this mode, which are all the others."""
    return tuple(other for other in range(values.ndim) if other != mode)
