"""Fits a `TensorNetwork` of any topology to a small, complete tensor."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import real_array, whole_number
from tnviz.data.modes import Modes
from tnviz.decompositions.einsum_fit import EinsumFit, fitted, named
from tnviz.decompositions.solvers.als import DEFAULT_MAX_ITER, DEFAULT_TOL, AlsSettings
from tnviz.decompositions.solvers.network_solver import quick_max_iter
from tnviz.networks.equations import Equation, Subscripts, network_equation, read_einsum
from tnviz.networks.network import TensorNetwork
from tnviz.networks.spelling import term_text


def fit_network(
    x: ArrayLike,
    einsum: str,
    bonds: Mapping[str, int],
    *,
    names: Sequence[str] | None = None,
    seed: int = 0,
    tol: float = DEFAULT_TOL,
    max_iter: int = DEFAULT_MAX_ITER,
) -> TensorNetwork:
    """Fit a network to `x`, such as `"ia,ajb,bk->ijk"` with the bonds `{"a": 4, "b": 3}`.

    It is fitted as by `fit_einsum`, which describes the other arguments. A tree's bonds are lowered
    where `x` cannot fill them.
    """
    values = real_array("x", x)

    def suited(read: Subscripts) -> Equation:
        equation = network_equation(read)
        if values.ndim != len(equation.output) or not np.isfinite(values).all():
            output = term_text(equation.output)
            raise InputError(f"x must be finite, with one axis for each index of {output!r}.")
        if not isinstance(bonds, Mapping) or set(bonds) != set(equation.bonds):
            raise InputError(
                f"bonds is {bonds!r}, but must map each of {equation.bonds} to a size."
            )
        return equation

    equation = named(read_einsum(einsum, suited, letters_first=True), names)
    sizes = {name: whole_number(f"bonds[{name!r}]", size) for name, size in bonds.items()}
    fit = _fit(values, equation, sizes, AlsSettings(seed=seed, tol=tol, max_iter=max_iter))
    labels = zip(equation.output, Modes.of(x), strict=True)
    coords = {index: mode.labels for index, mode in labels if mode.labels is not None}
    return fit.warn_if_stopped_short().to_network().renamed({}, coords)


def quick_fit(x: Floats, equation: Equation, bond_sizes: Mapping[str, int]) -> "QuickFit":
    """Fit as `fit_network` does, with no more sweeps than a page can wait for."""
    sizes = {**bond_sizes, **dict(zip(equation.output, x.shape, strict=True))}
    max_iter = quick_max_iter(equation.topology, tuple(equation.output), sizes, seconds=0.5)
    fit = _fit(x, equation, bond_sizes, AlsSettings(max_iter=max_iter))
    return QuickFit(fit.to_network(), fit.converged, max_iter)


class QuickFit(NamedTuple):
    """`max_iter` is the argument with which `fit_network` gives the same network."""

    network: TensorNetwork
    converged: bool
    max_iter: int


def _fit(
    x: Floats, equation: Equation, bond_sizes: Mapping[str, int], settings: AlsSettings
) -> EinsumFit:
    sizes = {**bond_sizes, **dict(zip(equation.output, x.shape, strict=True))}
    if not x.any():  # a black picture has no relative error to lower
        cores = tuple(np.zeros([sizes[index] for index in own]) for own in equation.inputs)
        return EinsumFit(cores, 0.0, equation, x.shape)
    return fitted(x, equation, sizes, settings)
