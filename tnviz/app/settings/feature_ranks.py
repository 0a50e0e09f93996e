"""Sliders for the ranks that `features.ranks` declares."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz.app.settings.kinds import Slider
from tnviz.app.widgets.display import escaped
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.features.ranks import Rank, mode_ranks
from tnviz.features.tensors import MEASURED, PIXELS, suited_rank, tensor_shape
from tnviz.io.limits import MAX_ORDER

MODE_RANKS = mode_ranks(MAX_ORDER - 1)


def rank_setting(rank: Rank) -> Slider:
    """Declare the setting of a rank. The samples give its maximum."""
    return Slider(rank.name, rank.label, rank.meaning, default=rank.default)


def rank_sliders(ranks: Sequence[Rank], samples: Samples, tensor: str = PIXELS) -> tuple[int, ...]:
    """Show a slider for each rank, as far as the samples allow as that tensor."""
    if not isinstance(samples, Dataset):
        tensor = MEASURED
    shape = tensor_shape(samples, tensor)
    values = []
    for rank in ranks:
        slider = rank_setting(suited_rank(rank, samples, tensor))
        if tensor == MEASURED and rank.mode is not None:  # which is worded with a user's text
            slider = replace(slider, label=escaped(slider.label), help=escaped(slider.help))
        values.append(replace(slider, maximum=rank.limit(shape)).show())
    return tuple(values)
