"""Descriptors: facts about each position along a mode, such as a sample's class or subject."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from tnviz._support.fingerprints import contents
from tnviz._support.types import Indices
from tnviz.data.labels import Labels, label_texts, plain_labels

CATEGORIES_ATTRIBUTE = "categories"


@dataclass(frozen=True, eq=False)
class Categories:
    """The positions along a mode, sorted into categories. `Mode.categories` gives it.

    Attributes
    ----------
    codes : array of int
        Each position's category, as an index into `names`.
    names : tuple of str
        The names of the categories, in their order.

    Examples
    --------
    >>> trials = tnviz.Samples(tnviz.load_bundled("signals")).mode
    >>> subjects = trials.categories("subject")
    >>> subjects.names[:3], subjects.codes.shape
    (('s01', 's02', 's03'), (240,))
    """

    codes: Indices
    names: tuple[str, ...]

    @classmethod
    def of(cls, values: Labels) -> "Categories":
        """Make a category of each distinct value, in sorted order."""
        distinct, codes = np.unique(values, return_inverse=True)
        return cls(codes, tuple(label_texts(distinct)))

    @property
    def fingerprint(self) -> Hashable:
        return contents((self.codes, self.names))

    def __getitem__(self, positions: Indices) -> "Categories":
        return Categories(self.codes[positions], self.names)

    def without_unused(self) -> "Categories":
        """Drop the categories that no position has."""
        used, codes = np.unique(self.codes, return_inverse=True)
        return Categories(codes, tuple(self.names[code] for code in used))


class Descriptors(Mapping[str, Labels]):
    """A mode's descriptors by name. One that is stored as `Categories` reads as their names."""

    def __init__(self, stored: Mapping[str, Labels | Categories]) -> None:
        self._stored: dict[str, Labels | Categories] = dict(
            stored._stored if isinstance(stored, Descriptors) else stored
        )

    @classmethod
    def from_coordinates(cls, coordinates: Mapping[Any, Any]) -> "Descriptors":
        """Read the coordinates along one dimension of an `xarray.DataArray`."""
        return cls({str(name): _from_coordinate(values) for name, values in coordinates.items()})

    def __getitem__(self, name: str) -> Labels:
        stored = self._stored[name]
        if isinstance(stored, Categories):
            return np.array(stored.names)[stored.codes]
        return stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)

    def __repr__(self) -> str:
        return repr(dict(self))

    @property
    def fingerprint(self) -> Hashable:
        return contents(self._stored)

    @property
    def stored_arrays(self) -> list[Labels]:
        """The arrays that hold the descriptors, without copying."""
        return [
            stored.codes if isinstance(stored, Categories) else stored
            for stored in self._stored.values()
        ]

    def categories(self, name: str) -> Categories:
        """Give a descriptor as categories. Unless they have their own order, they are sorted."""
        stored = self._stored[name]
        return stored if isinstance(stored, Categories) else Categories.of(stored)

    def take(self, positions: Indices) -> "Descriptors":
        return Descriptors({name: stored[positions] for name, stored in self._stored.items()})

    def coordinates(self, dimension: str) -> dict[str, Any]:
        """Give the descriptors as coordinates along a dimension of an `xarray.DataArray`."""
        coordinates = {}
        for name, stored in self._stored.items():
            attributes = {}
            if isinstance(stored, Categories):
                attributes[CATEGORIES_ATTRIBUTE] = list(stored.names)
            coordinates[name] = (dimension, self[name], attributes)
        return coordinates


def _from_coordinate(coordinate: Any) -> Labels | Categories:
    """Read a coordinate, as categories if its attributes list all of its values."""
    values = plain_labels(coordinate)
    if CATEGORIES_ATTRIBUTE not in coordinate.attrs:
        return values
    names = tuple(map(str, np.ravel(coordinate.attrs[CATEGORIES_ATTRIBUTE])))
    code_of = {name: code for code, name in enumerate(names)}
    if not code_of.keys() >= set(values.tolist()):
        return values
    return Categories(np.array([code_of[value] for value in values.tolist()], int), names)
