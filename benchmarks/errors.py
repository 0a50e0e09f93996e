"""Prints LL1's errors on ORL, for docs/results.md. Run it with `make bench`."""

from tables import print_table

import tnviz
from tnviz.features.common_parts import decompose_group

RANKS = ((10, 1), (40, 1), (3, 20), (5, 10), (10, 10), (20, 8))


def main() -> None:
    faces = tnviz.load_orl().images
    rows = (
        [name, *(f"{decompose_group(images, 'll1', *r, seed=0).error:.3f}" for r in RANKS)]
        for name, images in {"Each person's first image": faces[::10], "All 400": faces}.items()
    )
    print_table("LL1 error on ORL", ["(R, L)", *map(str, RANKS)], rows)


if __name__ == "__main__":
    main()
