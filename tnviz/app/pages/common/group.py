"""The group of samples that /common decomposes, and its fits."""

from typing import NamedTuple

from tnviz.app.runtime.cache import cached
from tnviz.data.samples import Samples
from tnviz.features.common_parts import METHODS, CommonBases, Parts, common_bases, split_on_bases


class Group(NamedTuple):
    """Samples with the settings to fit them by. `members` are their positions in the set."""

    dataset: Samples
    members: list[int]
    terms: int
    rank: int
    seed: int

    def model(self, method: str) -> CommonBases:
        return self._fit(method)[0]

    def parts(self, method: str) -> Parts:
        return self._fit(method)[1]

    def _fit(self, method: str) -> tuple[CommonBases, Parts]:
        # A method that ignores the rank keeps its cached fit when the rank changes.
        return _fitted(self if METHODS[method].has_rank else self._replace(rank=1), method)


@cached
def _fitted(group: Group, method: str) -> tuple[CommonBases, Parts]:
    members = group.dataset.take(group.members)
    model = common_bases(members, method, group.terms, group.rank, group.seed)
    return model, split_on_bases(model.bases_, members.values)
