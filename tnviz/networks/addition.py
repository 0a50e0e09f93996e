"""One sum of networks: its check, its cost, and why each core looks as it does."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.fingerprints import contents
from tnviz._support.notebook import HasSummary
from tnviz._support.properties import cached_property
from tnviz._support.types import Floats
from tnviz._support.validation import whole_number
from tnviz._support.wording import and_list
from tnviz.networks.network import Block, TensorNetwork

NAMES = "XYWVUT"  # of the summands
TOTAL = "Z"


class Storage(NamedTuple):
    """How many numbers it takes to store a `NetworkSum`, in each of three ways.

    Attributes
    ----------
    blocks : int
        As the summands' blocks alone.
    dense_cores : int
        As dense cores, with the zeros between the blocks.
    tensor : int
        As the contracted tensor.

    Examples
    --------
    >>> cores = {"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))}
    >>> a = tnviz.TensorNetwork(cores)
    >>> tnviz.NetworkSum([a, a]).storage
    Storage(blocks=36, dense_cores=36, tensor=20)
    """

    blocks: int
    dense_cores: int
    tensor: int


class NetworkSum(HasSummary):
    """A weighted sum of networks that remembers its summands, so that figures can show them.

    To add networks without drawing them, `a + b` is enough.

    Parameters
    ----------
    summands : sequence of TensorNetwork
        Up to six networks with the same cores, indices and physical sizes.
    weights : sequence of float, optional
        A weight for each summand. By default all are 1.
    order : sequence of str, optional
        The order of the physical indices in a contracted tensor. By default it is that of the first
        summand.

    Attributes
    ----------
    total : TensorNetwork
        The network of the sum.
    summands : tuple of TensorNetwork
        The summands, without their weights.
    weights : tuple of float
        Their weights.
    formula : str
        The sum as figures write it. They name the summands X, Y, W, V, U and T, and the sum Z.
    contracted : ndarray
        The tensor of the sum.
    storage : Storage
        How many numbers each way to store the sum takes.

    References
    ----------
    Calvi, Kisil and Mandic (2018). Feature Fusion via Tensor Network Summation.

    Examples
    --------
    >>> cores = {"A": (np.ones((4, 2)), ("i", "r")), "B": (np.ones((2, 5)), ("r", "j"))}
    >>> a = tnviz.TensorNetwork(cores)
    >>> z = tnviz.NetworkSum([a, a], weights=[1, 0.5])
    >>> z.formula, z.total.sizes["r"]
    ('X + 0.5 Y', 4)
    """

    def __init__(
        self,
        summands: Sequence[TensorNetwork],
        weights: Sequence[float] | None = None,
        order: Sequence[str] | None = None,
    ) -> None:
        count = whole_number("the number of summands", len(summands), maximum=len(NAMES))
        if not all(isinstance(summand, TensorNetwork) for summand in summands):
            raise InputError(
                "Every summand must be a TensorNetwork. Convert a fit with its to_network()."
            )
        self.summands = tuple(summands)
        self.order = order or summands[0].physical
        self.weights = (1.0,) * count if weights is None else tuple(weights)
        if len(self.weights) != count:
            raise InputError(f"weights holds {len(self.weights)} numbers, but must hold {count}.")

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.summands, self.weights, tuple(self.order)))

    @property
    def arrays(self) -> dict[str, object]:
        """The weights, the contracted sum and the cores of every network, named for saving."""
        arrays: dict[str, object] = {"weights": self.weights, TOTAL: self.contracted}
        for name, network in (*zip(NAMES, self.summands, strict=False), (TOTAL, self.total)):
            arrays |= network.named_arrays(name)
        return arrays

    @property
    def terms(self) -> list[str]:
        """Each summand's name after its weight, as in "0.5 X"."""
        terms = []
        for weight, name in zip(self.weights, NAMES, strict=False):
            term = name if abs(weight) == 1 else f"{abs(weight):g} {name}"
            terms.append(f"−{term}" if weight < 0 else term)
        return terms

    @property
    def formula(self) -> str:
        return " + ".join(self.terms).replace("+ −", "− ")

    @cached_property
    def weighted(self) -> list[TensorNetwork]:
        return [weight * own for weight, own in zip(self.weights, self.summands, strict=True)]

    @cached_property
    def total(self) -> TensorNetwork:
        return sum(self.weighted[1:], start=self.weighted[0])

    @property
    def parts(self) -> list[str]:
        """The sum's cores and then its bonds."""
        return [*self.total.graph.names, *self.total.graph.bonds]

    @cached_property
    def tensors(self) -> list[Floats]:
        return [summand.contract(self.order) for summand in self.summands]

    @cached_property
    def contracted(self) -> Floats:
        """The sum's tensor, from dense cores. `total.contract()` only adds the summands'."""
        cores = {
            name: (self.total.core(name), axes) for name, axes in self.total.graph.cores.items()
        }
        return TensorNetwork(cores).contract(self.order)

    def distance(self, tensor: Floats) -> float:
        """Measure how far a tensor is from the summands' weighted sum, relatively unless 0."""
        expected = np.tensordot(self.weights, self.tensors, 1)
        scale = float(np.linalg.norm(expected))
        norm_of_parts = float(np.linalg.norm(self.tensors))
        if scale <= 1e-9 * norm_of_parts:  # the summands cancel
            scale = norm_of_parts or 1
        return float(np.linalg.norm(tensor - expected) / scale)

    @property
    def storage(self) -> Storage:
        dense = sum(map(math.prod, self.total.graph.shapes(self.total.sizes).values()))
        return Storage(self.total.n_parameters, dense, self.contracted.size)

    def own_blocks(self, core: str) -> list[Block]:
        """Give each summand's block of a core, with its position in the sum's core."""
        if len(self.total.graph.names) == 1:
            return [summand.blocks(core)[0] for summand in self.weighted]
        return self.total.blocks(core)

    def is_new(self, bond: str) -> bool:
        """Tell whether the sum added this bond, to join separate pieces."""
        return bond not in self.summands[0].sizes

    def explain_core(self, core: str) -> str:
        """Say why a core of the sum has its blocks where it does."""
        indices = self.total.graph.cores[core]
        physical = self.total.physical
        bonds = [index for index in indices if index not in physical]
        shared = [index for index in indices if index in physical]
        sharing = f", and share {and_list(shared)}" if shared else ""
        if not bonds:
            return "This core has no bond, so the summands' cores are added entry by entry."
        if len(bonds) == 1:
            return (
                "This core has one bond, so the summands' cores are concatenated along "
                f"{bonds[0]}{sharing}."
            )
        return (
            f"This core has {len(bonds)} bonds, so the summands' cores are offset along "
            f"{and_list(bonds)}{sharing}. These cores form a block diagonal, so the summands do "
            "not mix."
        )

    def explain_bond(self, bond: str) -> str:
        """Say what a bond of the sum does."""
        cores = and_list(self.total.graph.cores_by_index[bond])
        if self.is_new(bond):
            return (
                f"The sum adds this bond between {cores}, with one index value for each summand. "
                "Without the bond, cores of different summands would be multiplied together."
            )
        return (
            f"This bond joins {cores}, whose entries are multiplied and then summed over the "
            "bond. Each summand uses its own range of the bond's index."
        )
