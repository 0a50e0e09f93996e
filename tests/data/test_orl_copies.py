import io

import numpy as np
import pytest
from PIL import Image

from tests.support import as_folder, as_zip, png
from tnviz import InputError
from tnviz.data.orl import orl_copy


@pytest.fixture
def files(orl):
    """The original's layout, in an extra folder and beside what an archiver adds."""

    def pgm(image):
        Image.fromarray(np.rint(255 * image[..., 0]).astype(np.uint8)).save(
            file := io.BytesIO(), "PPM"
        )
        return file.getvalue()

    faces = {
        f"att/{n}.pgm": pgm(image) for n, image in zip(orl.image_names, orl.images, strict=True)
    }
    return faces | {"att/README": b"Faces.", "__MACOSX/att/s1/._1.pgm": b"\0"}


def test_a_folder_or_an_archive_gives_the_shipped_faces(orl, files, tmp_path):
    (tmp_path / "orl.zip").write_bytes(as_zip({k.replace("/", "\\"): v for k, v in files.items()}))
    for source in (tmp_path / "orl.zip", as_folder(files, tmp_path / "folder")):
        copy = orl_copy(source)
        assert (copy.fingerprint, copy.notes) == (orl.fingerprint, ())


def test_a_changed_face_is_noted(files, tmp_path):
    files["att/s8/10.pgm"] = files["att/s8/9.pgm"]
    assert "differs from the original in 1 of" in orl_copy(as_folder(files, tmp_path)).notes[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"att/s3/4.pgm": None}, "lacks 1 of the 400 ORL faces, s3/4 among them"),
        ({"att/s3/4.pgm": b"P5 92 112 255 cut"}, "s3/4.pgm in .* is damaged"),
        ({"att/s3/4.pgm": png(np.zeros((64, 64)))}, "is 64 × 64, but an ORL face is 112 × 92"),
        ({"old/s3/4.png": png(np.zeros((112, 92)))}, "two different faces named s3/4"),
    ],
)
def test_a_faulty_copy_is_refused_with_its_cause(files, tmp_path, change, cause):
    kept = {name: content for name, content in (files | change).items() if content}
    with pytest.raises(InputError, match=cause):
        orl_copy(as_folder(kept, tmp_path))
