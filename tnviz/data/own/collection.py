"""Picture files, in class folders or loose, as a `Dataset`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import median_low

import numpy as np

from tnviz.checks import and_list, counted, shape_text
from tnviz.data import eth80_views
from tnviz.data.archives import Entry
from tnviz.data.dataset import Dataset
from tnviz.data.own import limits, picture_files
from tnviz.data.own.brightness import check_finite, to_unit
from tnviz.data.own.folders import Place, is_clutter, places
from tnviz.data.own.names import natural, numbered, readable, some_of
from tnviz.data.own.picture_files import WHITE_16, Frame, Header, NotAPicture
from tnviz.errors import InputError
from tnviz.progress import report

_MOST_CAUSES = 5


@dataclass
class _Skipped:
    other_files: list[str] = field(default_factory=list)
    causes: list[str] = field(default_factory=list)

    def notes(self) -> Iterator[str]:
        yield from (f"Skipped: {cause}" for cause in self.causes[:_MOST_CAUSES])
        if (more := len(self.causes) - _MOST_CAUSES) > 0:
            yield f"Skipped {counted(more, 'more picture')} that could not be read."
        if self.other_files:
            count = counted(len(self.other_files), "file")
            yield f"Skipped {count} of other kinds: {some_of(self.other_files)}."

    def nothing_left(self, name: str) -> InputError:
        if len(self.causes) == 1:
            return InputError(self.causes[0])
        return InputError(
            " ".join([f"{name} holds no picture that can be read.", *self.notes()])
            + f" Pictures may be {picture_files.FORMAT_NAMES}. Give a file of arrays by itself."
        )


def read_collection(
    entries: Sequence[Entry], name: str, size: int | None, *, as_tensor: bool = False
) -> Dataset:
    """Reads each file twice: all headers first, so that a limit is met before any decoding.

    `as_tensor` keeps the size unless one is given, and keeps 32-bit values as they are.
    """
    files = _named(entries)
    pictures = [path for path in files if picture_files.looks_like_picture(path)]
    limits.check_image_count(len(pictures), name)
    if _is_eth80(pictures):
        return _eth80({path: files[path] for path in pictures}, name, size)

    skipped = _Skipped()
    headers = _headers(files, name, skipped)
    if not headers:
        raise skipped.nothing_left(name)
    place_of, notes = places(headers)
    headers = {path: each for path, each in headers.items() if path in place_of}
    shape = _working_shape(list(headers.values()), size or as_tensor * limits.MAX_PIXELS)

    frames = {}
    for count, path in enumerate(headers):
        report(f"Reading picture {count + 1:,} of {len(headers):,}", count / len(headers))
        try:
            found = picture_files.frames(files[path].read(), path, shape)
            if headers[path].white is None and not as_tensor:
                check_finite(np.array([frame.pixels for frame in found]), path)
            frames[path] = found
        except InputError as error:
            skipped.causes.append(str(error))
    if not frames:
        raise skipped.nothing_left(name)

    paths = sorted(frames, key=lambda path: (*map(natural, place_of[path]), path))
    every = [frame for path in paths for frame in frames[path]]
    images, changes = _stacked(every)
    whites = np.array([headers[path].white or 0 for path in paths for _ in frames[path]])
    # Each depth by itself, or the deepest would blacken the others.
    for white in (WHITE_16, *[0] * (not as_tensor)):
        if (chosen := whites == white).any():
            levels = np.rint(images[chosen] * white) if white else images[chosen]
            changes += to_unit(levels, white or None, name)
            images[chosen] = levels
    if any("\\x" in path for path in paths):
        notes.append("Some names are not UTF-8, so bytes show as \\x81. Zip them as UTF-8.")
    located = [each for path in paths for each in _by_frame(place_of[path], len(frames[path]))]
    return _dataset(name, images, located, [*skipped.notes(), *notes, *changes])


def _named(entries: Sequence[Entry]) -> dict[str, Entry]:
    files: dict[str, Entry] = {}
    for entry in entries:
        path = first = readable(entry.path)
        copies = 1
        while path in files:  # loose files from several folders may share a name
            copies += 1
            path = f"{first} ({copies})"
        if not is_clutter(path):
            files[path] = entry._replace(path=path)
    return files


def _is_eth80(paths: Sequence[str]) -> bool:
    matches = [eth80_views.FILE_NAME.search(path) for path in paths]
    return 2 * sum(map(bool, matches)) > len(paths) and any(m and m[4] for m in matches)


def _eth80(files: Mapping[str, Entry], name: str, size: int | None) -> Dataset:
    size = size or eth80_views.DEFAULT_SIZE
    views = [path for path in files if eth80_views.FILE_NAME.search(path)]
    _check_room(sum("-map" not in path for path in views), (size, size), 3)
    contents = ((path, files[path].read()) for path in views)
    dataset = eth80_views.prepare(contents, name, size, "view").to_dataset("view")
    note = f"This is ETH-80, so each view was cropped by its mask and reduced to {size} × {size}."
    return replace(dataset, notes=(note, *dataset.notes))


def _headers(files: Mapping[str, Entry], name: str, skipped: _Skipped) -> dict[str, Header]:
    headers, images, pixels = {}, 0, 0
    for count, (path, entry) in enumerate(files.items()):
        report(f"Checking file {count + 1:,} of {len(files):,}", count / len(files))
        try:
            headers[path] = header = picture_files.header(entry.read(), path)
        except NotAPicture:
            skipped.other_files.append(path)
        except InputError as error:
            skipped.causes.append(str(error))
        else:
            images += header.frames
            pixels += header.frames * math.prod(header.shape)
            limits.check_image_count(images, name)
            if pixels > limits.MAX_TOTAL_PIXELS:
                most = limits.MAX_TOTAL_PIXELS // 10**6
                raise InputError(f"{name} holds more than the limit of {most:,} megapixels in all.")
    return headers


def _working_shape(headers: Sequence[Header], size: int | None) -> tuple[int, int]:
    typical = [median_low(each.shape[side] for each in headers) for side in (0, 1)]
    count = sum(each.frames for each in headers)
    channels = 1 if all(each.is_grey for each in headers) else 3
    shape = limits.reduced(typical, size or limits.working_size(count, typical, channels))
    _check_room(count, shape, channels)
    return shape


def _check_room(count: int, shape: tuple[int, int], channels: int) -> None:
    limits.check_values((count, *shape, channels), "At this size the set", "Choose a smaller size.")


def _stacked(frames: Sequence[Frame]) -> tuple[np.typing.NDArray[np.float32], list[str]]:
    """The frames as one array, and notes on what was done to them."""
    shape = frames[0].pixels.shape[:2]
    greys = sum(not np.diff(each.pixels).any() for each in frames)
    channels = 1 if greys == len(frames) else 3
    images = np.empty((len(frames), *shape, channels), np.float32)
    for position, frame in enumerate(frames):
        images[position] = frame.pixels[..., :channels]

    notes = []
    if others := [each.shape for each in frames if each.shape != shape]:
        ratio = shape[0] / shape[1]
        cropped = sum(abs(height / width / ratio - 1) > 0.02 for height, width in others)
        sizes = [shape_text(each) for each in dict.fromkeys(others)]
        was = and_list(sizes) if len(sizes) < 3 else f"{len(sizes):,} sizes"
        note = f"Resized {counted(len(others), 'image')} from {was} to {shape_text(shape)}."
        notes.append(note + f" Cropped {cropped:,} of them about the centre." * bool(cropped))
    if 0 < greys < len(frames):
        notes.append(f"Gave {counted(greys, 'grey image')} three equal channels.")
    if transparent := sum(each.is_transparent for each in frames):
        notes.append(f"Laid {counted(transparent, 'transparent image')} on white.")
    return images, notes


def _by_frame(place: Place, count: int) -> list[Place]:
    if count == 1:
        return [place]
    return [place._replace(image_name=f"{place.image_name} #{at + 1}") for at in range(count)]


def _dataset(
    name: str, images: np.typing.NDArray[np.float32], located: Sequence[Place], notes: list[str]
) -> Dataset:
    class_names, labels = numbered([each.class_name for each in located])
    objects, groups = numbered([f"{each.class_name}/{each.object_name}" for each in located])
    has_objects = all(each.object_name for each in located) and len(objects) > len(class_names)
    if has_objects:
        notes.append("Each folder within a class folder counts as one object.")
    elif merged := [each.class_name for each in located if each.object_name]:
        notes.append(f"Folders within {some_of(list(dict.fromkeys(merged)))} count as that class.")
    return Dataset(
        name=name,
        images=images,
        labels=labels,
        class_names=class_names,
        image_names=tuple(each.image_name for each in located),
        groups=groups if has_objects else None,
        notes=tuple(notes),
    )
