"""Reads the values that a calibration is to predict."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import real_array, refuse_infinities
from tnviz._support.wording import counted, some_of
from tnviz.data.labels import are_numbers, label_texts, plain_labels
from tnviz.data.modes import Mode

Targets = dict[str, Floats]  # a value for each sample, or NaN


def numeric_descriptors(samples: Mode) -> list[str]:
    """List the descriptors that could be a target: those of numbers that are not all equal."""
    return [
        name
        for name, values in samples.descriptors.items()
        if are_numbers(values) and len(np.unique(values[np.isfinite(values)])) > 1
    ]


def targets_of(target: Any, samples: Mode) -> Targets:
    """Read the `target` of `calibrate`."""
    if target is None:
        return {}
    if isinstance(target, str):
        return {target: _descriptor(target, samples)}
    if isinstance(target, list | tuple) and all(isinstance(name, str) for name in target):
        return {name: _descriptor(name, samples) for name in target}
    if isinstance(target, Mapping) or hasattr(target, "columns"):
        return {str(name): _vector(str(name), values, samples) for name, values in target.items()}
    if np.ndim(target) == 2:
        columns = enumerate(real_array("target", target).T, 1)
        return targets_of({f"target {number}": values for number, values in columns}, samples)
    name = str(getattr(target, "name", None) or "target")
    return {name: _vector(name, target, samples)}


def _descriptor(name: str, samples: Mode) -> Floats:
    if name not in samples.descriptors:
        offered = numeric_descriptors(samples)
        way_out = "Pass the values themselves."
        if offered:
            way_out = f"Those of numbers are {some_of(list(map(repr, offered)), 12)}."
        raise InputError(
            f"target is {name!r}, but {samples.name} has no such descriptor. {way_out}"
        )
    values = samples.descriptors[name]
    if not are_numbers(values):
        raise InputError(
            f"The target {name!r} does not hold numbers. To predict classes, use tnviz.evaluate."
        )
    return _vector(name, values, samples)


def _vector(name: str, given: Any, samples: Mode) -> Floats:
    """Read one target. A pandas or xarray object with labels is matched by them."""
    if hasattr(given, "to_series") and hasattr(given, "dims"):
        given = given.to_series()
    is_series = hasattr(given, "iloc")
    if is_series and given.dtype.kind in "biuf":
        values = given.to_numpy(float, na_value=np.nan)
    else:
        values = real_array(f"The target {name!r}", given).astype(np.float64)
    refuse_infinities(f"The target {name!r}", values)
    if is_series and samples.labels is not None and not _is_only_counted(given.index):
        return _by_label(name, values, label_texts(plain_labels(given.index)), samples)
    if values.shape != (samples.size,):
        raise InputError(
            f"The target {name!r} has {counted(values.size, 'value')}, but there are "
            f"{samples.size:,} along {samples.name}. Mark unknown values with NaN."
        )
    return values


def _is_only_counted(index: Any) -> bool:
    return getattr(index, "start", None) == 0 and index.name is None


def _by_label(name: str, values: Floats, labels: list[str], samples: Mode) -> Floats:
    if labels == samples.texts:
        return values
    by_label = dict(zip(labels, values, strict=True))
    if len(by_label) < len(labels):
        raise InputError(f"A label recurs in the target {name!r}, so it cannot be matched.")
    if by_label.keys().isdisjoint(samples.texts):
        raise InputError(f"The target {name!r} has none of the labels of {samples.extent}.")
    return np.array([by_label.get(text, np.nan) for text in samples.texts])
