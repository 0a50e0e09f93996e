"""Algorithm 1 beside a loop over TensorLy. Run it with `make bench`."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from tables import print_table
from tensorly.decomposition import tucker
from timing import THREADS, race, ratio

import tnviz
from tnviz._support.types import Floats
from tnviz.data.eth80 import eth80_if_present
from tnviz.experiments.splits import Split
from tnviz.features.cores import expand, project, relative_error

NEEDS_ETH80 = "The rest needs ETH-80: download it in the app or set TNVIZ_ETH80."


def tensorly_bases(images: Floats, ranks: Sequence[int], **options: int) -> list[Floats]:
    """Run Algorithm 1, with a call of TensorLy's `tucker` for each image."""
    fits = [tucker(image, rank=list(ranks), **options) for image in images]
    bases = []
    for mode, rank in enumerate(ranks):
        weighted = [factors[mode] * np.linalg.norm(core) ** (1 / 3) for core, factors in fits]
        bases.append(np.linalg.svd(np.hstack(weighted), full_matrices=False)[0][:, :rank])
    return bases


def error_on(images: Floats, bases: Sequence[Floats]) -> float:
    return relative_error(images, expand(project(images, bases), bases))


def row(images: Floats, ranks: tuple[int, ...]) -> list[str]:
    rivals = (
        lambda: tnviz.SumOfNetworks(ranks).fit(images).bases_,
        partial(tensorly_bases, images, ranks, n_iter_max=0),
    )
    errors = " / ".join(f"{error_on(images, fit()):.4f}" for fit in rivals)
    times = (race(*rivals, threads=threads, turns=3) for threads in THREADS.values())
    return [f"{ranks} of {images.shape[1:]}", errors, *(ratio(*pair) for pair in times)]


def main() -> None:
    objects = eth80_if_present()
    if objects is None:
        raise SystemExit(NEEDS_ETH80)
    images = objects.images[Split(0.75).indices(objects)[0]]
    edges = tnviz.OrientedEdges().fit_transform(images)
    rows = [row(images, (3, 3, 3)), row(images, (6, 6, 3)), row(edges, (6, 6, 7))]
    header = ["Ranks", "Error, ours / peer's", *THREADS]
    print_table(f"Algorithm 1 on {len(images):,} images, beside HOSVD in a loop", header, rows)


if __name__ == "__main__":
    main()
