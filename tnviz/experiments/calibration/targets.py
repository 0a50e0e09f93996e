"""Reads the values that a calibration is to predict."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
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
    if isinstance(target, Mapping) and target and all(map(np.isscalar, target.values())):
        target = late_import("pandas").Series(target).rename_axis(samples.name)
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
            way_out = f"The numeric descriptors are {some_of(list(map(repr, offered)), 12)}."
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
    """Read one target."""
    subject = f"The target {name!r}"
    given = in_order_of(samples, given, subject)
    if hasattr(given, "iloc") and given.dtype.kind in "biuf":
        values = given.to_numpy(float, na_value=np.nan)
    else:
        values = real_array(subject, given).astype(np.float64)
    refuse_infinities(subject, values)
    if values.shape != (samples.size,):
        raise InputError(
            f"{subject} has {counted(values.size, 'value')}, but there are {samples.size:,} along "
            f"{samples.name}. Mark unknown values with NaN."
        )
    return values


def in_order_of(samples: Mode, given: Any, subject: str) -> Any:
    """Match a pandas or xarray vector to the samples by its labels. Leave any other as it is."""
    if hasattr(given, "to_series") and hasattr(given, "dims"):
        given = given.to_series()
    if not hasattr(given, "iloc") or samples.labels is None:
        return given
    labels = label_texts(plain_labels(given.index))
    if labels == samples.texts:
        return given
    if given.index.name is None and given.index.dtype.kind == "i":
        if list(given.index) == list(range(len(given))):
            return given
        if samples.is_numeric and given.index.max() < samples.size:
            raise InputError(
                f"{subject} has an ambiguous index, whose values could be row numbers or sample "
                f"labels. Use the labels of {samples.extent} as the index, and set index.name = "
                f"{samples.name!r}."
            )
    if len(set(labels)) < len(labels):
        raise InputError(
            f"{subject} has the same label twice, so its values cannot be matched to the samples."
        )
    wanted = set(samples.texts)
    foreign = [label for label in labels if label not in wanted]
    if len(foreign) == len(labels):
        raise InputError(
            f"{subject} has none of the labels of {samples.extent}, so it cannot be matched to "
            "the samples."
        )
    if foreign and not wanted <= set(labels):
        message = f"{subject} has values for {some_of(foreign, 10)}, but x has no such samples."
        warnings.warn(message, stacklevel=5)
    return given.set_axis(labels).reindex(samples.texts)
