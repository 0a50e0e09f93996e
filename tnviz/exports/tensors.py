"""The code that makes each tensor of /compare, as `x`."""

from collections.abc import Sequence

from tnviz.exports.code import assignment

BUNDLED = {
    "photo": 'photo = sklearn.datasets.load_sample_image("china.jpg")[:424] / 255\n'
    "x = photo.reshape(106, 4, 160, 4, 3).mean(axis=(1, 3))  # a quarter of the size",
    "kinetic": "kinetic = tensorly.datasets.load_kinetic()\n"
    "x = np.where(kinetic.missing_values_position, np.nan, kinetic.tensor)",
    "il2": "x = tensorly.datasets.load_IL2data().tensor",
    "pines": "x = tensorly.datasets.load_indian_pines().tensor",
}


def planting(rank: int, noise: float, seed: int) -> str:
    return f"x = tnviz.planted_tensor(rank={rank}, noise={noise}, seed={seed})"


def stacking(loading: str, members: Sequence[int] | None, shape: tuple[int, ...]) -> str:
    """Without `members`, it takes every image."""
    choosing = [] if members is None else [assignment("chosen", members)]
    images = "data.images" if members is None else "data.images[chosen]"
    moving = f"x = np.moveaxis({images}, 0, -1).reshape{shape}  # images last"
    return "\n".join([f"data = {loading}", *choosing, moving])
