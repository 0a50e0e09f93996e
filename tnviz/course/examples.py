"""The real and the made-up data that several lessons share, with their fits."""

from dataclasses import dataclass

import numpy as np

import tnviz
from tnviz._support.types import Floats, Indices
from tnviz.course.materials import Materials, kept
from tnviz.data.sampling import one_per_class_groups
from tnviz.data.tensors import NamedTensor, stacked_images
from tnviz.decompositions.base.fit import Fit
from tnviz.decompositions.cpd import cpd
from tnviz.features.common_parts import CommonBases, Parts, common_bases, split_on_bases
from tnviz.plot.common_in_a_set import similarities
from tnviz.scripts.calls import Call, Step, Variable

TERMS = 3
FACES_ON_OFFER = (3, 9, 13, 27, 31)  # positions in the group
RECORDING_SHAPE = (6, 40, 5, 3)  # channels, times, trials, subjects


def face_group(materials: Materials) -> Indices:
    """Give one image of each person: the group that /common and /compare open on."""
    return one_per_class_groups(materials.orl().labels, seed=0)[0]


def face_images(materials: Materials) -> Floats:
    return materials.orl().images[face_group(materials)]


@kept
def face_tensor(materials: Materials) -> NamedTensor:
    return stacked_images(face_images(materials))


@kept
def face_bases(materials: Materials, rank: int) -> CommonBases:
    return common_bases(face_images(materials), "ll1", TERMS, rank, seed=0)


@kept
def face_parts(materials: Materials, rank: int) -> Parts:
    return split_on_bases(face_bases(materials, rank).bases_, face_images(materials))


def face_parts_step(materials: Materials, rank: int) -> Step:
    """Record the statements that give the same parts, as `faces`, `model` and `individual`."""
    group = Variable("group", face_group(materials))
    return Step(
        """
        model = tnviz.CommonIndividual("ll1", terms=$terms, rank=$rank)
        individual = model.fit_transform($faces).reshape($faces.shape)
        """,
        faces=Variable("faces", Call(tnviz.load_orl).attribute("images").item(group)),
        terms=TERMS,
        rank=rank,
    )


@kept
def face_cosines(materials: Materials, rank: int) -> tuple[float, float]:
    """Give the mean cosine between different people's images and parts, as /common does."""
    _, before, after = similarities(face_bases(materials, rank), materials.orl(), seed=0)
    return before.between, after.between


@dataclass(frozen=True, eq=False)
class RunningSum:
    """Each of the `terms` is fitted to what the earlier ones miss. `errors` are of their sums."""

    terms: list[Fit]
    errors: list[float]

    def of_slice(self, position: int) -> Floats:
        """Give one slice of each sum, as images, after that of no terms at all."""
        selection = slice(None), slice(None), slice(position, position + 1)
        parts = [term.part(selection) for term in self.terms]
        return np.cumsum([np.zeros_like(parts[0]), *parts], axis=0)


def running_sum(tensor: NamedTensor, count: int) -> RunningSum:
    rest = tensor.values
    terms = []
    errors = []
    for _ in range(count):
        term: Fit = cpd(rest, rank=1)
        rest = rest - term.to_tensor()
        terms.append(term)
        errors.append(float(np.linalg.norm(rest) / np.linalg.norm(tensor.values)))
    return RunningSum(terms, errors)


def recording() -> Floats:
    """Make up an experiment: one wave, whose strength varies by channel, trial and subject."""
    channels, times, trials, subjects = RECORDING_SHAPE
    rng = np.random.default_rng(0)
    time = np.linspace(0, 1, times)
    wave = np.sin(14 * time) * np.exp(-np.square(3.2 * (time - 0.45)))
    strengths = (
        np.cos(np.linspace(0, 3, channels)),
        rng.uniform(0.6, 1, trials),
        np.linspace(1, 0.5, subjects),
    )
    signal = np.einsum("t,c,r,s->ctrs", wave, *strengths)
    return signal + 0.08 * rng.standard_normal(RECORDING_SHAPE)
