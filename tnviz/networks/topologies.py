"""The networks of the standard decompositions.

Factors are named A, B, C, ... and their physical indices i1, i2, i3, ...
"""

from collections.abc import Sequence

from tnviz._support.types import Floats
from tnviz.networks.graph import Graph
from tnviz.networks.network import TensorNetwork

TUCKER_CORE = "G"
_LETTERS = "ABCDEFHIJKLMNOPQRSTUVWXYZ"


def factor_name(mode: int) -> str:
    return _LETTERS[mode] if mode < len(_LETTERS) else f"A{mode + 1}"


def cpd_network(factors: Sequence[Floats]) -> TensorNetwork:
    """Build a CPD's network, in which all factors share the one bond r."""
    cores = {}
    for mode, factor in enumerate(factors):
        cores[factor_name(mode)] = factor, (f"i{mode + 1}", "r")
    return TensorNetwork(cores)


def ll1_network(a: Floats, b: Floats, c: Floats) -> TensorNetwork:
    """Build an LL1's network. Bond r runs over the terms, and l over the columns of a term."""
    a, b = (factor.reshape(len(factor), c.shape[1], -1) for factor in (a, b))
    cores = {"A": (a, ("i1", "r", "l")), "B": (b, ("i2", "r", "l")), "C": (c, ("i3", "r"))}
    return TensorNetwork(cores)


def tucker_network(core: Floats, factors: Sequence[Floats]) -> TensorNetwork:
    """Build a Tucker network. Bonds r1, r2, r3, ... join the core G to each factor."""
    bonds = tuple(f"r{mode + 1}" for mode in range(core.ndim))
    cores = {TUCKER_CORE: (core, bonds)}
    for mode, factor in enumerate(factors):
        cores[factor_name(mode)] = factor, (f"i{mode + 1}", bonds[mode])
    return TensorNetwork(cores)


def train_network(cores: Sequence[Floats]) -> TensorNetwork:
    """Build a train with the bonds r1, r2, ... The end bonds, of size 1, are left out."""
    arrays = [cores[0][0], *cores[1:-1], cores[-1][..., 0]]
    inputs = [[f"r{mode}", f"i{mode + 1}", f"r{mode + 1}"] for mode in range(len(cores))]
    del inputs[0][0], inputs[-1][-1]
    modes = range(len(cores))
    return TensorNetwork({factor_name(mode): (arrays[mode], inputs[mode]) for mode in modes})


def ring_graph(order: int) -> Graph:
    """Give the graph of a ring. Bond r1 comes before the first mode, and after the last."""
    modes = [f"i{mode + 1}" for mode in range(order)]
    bonds = [f"r{mode + 1}" for mode in range(order)]
    inputs = zip(bonds, modes, [*bonds[1:], bonds[0]], strict=True)
    return Graph(inputs, modes, map(factor_name, range(order)))
