"""Picture files, in class folders or loose, as a `Dataset`."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from statistics import median_low
from typing import NamedTuple

import numpy as np

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz._support.types import Floats
from tnviz._support.wording import and_list, counted, shape_text, some_of
from tnviz.data import eth80_views
from tnviz.data.archives import Entry
from tnviz.data.dataset import Dataset
from tnviz.data.pixel_scale import EIGHT_BITS, PixelScale
from tnviz.io import limits
from tnviz.io.names import natural, numbered, readable
from tnviz.io.pictures import picture_files, scaling
from tnviz.io.pictures.folders import Folders, Place, is_hidden, is_system_file, places
from tnviz.io.pictures.frames import Frame, Header, check_finite
from tnviz.io.pictures.picture_files import NotAPicture
from tnviz.io.pictures.scaling import ValueRange

_MAX_CAUSES = 5


class Collection(NamedTuple):
    """A data set, with the folders that gave its classes if it came from pictures."""

    dataset: Dataset
    folders: Folders | None = None


@dataclass
class _Skipped:
    """The files that were skipped. `causes` says why each unreadable one failed."""

    hidden: list[str]
    other_files: list[str] = field(default_factory=list)
    causes: dict[str, str] = field(default_factory=dict)

    def notes(self, listed: Callable[[Sequence[str]], str] = and_list) -> Iterator[str]:
        yield from (f"Skipped: {cause}" for cause in list(self.causes.values())[:_MAX_CAUSES])
        if more := list(self.causes)[_MAX_CAUSES:]:
            yield f"Skipped {len(more):,} more that could not be read: {listed(more)}."
        if self.other_files:
            count = counted(len(self.other_files), "file")
            yield f"Skipped {count} not in a picture format: {listed(self.other_files)}."
        if self.hidden:
            count = counted(len(self.hidden), "hidden picture")
            yield f"Skipped {count}: {listed(self.hidden)}."

    def no_pictures_error(self, name: str) -> InputError:
        if len(self.causes) == 1 and not self.other_files and not self.hidden:
            return InputError(*self.causes.values())
        return InputError(
            " ".join([f"{name} holds no picture that can be read.", *self.notes(some_of)])
            + (
                f" Pictures may be {picture_files.FORMAT_NAMES}. To read a file of arrays, give "
                "that file alone, without other files."
            )
        )


def read_collection(
    entries: Sequence[Entry],
    name: str,
    size: int | None,
    class_level: int | None,
    value_range: ValueRange | None,
    as_tensor: bool,
) -> Collection:
    """Read picture files as a data set. All headers come first, to check limits before decoding.

    With `as_tensor`, pictures keep their size unless one is given, and measurements are not scaled.
    """
    named = _by_unique_path(entries)
    files = {path: entry for path, entry in named.items() if not is_hidden(path)}
    hidden = [path for path in named if is_hidden(path)]
    skipped = _Skipped([path for path in hidden if picture_files.looks_like_picture(path)])
    pictures = [path for path in files if picture_files.looks_like_picture(path)]
    limits.check_image_count(len(pictures), name)
    if class_level is None and value_range is None and _is_eth80(pictures):
        skipped.other_files = [path for path in files if not eth80_views.FILE_NAME.search(path)]
        dataset = _eth80(files, name, size)
        return Collection(replace(dataset, notes=(*dataset.notes, *skipped.notes())))

    headers = _headers(files, name, skipped, as_tensor)
    if not headers:
        raise skipped.no_pictures_error(name)
    # Unreadable pictures count too, so that losing them does not move the classes to another level.
    unreadable = [path for path in skipped.causes if PurePosixPath(path).suffix]
    folders = places([*headers, *unreadable], class_level)
    if as_tensor:  # which has no classes, so it keeps a folder such as `unsorted` beside them
        folders = places([*headers, *unreadable], folders.level)
    place_of = folders.places
    notes = list(folders.notes)
    headers = {path: header for path, header in headers.items() if path in place_of}
    if not headers:
        raise skipped.no_pictures_error(name)
    own_size = limits.MAX_PIXELS if as_tensor else None
    shape = _working_shape(list(headers.values()), size or own_size)

    frames = {}
    for count, path in enumerate(headers):
        report(f"Reading picture {count + 1:,} of {len(headers):,}", count / len(headers))
        try:
            of_file = picture_files.frames(files[path].read(), path, shape, as_tensor)
            if not as_tensor:
                check_finite(np.concatenate([frame.pixels for frame in of_file], axis=None), path)
            frames[path] = of_file
        except InputError as error:
            skipped.causes[path] = str(error)
    if not frames:
        raise skipped.no_pictures_error(name)

    paths = sorted(frames, key=lambda path: (*map(natural, place_of[path]), path))
    in_order = [frame for path in paths for frame in frames[path]]
    images, changes = _stacked(in_order)
    whites = [frame.white for frame in in_order]
    if as_tensor:
        scale = PixelScale.of_type(scaling.deepest(whites))
        scale_notes = _division_notes(whites)
    else:
        images, scale, scale_notes = _on_one_scale(images, whites, value_range)
    kept = {place_of[path].class_name for path in paths}
    if lost := sorted({place.class_name for place in place_of.values()} - kept):
        notes.append(f"No picture of {and_list(lost)} could be read, so the set has no such class.")
    if any("\\x" in path for path in paths):
        notes.append(
            "Some file names are not UTF-8, so they show codes like \\x81. "
            "Zip the files again with UTF-8 names."
        )
    located = [place for path in paths for place in place_of[path].per_frame(len(frames[path]))]
    notes = [*skipped.notes(), *notes, *changes, *scale_notes]
    return Collection(_dataset(name, images, scale, located, notes), folders)


def _by_unique_path(entries: Sequence[Entry]) -> dict[str, Entry]:
    files: dict[str, Entry] = {}
    for entry in entries:
        path = first = readable(entry.path)
        copies = 1
        while path in files:  # loose files from several folders may share a name
            copies += 1
            path = f"{first} ({copies})"
        if not is_system_file(path):
            files[path] = entry._replace(path=path)
    return files


def _is_eth80(paths: Sequence[str]) -> bool:
    matches = [eth80_views.FILE_NAME.search(path) for path in paths]
    return 2 * sum(map(bool, matches)) > len(paths) and any(match and match[4] for match in matches)


def _eth80(files: Mapping[str, Entry], name: str, size: int | None) -> Dataset:
    size = size or eth80_views.DEFAULT_SIZE
    views = [path for path in files if eth80_views.FILE_NAME.search(path)]
    _check_size(sum("-map" not in path for path in views), (size, size), 3)
    contents = ((path, files[path].read()) for path in views)
    dataset = eth80_views.prepare(contents, name, size, "view").to_dataset("view")
    note = f"This is ETH-80, so each view was cropped by its mask and reduced to {size} × {size}."
    return replace(dataset, notes=(note, *dataset.notes))


def _headers(
    files: Mapping[str, Entry], name: str, skipped: _Skipped, as_tensor: bool
) -> dict[str, Header]:
    headers = {}
    images = 0
    pixels = 0
    for count, (path, entry) in enumerate(files.items()):
        report(f"Checking file {count + 1:,} of {len(files):,}", count / len(files))
        try:
            header = picture_files.header(entry.read(), path, as_tensor)
        except NotAPicture:
            skipped.other_files.append(path)
        except InputError as error:
            skipped.causes[path] = str(error)
        else:
            headers[path] = header
            images += header.frames
            pixels += header.frames * math.prod(header.shape)
            limits.check_image_count(images, name)
            if pixels > limits.MAX_TOTAL_PIXELS:
                limit = limits.MAX_TOTAL_PIXELS // 10**6
                raise InputError(
                    f"{name} holds more than the limit of {limit:,} megapixels in all."
                )
    return headers


def _working_shape(headers: Sequence[Header], size: int | None) -> tuple[int, int]:
    typical = [median_low(header.shape[side] for header in headers) for side in (0, 1)]
    count = sum(header.frames for header in headers)
    channels = 1 if all(header.is_grey for header in headers) else 3
    shape = limits.reduced(typical, size or limits.working_size(count, typical, channels))
    _check_size(count, shape, channels)
    return shape


def _check_size(count: int, shape: tuple[int, int], channels: int) -> None:
    limits.check_values((count, *shape, channels), "At this size the set", "Choose a smaller size.")


def _stacked(frames: Sequence[Frame]) -> tuple[Floats, list[str]]:
    """Stack the frames into one array, and give notes on what was done to them."""
    shape = frames[0].pixels.shape[:2]
    greys = sum(not (frame.keeps_channels or np.diff(frame.pixels).any()) for frame in frames)
    channels = 1 if greys == len(frames) else 3
    dtype = np.result_type(*{frame.pixels.dtype for frame in frames})
    images = np.empty((len(frames), *shape, channels), dtype)
    for position, frame in enumerate(frames):
        images[position] = frame.pixels[..., :channels]

    notes = list(dict.fromkeys(note for frame in frames for note in frame.notes))
    if others := [frame.shape for frame in frames if frame.shape != shape]:
        ratio = shape[0] / shape[1]
        cropped = sum(abs(height / width / ratio - 1) > 0.02 for height, width in others)
        sizes = [shape_text(size) for size in dict.fromkeys(others)]
        was = and_list(sizes) if len(sizes) < 3 else f"{len(sizes):,} sizes"
        note = f"Resized {counted(len(others), 'image')} from {was} to {shape_text(shape)}."
        notes.append(f"{note} Cropped {cropped:,} of them about the centre." if cropped else note)
    if 0 < greys < len(frames):
        notes.append(
            f"Converted {counted(greys, 'grey image')} to colour, with three equal channels."
        )
    if transparent := sum(frame.is_transparent for frame in frames):
        notes.append(f"Gave {counted(transparent, 'transparent image')} a white background.")
    return images, notes


def _on_one_scale(
    images: Floats, whites: Sequence[int | None], value_range: ValueRange | None
) -> scaling.Scaled:
    """Scale the images of the set's deepest type. Any others keep the white of their own type."""
    type_max = scaling.deepest(whites)
    own = PixelScale.of_type(type_max)
    if len(set(whites)) == 1:
        images, scale, notes = scaling.scaled(images, own, value_range)
    else:
        chosen = [white == type_max for white in whites]
        images[chosen], scale, notes = scaling.scaled(images[chosen], own, value_range)
        images = images.astype(np.float32, copy=False)
        others = sorted({white for white in whites if white and white != type_max})
        notes.append(
            "The set takes its values for black and white from its pictures with "
            f"{scaling.type_text(type_max)}. Pictures with "
            f"{and_list([scaling.type_text(white) for white in others])} are scaled by their own "
            "values for black and white."
        )
    if scale != EIGHT_BITS:  # an ordinary picture that is dark looks so in any viewer
        notes += scaling.darkness_notes(images, scale)
    return scaling.Scaled(images, scale, notes)


def _division_notes(whites: Sequence[int | None]) -> list[str]:
    """Say what a tensor's values were divided by, unless all are 8-bit, which needs no word."""
    if set(whites) <= {1, 255}:
        return []
    return [
        f"The {scaling.type_text(white)} were divided by {white:,}, so that white is 1."
        for white in dict.fromkeys(whites)
        if white and white > 1
    ]


def _dataset(
    name: str, images: Floats, scale: PixelScale, located: Sequence[Place], notes: list[str]
) -> Dataset:
    class_names, labels = numbered([place.class_name for place in located])
    objects, groups = numbered([f"{place.class_name}/{place.object_name}" for place in located])
    has_objects = all(place.object_name for place in located) and len(objects) > len(class_names)
    if has_objects:
        notes.append(
            "Each folder within a class folder counts as one object, seen in all the pictures of "
            "that folder."
        )
    elif merged := [place.class_name for place in located if place.object_name]:
        notes.append(
            f"Folders within {some_of(list(dict.fromkeys(merged)))} are merged into the class "
            "that contains them."
        )
    return Dataset(
        name=name,
        images=images,
        labels=labels,
        class_names=class_names,
        image_names=tuple(place.image_name for place in located),
        groups=groups if has_objects else None,
        notes=tuple(notes),
        scale=scale,
    )
