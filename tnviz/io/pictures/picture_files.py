"""One picture file as frames of floats, upright and in grey or RGB."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from tnviz._support.errors import InputError
from tnviz._support.imports import late_import
from tnviz.io import limits
from tnviz.io.pictures import deep_pictures
from tnviz.io.pictures.frames import (
    QUARTER_TURNS,
    Frame,
    Header,
    laid_on_white,
    resized,
    resized_floats,
    upright,
)

SUFFIXES = ".png .jpg .jpeg .jfif .tif .tiff .gif .bmp .webp .pgm .ppm .pbm .pnm".split()  # noqa: SIM905
FORMAT_NAMES = "PNG, JPEG, TIFF, GIF, BMP, WebP, PGM or PPM"
_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "PPM")
_CAMERA_RAW = (".dng", ".cr2", ".nef", ".arw")
_UNSUPPORTED = (".heic", ".heif", ".avif", ".svg", ".jp2", ".psd", ".dcm", *_CAMERA_RAW)
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_TIFF_READER = "tnviz.io.pictures.tiff_files"

# tnviz's limit on pixels is lower than Pillow's, and has its own message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class NotAPicture(InputError):
    """A file that neither is a picture nor is named like one."""


def looks_like_picture(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in SUFFIXES


def header(content: bytes, path: str, as_tensor: bool = False) -> Header:
    with _as_input_errors(content, path):
        if content.startswith(_TIFF_STARTS):
            return late_import(_TIFF_READER).header(content, path, as_tensor)
        with _opened(content, path) as image:
            # A PNG's own `getexif` would decode all its pixels.
            is_turned = _orientation(image, Image.Image.getexif) in QUARTER_TURNS
            is_grey = Image.getmodebase(image.mode) == "L" and image.mode != "PA"
            shape = image.size if is_turned else image.size[::-1]
            return Header(shape, _frame_count(image), is_grey)


def frames(content: bytes, path: str, shape: tuple[int, int], as_tensor: bool) -> list[Frame]:
    """Decode each frame, scaled to cover `shape` and cropped to it about its centre."""

    def by_pillow(number: int) -> Frame:
        with _opened(content, path) as image:
            return _frame(image, number, shape, path)

    with _as_input_errors(content, path):
        if content.startswith(_TIFF_STARTS):
            return late_import(_TIFF_READER).frames(content, path, shape, as_tensor, by_pillow)
        with _opened(content, path) as image:
            if white := deep_pictures.type_max(content):
                return list(_deep_frames(content, image, white, shape))
            return [_frame(image, number, shape, path) for number in range(_frame_count(image))]


def _deep_frames(
    content: bytes, image: Image.Image, white: int, shape: tuple[int, int]
) -> Iterator[Frame]:
    """Decode the frames with all their bits. `image` gives only the sizes and the tags."""
    # An animated PNG may hold a still for viewers that cannot play it, which Pillow counts.
    count = _frame_count(image) - bool(image.info.get("default_image"))
    stored = deep_pictures.levels(content, count, (image.height, image.width))
    orientation = _orientation(image, type(image).getexif)
    for levels in stored:
        pixels = upright(levels, orientation)
        is_transparent = False
        if pixels.shape[2] in (2, 4):
            alpha = pixels[..., -1:] / np.float32(white)
            is_transparent = bool(alpha.min() < 1)
            pixels = laid_on_white(pixels[..., :-1], alpha, white)
        shades = resized_floats(pixels, shape) / np.float32(white)
        yield Frame(shades, (pixels.shape[0], pixels.shape[1]), white, is_transparent)


def _frame(image: Image.Image, number: int, shape: tuple[int, int], path: str) -> Frame:
    image.seek(number)
    limits.check_pixels(image.width * image.height, path)
    width, height = image.size
    white = _white(image)
    is_transparent = False
    image.draft(None, (2 * max(shape),) * 2)  # a JPEG then decodes at a fraction of its size
    image.load()
    orientation = _orientation(image, type(image).getexif)
    if white != 255:
        image = Image.fromarray(np.asarray(image, np.float32))
    elif image.has_transparency_data:
        image = image.convert("RGBA")
        is_transparent = image.getchannel("A").getextrema() != (255, 255)
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    else:
        image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    if orientation in QUARTER_TURNS:
        height, width = width, height
        shape = shape[::-1]
    pixels = np.asarray(resized(image, shape), np.float32) / np.float32(white or 1)
    pixels = np.atleast_3d(upright(pixels, orientation))
    return Frame(pixels, (height, width), white, is_transparent)


def _orientation(image: Image.Image, read_tags: Callable[[Image.Image], Image.Exif]) -> int:
    """Read the orientation tag. `ImageOps.exif_transpose` fails if any tag has a wrong type."""
    with suppress(Exception):  # the pixels may be fine though the tags are damaged
        return int(read_tags(image)[ExifTags.Base.Orientation])
    return 1


def _white(image: Image.Image) -> int | None:
    if image.mode.startswith("I;16"):
        return 65535
    return None if image.mode in ("I", "F") else 255


def _frame_count(image: Image.Image) -> int:
    # A phone's JPEG may carry a depth map or a preview as further frames.
    return 1 if image.format == "MPO" else getattr(image, "n_frames", 1)


def _opened(content: bytes, path: str) -> Image.Image:
    image = Image.open(io.BytesIO(content), formats=_FORMATS)
    limits.check_pixels(image.width * image.height, path)
    return image


@contextmanager
def _as_input_errors(content: bytes, path: str) -> Iterator[None]:
    if not content:
        error_type = InputError if looks_like_picture(path) else NotAPicture
        raise error_type(f"{path} is empty.")
    if PurePosixPath(path).suffix.lower() in _CAMERA_RAW and content.startswith(_TIFF_STARTS):
        raise _unidentified(path)  # all that could be read of it is a preview
    try:
        yield
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise limits.too_many_pixels(path) from error
    except UnidentifiedImageError as error:
        raise _unidentified(path) from error
    except Exception as error:  # a damaged file can raise any kind of error
        raise InputError(f"{path} is damaged or cut short.") from error


def _unidentified(path: str) -> InputError:
    suffix = PurePosixPath(path).suffix.lower()
    if suffix in _UNSUPPORTED:
        kind = suffix[1:].upper()
        return InputError(f"{path} is {kind}, which tnviz does not read. Save it as PNG or JPEG.")
    if looks_like_picture(path):
        return InputError(
            f"{path} holds no picture that tnviz can read: the file has the wrong extension, is "
            "damaged, or uses an unusual variant of its format."
        )
    return NotAPicture(f"{path} is not a picture.")
