"""The networks of the standard decompositions.

Factors are named A, B, C, ... and their physical indices i1, i2, i3, ...
"""

from collections.abc import Sequence

from tnviz.checks import Floats
from tnviz.networks.network import TensorNetwork

TUCKER_CORE = "G"
_LETTERS = "ABCDEFHIJKLMNOPQRSTUVWXYZ"


def factor_name(mode: int) -> str:
    return _LETTERS[mode] if mode < len(_LETTERS) else f"A{mode + 1}"


def cpd_network(factors: Sequence[Floats]) -> TensorNetwork:
    """All factors share the one bond r."""
    return TensorNetwork(
        {factor_name(mode): (factor, (f"i{mode + 1}", "r")) for mode, factor in enumerate(factors)}
    )


def ll1_network(a: Floats, b: Floats, c: Floats) -> TensorNetwork:
    """Bond r counts the terms and bond l the columns within a term."""
    terms = c.shape[1]
    return TensorNetwork(
        {
            "A": (a.reshape(len(a), terms, -1), ("i1", "r", "l")),
            "B": (b.reshape(len(b), terms, -1), ("i2", "r", "l")),
            "C": (c, ("i3", "r")),
        }
    )


def tucker_network(core: Floats, factors: Sequence[Floats]) -> TensorNetwork:
    """Bonds r1, r2, r3, ... join the core G to each factor."""
    bonds = tuple(f"r{mode + 1}" for mode in range(core.ndim))
    leaves = {
        factor_name(mode): (factor, (f"i{mode + 1}", bonds[mode]))
        for mode, factor in enumerate(factors)
    }
    return TensorNetwork({TUCKER_CORE: (core, bonds), **leaves})


def train_network(cores: Sequence[Floats]) -> TensorNetwork:
    """Bonds r1, r2, ... join neighbours. The cores' end bonds, of size 1, are left out."""
    arrays = [cores[0][0], *cores[1:-1], cores[-1][..., 0]]
    chain = [index for at in range(1, len(cores) + 1) for index in (f"i{at}", f"r{at}")][:-1]
    return TensorNetwork(
        {
            factor_name(mode): (array, chain[max(2 * mode - 1, 0) : 2 * mode + 2])
            for mode, array in enumerate(arrays)
        }
    )
