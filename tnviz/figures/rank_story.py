"""The front page's example: every frame of a few faces splitting as the LL1 rank rises.

`ui/components/scrubber.js` shows the elements whose `data-step` and `data-item` are current.
"""

from collections.abc import Mapping

from tnviz.features.common_parts import Parts
from tnviz.figures.boards import equation, frame_slider, img, panel, signed_legend, thumbnails
from tnviz.figures.images import shared_limit, signed
from tnviz.figures.markup import Markup, div
from tnviz.figures.parts import original_tile, split_tiles

_WIDTH = 230


def rank_story(fits: Mapping[int, Parts], shown: Mapping[int, str]) -> Markup:
    """`fits` has the group's parts at each rank; `shown` names the images on offer, by position."""
    first = next(iter(fits.values()))
    limit = shared_limit(*(parts.of(list(shown)).individual for parts in fits.values()))
    originals = (
        div("frame", original_tile(first, position, name, _WIDTH), data_item=position)
        for position, name in shown.items()
    )
    splits = (
        div(
            "frame",
            equation(*split_tiles(parts, position, limit, _WIDTH)),
            data_item=position,
            data_step=rank,
        )
        for rank, parts in fits.items()
        for position in shown
    )
    faces = thumbnails(first.images[list(shown)], list(shown), list(shown.values()), 62)
    return div(
        "panels story",
        div(
            "panel",
            equation(*originals, "=", *splits),
            div("right", signed_legend(limit)),
        ),
        div(
            "stack",
            frame_slider("Drag the rank of each basis: ", {rank: f"L = {rank}" for rank in fits}),
            panel(
                f"The {len(first.bases)} bases that all {len(first.images)} faces share",
                *(_bases(rank, parts) for rank, parts in fits.items()),
            ),
            panel("Pick a face", faces),
        ),
    )


def _bases(rank: int, parts: Parts) -> Markup:
    pictures = (
        img(signed(basis, 1), 108, f"Shared basis {number}, an image of rank {rank}")
        for number, basis in enumerate(parts.bases, start=1)
    )
    return div("bases", *pictures, data_step=rank)
