"""The front page's example, as recorded calls."""

from typing import NamedTuple

import tnviz
from tnviz import plot
from tnviz.app.runtime.built_in import orl
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.course.examples import FACES_ON_OFFER, TERMS, face_bases, face_group
from tnviz.course.front import RANKS, face_names
from tnviz.data.dataset import Dataset
from tnviz.features.common_parts import CommonBases
from tnviz.plot.spec.kinds import Animation
from tnviz.scripts.calls import Call, Code, Variable

_FITTING = """
    [
        tnviz.CommonIndividual("ll1", terms=$terms, rank=rank).fit($faces)
        for rank in $ranks
    ]
"""


class Example(NamedTuple):
    """The faces, a model of some of them at each of `RANKS`, and the figure of those."""

    data: Variable[Dataset]
    models: Variable[list[CommonBases]]
    figure: Call[Animation]


def example() -> Example:
    data = Variable("data", Call(tnviz.load_orl), value=orl())
    group = Variable("group", face_group(MATERIALS))
    faces = Variable("faces", data.attribute("images").item(group))
    fitting = Code(_FITTING, terms=TERMS, faces=faces, ranks=RANKS)
    models = Variable("models", fitting, value=[face_bases(MATERIALS, rank) for rank in RANKS])
    figure = Call(
        plot.parts_by_rank, models, faces, shown=FACES_ON_OFFER, names=face_names(MATERIALS)
    )
    return Example(data, models, figure)
