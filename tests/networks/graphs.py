"""Random networks, with the tensor that np.einsum makes of each."""

from collections import Counter
from string import ascii_lowercase

import numpy as np

from tnviz import TensorNetwork


def random_topology(rng):
    """It may have loops, double and branching bonds, separate pieces and scalar cores."""
    cores = [""] * rng.integers(1, 6)
    for index in ascii_lowercase[: rng.integers(1, 8)]:
        for core in rng.permutation(len(cores))[: rng.choice([1, 1, 2, 2, 2, 3])]:
            cores[core] += index
    return {f"C{number}": tuple(core) for number, core in enumerate(cores)}


def random_tree(rng):
    cores = ["ab"]
    for bond, physical in zip("cdefg"[: rng.integers(0, 6)], "ijklm", strict=False):
        cores[rng.integers(len(cores))] += bond
        cores.append(bond + physical)
    return {
        f"C{number}": tuple(rng.permutation(list(core)).tolist())
        for number, core in enumerate(cores)
    }


def filled(topology, rng, bond=None):
    counts = Counter(index for indices in topology.values() for index in indices)
    physical = "".join(index for index, count in counts.items() if count == 1)
    sizes = {i: 2 + ord(i) % 3 if i in physical else bond or rng.integers(1, 4) for i in counts}
    arrays = [rng.standard_normal([sizes[i] for i in indices]) for indices in topology.values()]
    network = TensorNetwork(
        dict(zip(topology, zip(arrays, topology.values(), strict=True), strict=True))
    )
    return network, np.einsum(f"{','.join(map(''.join, topology.values()))}->{physical}", *arrays)


def dense(network):
    """With its zeros written out, so that no contraction can go block by block."""
    return TensorNetwork(
        {name: (network.core(name), axes) for name, axes in network.topology.items()}
    )
