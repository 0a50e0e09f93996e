"""The real and the made-up data that several lessons share, with their fits."""

from dataclasses import dataclass

import numpy as np

from tnviz._support.cache import cached
from tnviz._support.types import Floats, Indices
from tnviz.data.built_in import orl
from tnviz.data.sampling import one_per_class_groups
from tnviz.data.tensors import NamedTensor, stacked_images
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.cpd import cpd
from tnviz.features.common_parts import CommonBases, Parts, common_bases, split_on_bases
from tnviz.plot.common_parts import similarities
from tnviz.scripts.lines import assignment, lines

TERMS = 3
FACES_ON_OFFER = (3, 9, 13, 27, 31)  # positions in the group
RECORDING_SHAPE = (6, 40, 5, 3)  # channels, times, trials, subjects


def face_group() -> Indices:
    """Give one image of each person: the group that /common and /compare open on."""
    return one_per_class_groups(orl().labels, seed=0)[0]


@cached
def face_tensor() -> NamedTensor:
    return stacked_images(orl().images[face_group()])


@cached
def face_bases(rank: int) -> CommonBases:
    return common_bases(orl().images[face_group()], "ll1", TERMS, rank, seed=0)


@cached
def face_parts(rank: int) -> Parts:
    return split_on_bases(face_bases(rank).bases_, orl().images[face_group()])


def face_parts_code(rank: int) -> str:
    """Write the code that gives the same parts, as `faces`, `model` and `individual`."""
    fitting = f"""
        faces = tnviz.load_orl().images[group]
        model = tnviz.CommonIndividual("ll1", terms={TERMS}, rank={rank})
        individual = model.fit_transform(faces).reshape(faces.shape)
    """
    return lines(assignment("group", face_group()), fitting)


@cached
def face_cosines(rank: int) -> tuple[float, float]:
    """Give the mean cosine between different people's images and parts, as /common does."""
    _, before, after = similarities(face_bases(rank), orl(), seed=0)
    return before.between, after.between


@dataclass(frozen=True, eq=False)
class RunningSum:
    """Each of the `terms` is fitted to what the earlier ones miss. `errors` are of their sums."""

    terms: list[Fit]
    errors: list[float]

    def of_slice(self, position: int) -> Floats:
        """One slice of each sum, as images, after that of no terms at all."""
        selection = slice(None), slice(None), slice(position, position + 1)
        parts = [term.part(selection) for term in self.terms]
        return np.cumsum([np.zeros_like(parts[0]), *parts], axis=0)


@cached
def running_sum(tensor: NamedTensor, count: int) -> RunningSum:
    rest, terms, errors = tensor.values, [], []
    for _ in range(count):
        term: Fit = cpd(rest, rank=1)
        rest = rest - term.to_tensor()
        terms.append(term)
        errors.append(float(np.linalg.norm(rest) / np.linalg.norm(tensor.values)))
    return RunningSum(terms, errors)


def recording() -> Floats:
    """A made-up experiment: one wave, whose strength varies by channel, trial and subject."""
    channels, times, trials, subjects = RECORDING_SHAPE
    rng, time = np.random.default_rng(0), np.linspace(0, 1, times)
    wave = np.sin(14 * time) * np.exp(-np.square(3.2 * (time - 0.45)))
    strengths = (
        np.cos(np.linspace(0, 3, channels)),
        rng.uniform(0.6, 1, trials),
        np.linspace(1, 0.5, subjects),
    )
    signal = np.einsum("t,c,r,s->ctrs", wave, *strengths)
    return signal + 0.08 * rng.standard_normal(RECORDING_SHAPE)
