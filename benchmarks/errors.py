"""Prints LL1's errors on ORL, and each model's in a block of holes. Run it with `make accuracy`."""

from collections.abc import Iterator

import numpy as np
from tables import print_table
from tensorly import cp_to_tensor
from tensorly.decomposition import parafac

import tnviz
from tnviz._support.types import Floats
from tnviz.features.common_parts import common_bases, split_on_bases

RANKS = ((10, 1), (40, 1), (3, 20), (5, 10), (10, 10), (20, 8))


def error(images: Floats, terms: int, rank: int) -> float:
    return split_on_bases(common_bases(images, "ll1", terms, rank, seed=0).bases_, images).error


def fills(x: Floats) -> Iterator[tuple[str, Floats]]:
    yield "CPD, rank 30", tnviz.cpd(x, 30).to_tensor()
    yield "LL1 (3, 20)", tnviz.ll1(x, 3, 20).to_tensor()
    yield "Tucker (20, 20, 20)", tnviz.tucker(x, 20).to_tensor()
    yield "Tensor train (20, 20)", tnviz.tensor_train(x, 20).to_tensor()
    yield "Tensor ring (4, 4, 4)", tnviz.tensor_ring(x, 4).to_tensor()
    yield "Flat SVD, rank 10", tnviz.flat_svd(x, 10).to_tensor()
    mean_face = np.nanmean(x, axis=2, keepdims=True)
    theirs = parafac(np.where(np.isnan(x), mean_face, x), 30, random_state=0, mask=~np.isnan(x))
    yield "TensorLy's masked parafac from the mean face, rank 30", cp_to_tensor(theirs)
    yield "The mean face", np.broadcast_to(mean_face, x.shape)


def print_block_of_holes(faces: Floats) -> None:
    whole = faces[::10, :, :, 0].transpose(1, 2, 0).astype(np.float64)
    hidden = np.zeros(whole.shape, bool)
    hidden[35:65, 10:82, ::8] = True
    rows = (
        [name, f"{np.linalg.norm((fill - whole)[hidden]) / np.linalg.norm(whole[hidden]):.2f}"]
        for name, fill in fills(np.where(hidden, np.nan, whole))
    )
    print_table("A block of holes", ["Model", "Relative error in the holes"], rows)


def main() -> None:
    faces = tnviz.load_orl().images
    sets = {"Each person's first image": faces[::10], "All 400": faces}
    rows = (
        [name, *(f"{error(images, *ranks):.3f}" for ranks in RANKS)]
        for name, images in sets.items()
    )
    print_table("LL1 error on ORL", ["(R, L)", *map(str, RANKS)], rows)
    print_block_of_holes(faces)


if __name__ == "__main__":
    main()
