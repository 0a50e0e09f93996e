"""What a fit is made of: its terms, its vectors and its core."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tnviz.checks import Floats, Indices
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.fit import Fit
from tnviz.decompositions.ll1 import LL1Fit
from tnviz.decompositions.tensor_train import TrainFit
from tnviz.decompositions.tucker import TuckerFit

_MOST_SLICES = 6


class Diagonal(NamedTuple):
    """A core that is zero but for these values. `terms` says which term each belongs to."""

    values: Floats
    terms: Indices


class Slices(NamedTuple):
    title: str
    matrices: dict[str, Floats]


def term_pictures(
    tensor: NamedTensor, fit: Fit, selection: Sequence[slice]
) -> list[tuple[Floats, float]]:
    """The terms' pictures, each scaled to ±1, with the term's norm over the tensor's."""
    norm = np.sqrt(np.nansum(np.square(tensor.values), dtype=np.float64))
    shares = fit.strengths / norm
    pictures = (tensor.picture(fit.term(at).part(selection)) for at in range(len(shares)))
    return [(p / (np.abs(p).max() or 1), s) for p, s in zip(pictures, shares, strict=True)]


def mode_vectors(tensor: NamedTensor, fit: Fit) -> dict[str, Floats]:
    """Of a flattened fit, the last mode alone: its other vectors are the terms' pictures."""
    if len(fit.vectors) < len(tensor.modes):
        return {tensor.modes[-1]: fit.vectors[-1]}
    return dict(zip(tensor.modes, fit.vectors, strict=True))


def core_of(tensor: NamedTensor, fit: Fit) -> Diagonal | list[Slices]:
    if isinstance(fit, TuckerFit) and fit.core.ndim > 2:
        *across, last = tensor.modes[1:]
        title = f"{tensor.modes[0].capitalize()} vectors down, {' × '.join(across)} vectors across"
        stack = np.moveaxis(fit.core.reshape(len(fit.core), -1, fit.core.shape[-1]), -1, 0)
        named = {f"{last} vector {at}": each for at, each in enumerate(stack[:_MOST_SLICES], 1)}
        return [Slices(title, named)]
    if isinstance(fit, TrainFit) and len(fit.factors) > 2:
        inner = zip(tensor.modes[1:-1], fit.factors[1:-1], strict=True)
        return [_train_slices(mode, core) for mode, core in inner]
    if isinstance(fit, LL1Fit):
        terms = np.repeat(np.arange(len(fit.ranks)), fit.ranks)
        return Diagonal(np.linalg.norm(fit.factors[0], axis=0) * fit.strengths[terms], terms)
    return Diagonal(fit.strengths, np.arange(len(fit.strengths)))


def _train_slices(mode: str, core: Floats) -> Slices:
    places = np.unique(np.linspace(0, core.shape[1] - 1, _MOST_SLICES).astype(int))
    title = f"The {mode} core: the bond before it down, the bond after it across"
    return Slices(title, {f"{mode} {at + 1}": core[:, at] for at in places})
