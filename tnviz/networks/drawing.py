"""A network as someone drew it, the edits that change it, and its form in a link."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import one_of, whole_number
from tnviz.networks import graph
from tnviz.networks.equations import (
    Equation,
    Limits,
    Subscripts,
    core_names,
    other_reading,
    read_einsum,
    unused_index,
)
from tnviz.networks.graph import Topology
from tnviz.networks.plans import Step, without
from tnviz.networks.spelling import ELLIPSIS, WORD

LIMITS = Limits(characters=8000, cores=25, order=12, physical=52, bonds=52)
MOST_SIZE, USUAL_SIZE = 10**9, 3
PITCH, _FARTHEST = 100, 4000  # pixels: a usual bond's length, and the canvas's reach
_LEG_LETTERS = "ijklmnpqstuvwxyz"
_SIZE = re.compile(rf" *({WORD})[ =]+([0-9]{{1,12}})(?: +([0-9]{{1,3}}))? *")


@dataclass(frozen=True)
class Drawing:
    """Any einsum with its sizes. Unlike in a `TensorNetwork`, any index may be open or summed.

    Attributes:
        physical: the indices of the result.
        places: each core's centre in pixels, whose imaginary part runs down. Empty until laid out.
        legs: the direction of some open legs, in degrees clockwise from the right.
    """

    topology: Topology = field(default_factory=dict)
    physical: tuple[str, ...] = ()
    sizes: Mapping[str, int] = field(default_factory=dict)
    places: Mapping[str, complex] = field(default_factory=dict)
    legs: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def from_link(cls, network: str, sizes: str = "", cores: str = "") -> "Drawing":
        """Read an einsum, sizes as in "i 4 180,a 2" and cores as in "A 0 0,B 100 0".

        An ellipsis becomes one index. Sizes and cores that make no sense are ignored.
        """
        if not network.strip():
            return cls()
        sized = [found.groups() for each in sizes.split(",") if (found := _SIZE.fullmatch(each))]
        equation = read_einsum(network, without_ellipsis, LIMITS)
        if other := other_reading(network, equation, LIMITS):  # the sizes may tell which is meant
            named = {index for index, _, _ in sized}
            readings = equation, without_ellipsis(other)
            equation = max(readings, key=lambda each: len(named.intersection(each.indices)))
        indices = dict.fromkeys(equation.indices, USUAL_SIZE)
        indices |= {i: min(max(int(size), 1), MOST_SIZE) for i, size, _ in sized if i in indices}
        legs = {i: int(angle) for i, _, angle in sized if angle and i in indices}
        placed = re.findall(
            r"(?:^|,) *([A-Z][0-9]?)(?: (-?[0-9]{1,4}) (-?[0-9]{1,4}))?(?=,|$)", cores
        )
        names = [name for name, _, _ in placed]
        if not len(set(names) - set(indices)) == len(names) == len(equation.inputs):
            return cls(equation.topology, tuple(equation.output), indices, {}, legs)
        places = {name: _on_canvas(int(x), int(y)) for name, x, y in placed if x}
        topology = replace(equation, given_names=names).topology
        is_placed = len(set(places.values())) == len(names)
        return cls(topology, tuple(equation.output), indices, places if is_placed else {}, legs)

    @property
    def link(self) -> dict[str, str]:
        sizes = (f"{i} {n} {self.legs.get(i, '')}".strip() for i, n in self.sizes.items())
        places = {name: f" {at.real:z.0f} {at.imag:z.0f}" for name, at in self.places.items()}
        cores = (name + places.get(name, "") for name in self.topology)
        return {"network": self.einsum, "sizes": ",".join(sizes), "cores": ",".join(cores)}

    @property
    def fingerprint(self) -> str:
        return repr(self)

    @property
    def equation(self) -> Equation:
        return Equation.of(self.topology.values(), self.physical, tuple(self.topology))

    @property
    def einsum(self) -> str:
        return str(self.equation) if self.topology else ""

    @property
    def summand_sizes(self) -> list[Mapping[str, int]]:
        """As of a `TensorNetwork`, so that both are drawn alike."""
        return [self.sizes]

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        return [tuple(self.sizes[index] for index in own) for own in self.topology.values()]

    def digits(self) -> list[Floats]:
        """Fill the cores with digits from 1 to 4, as floats so that no product overflows."""
        rng = np.random.default_rng(0)
        return [np.asarray(rng.integers(1, 5, shape), float) for shape in self.shapes]

    def retyped(self, einsum: str) -> "Drawing":
        """Take another einsum. Names and places stay if half of the cores do.

        Sizes stay only if all cores do, since a letter means something else in another network.
        """
        new, left, names = Drawing.from_link(einsum), dict(self.topology), {}
        if sorted(map(sorted, new.topology.values())) == sorted(map(sorted, left.values())):
            new = new.sized_like(self)
        for name, own in new.topology.items():  # each is the old core that shares most indices
            shares = {old: _share(own, its) for old, its in left.items() if old not in new.sizes}
            if shares and shares[old := max(shares, key=shares.__getitem__)] > 0.4:
                names[name] = old
                del left[old]
        if 2 * len(names) < max(len(new.topology), len(self.topology), 1) or not self.places:
            return replace(new, legs={})
        spare = iter(core_names(len(new.topology), {*names.values(), *new.sizes}))
        topology = {names.get(name) or next(spare): own for name, own in new.topology.items()}
        new = replace(
            new, topology=topology, places={name: self.places[name] for name in names.values()}
        )
        for name in (name for name in topology if name not in new.places):
            beside = [
                at for other, at in new.places.items() if {*topology[other]} & {*topology[name]}
            ]
            spot = (
                sum(beside) / len(beside) + PITCH * (1j if beside[1:] else 1.4)
                if beside
                else PITCH * 1j
            )
            new = replace(
                new, places={**new.places, name: new._free_near(_on_canvas(spot.real, spot.imag))}
            )
        return new._with(topology)

    def sized_like(self, other: "Drawing") -> "Drawing":
        """Take the other's sizes for the indices that both have."""
        return replace(self, sizes={i: other.sizes.get(i, size) for i, size in self.sizes.items()})

    def with_core(self, x: int | None = None, y: int | None = None) -> "Drawing":
        """Add a core with no index: there, or else beside the last."""
        if len(self.topology) >= LIMITS.cores:
            raise InputError(f"A drawing may have at most {LIMITS.cores} cores, to stay readable.")
        (name,) = core_names(1, {*self.topology, *self.sizes})
        last = [-PITCH, *self.places.values()][-1]
        place = self._free_near(last + PITCH if x is None or y is None else _on_canvas(x, y))
        return replace(
            self, topology=self.topology | {name: ()}, places={**self.places, name: place}
        )

    def moved(self, core: str, x: int, y: int) -> "Drawing":
        place = self._free_near(_on_canvas(x, y), self._core(core))
        return replace(self, places={**self.places, core: place})

    def with_leg(self, core: str, angle: int | None = None) -> "Drawing":
        index = self._new_index(_LEG_LETTERS)
        new = replace(self._with_index(index, core), physical=(*self.physical, index))
        return new if angle is None else new.turned(index, angle)

    def turned(self, index: str, angle: int) -> "Drawing":
        return replace(self, legs={**self.legs, self._index(index): angle % 360})

    def joined(self, core: str, other: str) -> "Drawing":
        """Join a core to another or to itself by a new bond, or to an index that is there."""
        if other in self.topology:
            return self._with_index(self._new_index(), core, other)
        is_leg = len(graph.cores_by_index(self.topology)[self._index(other)]) == 1
        new = self._with_index(other, core)
        return new.opened(other, is_open=False) if is_leg else new

    def opened(self, index: str, is_open: bool) -> "Drawing":
        """Put an index in the result, or sum over it."""
        others = tuple(each for each in self.physical if each != self._index(index))
        legs = {each: angle for each, angle in self.legs.items() if each != index}
        return replace(self, physical=others + ((index,) if is_open else ()), legs=legs)

    def resized(self, index: str, size: int) -> "Drawing":
        size = whole_number(f"The size of {index}", size, most=MOST_SIZE)
        return replace(self, sizes={**self.sizes, self._index(index): size})

    def without(self, name: str) -> "Drawing":
        """Remove an index, or a core with the bonds that would be left with one end."""
        left = {core: own for core, own in self.topology.items() if core != name}
        ends = graph.cores_by_index(left)
        loose = (i for i in self.topology.get(name, ()) if i not in self.physical)
        gone = {name, *(index for index in loose if len(ends.get(index, ())) < 2)}
        return self._with({c: tuple(i for i in own if i not in gone) for c, own in left.items()})

    def split(self, core: str, legs: Sequence[str], size: int) -> "Drawing":
        """Move some of a core's indices to a new core, which a new bond joins to it."""
        middle, ends = self.places[self._core(core)], graph.cores_by_index(self.topology)
        *_, (name, _) = (wider := self.with_core()).topology.items()
        bond = wider._new_index()
        kept = [index for index in self.topology[core] if index not in legs]
        # The new core goes to the side where its neighbours are, or else to the left.
        pulls = (
            (self.places[other] - middle) * (1 if index in legs else -1)
            for index in self.topology[core]
            for other in ends[index]
        )
        way = 1 if sum(pulls, 0j).real > 0 else -1
        places = {
            n: at + way * PITCH * (way * (at - middle).real > 0) for n, at in self.places.items()
        }
        pair = [(name, (*legs, bond)), (core, (bond, *kept))][::-way]  # in order from the left
        topology = dict(
            new for old in self.topology.items() for new in (pair if old[0] == core else [old])
        )
        directions = {i: angle for i, angle in self.legs.items() if i not in self.topology[core]}
        places[name] = middle + way * PITCH
        return Drawing(
            topology, self.physical, {**self.sizes, bond: size}, places, directions
        )._with(topology)

    def merged(self, step: Step, number: int) -> "Drawing":
        """Give the drawing after a step. The new core comes last, named after its parts if few."""
        names = [list(self.topology)[at] for at in step.pair]
        name = "".join(sorted("".join(names)))
        is_telling = len(names) == 2 and len(name) <= 3 and name.isalpha()
        name = name if is_telling else f"T{number}"
        while name in self.topology or name in self.sizes:
            name += "'"
        topology = dict(without(list(self.topology.items()), step.pair))
        middle = sum(self.places[each] for each in names) / len(names)
        places = {**self.places, name: self._free_near(middle, *names)}
        legs = {i: angle for i, angle in self.legs.items() if i not in step.output}
        return replace(self, places=places, legs=legs)._with(topology | {name: tuple(step.output)})

    def _with(self, topology: Topology) -> "Drawing":
        ends = graph.cores_by_index(topology)
        return Drawing(
            topology,
            tuple(index for index in self.physical if index in ends),
            {index: size for index, size in self.sizes.items() if index in ends},
            {name: self.places[name] for name in topology},
            {index: angle for index, angle in self.legs.items() if index in ends},
        )

    def _new_index(self, preferred: str = "") -> str:
        if len(self.sizes) >= LIMITS.indices:
            raise InputError(f"A drawing may have at most {LIMITS.indices} indices, as np.einsum.")
        return unused_index({*self.sizes, *self.topology}, preferred)

    def _with_index(self, index: str, *cores: str) -> "Drawing":
        topology = dict(self.topology)
        for core in map(self._core, cores):
            topology[core] += (index,)
            if len(topology[core]) > LIMITS.order:
                raise InputError(f"A core may have at most {LIMITS.order} indices.")
        return replace(self, topology=topology, sizes={index: USUAL_SIZE, **self.sizes})

    def _free_near(self, place: complex, *ignored: str) -> complex:
        """Find the nearest spot that leaves room for a wire to every other core."""
        others = [at for name, at in self.places.items() if name not in ignored]
        ways = (0, *(way * n for n in range(1, 30) for way in (1j, -1j, 1, -1)))
        spots = (place + way * PITCH / 5 for way in ways)
        return next((s for s in spots if all(abs(s - at) > PITCH / 2 for at in others)), place)

    def _core(self, name: str) -> str:
        return one_of("The core", name, self.topology)

    def _index(self, name: str) -> str:
        return one_of("The index", name, self.sizes)


def ignored_sizes(sizes: str, drawing: Drawing) -> list[str]:
    """List the parts of a link's sizes that its drawing does not have."""

    def is_used(part: str) -> bool:
        found = _SIZE.fullmatch(part)
        return found is not None and drawing.sizes.get(found[1]) == int(found[2])

    return [part.strip() for part in sizes.split(",") if part.strip() and not is_used(part)]


def without_ellipsis(read: Subscripts) -> Equation:
    """Give the equation with one index in place of any ellipsis."""
    spare = [unused_index(read.counts)] if ELLIPSIS in read.counts else []
    return read.expanded(spare, [len(spare)] * len(read.cores))


def _share(first: Sequence[str], second: Sequence[str]) -> float:
    return len({*first} & {*second}) / len({*first, *second}) if first or second else 1


def _on_canvas(x: float, y: float) -> complex:
    return complex(*(min(max(round(each), -_FARTHEST), _FARTHEST) for each in (x, y)))
