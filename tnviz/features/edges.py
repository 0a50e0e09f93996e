"""Images as tensors whose third mode is the direction of an edge."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.validation import image_stack, instance_of, non_negative, whole_number
from tnviz.data.modes import Modes
from tnviz.features.base import Labels, SampleTransformer
from tnviz.features.cores import batches

ORIENTATIONS = 12
_MAX_COLOUR = 4  # noise may take a value past 1
_CELLS = 8  # along an image's shorter side
_BLUR = 0.5  # sigma, as a share of the step
_COLOUR_WEIGHT = 0.6  # the norm of mid grey, beside the edges' 1


class OrientedEdges(SampleTransformer):
    """A transformer that turns each image into a tensor of oriented edges.

    It gives tensors and not rows, so in a `Pipeline` it goes before `SumOfNetworks`,
    `TensorStacking` or `CommonIndividual`. It needs images without NaN. `fit` learns only their
    shape.

    Parameters
    ----------
    orientations : int, default 12
        How many directions share the full circle, from 2 to 64. In the first direction the
        brightness rises to the right, and the later ones turn clockwise.
    step : int, optional
        The spacing of the grid, in pixels. By default it is an eighth of the shorter side.
    sigma : float, optional
        The standard deviation of the Gaussian blur, in pixels. By default it is half a step.
    colour : bool, default False
        Append the image's own channels, blurred in the same way. They must run from 0 to 1.

    Attributes
    ----------
    sample_shape_ : tuple of int
        The shape of one image.
    feature_shape_ : tuple of int
        The shape of one image's tensor.

    Notes
    -----
    At each pixel it takes the largest of the channels' gradients. It shares the
    gradient's magnitude between the two nearest directions. It then blurs each direction's map,
    keeps every `step`-th pixel and takes the square root. Last, it scales each image's edges to
    norm 1.

    So a large entry at (row, column, direction) means that the image has a strong edge of that
    direction near that point of the grid.

    References
    ----------
    Dalal and Triggs (2005) describe similar histograms of oriented gradients.

    Examples
    --------
    >>> images = tnviz.load_orl().images[:5]
    >>> tnviz.OrientedEdges().fit_transform(images).shape
    (5, 9, 8, 12)
    """

    def __init__(
        self,
        orientations: int = ORIENTATIONS,
        *,
        step: int | None = None,
        sigma: float | None = None,
        colour: bool = False,
    ) -> None:
        self.orientations = orientations
        self.step = step
        self.sigma = sigma
        self.colour = colour

    def _fit(self, images: Any, labels: Labels) -> None:
        stack = image_stack(images)
        self.sample_shape_ = stack.shape[1:]
        self.sample_modes_ = Modes.named(None, self.sample_shape_)
        sides = self.sample_shape_[:2]
        if np.shape(images)[2:] == (3,):
            raise InputError("images looks like one colour image. Give a stack, such as [image].")
        if instance_of("colour", self.colour, bool) and stack.max() > _MAX_COLOUR:
            raise InputError(
                "With colour=True, pixel values must run from 0 to 1, but these reach "
                f"{stack.max():g}. Divide 8-bit values by 255."
            )
        whole_number("orientations", self.orientations, minimum=2, maximum=64)
        step = max(round(min(sides) / _CELLS), 1) if self.step is None else self.step
        step = whole_number("step", step)
        sigma = _BLUR * step if self.sigma is None else non_negative("sigma", self.sigma)
        self.pooling_ = [_pooling(size, step, sigma) for size in sides]

    @property
    def feature_shape_(self) -> tuple[int, ...]:
        colours = self.sample_shape_[2] if self.colour else 0
        return *map(len, self.pooling_), self.orientations + colours

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags

    def transform(self, X: ArrayLike) -> Floats:
        """Find the tensor of edges of each image.

        Parameters
        ----------
        X : array_like
            A stack of images, of the shape that `fit` was given.

        Returns
        -------
        ndarray
            Its shape is (images, rows, columns, channels). The channels are the directions,
            followed by any colours.
        """
        stack = self._checked_samples(image_stack(X))
        tensors = np.empty((len(stack), *self.feature_shape_), stack.dtype)
        for batch in batches(len(stack)):
            report("Finding edges", batch.start / len(stack))
            edges = np.sqrt(self._pooled(_by_direction(stack[batch], self.orientations)))
            norms = np.sqrt(np.square(edges).sum(axis=(1, 2, 3), keepdims=True))
            tensors[batch, ..., : self.orientations] = edges / np.where(norms > 0, norms, 1)
            if self.colour:
                colours = self._pooled(stack[batch])
                tensors[batch, ..., self.orientations :] = colours * colour_scale(colours.shape[1:])
        return tensors

    def _pooled(self, maps: Floats) -> Floats:
        down, across = (matrix.astype(maps.dtype) for matrix in self.pooling_)
        count, height, width, channels = maps.shape
        pooled_rows = down @ maps.reshape(count, height, -1)
        return across @ pooled_rows.reshape(count, -1, width, channels)


def colour_scale(shape: tuple[int, ...]) -> float:
    """Give the factor on coarse colours of this shape, by which mid grey gets its usual norm."""
    return 2 * _COLOUR_WEIGHT / float(np.prod(shape)) ** 0.5


def _by_direction(images: Floats, count: int) -> Floats:
    """Give each pixel's gradient magnitude, shared between its two nearest directions."""
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1), (0, 0)), "edge")
    down = padded[:, 2:, 1:-1] - padded[:, :-2, 1:-1]
    right = padded[:, 1:-1, 2:] - padded[:, 1:-1, :-2]
    strongest = (down * down + right * right).argmax(axis=3, keepdims=True)
    down = np.take_along_axis(down, strongest, 3)
    right = np.take_along_axis(right, strongest, 3)
    lower, share = np.divmod(np.arctan2(down, right) * (count / (2 * np.pi)), 1)
    magnitude = np.hypot(down, right)
    maps = np.zeros((*images.shape[:3], count), images.dtype)
    for direction, weight in ((lower, 1 - share), (lower + 1, share)):
        np.put_along_axis(maps, direction.astype(int) % count, magnitude * weight, 3)
    return maps


def _pooling(size: int, step: int, sigma: float) -> Floats:
    """Make the matrix that blurs along a side and keeps every `step`-th place, centred."""
    count = max(round(size / step), 1)
    centres = (size - 1) / 2 + step * (np.arange(count) - (count - 1) / 2)
    squares = np.square(np.subtract.outer(centres, np.arange(size)))
    weights = np.exp((squares.min(axis=1, keepdims=True) - squares) / (2 * max(sigma, 1e-3) ** 2))
    return weights / weights.sum(axis=1, keepdims=True)
