"""The front page's example, and what can be taken from it."""

import numpy as np

from tnviz.course.examples import FACES_ON_OFFER, face_group, face_parts
from tnviz.data.dataset import Dataset
from tnviz.exports.code import block, script
from tnviz.exports.common import BASES, individual_scale, stacking_code
from tnviz.exports.data import named_images
from tnviz.exports.takeaway import Takeaway
from tnviz.features.common_parts import RIDGE, Parts
from tnviz.figures.markup import Markup
from tnviz.figures.rank_story import rank_story
from tnviz.figures.sheets import Pictures, Tile
from tnviz.memo import memo

RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 14, 20)


@memo(entries=1)
def _fits(faces: Dataset) -> dict[int, Parts]:
    return {rank: face_parts(faces, rank) for rank in RANKS}


def _names(faces: Dataset) -> dict[int, str]:
    group = face_group(faces)
    return {position: faces.image_names[group[position]] for position in FACES_ON_OFFER}


@memo(entries=1)
def story(faces: Dataset) -> Markup:
    return rank_story(_fits(faces), _names(faces))


def of_story(faces: Dataset, rank: int, position: int) -> Takeaway:
    """The face at `position` in the group is on show, at that rank."""
    group, fits, names = face_group(faces), _fits(faces), _names(faces)
    terms = len(next(iter(fits.values())).bases)

    def on_show() -> Pictures:
        own = fits[rank].of(position)
        rest = Tile(
            own.individual[0], f"Individual\nerror {own.errors[0]:.3f}", individual_scale(own)
        )
        original = Tile(own.images[0], f"Original\n{names[position]}")
        return Pictures([[original, Tile(own.common[0], f"Common\nL = {rank}"), rest]])

    def face() -> Pictures:
        own = {rank: parts.of(position) for rank, parts in fits.items()}
        scale = individual_scale(*own.values())
        original = Tile(faces.images[group[position]], names[position])
        common = [Tile(parts.common[0], f"L = {rank}") for rank, parts in own.items()]
        rest = [Tile(p.individual[0], f"{p.errors[0]:.3f}", scale) for p in own.values()]
        return Pictures([[*common, original], rest], ["Common", "Individual"])

    def bases() -> Pictures:
        rows = [
            [Tile(p.bases[n], "" if n else f"L = {rank}", BASES) for rank, p in fits.items()]
            for n in range(terms)
        ]
        return Pictures(rows, [f"Basis {n + 1}" for n in range(terms)])

    loop = f"""
        for rank in {list(fits)}:
            fit = tnviz.ll1(x, {terms}, rank, **options)
            norms = np.linalg.norm([x - fit.to_tensor(), x], axis=(1, 2))
            errors = (norms[0] / norms[1])[{list(names)}]  # of the faces on offer
            print(f"L = {{rank}}:", *(f"{{error:.3f}}" for error in errors))
    """
    return Takeaway(
        {
            f"Face {names[position]} at L = {rank}": on_show,
            f"Face {names[position]} at every rank": face,
            "The bases at every rank": bases,
        },
        lambda: {
            "ranks": list(fits),
            "bases": np.stack([parts.bases for parts in fits.values()]),
            "weights": np.stack([parts.weights for parts in fits.values()]),
            **named_images(faces, group),
        },
        "The bases and weights at every rank",
        lambda: (
            {"image": name, "rank": rank, "error": parts.errors[position]}
            for rank, parts in fits.items()
            for position, name in names.items()
        ),
        script(stacking_code("tnviz.load_orl()", group, 0), block(loop)),
        {"data": faces.name, "method": "LL1", "terms": terms, "ridge": RIDGE, "seed": 0},
    )
