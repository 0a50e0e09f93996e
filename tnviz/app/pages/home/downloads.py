"""The front page's example, and its downloads."""

from functools import partial

import numpy as np

from tnviz.app.downloads import Downloads, image_labels
from tnviz.course.examples import FACES_ON_OFFER, TERMS, face_group, face_parts
from tnviz.course.front import RANKS, example, face_names
from tnviz.data.built_in import orl
from tnviz.decompositions.terms import RIDGE
from tnviz.scripts import Script, assignment, call, lines

EXAMPLE = partial(example)


def _script() -> Script:
    fitting = f"""
        models = [
            tnviz.CommonIndividual("ll1", terms={TERMS}, rank=rank).fit(faces)
            for rank in {RANKS}
        ]
    """
    making = lines(assignment("group", face_group()), "faces = tnviz.load_orl().images[group]")
    figure = call(
        "tnviz.plot.parts_by_rank", "models", "faces", shown=FACES_ON_OFFER, names=face_names()
    )
    return Script([making, fitting], [figure])


DOWNLOADS = Downloads(
    lambda: {
        "ranks": RANKS,
        "bases": np.stack([face_parts(rank).bases for rank in RANKS]),
        "weights": np.stack([face_parts(rank).weights for rank in RANKS]),
        **image_labels(orl(), face_group()),
    },
    "The bases and weights at every rank",
    lambda: (
        {"image": name, "rank": rank, "error": face_parts(rank).errors[position]}
        for rank in RANKS
        for position, name in zip(FACES_ON_OFFER, face_names(), strict=True)
    ),
    _script,
    {"data": "ORL", "method": "LL1", "terms": TERMS, "ridge": RIDGE, "seed": 0},
)
