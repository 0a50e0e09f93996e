"""One picture of a user's, cropped and resized so that it stands among a set's images."""

from collections.abc import Sequence
from numbers import Real

import numpy as np
from PIL import Image

from tnviz.checks import Floats, instance_of
from tnviz.data.dataset import Dataset
from tnviz.data.own.limits import MAX_SIZE
from tnviz.data.own.source import Paths, Source
from tnviz.errors import InputError

Frame = tuple[float, float, float]
WHOLE: Frame = (0.5, 0.5, 1.0)
SMALLEST = 0.1
_LUMA = np.array([[0.299], [0.587], [0.114]], np.float32)


def load_picture(path: Paths, like: Dataset, frame: Sequence[float] = WHOLE) -> Floats:
    """Load one picture as an image of the shape of those in `like`, grey if they are.

    Args:
        frame: the crop, as (x, y, size). Its centre is at those shares of the width and the height,
            or as near as it fits. At size 1 it is the largest of the set's proportions.
    """
    shape = instance_of("like", like, Dataset).pictures.shape[1:]
    return framed(read_picture(Source.at(path)), shape, frame)


def read_picture(source: Source) -> Floats:
    return source.pictures(MAX_SIZE).dataset.images[0]


def framed(picture: Floats, shape: Sequence[int], frame: Sequence[float]) -> Floats:
    x, y, size = checked_frame(frame)
    (height, width, channels), whole = shape, np.array(picture.shape[1::-1])
    sides = size * min(whole / (width, height)) * np.array([width, height])
    corner = np.clip(whole * (x, y) - sides / 2, 0, np.maximum(whole - sides, 0))
    box = (*corner, *np.minimum(corner + sides, whole))
    picture = picture @ _LUMA if picture.shape[2] > channels else picture
    planes = (Image.fromarray(np.ascontiguousarray(each)) for each in np.moveaxis(picture, 2, 0))
    resized = (each.resize((width, height), Image.Resampling.LANCZOS, box) for each in planes)
    image = np.dstack(list(map(np.asarray, resized)))
    return np.broadcast_to(image, tuple(shape)).clip(0, 1)


def checked_frame(frame: object) -> Frame:
    numbers = list(frame) if isinstance(frame, list | tuple) else []
    are_shares = all(isinstance(each, Real) and 0 <= float(each) <= 1 for each in numbers)
    if len(numbers) != 3 or not are_shares or numbers[2] < SMALLEST:
        wanted = f"(x, y, size), each from 0 to 1, with a size of at least {SMALLEST}"
        raise InputError(f"frame is {frame!r}, but must be {wanted}.")
    return numbers[0], numbers[1], numbers[2]
