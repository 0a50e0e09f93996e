"""The front page's example, and its downloads."""

from functools import partial

import numpy as np

from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.app.widgets.uploads.picture import OwnImage, parts_script
from tnviz.course.examples import FACES_ON_OFFER, TERMS, face_group, face_parts
from tnviz.course.front import RANKS, example, face_names
from tnviz.data.built_in import orl
from tnviz.decompositions.base.terms import RIDGE
from tnviz.features.common_parts import Parts, split_on_bases
from tnviz.scripts.lines import Script, assignment, call, lines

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


def with_picture(own: OwnImage, step: int) -> Downloads:
    """Add the visitor's picture, split at every rank. `step` is the position of the one on show."""

    def split(rank: int) -> Parts:
        return split_on_bases(face_parts(rank).bases, own.values[None])

    def arrays() -> Arrays:
        return {"weights": np.concatenate([split(rank).weights for rank in RANKS])}

    def rows() -> Rows:
        return ({"rank": rank, "error": split(rank).error} for rank in RANKS)

    return own.added_to(DOWNLOADS.with_more(parts_script(own, f"models[{step}]"), 1), arrays, rows)
