import shutil

import numpy as np
import pytest

import tnviz
from tests.support import png
from tnviz.io.loading import LabelledReader
from tnviz.io.source import File, Source
from tnviz.scripts.steps import loading

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
X = np.arange(24).reshape(2, 3, 4) * 100
STORED = {"bsq": X.transpose(2, 0, 1), "bil": X.transpose(0, 2, 1), "bip": X}


def write(folder, header="a.hdr", data="a.img", interleave="bsq", order=0, more=""):
    folder.mkdir(exist_ok=True)
    (folder / data).write_bytes(bytes(7) + STORED[interleave].astype("<>"[order] + "i2").tobytes())
    (folder / header).write_text(
        "ENVI\ndescription = {\n  bands = 9, as planned}\nSamples = 3\nlines   = 2\nbands = 4\n"
        f"header offset = 7\ndata type = 2\ninterleave = {interleave.upper()}\n; a remark\n"
        f"byte order = {order}\nwavelength units = Nanometers\n"
        f"wavelength = {{\n 450.5, 550,\n 650,\n 750\n}}\n{more}",
        newline="\r\n",
    )
    return folder / header


@pytest.mark.parametrize("order", [0, 1])
@pytest.mark.parametrize("interleave", STORED)
def test_every_interleave_and_byte_order(tmp_path, interleave, order):
    x = tnviz.load_labelled(write(tmp_path, interleave=interleave, order=order))
    assert np.array_equal(x, X)
    assert (x.wavelength.values.tolist(), x.wavelength.units) == ([450.5, 550, 650, 750], "nm")


@pytest.mark.parametrize(
    ("header", "data"),
    [("a.hdr", "a"), ("a.hdr", "a.dat"), ("a.raw.hdr", "a.raw"), ("a.1.HDR", "a.1.cube")],
)
def test_a_cube_is_found_however_it_is_given(tmp_path, header, data):
    write(folder := tmp_path / "scan", header, data)
    zipped = shutil.make_archive(tmp_path / "scan", "zip", folder)
    for path in (folder / header, folder / data, [folder / data, folder / header], folder, zipped):
        assert np.array_equal(tnviz.load_tensor(path), X)


@pytest.mark.parametrize("top", ["", "scan/"])
def test_an_upload_and_its_script_agree(tmp_path, monkeypatch, top):
    for name, interleave in (("a", "bil"), ("dark", "bip")):
        write(tmp_path / top, f"{name}.hdr", f"{name}.raw", interleave)
    paths = sorted((tmp_path / top).iterdir())
    source = Source(tuple(File(top + path.name, path.read_bytes()) for path in paths))
    with pytest.raises(tnviz.InputError, match=f"variable='{top}dark.raw'"):
        LabelledReader(source).read()
    assert np.array_equal(LabelledReader(source).read(f"{top}a.raw").values, X)
    monkeypatch.chdir(tmp_path)
    code = loading(tnviz.load_labelled, source, variable=f"{top}a.raw").code()
    assert np.array_equal(eval(code), X)


def test_what_the_header_says_of_the_values_is_named(tmp_path):
    more = "data ignore value = 1.0e2\nreflectance scale factor = 10000\nbbl = {1, 0, 1, 1}\n"
    with pytest.warns(UserWarning, match=r"1 entry.*ignore value 100.*not applied.*1 band as bad"):
        x = tnviz.load_labelled(write(tmp_path, more=more))
    assert np.array_equal(x, np.where(X == 100, np.nan, X), equal_nan=True)
    assert x.bbl.values.tolist() == [1, 0, 1, 1]


def test_bands_are_images(tmp_path):
    images = tnviz.load_dataset(write(tmp_path), sample_axis=2).images
    assert np.allclose(images[..., 0] * X.max(), X.transpose(2, 0, 1))


def test_files_beside_a_cube_keep_their_own_meaning(tmp_path):
    write(tmp_path)
    (tmp_path / "a.png").write_bytes(png(np.eye(8, dtype=np.uint8)))
    assert tnviz.load_tensor(tmp_path / "a.png").shape == (8, 8)
    assert tnviz.load_tensor(tmp_path / "a.hdr").shape == X.shape
    with pytest.warns(UserWarning, match=r"Skipped.*a\.png"):
        assert tnviz.load_tensor(tmp_path).shape == X.shape
    for name in "bc":
        shutil.copy(tmp_path / "a.png", tmp_path / f"{name}.png")
    assert len(tnviz.load_dataset(tmp_path).images) == 3


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("lines = 3", "has 55 bytes, but a.hdr describes 3 × 3 × 4"),
        ("lines = 99999999", "limit of 200,000,000 entries"),
        ("lines = two", "'lines' is 'two', but must be a whole number"),
        ("interleave = bsp", "one of bsq, bil, bip"),
        ("file compression = 1", "'file compression', which tnviz does not support"),
    ],
)
def test_a_bad_header_is_refused_with_its_cause(tmp_path, more, cause):
    with pytest.raises(tnviz.InputError, match=cause):
        tnviz.load_tensor(write(tmp_path, more=more))


def test_half_a_cube_asks_for_the_other_half(tmp_path):
    write(tmp_path, "a.hdr", "b.img")
    for name, advice in (
        ("a.hdr", "together with its data file"),
        ("b.img", "together with its .hdr"),
    ):
        with pytest.raises(tnviz.InputError, match=advice):
            tnviz.load_tensor(tmp_path / name)
