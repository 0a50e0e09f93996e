import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from tests.support import as_zip, encoded
from tnviz import InputError, load_picture


@pytest.fixture
def photo(orl, tmp_path):
    """A colour file twice as high and wide as a face, with that face at its bottom right."""
    pixels = np.zeros((224, 184, 3), np.uint8)
    pixels[112:, 92:] = np.rint(255 * orl.images[7])
    Image.fromarray(pixels).save(path := tmp_path / "photo.png")
    return path


@pytest.mark.parametrize("centre", [0.75, 1])
def test_the_frame_finds_the_planted_face_and_stays_within_the_picture(photo, orl, centre):
    assert_allclose(load_picture(photo, orl, (centre, centre, 0.5)), orl.images[7], atol=1e-5)


@pytest.mark.parametrize("frame", [(0.5, 0.5), (0.5, 2, 1), (0.5, 0.5, 0), "abc", (np.nan, 0, 1)])
def test_a_bad_frame_is_named(photo, orl, frame):
    with pytest.raises(InputError, match="frame"):
        load_picture(photo, orl, frame)


@pytest.mark.parametrize("name", ["photos.zip", "photo.jpg"])
def test_an_archive_is_no_picture_under_any_name(photo, orl, tmp_path, name):
    (tmp_path / name).write_bytes(as_zip({"a.png": photo.read_bytes()}))
    with pytest.raises(InputError, match=r"one picture is needed|wrong extension"):
        load_picture(tmp_path / name, orl)


def test_further_frames_are_named(orl, tmp_path):
    first, second = (Image.new("L", (92, 112), level) for level in (51, 200))
    content = encoded(first, "GIF", save_all=True, append_images=[second])
    (tmp_path / "clip.gif").write_bytes(content)
    with pytest.warns(UserWarning, match="2 images. Only the first is used"):
        assert_allclose(load_picture(tmp_path / "clip.gif", orl), 0.2)
