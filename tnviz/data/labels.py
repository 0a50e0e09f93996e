"""Labels along a mode: numbers, dates or texts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tnviz._support.imports import late_import

Labels = NDArray[Any]


def are_numbers(labels: Labels) -> bool:
    return labels.dtype.kind in "if"


def are_known(values: Labels) -> NDArray[np.bool_]:
    """Mark the positions at which a descriptor has a value."""
    if values.dtype.kind == "U":
        return ~np.isin(values, ("", "nan", "<NA>"))
    return np.isfinite(values)


def label_texts(labels: Labels) -> list[str]:
    """Write labels as people read them."""
    if labels.dtype.kind == "M":
        return np.datetime_as_string(labels, unit="auto").tolist()
    return [
        f"{label:.12g}" if isinstance(label, float) else str(label) for label in labels.tolist()
    ]


def plain_labels(given: Any) -> Labels:
    """Convert to signed numbers, dates or texts. Unsigned ones would wrap round if subtracted."""
    labels = np.array(given)
    if labels.dtype.kind == "O" and all(isinstance(label, int | float) for label in labels):
        labels = np.array(labels.tolist())
    if labels.dtype == np.float32:  # so that 0.1 does not read 0.100000001
        return labels.astype(str).astype(np.float64)
    if labels.dtype.kind == "u":
        return labels.astype(np.int64)
    if labels.dtype.kind in "ifM":
        return labels
    if labels.dtype.kind in "mS":
        labels = late_import("pandas").Series(labels).astype(str)
    return np.array([str(label) for label in labels], str)


def whole_if_possible(values: Labels) -> Labels:
    """Convert to signed numbers, and to whole ones if all are, since a .mat has only doubles."""
    numbers = plain_labels(values.ravel() + 0).reshape(values.shape)  # adding 0 converts booleans
    are_whole = (np.abs(numbers) < 1e15).all() and (numbers % 1 == 0).all()
    return numbers.astype(np.int64) if are_whole else numbers
