"""Prints LL1's errors on ORL, for docs/results.md. Run it with `make bench`."""

from tables import print_table

import tnviz
from tnviz.checks import Floats
from tnviz.features.common_parts import common_bases, split_on_bases

RANKS = ((10, 1), (40, 1), (3, 20), (5, 10), (10, 10), (20, 8))


def error(images: Floats, terms: int, rank: int) -> float:
    return split_on_bases(common_bases(images, "ll1", terms, rank, seed=0).bases_, images).error


def main() -> None:
    faces = tnviz.load_orl().images
    rows = (
        [name, *(f"{error(images, *r):.3f}" for r in RANKS)]
        for name, images in {"Each person's first image": faces[::10], "All 400": faces}.items()
    )
    print_table("LL1 error on ORL", ["(R, L)", *map(str, RANKS)], rows)


if __name__ == "__main__":
    main()
