"""The downloads of the front page."""

import numpy as np

from tnviz.app.runtime.built_in import orl
from tnviz.app.runtime.shared_materials import MATERIALS
from tnviz.app.saving.downloads import Arrays, Downloads, Rows, image_labels
from tnviz.app.widgets.uploads.picture import OwnImage
from tnviz.course.examples import FACES_ON_OFFER, TERMS, face_group, face_parts
from tnviz.course.front import RANKS, face_names
from tnviz.decompositions.base.terms import RIDGE
from tnviz.features.common_parts import Parts, split_on_bases


def _arrays() -> Arrays:
    return {
        "ranks": RANKS,
        "bases": np.stack([face_parts(MATERIALS, rank).bases for rank in RANKS]),
        "weights": np.stack([face_parts(MATERIALS, rank).weights for rank in RANKS]),
        **image_labels(orl(), face_group(MATERIALS)),
    }


def _rows() -> Rows:
    for rank in RANKS:
        errors = face_parts(MATERIALS, rank).errors
        for position, name in zip(FACES_ON_OFFER, face_names(MATERIALS), strict=True):
            yield {"image": name, "rank": rank, "error": errors[position]}


DOWNLOADS = Downloads(
    _arrays,
    "The bases and weights at every rank",
    _rows,
    settings={"data": "ORL", "method": "LL1", "terms": TERMS, "ridge": RIDGE, "seed": 0},
)


def with_picture(own: OwnImage) -> Downloads:
    """Add the visitor's picture, split at every rank."""

    def split(rank: int) -> Parts:
        return split_on_bases(face_parts(MATERIALS, rank).bases, own.values[None])

    def arrays() -> Arrays:
        return {"weights": np.concatenate([split(rank).weights for rank in RANKS])}

    def rows() -> Rows:
        return ({"rank": rank, "error": split(rank).error} for rank in RANKS)

    return own.added_to(DOWNLOADS, arrays, rows)
