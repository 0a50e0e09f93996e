"""The start and the sweep of a tree's fit, whose orthonormal cores need no equations."""

import numpy as np

from tnviz._support.progress import report
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz.decompositions.solvers.linalg import column_signs, leading_vectors
from tnviz.networks.compiled import Compiler, Expression, Operand
from tnviz.networks.contraction import along, folded, transposed, unfolded
from tnviz.networks.graph import Cores, Graph, Sizes
from tnviz.networks.least_squares import Layer, Sweep

_TENSOR = "tensor"  # its key among the operands


def by_svds(tensor: Floats, graph: Graph, bond_sizes: Sizes) -> Cores:
    """Fit a tree by one SVD for each bond. All its cores but the first are orthonormal."""
    cores = {}
    rest = tensor
    axes = graph.output
    sizes = dict(zip(axes, tensor.shape, strict=True))
    for name, upward in reversed(graph.spanning_tree().items()):
        if upward is None:
            cores[name] = transposed(rest, axes, graph.cores[name])
            break
        rows = [index for index in graph.cores[name] if index != upward]
        matrix = unfolded(rest, axes, rows)
        columns = leading_vectors(matrix, bond_sizes[upward])
        columns = columns * column_signs(columns)
        sizes[upward] = columns.shape[1]
        cores[name] = folded(columns, (*rows, upward), graph.cores[name], sizes)
        axes = (upward, *(index for index in axes if index not in rows))
        rest = (columns.T @ matrix).reshape([sizes[index] for index in axes])
    return cores


class TreeSweeper:
    """Sweeps a tree with these sizes. Each core is solved for while the others are orthonormal."""

    def __init__(self, graph: Graph, sizes: Sizes) -> None:
        self.graph = graph
        self.sizes = sizes
        self._upward = graph.spanning_tree()
        self._model = Layer(graph, sizes, 0)
        self._compiler = Compiler()
        tensor = Operand(_TENSOR, graph.output, tuple(sizes[index] for index in graph.output))
        self._projections = {
            name: self._compiler.compile(
                [tensor, *self._model.operands(without=name)], self._model.labels(axes)
            )
            for name, axes in graph.cores.items()
        }

    @property
    def cost(self) -> tuple[int, int]:
        """The entries of the largest array in a sweep, and its operations."""
        projections = self._projections.values()
        largest = max(projection.largest for projection in projections)
        return largest, sum(projection.operations for projection in projections)

    def rebuild(self, cores: Cores) -> Floats:
        return self._rebuilding(self._model.arrays(cores))

    def sweep(self, start: Cores, tensor: Floats) -> Sweep:
        cores = dict(start)
        for name, bond in reversed(self._upward.items()):
            if bond is not None:
                self._pass_norm(cores, name, bond)
        root = self.graph.names[0]
        self._visit(cores, root, tensor)
        # The fit is a projection of the tensor, and the root holds all of its norm.
        return Sweep(cores, float(np.square(cores[root]).sum()))

    @cached_property
    def _rebuilding(self) -> Expression:
        return self._compiler.compile(self._model.operands(), self.graph.output)

    def _visit(self, cores: Cores, name: str, tensor: Floats) -> None:
        """Solve for the core that holds the norm, and then for all that lie below it."""
        report("Fitting")
        cores[name] = self._projections[name](self._model.arrays(cores) | {_TENSOR: tensor})
        for bond in self.graph.cores[name]:
            if bond in self.graph.bonds and bond != self._upward[name]:
                child = self.graph.other_end(bond, name)
                self._pass_norm(cores, name, bond)
                self._visit(cores, child, tensor)
                self._pass_norm(cores, child, bond)

    def _pass_norm(self, cores: Cores, name: str, bond: str) -> None:
        """Make a core orthonormal, and give its scale to the neighbour along a bond."""
        axes = self.graph.cores[name]
        rows = [index for index in axes if index != bond]
        columns, rest = _padded_qr(unfolded(cores[name], axes, rows))
        cores[name] = folded(columns, (*rows, bond), axes, self.sizes)
        other = self.graph.other_end(bond, name)
        cores[other] = along(rest, cores[other], self.graph.cores[other].index(bond))


def _padded_qr(matrix: Floats) -> tuple[Floats, Floats]:
    """Give a QR decomposition that keeps the number of columns, and changes smoothly."""
    q, r = np.linalg.qr(matrix)
    signs = np.where(r.diagonal() < 0, -1.0, 1.0)
    q = q * signs
    r = signs[:, None] * r
    spare = matrix.shape[1] - len(r)
    if spare:
        return np.pad(q, ((0, 0), (0, spare))), np.pad(r, ((0, spare), (0, 0)))
    return q, r
