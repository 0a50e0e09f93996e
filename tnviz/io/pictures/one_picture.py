"""One picture of a user's, cropped and resized so that it stands among a set's images."""

import warnings
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

import numpy as np
from PIL import Image

from tnviz._support.errors import InputError
from tnviz._support.types import Floats
from tnviz._support.validation import instance_of
from tnviz.data.archives import Entry
from tnviz.data.dataset import Dataset
from tnviz.data.pixel_scale import PixelScale
from tnviz.io import limits
from tnviz.io.pictures import picture_files, scaling
from tnviz.io.pictures.frames import FILTER, check_finite
from tnviz.io.source import Paths, Source

Frame = tuple[float, float, float]
WHOLE: Frame = (0.5, 0.5, 1.0)
SMALLEST = 0.1
_LUMA = np.array([[0.299], [0.587], [0.114]], np.float32)


class StoredPicture(NamedTuple):
    """A picture as its file has it, before it meets a set.

    Attributes:
        pixels: (height, width, channels), divided by `type_max` if there is one.
        type_max: as in a `PixelScale`.
    """

    pixels: Floats
    type_max: int | None
    notes: tuple[str, ...]

    def on_scale(self, scale: PixelScale) -> tuple[Floats, list[str]]:
        """Give its shades on a set's scale, and notes on all that was done to it."""
        shades, _, notes = scaling.joined(self.pixels, self.type_max, scale)
        return shades, [*self.notes, *notes]


def load_picture(path: Paths, like: Dataset, frame: Sequence[float] = WHOLE) -> Floats:
    """Load one picture, and give it the shape and the scale of a set's images.

    It becomes grey if the set is grey. A warning says if values were clipped or left out, or if the
    set's scale does not suit the picture's type.

    Parameters
    ----------
    path : str or path
        A picture file. If it holds several images, the first is used.
    like : Dataset
        The set that the picture should match.
    frame : tuple of float
        The crop, as (x, y, size). Its centre is at the share x of the width and y of the height, or
        as near to that as fits. The size is from 0.1 to 1, where 1 is the largest crop that has the
        set's proportions.

    Returns
    -------
    array of shape (height, width, channels)
        The picture, with values from 0 to 1.

    Examples
    --------
    >>> from PIL import Image
    >>> Image.new("RGB", (300, 200), "orange").save("mine.png")
    >>> tnviz.load_picture("mine.png", like=tnviz.load_orl()).shape
    (112, 92, 1)
    """
    shape = instance_of("like", like, Dataset).pictures.shape[1:]
    shades, notes = read_picture(Source.at(path)).on_scale(like.scale)
    if notes:
        warnings.warn(" ".join(notes), stacklevel=2)
    return framed(shades, shape, frame)


def read_picture(source: Source) -> StoredPicture:
    """Read the first image of one picture file, reduced to the largest working size."""
    name = source.name
    if not source.is_one_file:
        raise InputError(f"{name} is a collection of files, but one picture is needed here.")
    (file,) = source.files
    content = Entry(name, file.size, file.read).read()
    try:
        header = picture_files.header(content, name)
    except picture_files.NotAPicture as error:
        raise InputError(f"{error} Give a picture in {picture_files.FORMAT_NAMES}.") from error
    shape = limits.reduced(header.shape, limits.MAX_SIZE)
    limits.check_values(
        (header.frames, *shape), name, "Save just one of its images as a separate file."
    )
    first, *others = picture_files.frames(content, name, shape, as_tensor=False)
    check_finite(first.pixels, name)
    notes = first.notes
    if others:
        notes = (f"The file holds {len(others) + 1:,} images. Only the first is used.",)
    return StoredPicture(first.pixels, first.white, notes)


def framed(picture: Floats, shape: Sequence[int], frame: Sequence[float]) -> Floats:
    """Crop a picture to the frame, and give it this (height, width, channels)."""
    x, y, size = checked_frame(frame)
    height, width, channels = shape
    whole = np.array(picture.shape[1::-1])
    sides = size * min(whole / (width, height)) * np.array([width, height])
    corner = np.clip(whole * (x, y) - sides / 2, 0, np.maximum(whole - sides, 0))
    box = (*corner, *np.minimum(corner + sides, whole))
    if picture.shape[2] > channels:
        picture = picture @ _LUMA
    planes = (Image.fromarray(np.ascontiguousarray(plane)) for plane in np.moveaxis(picture, 2, 0))
    resized = (plane.resize((width, height), FILTER, box) for plane in planes)
    image = np.dstack(list(map(np.asarray, resized)))
    return np.broadcast_to(image, tuple(shape)).clip(0, 1)


def checked_frame(frame: object) -> Frame:
    numbers = list(frame) if isinstance(frame, list | tuple) else []
    are_shares = all(isinstance(share, Real) and 0 <= float(share) <= 1 for share in numbers)
    if len(numbers) != 3 or not are_shares or numbers[2] < SMALLEST:
        wanted = f"(x, y, size), each from 0 to 1, with a size of at least {SMALLEST}"
        raise InputError(f"frame is {frame!r}, but must be {wanted}.")
    return numbers[0], numbers[1], numbers[2]
