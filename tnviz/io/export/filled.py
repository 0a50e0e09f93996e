"""A tensor whose holes have been filled, with a mark on every filled value."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.types import Floats
from tnviz.data.tensors import NamedTensor
from tnviz.io.export.tables import csv_bytes

MAX_CSV_ENTRIES = 1_000_000  # about the rows of a spreadsheet


def filled_arrays(tensor: NamedTensor, model: Floats) -> dict[str, NDArray[Any]]:
    """Give `X` with the model's values in its holes, `is_filled`, and the labels."""
    is_filled = np.isnan(tensor.values)
    labels = {name: np.asarray(values) for name, values in tensor.modes.arrays.items()}
    return {"X": np.where(is_filled, model, tensor.values), "is_filled": is_filled, **labels}


def filled_csv(tensor: NamedTensor, model: Floats, label: str) -> bytes:
    """Write a row for each entry: its labels, its value, and what filled it, if anything did."""
    taken = {"value", "filled by"}
    names = [f"{name} (mode)" if name in taken else name for name in tensor.modes.names]
    headings = [
        f"{name} ({mode.unit})" if mode.unit else name
        for name, mode in zip(names, tensor.modes, strict=True)
    ]
    labels = [
        [_Number(text) for text in mode.texts] if mode.is_numeric else mode.texts
        for mode in tensor.modes
    ]
    arrays = filled_arrays(tensor, model)

    def rows() -> Iterator[dict[str, object]]:
        entries = zip(product(*labels), arrays["X"].flat, arrays["is_filled"].flat, strict=True)
        for place, value, is_filled in entries:
            row: dict[str, object] = dict(zip(headings, place, strict=True))
            yield row | {"value": _Number(str(value)), "filled by": label if is_filled else ""}

    return csv_bytes(rows(), {})


class _Number:
    """A number that is written with all its digits, where a float would be rounded."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text
