"""How time and peak memory grow with ten times the images. Run it with `make bench`."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from fusion import NEEDS_ETH80
from tables import print_table
from timing import THREADS, race

import tnviz
from tnviz._support.types import Floats
from tnviz.data.eth80 import eth80_if_present

# The first run on large data can spend seconds on getting memory from the system.
ENOUGH_SECONDS = 10
ON_FACES: dict[str, Callable[[Floats], object]] = {
    "CPD, rank 10": partial(tnviz.cpd, rank=10),
    "CPD, rank 40": partial(tnviz.cpd, rank=40),
    "LL1 (3, 20)": partial(tnviz.ll1, terms=3, rank=20),
    "Tucker (20, 20, 20)": partial(tnviz.tucker, ranks=(20, 20, 20)),
    "Tensor train (20, 20)": partial(tnviz.tensor_train, ranks=(20, 20)),
}


def peak_bytes(work: Callable[[], object]) -> int:
    """Give the peak size of the arrays that it allocates. LAPACK's own workspace is not seen."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def more_faces(faces: Floats) -> Floats:
    """Give ten times as many: each at five shifts, and mirrored."""
    shifted = [np.roll(faces, shift, (0, 1)) for shift in range(-2, 3)]
    return np.concatenate([*shifted, *(stack[:, ::-1] for stack in shifted)], axis=-1)


def with_holes(x: Floats) -> Floats:
    return np.where(np.random.default_rng(0).random(x.shape) < 0.1, np.nan, x)


def row(
    name: str, fit: Callable[[Floats], object], few: Floats, many: Floats, turns: int = 3
) -> list[str]:
    sizes = [partial(fit, np.ascontiguousarray(x)) for x in (few, many)]
    times = [
        race(*sizes, threads=threads, turns=turns, enough_seconds=ENOUGH_SECONDS)
        for threads in THREADS.values()
    ]
    return [name, *(f"{large / small:.1f}×" for small, large in (*times, map(peak_bytes, sizes)))]


def main() -> None:
    faces = np.moveaxis(tnviz.load_orl().images[..., 0], 0, -1)
    objects = eth80_if_present()
    rows = [
        row(f"{name}, 40 to 400 faces", fit, faces[..., ::10], faces)
        for name, fit in ON_FACES.items()
    ]
    many = more_faces(faces)
    holed = with_holes(faces)
    for name, fit in ON_FACES.items():
        rows.append(row(f"{name}, 400 to 4,000 faces", fit, faces, many))
        rows.append(row(f"{name}, 40 to 400 faces, a tenth missing", fit, holed[..., ::10], holed))
    if objects is not None:
        images = objects.images
        fit = tnviz.SumOfNetworks().fit
        rows.append(row("Algorithm 1, 328 to 3,280 objects", fit, images[::10], images))
    header = ["Work", *(f"Time, {name}" for name in THREADS), "Peak memory"]
    print_table("At ten times the images", header, rows)
    if objects is None:
        raise SystemExit(NEEDS_ETH80)


if __name__ == "__main__":
    main()
