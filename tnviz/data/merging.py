"""Merges several modes into one mode of samples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.types import Indices
from tnviz._support.validation import real_tensor
from tnviz.data.descriptors import Descriptors
from tnviz.data.labels import Labels
from tnviz.data.modes import Mode, ModeKey, Modes, labelled_modes


def merge_modes(x: ArrayLike, modes: Sequence[ModeKey]) -> Any:
    """Merge several modes into one mode of samples, such as subject × activity.

    Each combination of their labels becomes a sample, unless it has no values. Use this when the
    class is a mode of its own, since `Samples` and `evaluate` need it as a descriptor.

    Parameters
    ----------
    x : xarray.DataArray
        A labelled tensor.
    modes : list of str or int
        The modes to merge. At least one mode must be left. If you name only one, it becomes the
        mode of samples and is otherwise unchanged.

    Returns
    -------
    xarray.DataArray
        A tensor whose first mode holds the samples. The merged modes and their descriptors become
        descriptors of that mode.

    Examples
    --------
    >>> merged = tnviz.merge_modes(tnviz.load_bundled("il2"), ["ligand", "cell type"])
    >>> merged.dims, merged.shape
    (('ligand × cell type', 'time', 'dose'), (104, 4, 12))
    >>> len(tnviz.Samples(merged, classes="cell type").class_names)
    8
    """
    values = real_tensor(x)
    old = labelled_modes(x)
    numbers = old.numbers(modes, "each of modes")
    if not 0 < len(numbers) < len(old):
        raise InputError(
            f"modes is {modes!r}, but must name at least one mode and leave at least one out."
        )
    merged = [old[number] for number in numbers]
    rest = [replace(mode, holds_samples=False) for mode in old if mode not in merged]
    values = np.moveaxis(values, numbers, range(len(numbers)))
    if len(merged) == 1:
        return Modes([replace(merged[0], holds_samples=True), *rest]).labelled(values)

    has_values = ~np.isnan(values).all(axis=tuple(range(len(merged), values.ndim)))
    samples = merged_mode(merged, np.nonzero(has_values))
    return Modes([samples, *rest]).labelled(values[has_values])


def merged_name(names: Iterable[str]) -> str:
    return " × ".join(names)


def merged_mode(modes: Sequence[Mode], positions: Sequence[Indices]) -> Mode:
    """Make a mode of samples from combinations of labels. `positions` has those of each mode."""
    descriptors: dict[str, Labels] = {}
    texts = []
    for mode, own in zip(modes, positions, strict=True):
        taken = mode.take(own)
        descriptors |= {mode.name: np.asarray(taken.labels), **taken.descriptors}
        texts.append(taken.texts)
    labels = np.array([", ".join(parts) for parts in zip(*texts, strict=True)])
    name = merged_name(mode.name for mode in modes)
    return Mode(name, len(labels), labels, "", Descriptors(descriptors), holds_samples=True)
