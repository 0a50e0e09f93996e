"""Sliders for the ranks that `features.ranks` declares."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz.app.settings.kinds import Slider
from tnviz.features.ranks import Rank


def rank_setting(rank: Rank) -> Slider:
    """Declare the setting of a rank. The images give its maximum."""
    return Slider(rank.name, rank.label, rank.meaning, default=rank.default)


def rank_sliders(
    ranks: Sequence[Rank], image_shape: Sequence[int], tensor: str = "pixels"
) -> tuple[int, ...]:
    """Show a slider for each rank, as far as images of this shape allow."""
    suited = [rank.on(tensor) for rank in ranks]
    return tuple(
        replace(rank_setting(rank), maximum=rank.limit(image_shape)).show() for rank in suited
    )
