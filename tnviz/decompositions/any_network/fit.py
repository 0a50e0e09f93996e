"""The fit of an einsum."""

import warnings
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

import numpy as np

from tnviz._support import palette
from tnviz._support.errors import ConvergenceWarning, InputError
from tnviz._support.fingerprints import contents
from tnviz._support.types import Floats
from tnviz._support.wording import counted
from tnviz.decompositions.base.fit import Fit, NotApplicable
from tnviz.networks.contraction import contract_cores
from tnviz.networks.equations import parse_network
from tnviz.networks.graph import Cores, Graph, Shape
from tnviz.networks.network import TensorNetwork


@dataclass(frozen=True, eq=False, repr=False)
class EinsumFit(Fit):
    """The fitted cores of an einsum, as `fit_einsum` returns them.

    It is a `Fit`, with `error`, `n_parameters`, `history`, `converged`, `to_tensor`, `to_xarray`
    and `to_network`. It has no factor for each mode, so `loadings`, `strengths`, `transform` and
    `to_tensorly` raise an `InputError`.

    Attributes
    ----------
    factors : tuple of array
        The cores, in the order of the einsum.
    cores : dict of str to array
        The same cores, by name.
    graph : Graph
        The indices of each core and of the result.
    sizes : dict of str to int
        The size of every index.
    ranks : tuple of int
        The size of each bond.
    shape : tuple of int
        The shape of x, which `to_tensor` gives too.
    folded_shape : tuple of int
        The sizes of the result's indices. It differs from `shape` if x was folded.

    Examples
    --------
    >>> fit = tnviz.fit_einsum(tnviz.planted_tensor(3), "ia,ajb,bk->ijk", {"a": 3, "b": 2})
    >>> {name: core.shape for name, core in fit.cores.items()}
    {'A': (40, 3), 'B': (3, 36, 2), 'C': (2, 30)}
    """

    graph: Graph
    unfolded_shape: Shape

    name = "network"
    label = "Your network"
    colour = palette.RUST

    @property
    def cores(self) -> Cores:
        """The factors, by the names of their cores."""
        return dict(zip(self.graph.names, self.factors, strict=True))

    @property
    def sizes(self) -> dict[str, int]:
        """Every index's size."""
        return self.graph.sizes_of(self.cores)

    @property
    def ranks(self) -> tuple[int, ...]:
        sizes = self.sizes
        return tuple(sizes[bond] for bond in self.graph.bonds)

    @property
    def ranks_text(self) -> str:
        return f"bonds {', '.join(map(str, self.ranks))}" if self.ranks else "no bond"

    @property
    def shape(self) -> Shape:
        return self.unfolded_shape

    @property
    def folded_shape(self) -> Shape:
        """The sizes of the open indices."""
        sizes = self.sizes
        return tuple(sizes[index] for index in self.graph.output)

    @property
    def fingerprint(self) -> Hashable:
        labels = self.modes.arrays
        return contents((self.graph, self.factors, self.offsets, self.shape, self.error, labels))

    def warn_if_stopped_short(self) -> Self:
        if not self.converged:
            message = (
                f"The network's fit did not converge in {counted(len(self.history), 'sweep')}. Its "
                f"error is {self.error:.4g}. Raise max_iter, or try smaller bonds."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return self

    def _rebuild(self) -> Floats:
        """Multiply the cores out, with an axis for each open index."""
        return contract_cores(self.graph, self.cores)

    def without_slices(self, positions: Mapping[int, list[int]]) -> Self:
        """Give the fit with NaN in the cores, at these positions of each open index."""
        cores = {name: core.copy() for name, core in self.cores.items()}
        for mode, index in enumerate(self.graph.output):
            for name in self.graph.cores_by_index[index]:
                axis = self.graph.cores[name].index(index)
                np.moveaxis(cores[name], axis, 0)[positions.get(mode, [])] = np.nan
        return replace(self, factors=tuple(cores.values()))

    def part(self, selection: Sequence[slice]) -> Floats:
        folded = sum(self.offsets.values(), self._rebuild())
        return folded.reshape(self.shape)[tuple(selection)]

    def to_network(self) -> TensorNetwork:
        """Convert the fit to a tensor network, with the einsum's indices and x's labels.

        It has no offsets, and is 0 where x was wholly missing.
        """
        parse_network(str(self.graph))  # which names any index that a network cannot have
        cores = self.zero_filled.cores
        network = TensorNetwork({name: (cores[name], self.graph.cores[name]) for name in cores})
        if self.folded_shape != self.shape:
            return network
        pairs = zip(self.graph.output, self.modes, strict=True)
        coords = {index: mode.labels for index, mode in pairs if mode.labels is not None}
        return network.renamed({}, coords)

    _network = to_network

    @property
    def vectors(self) -> NoReturn:
        raise NotApplicable(
            "A network fitted from an einsum has cores, and does not have one factor matrix for "
            "each mode."
        )

    def _tensorly(self) -> Any:
        raise InputError(
            "TensorLy has no class for the fit of an einsum. Use the fit's factors attribute "
            "instead."
        )
