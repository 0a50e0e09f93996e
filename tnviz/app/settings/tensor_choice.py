"""The choice of the tensor that each image becomes, which /fusion and /classify share."""

from tnviz.app.settings.kinds import Switch
from tnviz.features.ranks import TUCKER_RANKS
from tnviz.features.tensors import PIXELS, TENSORS

CHANNELS = Switch(
    "channels",
    "Tensor",
    "Pixels: height × width × colour, as in the papers. Edges: coarse height × coarse width × "
    "direction of the image's edges. Both: the edges, and the colours on the same coarse grid.",
    options=TENSORS,
    default=PIXELS,
    clears=[rank.name for rank in TUCKER_RANKS],
)
