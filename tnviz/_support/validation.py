"""Checks on the values that enter the package."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.wording import counted, shape_text

Checked = TypeVar("Checked")


def whole_number(
    name: str, value: object, *, least: int = 1, most: int | None = None, because: str = ""
) -> int:
    """Check that `value` is an integer within limits. `because` explains `most` to the user."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InputError(f"{name} is {value!r}, but must be a whole number, at least {least}.")
    number = int(value)
    if number < least:
        raise InputError(f"{name} is {number}, but must be at least {least}.")
    if most is not None and number > most:
        reason = f", {because}" if because else ""
        raise InputError(f"{name} is {number}, but must be at most {most}{reason}.")
    return number


def rank_per_mode(ranks: object, order: int, each: str = "mode") -> tuple[int, ...]:
    """Check `ranks`, and give a positive integer for each mode. One number stands for all."""
    if order and isinstance(ranks, Integral):
        return (whole_number("ranks", ranks),) * order
    listed = list(ranks) if isinstance(ranks, Iterable) else []
    if len(listed) != order:
        wanted = f"{counted(order, 'number')}, one for each {each}"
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
        found, wanted = (
            f"{'an' if each.__name__[0] in 'AEIOaeio' else 'a'} {each.__name__}"
            for each in (type(value), kind)
        )
        raise InputError(f"{name} is {found}, but must be {wanted}.")
    return value


def real_array(name: str, value: ArrayLike) -> Floats:
    """Convert to a non-empty array of floats. float32 stays; all else becomes float64.

    The masked entries of a masked array become NaN.
    """
    if variables := getattr(value, "data_vars", None):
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
        found = f"is a {type(value).__name__}" if array.ndim == 0 else f"holds {array.dtype.name}"
        advice = " Pass its .images." if hasattr(value, "images") else ""
        raise InputError(f"{name} must hold real numbers, but {found}.{advice}")
    if array.size == 0:
        shape = shape_text(array.shape)
        raise InputError(f"{name} has shape {shape}, but every axis needs at least 1 entry.")
    floats = array.astype(np.float32 if array.dtype == np.float32 else np.float64, copy=False)
    return np.asarray(np.ma.filled(floats, np.nan))


def _are_nullable(dtypes: Iterable[Any]) -> bool:
    """Tell whether a DataFrame holds numbers, with pandas' own mark for missing ones."""
    kinds = [(each.kind, hasattr(each, "na_value")) for each in dtypes]
    return all(kind in "biuf" for kind, _ in kinds) and any(nullable for _, nullable in kinds)


def real_tensor(x: ArrayLike) -> Floats:
    if (tensor := real_array("x", x)).ndim < 2:
        raise InputError(f"x has order {tensor.ndim}, but must have order 2 or more.")
    return tensor


def refuse_infinities(name: str, values: Floats) -> None:
    if count := int(np.isinf(values).sum()):
        found = f"{name} holds {counted(count, 'infinite value')}"
        raise InputError(f"{found}, but must hold none. Mark missing entries with NaN.")


def image_stack(images: ArrayLike) -> Floats:
    """Check images, and give them as (n, height, width, channels). Grey ones may lack an axis."""
    stack = real_array("images", images)
    if stack.ndim not in (3, 4):
        wanted = "(n, height, width) or (n, height, width, channels)"
        raise InputError(f"images has shape {stack.shape}, but must have 3 or 4 axes: {wanted}.")
    if count := stack.size - np.count_nonzero(np.isfinite(stack)):
        raise InputError(f"images holds {count:,} NaN or infinite values, but must hold none.")
    return stack if stack.ndim == 4 else stack[..., None]


def empty_slices(missing: NDArray[np.bool_]) -> dict[int, list[int]]:
    """Find the wholly missing slices, as their positions for each mode that has any."""
    modes = set(range(missing.ndim))
    found = {mode: np.flatnonzero(missing.all(axis=tuple(modes - {mode}))) for mode in modes}
    return {mode: places.tolist() for mode, places in found.items() if places.size}
