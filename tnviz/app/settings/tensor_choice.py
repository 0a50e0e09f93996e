"""The choice of the tensor that each image becomes, which /fusion and /classify share."""

from tnviz.app.settings.kinds import Switch
from tnviz.features.ranks import TUCKER_RANKS
from tnviz.features.tensors import PIXELS, TENSORS

CHANNELS = Switch(
    "channels",
    "Tensor",
    "Pixels: height × width × colour, as in the papers. Edges: a coarse grid whose third mode "
    "is the direction of an edge. Both: those edges, and the coarse colours.",
    options=TENSORS,
    default=PIXELS,
    clears=[rank.name for rank in TUCKER_RANKS],
)
