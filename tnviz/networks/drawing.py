"""A graph as someone drew it, and the edits that change it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import one_of, whole_number
from tnviz.networks.equations import Limits
from tnviz.networks.graph import Axes, Graph, Shape, Sizes, core_names, unused_index
from tnviz.networks.plans import Step, without

LIMITS = Limits(characters=8000, cores=25, order=12, physical=52, bonds=52)
MAX_SIZE = 10**9
USUAL_SIZE = 3
PITCH = 100  # pixels: a usual bond's length
_MAX_COORDINATE = 4000  # pixels: the canvas's reach
_LEG_LETTERS = "ijklmnpqstuvwxyz"
_MIN_OVERLAP = 0.4  # of the indices of two cores that count as the same


@dataclass(frozen=True)
class Drawing:
    """Any graph, with sizes and positions.

    Attributes:
        places: each core's centre in pixels, whose imaginary part runs down. Empty until laid out.
        legs: the direction of some open legs, in degrees clockwise from the right.
    """

    graph: Graph = field(default_factory=lambda: Graph((), ()))
    sizes: Sizes = field(default_factory=dict)
    places: Mapping[str, complex] = field(default_factory=dict)
    legs: Mapping[str, int] = field(default_factory=dict)

    @property
    def fingerprint(self) -> str:
        return repr(self)

    @property
    def is_empty(self) -> bool:
        return not self.graph.names

    @property
    def einsum(self) -> str:
        return "" if self.is_empty else str(self.graph)

    @property
    def summand_sizes(self) -> list[Sizes]:
        """As of a `TensorNetwork`, so that both are drawn alike."""
        return [self.sizes]

    @property
    def shapes(self) -> list[Shape]:
        return list(self.graph.shapes(self.sizes).values())

    @property
    def parts(self) -> list[str]:
        """Its cores and then its indices."""
        return [*self.graph.names, *self.sizes]

    def digits(self) -> list[Floats]:
        """Fill the cores with digits from 1 to 4, as floats so that no product overflows."""
        rng = np.random.default_rng(0)
        return [np.asarray(rng.integers(1, 5, shape), float) for shape in self.shapes]

    def retyped(self, new: "Drawing") -> "Drawing":
        """Give a drawing that was typed over this one. Names and places stay if half the cores do.

        Sizes stay only if all cores do, since a letter means something else in another network.
        """
        if sorted(map(sorted, new.graph.inputs)) == sorted(map(sorted, self.graph.inputs)):
            new = new.sized_like(self)
        old_names = self._counterparts(new)
        count = max(len(new.graph.names), len(self.graph.names), 1)
        if 2 * len(old_names) < count or not self.places:
            return replace(new, legs={})
        spare = iter(core_names(count, {*old_names.values(), *new.sizes}))
        graph = new.graph.with_names(old_names.get(name) or next(spare) for name in new.graph.names)
        places = {name: self.places[name] for name in old_names.values()}
        new = replace(new, graph=graph, places=places)
        for name in graph.names:
            if name not in new.places:
                new = new._with_place(name, new._beside_neighbours(name))
        return new._with_cores(graph.cores)

    def sized_like(self, other: "Drawing") -> "Drawing":
        """Take the other's sizes for the indices that both have."""
        sizes = {index: other.sizes.get(index, size) for index, size in self.sizes.items()}
        return replace(self, sizes=sizes)

    def with_sizes(self, sizes: Sizes) -> "Drawing":
        return replace(self, sizes={**self.sizes, **sizes})

    def with_core(self, x: int | None = None, y: int | None = None) -> "Drawing":
        """Add a core with no index: there, or else beside the last."""
        if len(self.graph.names) >= LIMITS.cores:
            raise InputError(f"A drawing may have at most {LIMITS.cores} cores, to stay readable.")
        (name,) = core_names(1, self.parts)
        if x is None or y is None:
            place = [-PITCH, *self.places.values()][-1] + PITCH
        else:
            place = on_canvas(x, y)
        graph = self.graph.with_cores({**self.graph.cores, name: ()})
        return replace(self, graph=graph)._with_place(name, place)

    def moved(self, core: str, x: int, y: int) -> "Drawing":
        return self._with_place(self._core(core), on_canvas(x, y))

    def with_leg(self, core: str, angle: int | None = None) -> "Drawing":
        index = self._new_index(_LEG_LETTERS)
        new = self._with_index(index, core).opened(index, is_open=True)
        return new if angle is None else new.turned(index, angle)

    def turned(self, index: str, angle: int) -> "Drawing":
        return replace(self, legs={**self.legs, self._index(index): angle % 360})

    def joined(self, core: str, other: str) -> "Drawing":
        """Join a core to another or to itself by a new bond, or to an index that is there."""
        if other in self.graph.cores:
            return self._with_index(self._new_index(), core, other)
        is_leg = len(self.graph.cores_by_index[self._index(other)]) == 1
        new = self._with_index(other, core)
        return new.opened(other, is_open=False) if is_leg else new

    def opened(self, index: str, is_open: bool) -> "Drawing":
        """Put an index in the result, or sum over it."""
        self._index(index)
        output = [other for other in self.graph.output if other != index]
        if is_open:
            output.append(index)
        legs = {other: angle for other, angle in self.legs.items() if other != index}
        return replace(self, graph=Graph.of(self.graph.cores, output), legs=legs)

    def resized(self, index: str, size: int) -> "Drawing":
        size = whole_number(f"The size of {index}", size, maximum=MAX_SIZE)
        return self.with_sizes({self._index(index): size})

    def without(self, name: str) -> "Drawing":
        """Remove an index, or a core with the bonds that would be left with one end."""
        rest = self.graph.without_core(name)
        gone = {name}
        for index in self.graph.cores.get(name, ()):
            if index in self.graph.bonds and len(rest.cores_by_index.get(index, ())) < 2:
                gone.add(index)
        cores = {
            core: tuple(index for index in axes if index not in gone)
            for core, axes in rest.cores.items()
        }
        return self._with_cores(cores)

    def split(self, core: str, legs: Sequence[str], size: int) -> "Drawing":
        """Move some of a core's indices to a new core, which a new bond joins to it."""
        axes = self.graph.cores[self._core(core)]
        wider = self.with_core()
        new_core = wider.graph.names[-1]
        bond = wider._new_index()
        side = self._side_for(core, legs)

        staying = [index for index in axes if index not in legs]
        pair = [(new_core, (*legs, bond)), (core, (bond, *staying))]
        if side > 0:  # the einsum lists the two from the left
            pair.reverse()
        cores = list(self.graph.cores.items())
        position = self.graph.names.index(core)
        cores[position : position + 1] = pair

        middle = self.places[core]
        places = {new_core: middle + side * PITCH}
        for name, place in self.places.items():
            is_in_the_way = side * (place - middle).real > 0
            places[name] = place + side * PITCH if is_in_the_way else place
        directions = {index: angle for index, angle in self.legs.items() if index not in axes}
        moved = replace(self, places=places, legs=directions)
        return moved.with_sizes({bond: size})._with_cores(dict(cores))

    def merged(self, step: Step, number: int) -> "Drawing":
        """Give the drawing after a step. The new core comes last, named after its parts if few."""
        names = [self.graph.names[position] for position in step.pair]
        name = "".join(sorted("".join(names)))
        is_telling = len(names) == 2 and len(name) <= 3 and name.isalpha()
        if not is_telling:
            name = f"T{number}"
        while name in self.parts:
            name += "'"
        cores = dict(without(list(self.graph.cores.items()), step.pair))
        middle = sum(self.places[part] for part in names) / len(names)
        places = {**self.places, name: self._free_near(middle, *names)}
        legs = {index: angle for index, angle in self.legs.items() if index not in step.output}
        return replace(self, places=places, legs=legs)._with_cores(cores | {name: step.output})

    def stages(self, steps: Sequence[Step]) -> list["Drawing"]:
        """List the drawing before any step of a contraction, and after each."""
        stages = [self]
        for number, step in enumerate(steps, 1):
            stages.append(stages[-1].merged(step, number))
        return stages

    def _counterparts(self, new: "Drawing") -> dict[str, str]:
        """Match each of the new cores with the one of ours that shares most of its indices."""
        unmatched = {name: axes for name, axes in self.graph.cores.items() if name not in new.sizes}
        matches = {}
        for name, axes in new.graph.cores.items():
            overlaps = {old: _overlap(axes, old_axes) for old, old_axes in unmatched.items()}
            if max(overlaps.values(), default=0) > _MIN_OVERLAP:
                matches[name] = max(overlaps, key=overlaps.__getitem__)
                del unmatched[matches[name]]
        return matches

    def _beside_neighbours(self, core: str) -> complex:
        """Choose a place to the right of a core's one placed neighbour, or below all of them."""
        axes = set(self.graph.cores[core])
        neighbours = [
            place for name, place in self.places.items() if axes & set(self.graph.cores[name])
        ]
        if len(neighbours) == 1:
            place = neighbours[0] + 1.4 * PITCH
        else:
            place = sum(neighbours) / max(len(neighbours), 1) + 1j * PITCH
        return on_canvas(place.real, place.imag)

    def _side_for(self, core: str, legs: Sequence[str]) -> int:
        """Give 1 if the neighbours along these legs lie to the right of the others, and else -1."""
        pull = 0.0
        for index in self.graph.cores[core]:
            for other in self.graph.cores_by_index[index]:
                offset = (self.places[other] - self.places[core]).real
                pull += offset if index in legs else -offset
        return 1 if pull > 0 else -1

    def _with_cores(self, cores: Mapping[str, Axes]) -> "Drawing":
        """Take other cores, and forget all that they do not have."""
        graph = self.graph.with_cores(cores)
        return Drawing(
            graph,
            {index: size for index, size in self.sizes.items() if index in graph.indices},
            {name: self.places[name] for name in graph.names},
            {index: angle for index, angle in self.legs.items() if index in graph.indices},
        )

    def _with_place(self, core: str, place: complex) -> "Drawing":
        return replace(self, places={**self.places, core: self._free_near(place, core)})

    def _new_index(self, preferred: str = "") -> str:
        if len(self.sizes) >= LIMITS.indices:
            raise InputError(
                f"A drawing may have at most {LIMITS.indices} indices, the limit of np.einsum."
            )
        return unused_index(self.parts, preferred)

    def _with_index(self, index: str, *names: str) -> "Drawing":
        cores = dict(self.graph.cores)
        for name in names:
            cores[self._core(name)] += (index,)
            if len(cores[name]) > LIMITS.order:
                raise InputError(f"A core may have at most {LIMITS.order} indices.")
        sizes = {index: USUAL_SIZE, **self.sizes}
        return replace(self, graph=self.graph.with_cores(cores), sizes=sizes)

    def _free_near(self, place: complex, *ignored: str) -> complex:
        """Find the nearest spot that leaves room for a wire to every other core."""
        others = [other for name, other in self.places.items() if name not in ignored]
        for steps in range(30):
            for direction in (1j, -1j, 1, -1):
                spot = place + direction * steps * PITCH / 5
                if all(abs(spot - other) > PITCH / 2 for other in others):
                    return spot
        return place

    def _core(self, name: str) -> str:
        return one_of("The core", name, self.graph.cores)

    def _index(self, name: str) -> str:
        return one_of("The index", name, self.sizes)


def on_canvas(x: float, y: float) -> complex:
    """Give the whole pixel within the canvas that is nearest to a point."""
    real, imaginary = (
        min(max(round(value), -_MAX_COORDINATE), _MAX_COORDINATE) for value in (x, y)
    )
    return complex(real, imaginary)


def _overlap(first: Axes, second: Axes) -> float:
    """Give the share of two cores' indices that both have."""
    either = {*first, *second}
    return len({*first} & {*second}) / len(either) if either else 1
