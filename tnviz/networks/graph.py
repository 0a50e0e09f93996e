"""Properties of a network's graph, which do not depend on its cores' values."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

Topology = dict[str, tuple[str, ...]]


def cores_by_index(topology: Mapping[str, tuple[str, ...]]) -> dict[str, list[str]]:
    """List the cores that carry each index, in order of first appearance."""
    found: dict[str, list[str]] = {}
    for name, indices in topology.items():
        for index in indices:
            found.setdefault(index, []).append(name)
    return found


def physical_indices(topology: Topology) -> tuple[str, ...]:
    return tuple(index for index, cores in cores_by_index(topology).items() if len(cores) == 1)


def bonds(topology: Topology) -> tuple[str, ...]:
    return tuple(index for index, cores in cores_by_index(topology).items() if len(cores) > 1)


def pieces(topology: Topology) -> list[list[str]]:
    """Group the cores that bonds connect, in their own order."""
    found, left = [], dict(topology)
    while left:
        reached = spanning_tree(left)
        found.append([name for name in left if name in reached])
        left = {name: own for name, own in left.items() if name not in reached}
    return found


def joining_bonds(topology: Topology) -> dict[str, tuple[str, str]]:
    """Name the new bonds that would connect separate pieces, with the two cores of each."""
    first, *others = sorted((min(piece, key=str) for piece in pieces(topology)), key=str)
    joins: dict[str, tuple[str, str]] = {}
    for other in others:
        bond = f"{first}~{other}"
        while bond in joins or any(bond in indices for indices in topology.values()):
            bond += "~"
        joins[bond] = first, other
    return joins


def spanning_tree(topology: Topology) -> dict[str, str | None]:
    """List the cores that the first one reaches, depth first, each with the bond that led to it."""
    cores_of = cores_by_index(topology)
    reached: dict[str, str | None] = {}
    ahead: list[tuple[str, str | None]] = [(next(iter(topology)), None)]
    while ahead:
        name, bond = ahead.pop()
        if name not in reached:
            reached[name] = bond
            ahead += [(other, index) for index in topology[name] for other in cores_of[index]]
    return reached


def is_tree(topology: Topology, physical: Collection[str] | None = None) -> bool:
    """Tell whether the graph is connected and free of loops, with every bond between two cores.

    If its `physical` indices are given, they must be just those that occur once.
    """
    if physical is not None and set(physical) != set(physical_indices(topology)):
        return False
    tree = spanning_tree(topology)
    ends = sum(len(cores) for cores in cores_by_index(topology).values() if len(cores) > 1)
    return len(tree) == len(topology) == len(bonds(topology)) + 1 == ends / 2 + 1


def cpd_bond(topology: Topology, physical: Collection[str]) -> str | None:
    """Give the bond of a CPD, in which each core has one open index and that bond. Else None."""
    found = bonds(topology)
    if len(found) != 1 or set(physical) != set(physical_indices(topology)):
        return None
    are_factors = all(len(own) == 2 and own.count(found[0]) == 1 for own in topology.values())
    return found[0] if are_factors else None


def ll1_bonds(topology: Topology, physical: Sequence[str]) -> tuple[str, str] | None:
    """Give the bonds r and l of "irl,jrl,kr->ijk", in any order of its cores. Else None."""
    cores_of = cores_by_index(topology)
    found = sorted(bonds(topology), key=lambda bond: -len(cores_of[bond]))
    if len(found) != 2 or not len(topology) == len(physical) == 3:
        return None
    (term, column), (i, j, k) = found, physical
    wanted = [sorted(own) for own in ((i, term, column), (j, term, column), (k, term))]
    return (term, column) if sorted(map(sorted, topology.values())) == sorted(wanted) else None


def without_weights(topology: Topology, physical: Collection[str]) -> Topology:
    """Leave out the vectors that only weigh a bond between other cores, as S does in U S Vᵀ."""
    factors = {name: own for name, own in topology.items() if len(own) != 1}
    weighable = set(bonds(factors)) - set(physical)
    return {
        name: own for name, own in topology.items() if name in factors or own[0] not in weighable
    }


def is_tucker(topology: Topology, physical: Collection[str]) -> bool:
    """Tell whether the graph is one core, with a matrix between it and each open index."""
    factors = [own for own in topology.values() if set(own) & set(physical)]
    are_matrices = all(len(own) == 2 and len(set(own) - set(physical)) == 1 for own in factors)
    return is_tree(topology, physical) and are_matrices and len(topology) == len(factors) + 1


def is_train(topology: Topology, physical: Sequence[str]) -> bool:
    """Tell whether the graph is a row of cores with one open index each, in the given order."""
    if not is_tree(topology, physical):
        return False
    cores_of = cores_by_index(topology)
    row = [cores_of[index][0] for index in physical]
    are_joined = all(set(topology[a]) & set(topology[b]) for a, b in pairwise(row))
    return are_joined and sorted(row) == sorted(topology)
