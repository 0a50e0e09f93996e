"""Checks on the values that enter the package."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tnviz._support.axes import other_modes
from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import counted, shape_text

Checked = TypeVar("Checked")


def whole_number(
    name: str, value: object, *, minimum: int = 1, maximum: int | None = None, because: str = ""
) -> int:
    """Check that `value` is an integer within limits. `because` explains the maximum."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} is {value!r}, but must be a whole number, at least {minimum}.")
    number = int(value)
    if number < minimum:
        raise InputError(f"{name} is {number}, but must be at least {minimum}.")
    if maximum is not None and number > maximum:
        reason = f", {because}" if because else ""
        raise InputError(f"{name} is {number}, but must be at most {maximum}{reason}.")
    return number


def rank_per_mode(ranks: object, order: int, noun: str = "mode") -> tuple[int, ...]:
    """Check `ranks`, and give a positive integer for each mode. One number stands for all.

    `noun` is what the message calls a mode.
    """
    if order and isinstance(ranks, Integral):
        return (whole_number("ranks", ranks),) * order
    listed = list(ranks) if isinstance(ranks, Iterable) else []
    if len(listed) != order:
        wanted = f"{counted(order, 'number')}, one for each {noun}"
        raise InputError(f"ranks is {ranks!r}, but must hold {wanted}.")
    return tuple(whole_number(f"ranks[{mode}]", rank) for mode, rank in enumerate(listed))


def non_negative(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise InputError(f"{name} is {value!r}, but must be a finite number, at least 0.")
    return float(value)


def one_of(name: str, value: object, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(repr(option) for option in options)
        raise InputError(f"{name} is {value!r}, but must be one of {listed}.")
    return value


def instance_of(name: str, value: Checked, kind: type) -> Checked:
    if not isinstance(value, kind):
        given = _with_article(type(value).__name__)
        raise InputError(f"{name} is {given}, but must be {_with_article(kind.__name__)}.")
    return value


def _with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "AEIOaeio" else f"a {noun}"


def real_array(name: str, value: ArrayLike) -> Floats:
    """Convert to a non-empty array of floats. float32 stays; all else becomes float64.

    The masked entries of a masked array become NaN.
    """
    variables = getattr(value, "data_vars", None)
    if variables:
        choice = f"{name}[{next(iter(variables))!r}]"
        raise InputError(f"{name} is an xarray.Dataset. Pass one of its arrays, such as {choice}.")
    table: Any = value
    if hasattr(table, "columns") and hasattr(table, "iloc") and _are_nullable(table.dtypes):
        value = table.to_numpy(float, na_value=np.nan)
    try:
        array = np.asanyarray(value)
    except ValueError as error:
        raise InputError(f"{name} must be an array, but its parts differ in shape.") from error
    if array.dtype.kind not in "biuf":
        fault = f"is a {type(value).__name__}" if array.ndim == 0 else f"holds {array.dtype.name}"
        advice = ""
        if hasattr(value, "sample_modes"):
            advice = " Pass its .images." if hasattr(value, "images") else " Pass its to_xarray()."
        raise InputError(f"{name} must hold real numbers, but {fault}.{advice}")
    if array.size == 0:
        shape = shape_text(array.shape)
        raise InputError(f"{name} has shape {shape}, but every axis needs at least 1 entry.")
    floats = array.astype(np.float32 if array.dtype == np.float32 else np.float64, copy=False)
    return np.asarray(np.ma.filled(floats, np.nan))


def _are_nullable(dtypes: Collection[Any]) -> bool:
    """Tell whether a DataFrame holds numbers, with pandas' own mark for missing ones."""
    are_numbers = all(dtype.kind in "biuf" for dtype in dtypes)
    return are_numbers and any(hasattr(dtype, "na_value") for dtype in dtypes)


def real_tensor(x: ArrayLike) -> Floats:
    tensor = real_array("x", x)
    if tensor.ndim < 2:
        raise InputError(f"x has order {tensor.ndim}, but must have order 2 or more.")
    return tensor


def refuse_infinities(name: str, values: Floats) -> None:
    count = int(np.isinf(values).sum())
    if count:
        raise InputError(
            f"{name} holds {counted(count, 'infinite value')}, but must hold none. "
            "Mark missing entries with NaN."
        )


def image_stack(images: ArrayLike) -> Floats:
    """Check images, and give them as (n, height, width, channels). Grey ones may lack an axis."""
    stack = real_array("images", images)
    if stack.ndim not in (3, 4):
        wanted = "(n, height, width) or (n, height, width, channels)"
        raise InputError(f"images has shape {stack.shape}, but must have 3 or 4 axes: {wanted}.")
    count = stack.size - np.count_nonzero(np.isfinite(stack))
    if count:
        raise InputError(f"images holds {count:,} NaN or infinite values, but must hold none.")
    return stack if stack.ndim == 4 else stack[..., None]


def empty_slices(missing: NDArray[np.bool_]) -> dict[int, list[int]]:
    """Find the wholly missing slices, as their positions for each mode that has any."""
    slices = {}
    for mode in range(missing.ndim):
        positions = np.flatnonzero(missing.all(axis=other_modes(missing, mode)))
        if positions.size:
            slices[mode] = positions.tolist()
    return slices
