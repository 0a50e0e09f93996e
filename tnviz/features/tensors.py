"""The tensors that an image can be turned into before its features are found."""

from collections.abc import Sequence
from dataclasses import replace

from tnviz._support.types import Floats
from tnviz._support.validation import instance_of, one_of
from tnviz.data.dataset import Dataset
from tnviz.data.samples import Samples
from tnviz.features.edges import OrientedEdges
from tnviz.features.ranks import Rank

PIXELS = "pixels"
TENSORS = {PIXELS: "Pixels", "edges": "Edges", "both": "Both"}
MEASURED = "measured"  # samples that are no images, which stay as they are


def tensors_of(images: Floats, tensor: str) -> Floats:
    """Turn each image into one of `TENSORS`."""
    if tensor == MEASURED or one_of("tensor", tensor, TENSORS) == PIXELS:
        return images
    return OrientedEdges(colour=tensor == "both").fit_transform(images)


def tensor_shape(samples: Samples, tensor: str) -> Sequence[int]:
    """Give the shape that one sample has as that tensor."""
    return tensors_of(samples.values[:1], tensor).shape[1:]


def suited_rank(rank: Rank, samples: Samples, tensor: str) -> Rank:
    """Give a rank with the default and the words that suit the samples as that tensor."""
    return rank.for_modes(samples.sample_modes) if tensor == MEASURED else rank.on(tensor)


def tensorise(data: Dataset, tensor: str) -> Dataset:
    """Turn every image of a set into a tensor of oriented edges.

    Each tensor depends on its own image alone, so nothing leaks from test images into training.

    Parameters
    ----------
    data : Dataset
        The images.
    tensor : {"pixels", "edges", "both"}
        "edges" applies `OrientedEdges`, and "both" also appends the colours. "pixels" gives `data`
        unchanged.

    Returns
    -------
    Dataset
        Its `images` are the tensors. It has the same classes and names, and keeps the original
        pictures for figures.

    Examples
    --------
    >>> faces = tnviz.load_orl().take(range(30))
    >>> tnviz.tensorise(faces, "edges").images.shape
    (30, 9, 8, 12)
    """
    instance_of("data", data, Dataset)
    if one_of("tensor", tensor, TENSORS) == PIXELS:
        return data
    return replace(data, images=tensors_of(data.pictures, tensor), originals=data.pictures)
