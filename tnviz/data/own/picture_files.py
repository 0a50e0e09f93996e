"""One picture file as frames of floats, upright and in grey or RGB."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from tnviz.data.own import limits
from tnviz.errors import InputError

SUFFIXES = ".png .jpg .jpeg .jfif .tif .tiff .gif .bmp .webp .pgm .ppm .pbm .pnm".split()  # noqa: SIM905
FORMAT_NAMES = "PNG, JPEG, TIFF, GIF, BMP, WebP, PGM or PPM"
_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "BMP", "WEBP", "PPM")
_UNSUPPORTED = (".heic", ".heif", ".avif", ".svg", ".jp2", ".psd", ".dng", ".cr2", ".nef", ".dcm")
_QUARTER_TURNS = (5, 6, 7, 8)  # values of the EXIF tag
WHITE_16 = 65535

# The limit here is the lower one, and has its own message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)


class NotAPicture(InputError):
    """A file that neither is a picture nor is named like one."""


class Header(NamedTuple):
    """`shape` is the upright height and width. `white` is None for a file without a fixed scale."""

    shape: tuple[int, int]
    frames: int
    is_grey: bool
    white: int | None


class Frame(NamedTuple):
    """`pixels` is (height, width, channels), with white at 1 if the file has a fixed scale."""

    pixels: NDArray[np.float32]
    shape: tuple[int, int]
    is_transparent: bool


def looks_like_picture(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in SUFFIXES


def header(content: bytes, path: str) -> Header:
    with _opened(content, path) as image:
        width, height = image.size
        # Pillow turns a TIFF itself. A PNG's own `getexif` would decode all its pixels.
        turn = Image.Image.getexif(image).get(ExifTags.Base.Orientation)
        if image.format != "TIFF" and turn in _QUARTER_TURNS:
            height, width = width, height
        is_grey = Image.getmodebase(image.mode) == "L" and image.mode != "PA"
        return Header((height, width), _frame_count(image), is_grey, _white(image))


def frames(content: bytes, path: str, shape: tuple[int, int]) -> list[Frame]:
    """Each frame, scaled to cover `shape` and cropped to it about its centre."""
    with _opened(content, path) as image:
        found = []
        for number in range(_frame_count(image)):
            image.seek(number)
            _check_pixels(image, path)
            found.append(_frame(image, shape))
        return found


def resized(image: Image.Image, shape: tuple[int, int]) -> Image.Image:
    # Unlike Lanczos, this filter cannot overshoot the values that it averages.
    return ImageOps.fit(image, shape[::-1], Image.Resampling.HAMMING)


def _frame(image: Image.Image, shape: tuple[int, int]) -> Frame:
    (width, height), white, is_transparent = image.size, _white(image), False
    image.draft(None, (2 * max(shape),) * 2)  # a JPEG then decodes at a fraction of its size
    stored_size, image = image.size, ImageOps.exif_transpose(image)
    if image.size != stored_size:
        height, width = width, height
    if white != 255:
        image = Image.fromarray(np.asarray(image, np.float32))
    elif image.has_transparency_data:
        image = image.convert("RGBA")
        is_transparent = image.getchannel("A").getextrema() != (255, 255)
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    else:
        image = image.convert("L" if image.mode in ("1", "L") else "RGB")
    pixels = np.asarray(resized(image, shape), np.float32) / np.float32(white or 1)
    return Frame(np.atleast_3d(pixels), (height, width), is_transparent)


def _white(image: Image.Image) -> int | None:
    if image.mode.startswith("I;16") or (image.mode == "I" and image.format != "TIFF"):
        return WHITE_16
    return None if image.mode in ("I", "F") else 255


def _frame_count(image: Image.Image) -> int:
    # A phone's JPEG may carry a depth map or a preview as further frames.
    return 1 if image.format == "MPO" else getattr(image, "n_frames", 1)


def _check_pixels(image: Image.Image, path: str) -> None:
    if image.width * image.height > limits.MAX_PIXELS:
        raise _too_large(path)


def _too_large(path: str) -> InputError:
    return InputError(f"{path} has more than the limit of {limits.MAX_PIXELS // 10**6} megapixels.")


@contextmanager
def _opened(content: bytes, path: str) -> Iterator[Image.Image]:
    if not content:
        raise (InputError if looks_like_picture(path) else NotAPicture)(f"{path} is empty.")
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            _check_pixels(image, path)
            yield image
    except InputError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise _too_large(path) from error
    except UnidentifiedImageError as error:
        raise _unidentified(path) from error
    except Exception as error:  # Pillow's decoders answer damage with errors of any kind
        raise InputError(f"{path} is damaged or cut short.") from error


def _unidentified(path: str) -> InputError:
    if (suffix := PurePosixPath(path).suffix.lower()) in _UNSUPPORTED:
        return InputError(
            f"{path} is {suffix[1:].upper()}, which tnviz does not read. Save it as PNG or JPEG."
        )
    if looks_like_picture(path):
        return InputError(
            f"{path} holds no picture that tnviz can read: it is wrongly named, damaged, or an "
            "unusual kind of its format."
        )
    return NotAPicture(f"{path} is not a picture.")
