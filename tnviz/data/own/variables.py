"""One array of a file, in any format."""

from collections.abc import Callable
from typing import IO, Any, NamedTuple

from numpy.typing import NDArray

Opener = Callable[[], IO[bytes]]
NUMBERS, TEXT = "numbers", "text"


class Variable(NamedTuple):
    """`kind` is NUMBERS, TEXT, or what it holds instead."""

    shape: tuple[int, ...]
    kind: str
    read: Callable[[], NDArray[Any]]
