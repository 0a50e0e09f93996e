"""Checks the samples that a transformer is given, and stacks them along a first axis."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import real_array, refuse_infinities
from tnviz._support.wording import shape_text
from tnviz.data.merging import merge_modes
from tnviz.data.modes import Mode, Modes
from tnviz.data.samples import Samples


def sample_stack(x: Any) -> tuple[Floats, Modes]:
    """Give the values with the samples first, and the modes of one sample.

    A plain array has its samples first already. A labelled one has them along their own mode.
    """
    if isinstance(x, Samples):
        return x.values, x.sample_modes
    values = real_array("X", x)
    if values.ndim < 3:
        raise InputError(
            f"X has shape {values.shape}, but must have at least 3 axes: one for the samples, and "
            "two or more for each sample's own modes."
        )
    refuse_infinities("X", values)
    modes = Modes.of(x) if hasattr(x, "dims") else Modes.named(None, values.shape)
    if not modes.are_labelled:
        return values, Modes.named(None, values.shape[1:])
    axis = modes.number(None)
    _warn_if_another_mode_is_described(modes, modes[axis])
    return np.moveaxis(values, axis, 0), modes.without(axis)


def _warn_if_another_mode_is_described(modes: Modes, samples: Mode) -> None:
    """Warn if the samples' mode is only the first, and descriptors suggest another one."""
    if samples.is_of_samples or samples.descriptors:
        return
    described = [mode.name for mode in modes if mode.descriptors]
    if described:
        warnings.warn(
            f"No mode of X has a name such as 'sample', so the first mode, {samples.name!r}, is "
            f"taken to hold the samples. If {described[0]!r} holds the samples, pass "
            f"tnviz.merge_modes(X, [{described[0]!r}]). To confirm that {samples.name!r} holds "
            "the samples, put that name in the call instead.",
            stacklevel=2,
        )


def along_classes(x: Any, classes: Any) -> Any:
    """Make sure that a labelled tensor's samples are what the classes describe."""
    if classes is None or not hasattr(x, "dims"):
        return x
    described = list(getattr(classes, "dims", ()))
    if len(described) == 1 and described[0] in x.dims:
        return merge_modes(x, described)
    modes = Modes.of(x)
    samples = modes[modes.number(None)]
    if len(classes) != samples.size:
        raise InputError(
            f"y has {len(classes):,} entries, but the mode of samples, {samples.name!r}, has "
            f"{samples.size:,} labels. If another mode holds the samples, pass "
            "tnviz.merge_modes(x, [that mode])."
        )
    return x


def matching_stack(x: Any, shape: Sequence[int], trained: Modes) -> Floats:
    """Stack samples that must be like the training ones, which had this shape and these modes."""
    if trained.are_labelled and set(trained.names) < set(getattr(x, "dims", ())):
        x = x.transpose(..., *trained.names)
        Modes(Modes.of(x)[-len(trained) :]).check_same(trained)
        x = x.values
    values, modes = sample_stack(x)
    if modes.are_labelled and trained.are_labelled:
        modes.check_same(trained)
    # A grey image may come with or without its one channel.
    if tuple(shape) not in (modes.shape, (*modes.shape, 1)) and modes.shape != (*shape, 1):
        raise InputError(
            f"The samples are {shape_text(modes.shape)}, but must be {shape_text(shape)}, like the "
            "training samples."
        )
    return values.reshape(-1, *shape)


def known_means(stack: Floats) -> Floats:
    """Average each entry over the samples that have it. One that none has is NaN."""
    means = stack.mean(axis=0)
    if not np.isnan(means).any():
        return means
    counts = np.count_nonzero(~np.isnan(stack), axis=0)
    if not counts.any():
        raise InputError("Every entry of X is missing, so there is nothing to learn from.")
    return (np.nansum(stack, axis=0) / np.where(counts > 0, counts, np.nan)).astype(stack.dtype)


def filled(stack: Floats, means: Floats) -> Floats:
    """Give each missing entry its mean. An entry without a mean is 0 in every sample."""
    is_filled = np.isnan(stack)
    if np.isnan(means).any():
        is_filled |= np.isnan(means)
    if not is_filled.any():
        return stack
    return np.where(is_filled, np.nan_to_num(means).astype(stack.dtype), stack)


def zero_filled_rows(stack: Floats) -> Floats:
    """Flatten each sample into a row, with 0 for a missing entry."""
    rows = stack.reshape(len(stack), -1)
    is_missing = np.isnan(rows)  # several times quicker than np.nan_to_num
    return np.where(is_missing, 0, rows) if is_missing.any() else rows
