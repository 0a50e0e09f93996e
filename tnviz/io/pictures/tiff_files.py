"""The pictures in a TIFF file, of any sample type, byte order and arrangement of planes."""

import io
import math
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TIFF, TiffFile, TiffPage

from tnviz._support.errors import InputError
from tnviz._support.progress import report
from tnviz._support.wording import counted, shape_text
from tnviz.io import limits
from tnviz.io.pictures.frames import (
    QUARTER_TURNS,
    Frame,
    Header,
    laid_on_white,
    resized_floats,
    upright,
)

_CHANNELS = {PHOTOMETRIC.RGB: 3, PHOTOMETRIC.YCBCR: 3, PHOTOMETRIC.SEPARATED: 4}
_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE)
_CAMERA_RAW = (PHOTOMETRIC.CFA, PHOTOMETRIC.LINEAR_RAW)
_PLAIN_ALPHA = (EXTRASAMPLE.UNASSALPHA,)
_PageReader = Callable[[int], Frame]
_AXES = {"T": "time", "Z": "depth", "C": "channel"}
# These would make tifffile open the files that the metadata name, and fill absent ones with zeros.
_THIS_FILE_ONLY: dict[str, Any] = dict.fromkeys(("_multifile", "is_mmstack", "is_ndtiff"), False)


@dataclass(frozen=True)
class _Page:
    """A TIFF page. With `copies` above 1, it also describes headerless pages that follow it."""

    page: TiffPage
    copies: int
    read: Callable[[], NDArray[Any]]
    as_tensor: bool

    @property
    def white(self) -> int | None:
        """The value of white, or None for signed, floating and 32-bit samples, which have none."""
        bits = self.page.bitspersample
        if isinstance(bits, tuple):  # such as 5, 6 and 5, which tifffile stretches to a whole type
            bits = 8 if max(bits) <= 8 else 16
        return 2 ** int(bits) - 1 if self.page.sampleformat == 1 and bits <= 16 else None

    @property
    def orientation(self) -> int:
        return self.page.tags.valueof("Orientation", 1)

    @property
    def needs_pillow(self) -> bool:
        """Whether tifffile cannot convert the page's colour space, or lacks its compression."""
        meaning = self.page.photometric
        compression = self.page.compression
        is_jpeg = compression == COMPRESSION.JPEG
        has_planes = self.page.shaped[0] > 1
        return (
            meaning == PHOTOMETRIC.CIELAB
            or (meaning == PHOTOMETRIC.YCBCR and not is_jpeg)
            or (is_jpeg and has_planes and meaning not in _GREY)
            or compression == COMPRESSION.OJPEG
            or compression not in TIFF.DECOMPRESSORS
        )

    @property
    def is_stack_of_four(self) -> bool:
        """Whether it is four separate planes, which tifffile marks as RGBA unless told not to."""
        page = self.page
        is_rgba = page.photometric == PHOTOMETRIC.RGB and page.extrasamples == _PLAIN_ALPHA
        return is_rgba and page.shaped[0] == 4 and not self.needs_pillow

    @property
    def pictures(self) -> list[list[int]]:
        """The samples that make each picture: its channels, and then its alpha if it has one."""
        page = self.page
        samples = list(range(self.page.samplesperpixel))
        count = _CHANNELS.get(PHOTOMETRIC(page.photometric), 1)
        if self.is_stack_of_four:
            return [[sample] for sample in samples]
        extra = page.extrasamples or (_PLAIN_ALPHA if count == 3 else ())
        has_alpha = len(samples) == count + 1 and any(extra) and self.white is not None
        if len(samples) == count or has_alpha or self.needs_pillow:
            return [samples]
        if len(samples) > count > 1 and not self.as_tensor:
            return [samples[:count]]
        return [[sample] for sample in samples]

    @property
    def is_grey(self) -> bool:
        return self.page.photometric in _GREY or len(self.pictures) > 1

    @property
    def count(self) -> int:
        return self.copies * self.page.imagedepth * len(self.pictures)

    def frames(self, shape: tuple[int, int], path: str) -> Iterator[Frame]:
        page = self.page
        pictures = self.pictures
        notes = []
        if left_out := page.samplesperpixel - sum(map(len, pictures)):
            notes.append(
                f"Left out {counted(left_out, 'band')} other than the colour channels. To keep "
                "all bands, read the TIFF as a tensor."
            )
        if len(pictures) > 1:
            part = "slice" if self.as_tensor else "grey image"
            notes.append(f"Each of a TIFF's {len(pictures):,} bands was read as one {part}.")
        stored = self.read().reshape(self.copies, *page.shaped)
        layers = (volume[:, depth] for volume in stored for depth in range(page.imagedepth))
        for planes in layers:
            samples = upright(np.moveaxis(planes, 0, 2), self.orientation)
            samples = samples.reshape(*samples.shape[:2], -1)
            for chosen in pictures:
                report(f"Reading {path}")
                yield self._frame(samples[..., chosen], shape)._replace(notes=tuple(notes))

    def _frame(self, pixels: NDArray[Any], shape: tuple[int, int]) -> Frame:
        page = self.page
        white = self.white
        meaning = self.page.photometric
        if pixels.dtype == bool:
            pixels = pixels.astype(np.uint8)
        alpha = None
        if pixels.shape[2] == _CHANNELS.get(PHOTOMETRIC(meaning), 1) + 1 and white:
            alpha = pixels[..., -1:] / np.float32(white)
            pixels = pixels[..., :-1]

        if meaning == PHOTOMETRIC.PALETTE and page.colormap is not None:
            # The standard asks for 16 bits, but some programs write 8.
            colours = page.colormap.T >> (8 if page.colormap.max() > 255 else 0)
            pixels = colours.astype(np.uint8)[pixels[..., 0]]
            white = 255
        elif meaning == PHOTOMETRIC.SEPARATED and pixels.shape[2] == 4:
            light = 1 - pixels / np.float32(white or 1)
            pixels = light[..., :3] * light[..., 3:] * (white or 1)
        elif meaning == PHOTOMETRIC.MINISWHITE and (white or not self.as_tensor):
            pixels = (white or 0) - pixels.astype(np.result_type(pixels.dtype, np.float32))
        elif "GDAL_NODATA" in page.tags and (self.as_tensor or not white):
            pixels = _no_data_as_nan(pixels, str(page.tags.valueof("GDAL_NODATA")))

        is_transparent = alpha is not None and bool(alpha.min() < 1)
        if alpha is not None and white and is_transparent:
            if EXTRASAMPLE.ASSOCALPHA in page.extrasamples:  # already multiplied by alpha
                pixels = np.minimum(pixels + white * (1 - alpha), white)
            else:
                pixels = laid_on_white(pixels, alpha, white)
        scaled = resized_floats(pixels, shape) / np.float32(white or 1)
        is_stack_of_three = pixels.shape[2] == page.shaped[0] == 3
        keeps_channels = self.as_tensor and is_stack_of_three
        return Frame(
            scaled,
            (len(pixels), pixels.shape[1]),
            white,
            is_transparent,
            keeps_channels=keeps_channels,
        )


def header(content: bytes, path: str, as_tensor: bool) -> Header:
    with TiffFile(io.BytesIO(content), **_THIS_FILE_ONLY) as file:
        pages = _pages(file, path, as_tensor)
        first = pages[0]
        shape = first.page.imagelength, first.page.imagewidth
        is_grey = all(page.is_grey for page in pages)
        turned = shape[::-1] if first.orientation in QUARTER_TURNS else shape
        return Header(turned, sum(page.count for page in pages), is_grey)


def frames(
    content: bytes, path: str, shape: tuple[int, int], as_tensor: bool, by_pillow: _PageReader
) -> list[Frame]:
    """Decode the frames in the file's order. `by_pillow` reads a page that tifffile cannot."""
    with TiffFile(io.BytesIO(content), **_THIS_FILE_ONLY) as file:
        pages = _pages(file, path, as_tensor)
        decoded: list[Frame] = []
        for page in pages:
            if page.needs_pillow:
                decoded.append(by_pillow(page.page.index))
            else:
                decoded += page.frames(shape, path)
        notes = list(decoded[0].notes)
        if len(file.pages) > len(pages):
            notes.append("Left out the thumbnails, overviews and masks inside TIFF files.")
        if len(decoded) > 1 and (file.is_imagej or file.is_ome):
            notes += _stack_order_note(file, len(decoded))
        return [decoded[0]._replace(notes=tuple(notes)), *decoded[1:]]


def _pages(file: TiffFile, path: str, as_tensor: bool) -> list[_Page]:
    """List the full-size pages and check them against the limits, without decoding any."""
    limits.check_image_count(len(file.pages) // 2, path)  # LSM has a thumbnail after each
    handle = file.filehandle
    handle.seek(file.pages.next_page_offset or 0)
    after_last = handle.read(file.tiff.offsetsize).ljust(file.tiff.offsetsize, b"\0")
    if struct.unpack(file.tiff.offsetformat, after_last)[0] >= handle.size:
        raise EOFError  # tifffile would only log it, and give the pages so far

    every = [page.aspage() for page in file.pages]
    inner = (sub.aspage() for page in every if page.is_reduced for sub in page.pages or ())
    full = [page for page in (*every, *inner) if not (page.is_reduced or page.is_mask)] or every
    pages = [_Page(page, 1, page.asarray, as_tensor) for page in full]
    if len(every) == 1 and every == full and (file.is_imagej or file.is_stk or file.is_shaped):
        stack = file.series[0]
        pages = [_Page(full[0], stack.size // full[0].size, stack.asarray, as_tensor)]

    for entry in pages:
        page = entry.page
        areas = page.imagelength * page.imagewidth, page.tilelength * page.tilewidth
        limits.check_pixels(max(areas), path)
        if len(entry.pictures) * entry.copies * page.imagedepth > 1 or page.samplesperpixel > 5:
            shape = (entry.copies, *page.shape) if entry.copies != 1 else page.shape
            limits.check_values(shape, path, "Save a part.")
        if page.photometric in _CAMERA_RAW:
            raise InputError(
                f"{path} is a camera's raw file, which tnviz does not read. Save it as PNG."
            )
        if page.dtype is not None and page.dtype.kind == "c":
            raise InputError(f"{path} holds complex numbers, but must hold real ones.")
        ends = map(sum, zip(page.dataoffsets, page.databytecounts, strict=False))
        if page.compression != COMPRESSION.NONE and max(ends) > handle.size:
            raise EOFError
    return pages


def _no_data_as_nan(pixels: NDArray[Any], no_data: str) -> NDArray[Any]:
    """Replace the value that a GIS program declares as missing with NaN."""
    try:
        marker = float(no_data.replace(",", "."))
    except ValueError:  # empty, or Windows' 1.#QNAN
        return pixels
    if pixels.dtype.kind == "f":  # the extreme floats are often written with too few digits
        extreme = math.copysign(np.finfo(pixels.dtype).max, marker)
        marker = extreme if math.isclose(marker, extreme, rel_tol=1e-5) else marker
    with np.errstate(over="ignore"):
        return np.where(pixels == marker, np.float32(np.nan), pixels)


def _stack_order_note(file: TiffFile, count: int) -> list[str]:
    """Say in which order a stack with several axes was flattened, if it has several."""
    stack = file.series[0]
    sizes = {
        axis: size for axis, size in zip(stack.axes, stack.shape, strict=True) if axis in _AXES
    }
    if len(sizes) < 2 or math.prod(sizes.values()) != count:
        return []
    axes = " × ".join(_AXES[axis] for axis in sizes)
    return [
        f"A stack of {shape_text(sizes.values())} ({axes}) was read as one sequence of images, "
        "in which the last of those axes changes fastest."
    ]
