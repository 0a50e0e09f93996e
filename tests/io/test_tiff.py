"""TIFFs as microscopes, ImageJ and GIS tools write them, against the arrays that went in."""

import io

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

import tnviz

RNG = np.random.default_rng(0)
STACK = RNG.integers(5000, 65535, (6, 20, 30), np.uint16)
COLOUR = np.moveaxis(STACK[:3], 0, -1)
GREY = {"photometric": "minisblack"}


@pytest.fixture
def written(tmp_path):
    def written(values, **options):
        tifffile.imwrite(tmp_path / "a.tif", values, **options)
        return tmp_path / "a.tif"

    return written


@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize("compression", [None, "zlib", "lzw"])
@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "u4", "f2", "f4", "f8"])
def test_measurements_keep_their_values(written, dtype, compression, byteorder):
    limit = np.iinfo(dtype).max if dtype[0] != "f" else 100
    values = (RNG.uniform(-(dtype[0] != "u"), 1, (20, 30)) * limit).astype(dtype)
    path = written(
        values, byteorder=byteorder, compression=compression, predictor=bool(compression)
    )
    assert np.array_equal(tnviz.load_tensor(path), values)
    image = tnviz.load_dataset(path).images.ravel()
    assert (image.max(), np.corrcoef(image, values.ravel())[0, 1]) == pytest.approx((1, 1))


@pytest.mark.parametrize("bits", [1, 4, 8, 12, 16])
@pytest.mark.parametrize("photometric", ["minisblack", "miniswhite"])
@pytest.mark.filterwarnings("ignore:The .*-bit values")
def test_white_is_one_at_every_depth(written, bits, photometric):
    levels = (STACK[0] >> (16 - bits)).astype("?" if bits == 1 else "u1" if bits <= 8 else "u2")
    path = written(levels, bitspersample=bits, photometric=photometric)
    shades = levels / (2**bits - 1)
    expected = shades if photometric == "minisblack" else 1 - shades
    assert np.allclose(tnviz.load_tensor(path), expected, atol=1e-6)


@pytest.mark.parametrize("tile", [None, (16, 16)])
@pytest.mark.parametrize("planar", ["contig", "separate"])
def test_colour_keeps_sixteen_bits_and_bands_are_a_stack(written, planar, tile):
    def stored(count):
        return STACK[:count] if planar == "separate" else np.moveaxis(STACK[:count], 0, -1)

    options = {"planarconfig": planar, "tile": tile}
    colour = tnviz.load_dataset(written(stored(3), photometric="rgb", **options))
    assert np.array_equal(np.rint(colour.images[0] * 65535), COLOUR)
    bands = tnviz.load_dataset(written(stored(5), **GREY, **options))
    assert np.array_equal(np.rint(bands.images[..., 0] * 65535), STACK[:5])
    assert bands.notes == ("Each of a TIFF's 5 bands was read as one grey image.",)


def test_a_band_beside_the_colours_is_named_or_kept(written):
    four = np.moveaxis(STACK[:4], 0, -1)
    path = written(four, photometric="rgb", extrasamples=["unspecified"])
    assert "Left out 1 band other than the colour channels" in tnviz.load_dataset(path).notes[0]
    with pytest.warns(UserWarning, match="4 bands"):
        assert np.array_equal(np.rint(tnviz.load_tensor(path) * 65535), four)


@pytest.mark.parametrize(
    ("pixel", "options", "colour"),
    [
        ([255, 0, 0, 51], {"photometric": "rgb", "extrasamples": ["unassalpha"]}, (1, 0.8, 0.8)),
        ([51, 0, 0, 51], {"photometric": "rgb", "extrasamples": ["assocalpha"]}, (1, 0.8, 0.8)),
        ([0, 51], {**GREY, "extrasamples": ["unassalpha"]}, (0.8,)),
        ([255, 0, 0, 51], {"photometric": "separated"}, (0, 0.8, 0.8)),
        (1, {"colormap": np.outer([257, 0, 0], [0, 51] * 128).astype("u2")}, (0.2, 0, 0)),
        (1, {"colormap": np.outer([1, 0, 0], [0, 51] * 128).astype("u2")}, (0.2, 0, 0)),
    ],
)
def test_every_photometric_meaning_gives_its_colour(written, pixel, options, colour):
    path = written(np.full((20, 30, *np.shape(pixel)), pixel, np.uint8), **options)
    assert tnviz.load_dataset(path).images[0, 5, 5] == pytest.approx(colour, abs=0.005)


@pytest.mark.parametrize(
    "options", [{"imagej": True}, {"imagej": True, "truncate": True}, {"ome": True, **GREY}]
)
def test_a_hyperstack_gives_every_plane_and_names_its_order(written, options):
    path = written(STACK.reshape(3, 2, 20, 30), metadata={"axes": "TCYX"}, **options)
    data = tnviz.load_dataset(path)
    assert np.array_equal(np.rint(data.images[..., 0] * 65535), STACK)
    assert "3 × 2 (time × channel)" in data.notes[0]


@pytest.mark.parametrize("thumbnail_first", [False, True])
def test_a_thumbnail_is_no_image(tmp_path, thumbnail_first):
    pages = [(STACK[0], 0), (STACK[0, ::4, ::4], 1)]
    with tifffile.TiffWriter(path := tmp_path / "a.tif") as file:
        for values, kind in pages[:: -1 if thumbnail_first else 1]:
            file.write(values, subfiletype=kind, metadata=None)
    data = tnviz.load_dataset(path)
    assert np.array_equal(np.rint(data.images[..., 0] * 65535), STACK[:1])
    assert data.notes[0].startswith("Left out the thumbnails")


def test_a_maps_marker_for_no_data_is_a_missing_entry(written):
    heights = np.array([[3, -9999], [5, 7]], np.int16)
    path = written(heights, extratags=[(42113, "s", 0, "-9999")])
    assert np.array_equal(tnviz.load_tensor(path), [[3, np.nan], [5, 7]], equal_nan=True)


@pytest.mark.parametrize(
    ("marker", "missing"), [("-3.40282e+38", 1), ("-3.4028235e38", 1), ("", 0), ("1.#QNAN", 0)]
)
def test_a_marker_may_be_rounded_or_no_number(written, marker, missing):
    heights = np.array([[3, np.finfo(np.float32).min], [5, 7]], np.float32)
    path = written(heights, extratags=[(42113, "s", 0, marker)])
    assert np.isnan(tnviz.load_tensor(path)).sum() == missing


def test_a_tensor_of_counts_says_that_they_were_divided(written):
    with pytest.warns(UserWarning, match="divided by 65,535"):
        assert np.array_equal(np.rint(65535 * tnviz.load_tensor(written(STACK[0]))), STACK[0])


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *(("1", name) for name in ("tiff_ccitt", "group3", "group4")),
        *(("RGB", name) for name in ("jpeg", "packbits", "tiff_lzw", "lzma")),
        pytest.param(
            "RGB",
            "zstd",
            marks=pytest.mark.skipif(Image.__version__ < "12", reason="Pillow 11 cannot write it"),
        ),
        *((mode, "jpeg") for mode in ("L", "CMYK", "YCbCr")),
        *((mode, "tiff_lzw") for mode in ("P", "YCbCr", "LAB")),
    ],
)
def test_what_pillow_writes_opens_as_pillow_shows_it(tmp_path, orl, mode, compression):
    photo = Image.fromarray((255 * orl.images[:30:10, ..., 0].transpose(1, 2, 0)).astype(np.uint8))
    photo.convert(mode).save(path := tmp_path / "a.tif", compression=compression)
    with Image.open(path) as image:
        expected = np.asarray(image.convert("RGB"))
    assert np.abs(255 * tnviz.load_dataset(path).images[0] - expected).max() < 2.5


@pytest.mark.parametrize("photometric", ["rgb", "ycbcr"])
def test_jpeg_with_a_plane_for_each_channel_gives_its_colour(written, photometric):
    stored = Image.new("RGB", (32, 32), (200, 100, 50))
    stored = stored.convert("YCbCr") if photometric == "ycbcr" else stored
    strips = [imagecodecs.jpeg8_encode(np.asarray(plane), level=95) for plane in stored.split()]
    layout = {"shape": (3, 32, 32), "dtype": "u1", "planarconfig": "separate", "rowsperstrip": 32}
    path = written(
        iter(strips), photometric=photometric, compression="jpeg", subsampling=(1, 1), **layout
    )
    assert 255 * tnviz.load_dataset(path).images[0, 5, 5] == pytest.approx((200, 100, 50), abs=3)


def test_a_bad_tiff_is_refused_with_its_cause(tmp_path):
    def content(values, **options):
        tifffile.imwrite(file := io.BytesIO(), values, **options)
        return file.getvalue()

    for stored, cause in [
        (content(STACK, imagej=True)[:4000], "cut short"),
        (content(STACK, compression="zlib", **GREY)[:4000], "cut short"),
        (content(STACK[0], compression="lzw")[:-200], "cut short"),
        (content(STACK[0])[:-200], "cut short"),
        (b"II*\0 and no more", "damaged"),
        (content(STACK[0] * 1j), "complex numbers"),
        (content(np.zeros((9000, 9000), bool), compression="zlib"), "limit of 80 megapixels"),
    ]:
        (tmp_path / "a.tif").write_bytes(stored)
        with pytest.raises(tnviz.InputError, match=cause):
            tnviz.load_tensor(tmp_path / "a.tif")
