"""How time and peak memory grow with ten times the images. Run it with `make bench`."""

import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from fusion import NEEDS_ETH80
from tables import print_table
from timing import THREADS, race

import tnviz
from tnviz.checks import Floats
from tnviz.data.eth80 import eth80_if_present

ON_FACES: dict[str, Callable[[Floats], object]] = {
    "CPD, rank 10": partial(tnviz.cpd, rank=10),
    "CPD, rank 40": partial(tnviz.cpd, rank=40),
    "LL1 (3, 20)": partial(tnviz.ll1, terms=3, rank=20),
    "Tucker (20, 20, 20)": partial(tnviz.tucker, ranks=(20, 20, 20)),
    "Tensor train (20, 20)": partial(tnviz.tensor_train, ranks=(20, 20)),
}


def peak_bytes(work: Callable[[], object]) -> int:
    """Of the arrays that it allocates; LAPACK's own workspace is not seen."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def row(name: str, fit: Callable[[Floats], object], few: Floats, many: Floats) -> list[str]:
    sizes = [partial(fit, np.ascontiguousarray(x)) for x in (few, many)]
    times = [race(*sizes, threads=threads, turns=5) for threads in THREADS.values()]
    return [name, *(f"{large / small:.1f}×" for small, large in (*times, map(peak_bytes, sizes)))]


def main() -> None:
    faces, objects = np.moveaxis(tnviz.load_orl().images[..., 0], 0, -1), eth80_if_present()
    rows = [
        row(f"{n}, 40 to 400 faces", fit, faces[..., ::10], faces) for n, fit in ON_FACES.items()
    ]
    if objects is not None:
        images = objects.images
        rows.append(
            row(
                "Algorithm 1, 328 to 3,280 objects", tnviz.SumOfNetworks().fit, images[::10], images
            )
        )
    header = ["Work", *(f"Time, {name}" for name in THREADS), "Peak memory"]
    print_table("At ten times the images", header, rows)
    if objects is None:
        raise SystemExit(NEEDS_ETH80)


if __name__ == "__main__":
    main()
