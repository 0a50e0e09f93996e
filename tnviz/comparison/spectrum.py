"""A tensor's HOSVD, from which the error at many ranks can be read without a fit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tnviz.checks import Floats
from tnviz.comparison.ladders import ladder
from tnviz.data.tensors import NamedTensor
from tnviz.decompositions.fit import Target
from tnviz.decompositions.linalg import leading_vectors, mode_products, unfold
from tnviz.decompositions.tucker import possible_ranks, tucker
from tnviz.memo import memo
from tnviz.progress import report

MOST_RANK = 128
Ranks = tuple[int, ...]


@dataclass(frozen=True)
class Spectrum:
    """Of the tensor at norm 1, with at most `MOST_RANK` singular vectors to a mode."""

    singular_values: tuple[Floats, ...]
    core: Floats


@memo(megabytes=100)
def spectrum(tensor: NamedTensor) -> Spectrum:
    """Missing entries are first filled in from a small Tucker fit."""
    target = Target.of(tensor.values, np.float64)
    values = target.values
    if target.missing is not None:
        ranks = possible_ranks([min(math.ceil(size / 2), 8) for size in tensor.shape], tensor.shape)
        values = target.completed(tucker(tensor.values, ranks).to_tensor() / target.scale)
        values /= np.linalg.norm(values)
    bases, singular_values = [], []
    for mode in range(values.ndim):
        report("Finding singular vectors")
        fibres = unfold(values, mode)
        bases.append(leading_vectors(fibres, MOST_RANK).T)
        singular_values.append(np.linalg.norm(bases[-1] @ fibres, axis=1))
    return Spectrum(tuple(singular_values), mode_products(values, bases))


def tucker_energies(tensor: NamedTensor) -> tuple[tuple[Floats, ...], Floats]:
    """Every choice of ranks, as an open grid, and the squared norm that its HOSVD keeps."""
    energies = np.square(spectrum(tensor).core)
    for mode in range(energies.ndim):
        np.cumsum(energies, axis=mode, out=energies)
    return np.ix_(*(np.arange(1.0, size + 1) for size in energies.shape)), energies


@memo(megabytes=50)
def train_energies(tensor: NamedTensor) -> tuple[tuple[Floats, ...], Floats]:
    """Many choices of bonds, as an array for each bond, and the squared norm that each keeps."""
    table = np.array(list(_trains(spectrum(tensor).core[None], ())))
    return tuple(table.T[:-1]), table.T[-1]


def _trains(rest: Floats, bonds: Ranks) -> Iterator[tuple[float, ...]]:
    report("Trying bonds")
    matrix = rest.reshape(len(rest) * rest.shape[1], -1)
    rows = leading_vectors(matrix, MOST_RANK).T @ matrix
    if rest.ndim == 3:
        energies = np.cumsum(np.vecdot(rows, rows))
        yield from ((*bonds, bond, energy) for bond, energy in enumerate(energies, start=1))
    else:
        for bond in ladder(len(rows), 20):
            yield from _trains(rows[:bond].reshape(bond, *rest.shape[2:]), (*bonds, bond))
