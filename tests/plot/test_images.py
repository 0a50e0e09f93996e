import base64
import io

import numpy as np
from PIL import Image, ImageColor
from tnviz.figures.images import mosaic, plain, shared_limit, signed

from tnviz.palette import SIGNED


def pixels(picture, mode="RGB"):
    content = base64.b64decode(picture.uri.split(",")[1])
    return np.asarray(Image.open(io.BytesIO(content)).convert(mode)).astype(int)


def test_a_plain_picture_keeps_every_pixel(orl, shapes):
    assert (pixels(plain(orl.images[0]), "L") == np.rint(255 * orl.images[0, ..., 0])).all()
    assert (pixels(plain(shapes.images[0])) == np.rint(255 * shapes.images[0])).all()


def test_the_signed_scale_is_centred_on_zero_and_clips_at_its_limit():
    row = np.array([-9.0, -2, 0, 2, 9]).reshape(1, 5, 1)
    expected = [ImageColor.getrgb(SIGNED[stop]) for stop in (0, 0, 2, 4, 4)]
    assert np.abs(pixels(signed(row, 2))[0] - expected).max() <= 2
    assert pixels(signed(row.repeat(3, axis=2), 2))[0, :, 1].tolist() == [0, 0, 128, 255, 255]


def test_a_shared_limit_covers_all_the_arrays_and_is_never_zero():
    assert shared_limit(np.full(9, 0.1), np.full(9, -0.5)) == 0.5
    assert shared_limit(np.zeros(4)) == 0.05


def test_a_mosaic_fills_rows_first():
    images = np.linspace(0.2, 0.6, 3).reshape(3, 1, 1, 1)
    assert pixels(mosaic(images, columns=2), "L")[::2, ::2].tolist() == [[51, 102], [153, 0]]
