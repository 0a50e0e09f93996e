"""A set of images: samples whose other modes are height, width and colour."""

from dataclasses import dataclass, field
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from tnviz._support.notebook import HasSummary
from tnviz._support.types import Floats, Indices
from tnviz._support.wording import shortened
from tnviz.data.descriptors import Categories, Descriptors
from tnviz.data.labels import Labels
from tnviz.data.modes import Mode, Modes
from tnviz.data.pixel_scale import EIGHT_BITS, PixelScale
from tnviz.data.samples import Samples
from tnviz.data.tensors import NamedTensor

Images = NDArray[np.float32]
CLASS = "class"
OBJECT = "object"
_MAX_NAME_LENGTH = 1000  # in an array, every name takes the room of the longest


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset(Samples, HasSummary):
    """A set of images with their classes, as `load_dataset` and the other loaders give it.

    It is a kind of `Samples`, so `take(positions)` gives the `Dataset` of some of the images, and
    `to_xarray()` gives the set as a labelled tensor in the same memory. That tensor has the modes
    "image", "height", "width" and "colour". The images' names label the first mode, which has the
    descriptors "class" and, if there are objects, "object".

    Attributes
    ----------
    images : array of shape (n, height, width, channels)
        The pixels, as float32 from 0 to 1.
    labels : array of shape (n,)
        Each image's class, as an index into `class_names`.
    class_names : tuple of str
        The name of each class.
    groups : array of shape (n,), or None
        A number for the physical object in each image. It is None if the set has no such objects.
    image_names : tuple of str
        The name of each image.
    name : str
        The name of the set.
    credit : str
        Whom to credit for the images.
    notes : tuple of str
        What was skipped or changed when the images were loaded.
    scale : PixelScale
        The stored values that became 0 and 1. `load_picture` gives a new picture the same scale.
    originals : array or None
        The original images, if `images` holds other tensors that `tensorise` made from them.

    Examples
    --------
    >>> faces = tnviz.load_orl().take([0, 10, 20])
    >>> faces.images.shape
    (3, 112, 92, 1)
    >>> x = faces.to_xarray()
    >>> x.dims, x["class"].values.tolist()
    (('image', 'height', 'width', 'colour'), ['s1', 's2', 's3'])
    """

    noun = "image"

    name: str = field()
    images: Images = field(repr=False)
    labels: Indices = field(repr=False)
    class_names: tuple[str, ...] = field()
    image_names: tuple[str, ...] = field(repr=False)
    groups: Indices | None = field(default=None, repr=False)
    credit: str = ""
    notes: tuple[str, ...] = ()
    scale: PixelScale = field(default=EIGHT_BITS, repr=False)
    originals: Images | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        descriptors: dict[str, Labels | Categories] = {
            CLASS: Categories(np.asarray(self.labels), tuple(self.class_names))
        }
        if self.groups is not None:
            descriptors[OBJECT] = np.asarray(self.groups)
        samples = Mode(
            "image",
            len(self.images),
            np.array([shortened(str(name), _MAX_NAME_LENGTH) for name in self.image_names], str),
            descriptors=Descriptors(descriptors),
            holds_samples=True,
        )
        originals = None if self.originals is None else self._as_tensor(self.originals, samples)
        tensor = self._as_tensor(self.images, samples, originals)
        self._view(tensor, CLASS, None if self.groups is None else OBJECT)

    def _as_tensor(
        self, images: Floats, samples: Mode, originals: NamedTensor | None = None
    ) -> NamedTensor:
        values = np.asarray(images)
        are_pictures = originals is None
        names = ("height", "width", "colour" if are_pictures else "channel")
        sides = [
            Mode(name, size, np.arange(size) + 1)
            for name, size in zip(names, values.shape[1:], strict=False)
        ]
        is_colour = are_pictures and values.shape[3:] == (3,)
        return NamedTensor(
            values,
            Modes([samples, *sides]),
            plane=(1, 2, 3) if is_colour else (1, 2),
            is_image=are_pictures,
            credit=self.credit,
            name=self.name,
            notes=self.notes,
            originals=originals,
        )

    def viewing(self, tensor: NamedTensor) -> Self:
        samples = tensor.modes[0]
        classes = samples.categories(CLASS)
        return type(self)(
            name=tensor.name,
            images=cast(Images, tensor.values),
            labels=classes.codes,
            class_names=classes.names,
            image_names=tuple(np.asarray(samples.labels).tolist()),
            groups=samples.descriptors.get(OBJECT),
            credit=tensor.credit,
            notes=tensor.notes,
            scale=self.scale,
            originals=cast(Images, tensor.originals.values) if tensor.originals else None,
        )

    @property
    def pictures(self) -> Images:
        """What to show for each image."""
        return self.images if self.originals is None else self.originals

    @property
    def image_shape(self) -> tuple[int, ...]:
        return self.images.shape[1:]


def unit_floats(pixels: NDArray[np.uint8]) -> Images:
    """Convert 8-bit pixels to float32 in [0, 1]."""
    return np.divide(pixels, 255, dtype=np.float32)
