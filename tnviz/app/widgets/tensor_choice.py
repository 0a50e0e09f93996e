"""The choice of the tensor that each image becomes, which /fusion and /classify share."""

from tnviz.app.widgets import controls
from tnviz.features.tensors import PIXELS, TENSORS


def choose_tensor() -> str:
    meaning = (
        "Pixels: height × width × colour, as in the papers. Edges: a coarse grid whose third mode "
        "is the direction of an edge. Both: those edges, and the coarse colours."
    )
    return controls.switch(
        "channels", "Tensor", TENSORS, PIXELS, meaning, clears=("r1", "r2", "r3")
    )
