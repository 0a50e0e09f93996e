"""Turns ETH-80's picture and mask files, in any folder layout, into a `Dataset`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz._support.wording import counted
from tnviz.data.archives import decode
from tnviz.data.dataset import Dataset, unit_floats

CLASSES = ("apple", "car", "cow", "cup", "dog", "horse", "pear", "tomato")
DEFAULT_SIZE = 32
OBJECTS_PER_CLASS = 10
VIEWS_PER_OBJECT = 41
VIEW_COUNT = len(CLASSES) * OBJECTS_PER_CLASS * VIEWS_PER_OBJECT

# The file name alone gives class, object and view; the two editions' folders differ.
FILE_NAME = re.compile(
    rf"(?:^|/)({'|'.join(CLASSES)})(\d+)-(\d{{3}}-\d{{3}})(-map)?\.png$", re.IGNORECASE
)


class View(NamedTuple):
    class_name: str
    object_number: int
    angles: str

    def __str__(self) -> str:
        return f"{self.class_name}{self.object_number}-{self.angles}"


@dataclass(frozen=True)
class PreparedViews:
    """The views at their working size, as the cache stores them."""

    pixels: NDArray[np.uint8]
    names: NDArray[np.str_]
    cropped: NDArray[np.bool_]

    def is_complete(self) -> bool:
        """Tell whether there are 8 classes of 10 objects, each in 41 views."""
        dataset = self.to_dataset(crop="frame")
        assert dataset.groups is not None
        has_all_views = (np.bincount(dataset.groups) == VIEWS_PER_OBJECT).all()
        is_balanced = (np.bincount(dataset.labels) == OBJECTS_PER_CLASS * VIEWS_PER_OBJECT).all()
        return bool(len(dataset) == VIEW_COUNT and has_all_views and is_balanced)

    def to_dataset(self, crop: str) -> Dataset:
        views = [_parse(f"{name}.png")[0] for name in self.names]
        class_names, labels = np.unique([view.class_name for view in views], return_inverse=True)
        objects = np.column_stack([labels, [view.object_number for view in views]])
        return Dataset(
            name="ETH-80",
            images=unit_floats(self.pixels),
            labels=labels,
            class_names=tuple(class_names.tolist()),
            image_names=tuple(self.names.tolist()),
            groups=np.unique(objects, axis=0, return_inverse=True)[1].ravel(),
            credit="ETH-80 (Leibe and Schiele, 2003).",
            notes=tuple(self._notes(crop)),
        )

    def _notes(self, crop: str) -> Iterable[str]:
        count = len(self.names)
        uncropped = np.count_nonzero(~self.cropped)
        if count != VIEW_COUNT:
            yield f"This copy has {counted(count, 'view')}; the whole set has {VIEW_COUNT:,}."
        if crop == "view" and uncropped:
            yield (
                f"{uncropped:,} of the {count:,} views have no mask (the outline of the object), "
                "so they were not cropped. The published results need each view cropped to its "
                "object."
            )


def prepare(files: Iterable[tuple[str, bytes]], name: str, size: int, crop: str) -> PreparedViews:
    """Crop and resize the views among `files`, whose paths all match `FILE_NAME`."""
    pictures: dict[View, bytes] = {}
    masks: dict[View, bytes] = {}
    for file_name, content in files:
        view, is_mask = _parse(file_name)
        contents = masks if is_mask else pictures
        if contents.setdefault(view, content) != content:
            twice = f"two different files named {Path(file_name).name}"
            raise InputError(f"{name} holds {twice}. Give one copy of ETH-80.")
    if not pictures:
        hint = "The views must be PNG files named like apple1-000-000.png."
        raise InputError(f"{name} holds no ETH-80 views. {hint}")

    views = sorted(pictures)
    pixels = np.empty((len(views), size, size, 3), np.uint8)
    cropped = np.zeros(len(views), bool)
    for position, view in enumerate(views):
        if position % 100 == 0:
            report(f"Preparing view {position + 1:,} of {len(views):,}", position / len(views))
        picture = decode(pictures[view], "RGB", f"{view}.png in {name}")
        if crop == "view" and view in masks:
            mask = decode(masks[view], "L", f"{view}-map.png in {name}")
            if square := _object_square(mask.resize(picture.size)):
                picture = picture.crop(square)
                cropped[position] = True
        pixels[position] = np.asarray(picture.resize((size, size), Image.Resampling.LANCZOS))
    return PreparedViews(pixels, np.array([str(view) for view in views]), cropped)


def _parse(file_name: str) -> tuple[View, bool]:
    match = FILE_NAME.search(file_name)
    assert match
    return View(match[1].lower(), int(match[2]), match[3]), bool(match[4])


def _object_square(mask: Image.Image) -> tuple[int, int, int, int] | None:
    """Find the smallest square in the frame round the mask's white, or None if it is blank."""
    box = Image.fromarray(np.asarray(mask) > 127).getbbox()
    if box is None:
        return None
    left, top, right, bottom = box
    side = min(max(right - left, bottom - top), *mask.size)
    left = min(max((left + right - side) // 2, 0), mask.width - side)
    top = min(max((top + bottom - side) // 2, 0), mask.height - side)
    return left, top, left + side, top + side
