"""The values that pictures get, against the arrays that went into their files."""

import struct
import zlib

import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose
from PIL import Image
from scipy.io import savemat

import tnviz
from tests.io.unpacking_here import unpacking_here  # noqa: F401
from tests.support import encoded

pytestmark = pytest.mark.filterwarnings("ignore:(The .* were divided|Each of a TIFF)")
RNG = np.random.default_rng(0)
RAMP = np.linspace(0, 1, 600).reshape(20, 30)


def write(path, values):
    """Write a picture with a library that does not round it."""
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".png":
        path.write_bytes(imagecodecs.png_encode(np.ascontiguousarray(values)))
    elif path.suffix == ".pgm":
        path.write_bytes(encoded(Image.fromarray(values), "PPM"))
    else:
        tifffile.imwrite(path, values)
    return path


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
@pytest.mark.parametrize("highest", [1, 200, 4095, 4096, 65535])
def test_sixteen_bits_are_the_same_alone_in_a_set_and_joining_it(tmp_path, suffix, highest):
    levels = np.rint(RAMP * highest).astype(np.uint16)
    path = write(tmp_path / f"set/a.{suffix}", levels)
    write(tmp_path / f"set/b.{suffix}", (RAMP * 60000).astype(np.uint16))
    data = tnviz.load_dataset(tmp_path / "set")
    assert data.scale == (0, 65535, 65535)
    for found in (
        tnviz.load_tensor(path),
        tnviz.load_tensor(tmp_path / "set")[..., 0],
        tnviz.load_labelled(path).values,
        tnviz.load_dataset(path).images[0],
        data.images[0],
        tnviz.load_picture(path, data),
    ):
        assert_allclose(found.squeeze(), levels / 65535, rtol=1e-6)


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "u4", "f4"])
def test_stacks_ten_times_apart_stay_so(tmp_path, dtype):
    stack = RNG.integers(0, 25 if dtype == "u1" else 3000, (5, 20, 30)).astype(dtype)
    dim, bright = (tnviz.load_tensor(write(tmp_path / "a.tif", stack * n)) for n in (1, 10))
    assert_allclose(bright, 10 * dim, rtol=1e-6)


@pytest.mark.parametrize("form", ["tif", "npy"])
@pytest.mark.parametrize("highest", [1.5, 31, 33, 255, 256, 1e6])
def test_measurements_of_any_size_are_stretched_alike_and_say_so(tmp_path, form, highest):
    values, path = (RAMP * highest).astype(np.float32), tmp_path / f"a.{form}"
    np.save(path, values) if form == "npy" else write(path, values)
    data = tnviz.load_dataset(path, **({"image_shape": (20, 30)} if form == "npy" else {}))
    assert_allclose(data.images.squeeze(), RAMP, atol=1e-6)
    assert data.scale == (0, highest, None)
    assert "scaled to run from black to white" in data.notes[-1]
    assert np.array_equal(tnviz.load_tensor(path), values)


@pytest.mark.parametrize("dtype", ["i2", "u4", "f4", "f8"])
def test_a_joining_picture_gets_the_scale_of_the_sets_measurements(tmp_path, dtype):
    low = 0 if dtype == "u4" else -100
    write(tmp_path / "set/a.tif", (low + RAMP * (900 - low)).astype(dtype))
    dim = write(tmp_path / "set/b.tif", values := (RAMP * 50).astype(dtype))
    data = tnviz.load_dataset(tmp_path / "set")
    assert data.scale == (low, 900, None)
    for found in (data.images[1], tnviz.load_picture(dim, data)):
        assert_allclose(found.squeeze(), (values - low) / (900 - low), atol=1e-6)
    with pytest.warns(UserWarning, match="300 of 600 values .* were clipped"):
        tnviz.load_picture(write(tmp_path / "c.tif", (RAMP * 1800).astype(dtype)), data)
    photo = write(tmp_path / "d.png", np.full((20, 30), 51, np.uint8))
    with pytest.warns(
        UserWarning, match="has 8-bit values, .* from 0 to 255 in the picture, but from"
    ):
        assert_allclose(tnviz.load_picture(photo, data), 0.2)


def test_a_joining_picture_is_reduced_as_the_set_is(tmp_path):
    path = write(tmp_path / "a.png", RNG.integers(0, 65535, (60, 90, 3), np.uint16))
    data = tnviz.load_dataset(path, size=30)
    assert_allclose(tnviz.load_picture(path, data), data.images[0], atol=1e-6)


def test_twelve_bits_are_called_dark_and_take_a_range_that_later_pictures_get(tmp_path):
    path = write(tmp_path / "a.tif", levels := (RAMP * 4000).astype(np.uint16))
    assert (
        "white is 65,535, but their brightest value is only 4,000"
        in tnviz.load_dataset(path).notes[0]
    )
    data = tnviz.load_dataset(path, value_range=(0, 4095))
    for found in (data.images[0], tnviz.load_picture(path, data)):
        assert_allclose(found.squeeze(), levels / 4095, atol=1e-6)


@pytest.mark.parametrize("value_range", [(5, 5), (9, 1), (0, np.inf), (0, np.nan), 5, (1,), "ab"])
def test_a_bad_range_is_refused(tmp_path, value_range):
    with pytest.raises(tnviz.InputError, match="must be"):
        tnviz.load_dataset(write(tmp_path / "a.tif", RAMP), value_range=value_range)


@pytest.mark.parametrize("dtype", ["u1", "u2", "i2", "f4"])
@pytest.mark.parametrize("count", range(2, 7))
@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # of how tifffile marks such stacks
def test_a_stack_keeps_every_plane(tmp_path, dtype, count):
    path = write(tmp_path / "a.tif", RNG.integers(0, 255, (count, 20, 30)).astype(dtype))
    white = {"u1": 255, "u2": 65535}.get(dtype, 1)
    expected = np.moveaxis(tifffile.imread(path), 0, -1)
    assert_allclose(tnviz.load_tensor(path) * white, expected, rtol=1e-6)
    data = tnviz.load_dataset(path)
    planes = np.moveaxis(data.images, 0, -1).squeeze()
    assert_allclose(planes * data.scale.white, expected, rtol=1e-6)
    assert tnviz.load_tensor(write(path, np.ones((count, 20, 30), dtype))).shape == (20, 30, count)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.filterwarnings("ignore:Laid 1 transparent")
def test_a_png_keeps_all_its_bits(tmp_path, channels, dtype):
    white = np.iinfo(dtype).max
    levels = RNG.integers(0, white, (20, 30, channels), dtype)
    expected = levels / white
    if channels in (2, 4):
        expected = expected[..., :-1] * expected[..., -1:] + 1 - expected[..., -1:]
    found = tnviz.load_tensor(write(tmp_path / "a.png", levels.squeeze()))
    assert_allclose(found, expected.squeeze(), atol=0.6 / white)


def test_a_sixteen_bit_png_may_be_animated_or_turned(tmp_path):
    levels, path = RNG.integers(0, 65535, (2, 20, 30, 3), np.uint16), tmp_path / "a.png"
    path.write_bytes(imagecodecs.apng_encode(levels))
    assert_allclose(tnviz.load_dataset(path).images, levels / 65535, rtol=1e-6)

    exif = Image.Exif()
    exif[0x0112] = 6
    chunk = b"eXIf" + exif.tobytes().removeprefix(b"Exif\0\0")
    chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    still = imagecodecs.png_encode(levels[0])
    path.write_bytes(still[:33] + chunk + still[33:])
    assert_allclose(tnviz.load_tensor(path), np.rot90(levels[0], -1) / 65535, rtol=1e-6)


@pytest.mark.parametrize("kind", ["P2", "P3", "P5", "P6"])
@pytest.mark.parametrize("white", [15, 100, 255, 1023, 65535])
def test_a_pgm_or_ppm_is_divided_by_the_white_that_it_declares(tmp_path, kind, white):
    levels = RNG.integers(0, white, (20, 30, 3) if kind in ("P3", "P6") else (20, 30))
    raster = levels.astype(">u2" if white > 255 else "u1").tobytes()
    if kind in ("P2", "P3"):
        raster = " ".join(map(str, levels.flat)).encode()
    (tmp_path / "a.ppm").write_bytes(f"{kind}\n# 1 2\n30 20\n{white}\n".encode() + raster)
    assert_allclose(tnviz.load_tensor(tmp_path / "a.ppm"), levels / white, rtol=1e-6)


def test_whole_doubles_in_a_struct_are_not_taken_for_bytes(tmp_path):
    path = tmp_path / "a.mat"
    savemat(path, {"s": {"X": np.rint(RAMP * 16).astype(np.uint8)}})
    # MATLAB stores such doubles as bytes, under the class of doubles.
    as_bytes, as_doubles = (struct.pack("<III", 6, 8, kind) for kind in (9, 6))
    path.write_bytes(path.read_bytes().replace(as_bytes, as_doubles))
    assert tnviz.load_dataset(path, image_shape=(20, 30)).scale == (0, 16, None)
