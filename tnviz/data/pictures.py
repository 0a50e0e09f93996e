"""Decodes the picture files of the built-in sets."""

import io

from PIL import Image

from tnviz.errors import InputError

MAX_SIDE = 2048


def decode(content: bytes, mode: str, name: str) -> Image.Image:
    """A PNG or PGM file in a Pillow mode. `name` is what messages call it."""
    try:
        image = Image.open(io.BytesIO(content), formats=["PNG", "PPM"])
        if max(image.size) <= MAX_SIDE:
            return image.convert(mode)
    except Image.DecompressionBombError:
        pass
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(f"{name} is damaged or is not an image. Get a fresh copy.") from error
    raise InputError(f"{name} is larger than the limit of {MAX_SIDE:,} pixels a side.")
