import gzip
import io
import os
import struct
import tarfile
import unicodedata
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageOps

import tnviz
from tests.support import as_folder, as_tgz, as_zip, encoded, mock_eth80, png
from tnviz.data import archives
from tnviz.io import limits

RAMP = np.add.outer(10 * np.arange(12), 5 * np.arange(8)).astype(np.uint8)  # no turn keeps it
RED = Image.new("RGB", (8, 12), (255, 0, 0))


def flat(level, shape=(12, 8)):
    return png(np.full(shape, level))


@pytest.fixture
def load(tmp_path):
    def load(name, content, **options):
        (tmp_path / name).write_bytes(content)
        return tnviz.load_dataset(tmp_path / name, **options)

    return load


@pytest.mark.parametrize("form", ["zip", "tgz", "folder", "list"])
def test_an_ordinary_collection_gives_the_same_as_a_clean_one(tmp_path, load, form):
    files = {
        "top/set/s10/1.png": flat(4),
        "top/set/s2/10.PNG": flat(3),
        "top/set/s2/9.png": flat(2),
        f"top/set/{unicodedata.normalize('NFD', 'café')}/a.png": flat(1),
        "top/set/猫/b.png": flat(5),
        "top/README.md": b"Hello",
        "top/set/.DS_Store": b"\0",
        "top/set/s2/Thumbs.db": b"\0",
        "top/set/s2/._9.png": b"\0",
        "top/set/.ipynb_checkpoints/x.png": flat(9),
        "top/__MACOSX/set/s2/9.png": flat(9),
    }
    if form in ("folder", "list"):
        root = as_folder(files, tmp_path)
        data = tnviz.load_dataset(root / "top" if form == "folder" else [root / f for f in files])
    else:
        data = load(f"SET.{form.upper()}", (as_zip if form == "zip" else as_tgz)(files))
    assert data.class_names == ("café", "s2", "s10", "猫")
    assert data.labels.tolist() == [0, 1, 1, 2, 3]
    assert data.image_names[1:3] == ("s2/9.png", "s2/10.PNG")
    assert data.images.shape == (5, 12, 8, 1)
    assert data.images.dtype == np.float32
    assert data.images[:, 0, 0, 0] * 255 == pytest.approx([1, 2, 3, 4, 5])
    (note,) = data.notes
    assert note.startswith("Skipped 1 file not in a picture format")


@pytest.mark.parametrize(
    ("paths", "classes", "objects", "note"),
    [
        ("a b", ["all", "all"], None, ""),
        ("x/y/a x/y/b", ["y", "y"], None, ""),
        ("./p/a ./q/b", ["p", "q"], None, ""),
        ("p\\a q\\b", ["p", "q"], None, ""),
        ("cover x/p/a x/q/b x/q/c", ["p", "q", "q"], None, "outside the class folders: cover"),
        ("a b p/c", ["(no folder)", "(no folder)", "p"], None, ""),
        ("train/p/a train/q/a test/p/a", ["p", "p", "q"], None, "merged by class"),
        (
            "train/a test1/a",
            ["all", "all"],
            None,
            "named after splits (such as train and test) and not after classes",
        ),
        ("train_cats/a train_dogs/a", ["train_cats", "train_dogs"], None, ""),
        ("control/a test/a", ["control", "test"], None, "read as classes: test"),
        ("p/train/a p/test/a q/train/a", ["p", "p", "q"], None, "test and train were merged"),
        (
            "train/p/a train/q/a test/P/a",
            ["P", "p", "q"],
            None,
            "training folder has no class folder named P",
        ),
        ("labelled/a unlabelled/a", ["labelled", "unlabelled"], None, ""),
        ("prediction/p/a prediction/q/a", ["p", "q"], None, ""),
        ("train/p/a train/q/a test/p/a other/q/a", ["p", "p", "q", "q"], None, "merged"),
        (
            "bus/1/a car/1/a train/1/a train/2/a",
            ["bus", "car", "train", "train"],
            [0, 1, 2, 3],
            "one object",
        ),
        ("p/1/a p/1/b p/2/a q/1/a", ["p", "p", "p", "q"], [0, 0, 1, 2], "one object"),
        ("p/images/a q/images/a", ["p", "q"], None, "within p and q are merged into the class"),
        ("train/p/a train/q/a test/b", ["p", "q"], None, "folders: test/b"),
        ("dev/p/a eval/q/a train/q/a", ["p", "q", "q"], None, "merged by class"),
        ("seg_train/seg_train/p/a Test_Set/q/a", ["p", "q"], None, "merged by class"),
        (
            "train/p/a train/train/a test/p/a test/train/a",
            ["p", "p", *["train"] * 2],
            None,
            "merged",
        ),
        ("s/train/s/train/p/a s/test/s/test/q/a s/test/s/test/b", ["p", "q"], None, "merged"),
        ("p/a q/a .r/a", ["p", "q"], None, "1 hidden picture: .r/a"),
    ],
)
def test_folders_give_classes_and_objects(load, paths, classes, objects, note):
    data = load("set.zip", as_zip({f"{path}.png": flat(9) for path in paths.split()}))
    assert [data.class_names[label] for label in data.labels] == classes
    assert (None if data.groups is None else data.groups.tolist()) == objects
    assert note in " ".join(data.notes)
    assert bool(note) == bool(data.notes)


@pytest.mark.parametrize("top", ["", "dataset/"])
@pytest.mark.parametrize(
    ("labelled", "unlabelled"),
    [
        ("training_set test_set", "single_prediction"),
        ("training_set test_set", "single_prediction/images"),
        ("train val test", "to check"),
        ("train val test", "from the web/monday"),
        ("train valid", "test"),
        ("train valid", "test/unknown"),
        ("Train", "Test/images"),
        ("train", "samples"),
        ("seg_train/seg_train seg_test/seg_test", "seg_pred/seg_pred"),
        ("data/train data/test", "demo"),
        ("train/images holdout/images", "unlabeled"),
        (".", "unlabelled"),
    ],
)
def test_splits_are_merged_and_unlabelled_pictures_named(load, top, labelled, unlabelled):
    splits = labelled.split()
    files = {f"{top}{split}/{name}/1.png": flat(9) for split in splits for name in ("cats", "dogs")}
    loose = [f"{top}{unlabelled}/{number}.png" for number in (1, 2)]
    data = load("set.zip", as_zip(files | dict.fromkeys(loose, flat(9))))
    assert data.class_names == ("cats", "dogs")
    assert (np.bincount(data.labels).tolist(), data.groups) == ([len(splits)] * 2, None)
    assert f"Skipped 2 pictures outside the class folders: {' and '.join(loose)}." in data.notes


def test_a_given_level_or_a_tensor_takes_every_folder(load, tmp_path):
    content = as_zip({f"{name}/1.png": flat(9) for name in ("cats", "dogs", "unsorted")})
    assert load("set.zip", content, class_level=1).class_names == ("cats", "dogs", "unsorted")
    assert tnviz.load_tensor(tmp_path / "set.zip").shape == (12, 8, 3)


def test_every_skipped_file_is_named(load):
    kinds = {"p/{}.heic": b"heic", "q/{}.png": b"", "p/{}.txt": b"1", "q/.{}.png": flat(1)}
    kinds |= {"notes {}/a.md": b"1", "{}.png": flat(1), "q/{}.svg": b"<svg/>"}
    skipped = {path.format(n): content for path, content in kinds.items() for n in range(25)}
    data = load("set.zip", as_zip({"p/a.png": flat(1), "q/a.png": flat(1), **skipped}))
    assert len(data) == 2
    assert [path for path in skipped if f" {path}" not in " ".join(data.notes)] == []


def test_every_file_skipped_beside_tables_is_named(tmp_path):
    table = b",a,b\nx,1,2\ny,3,4\n"
    skipped = {f"{n}.pdf": b"1" for n in range(6)} | {f"r{n}.txt": b"Hello" for n in range(6)}
    skipped[".old.csv"] = table
    as_folder({"1.csv": table, "2.csv": table, **skipped}, tmp_path / "set")
    (tmp_path / "set/lost.csv").symlink_to(tmp_path / "nowhere")
    with pytest.warns(UserWarning, match="Skipped") as caught:
        assert tnviz.load_tensor(tmp_path / "set").shape == (2, 2, 2)
    assert [name for name in [*skipped, "lost.csv"] if name not in str(caught[0].message)] == []


def pets(cats):
    counts = {"dogs/rex": 20, "dogs/fido": 20, "cats": cats}
    return as_zip({f"pets/{f}/{n}.png": flat(9) for f in counts for n in range(counts[f])})


@pytest.mark.parametrize("cats", [1, 6, 90])
def test_the_counts_play_no_part_and_the_level_can_be_chosen(load, cats):
    data = load("pets.zip", pets(cats))
    assert (data.class_names, np.bincount(data.labels).tolist()) == (("cats", "dogs"), [cats, 40])
    assert load("pets.zip", pets(cats), class_level=0).class_names == ("all",)
    dogs = load("pets.zip", pets(cats), class_level=3)
    assert dogs.class_names == ("fido", "rex")
    assert "outside the class folders" in dogs.notes[0]
    assert "pets/cats" in dogs.notes[0]
    with pytest.raises(tnviz.InputError, match="class_level is 4, but must be at most 3"):
        load("pets.zip", pets(cats), class_level=4)


def test_a_class_that_cannot_be_read_is_named(load):
    files = {f"pets/cats/{n}.heic": b"heic" for n in range(9)}
    data = load("a.zip", as_zip(files | {f"pets/dogs/{n}/1.png": flat(9) for n in ("rex", "bo")}))
    assert data.class_names == ("dogs",)
    assert data.notes[5].startswith("Skipped 4 more that could not be read: pets/cats/5.heic, ")
    assert "No picture of cats could be read, so the set has no such class." in data.notes


def test_links_in_a_folder_are_followed_or_named(tmp_path):
    as_folder({"set/p/1.png": flat(1), "elsewhere/1.png": flat(2)}, tmp_path)
    for name, target in {"q": "elsewhere", "loop": "set", "lost": "nowhere"}.items():
        (tmp_path / "set" / name).symlink_to(tmp_path / target)
    data = tnviz.load_dataset(tmp_path / "set")
    assert data.class_names == ("p", "q")
    assert "set/loop is a link back" in data.notes[0]
    assert "set/lost is a broken link" in data.notes[1]


def test_a_tars_hard_link_is_read_and_its_symbolic_link_is_named(tmp_path):
    root = as_folder({"p/1.png": flat(1), "q/1.png": flat(2)}, tmp_path / "set")
    (root / "q/2.png").hardlink_to(root / "q/1.png")
    (root / "r").symlink_to(root / "p")
    with tarfile.open(tmp_path / "set.tar", "w") as archive:
        archive.add(root, "set")
    data = tnviz.load_dataset(tmp_path / "set.tar")
    assert data.image_names == ("p/1.png", "q/1.png", "q/2.png")
    assert data.notes == ("Skipped: set/r is a link, and links in archives are not followed.",)


def test_several_archives_are_classes_without_their_endings(tmp_path):
    tar = as_tgz({"1.png": flat(1)})
    files = {"cats.tar.gz": tar, "St. Bernards.TGZ": tar, "v1.2.zip": as_zip({"1.png": flat(1)})}
    data = tnviz.load_dataset([as_folder(files, tmp_path) / name for name in files])
    assert data.class_names == ("cats", "St. Bernards", "v1.2")


def test_a_tar_is_a_tar_though_it_ends_with_a_zip_and_is_refused_if_damaged_midway(load):
    files = {"p/1.png": flat(1), "q/1.png": flat(2), "z.zip": as_zip({"r/1.png": flat(3)})}
    tar = gzip.decompress(as_tgz(files))
    assert load("set.tar", tar).class_names == ("p", "q")
    with pytest.raises(tnviz.InputError, match="damaged"):
        load("set.tar", tar.replace(b"q/1.png", b"x/1.png"))


@pytest.mark.parametrize(("encoding", "name"), [("utf-8", "Müller"), ("cp850", "M\\x81ller")])
def test_a_zip_that_does_not_say_how_its_names_are_encoded(load, encoding, name):
    raw = "Müller".encode(encoding)
    content = as_zip({f"{'?' * len(raw)}/1.png": flat(1), "x/1.png": flat(2)})
    data = load("set.zip", content.replace(b"?" * len(raw), raw))
    assert data.class_names == (name, "x")
    assert any("not UTF-8" in note for note in data.notes) == (encoding != "utf-8")


@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF", "WEBP"])
@pytest.mark.parametrize("tag", range(2, 9))
def test_a_photo_is_turned_by_its_exif_tag(load, format, tag):
    exif = Image.Exif()
    exif[0x0112] = tag
    options = {} if format == "TIFF" else {"quality": 100}
    stored = encoded(Image.fromarray(RAMP), format, exif=exif, **options)
    expected = np.asarray(ImageOps.exif_transpose(Image.open(io.BytesIO(stored))).convert("L"))
    data = load(f"photo.{format}", stored)
    assert np.abs(255 * data.images[0, ..., 0] - expected).max() < 2
    assert data.notes == ()


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_mistyped_or_damaged_exif_tag_loses_no_photo(load, format):
    # An orientation of 6, and a resolution as text where a fraction belongs.
    tags = struct.pack("<HHHII", 2, 0x0112, 3, 1, 6) + struct.pack(
        "<HHI4sI", 0x011A, 2, 3, b"72", 0
    )
    for exif, shape in ((b"II*\0\x08\0\0\0" + tags, (8, 12)), (b"garbage!", (12, 8))):
        stored = encoded(Image.fromarray(RAMP), format, exif=b"Exif\0\0" + exif)
        assert load("photo.jpg", stored).image_shape[:2] == shape


@pytest.mark.parametrize(
    ("image", "format", "options", "colour"),
    [
        (RED.convert("P"), "GIF", {}, (1, 0, 0)),
        (RED.convert("CMYK"), "JPEG", {}, (1, 0, 0)),
        (RED.convert("CMYK"), "TIFF", {}, (1, 0, 0)),
        (RED, "MPO", {"save_all": True, "append_images": [RED.resize((4, 4))]}, (1, 0, 0)),
        (Image.new("RGBA", (8, 12), (255, 0, 0, 128)), "PNG", {}, (1, 0.5, 0.5)),
        (Image.new("LA", (8, 12), (0, 64)), "PNG", {}, (0.75,)),
        (Image.new("P", (8, 12)), "PNG", {"transparency": 0}, (1,)),
        (Image.new("1", (8, 12), 1), "BMP", {}, (1,)),
        (Image.new("L", (8, 12), 51).convert("RGB"), "BMP", {}, (0.2,)),
    ],
)
def test_every_mode_gives_its_colour(load, image, format, options, colour):
    data = load("picture.png", encoded(image, format, **options))
    assert data.images.shape == (1, 12, 8, len(colour))
    assert data.images[0, 5, 5] == pytest.approx(colour, abs=0.01)


def test_floats_are_scaled_and_say_so(load):
    data = load("map.tif", encoded(Image.fromarray(RAMP.astype(np.float32) - 45), "TIFF"))
    assert np.allclose(data.images[0, ..., 0], RAMP / RAMP.max(), atol=1e-6)
    assert "from -45 to 100" in data.notes[0]


@pytest.mark.parametrize("format", ["TIFF", "GIF"])
def test_frames_are_a_stack(tmp_path, load, format):
    first, *others = (Image.fromarray(RAMP + 20 * at) for at in range(3))
    data = load("clip.gif", encoded(first, format, save_all=True, append_images=others))
    assert data.image_names == ("clip.gif #1", "clip.gif #2", "clip.gif #3")
    expected = RAMP[..., None] + [0, 20, 40]
    assert np.allclose(tnviz.load_tensor(tmp_path / "clip.gif") * 255, expected, atol=1e-3)


def test_mixed_sizes_and_colours_take_the_typical_shape(load):
    wide = np.zeros((24, 48))
    wide[:, 14:34] = 255
    files = {"a.png": flat(51), "b.png": encoded(RED, "PNG"), "c.png": png(wide)}
    data = load("set.zip", as_zip(files))
    assert data.images.shape == (3, 12, 8, 3)
    assert np.allclose(data.images[:, 0, 0], [[0.2] * 3, [1, 0, 0], [1] * 3])
    assert data.notes == (
        "Resized 1 image from 24 × 48 to 12 × 8. Cropped 1 of them about the centre.",
        "Converted 2 grey images to colour, with three equal channels.",
    )


@pytest.mark.parametrize(("size", "shape"), [(None, (96, 128)), (32, (24, 32)), (512, (300, 400))])
def test_a_large_photo_is_reduced_and_never_enlarged(load, size, shape):
    data = load("photo.jpg", encoded(RED.resize((400, 300)), "JPEG"), size=size)
    assert data.image_shape == (*shape, 3)


def test_a_very_large_set_gets_a_smaller_size():
    assert limits.working_size(10_000, (3000, 4000), 3) == 32
    assert limits.working_size(limits.MAX_IMAGES, (512, 512), 3) == 24


def test_broken_pictures_do_not_lose_the_rest(load):
    noise = png(np.random.default_rng(0).integers(0, 255, (12, 8)))
    files = {"good.png": flat(9), "cut.png": noise[:90], "empty.jpg": b"", "a.HEIC": b"heic"}
    files |= {"page.png": b"<html>", "rotten.png": flat(77)}
    data = load("set.zip", as_zip(files).replace(flat(77), bytes(len(flat(77)))))
    assert data.image_names == ("good.png",)
    for cause in (
        "cut.png is damaged",
        "empty.jpg is empty",
        "a.HEIC is HEIC",
        "rotten.png cannot",
    ):
        assert cause in " ".join(data.notes)


def test_eth80s_own_archive_is_recognised(tmp_path, load):
    data = load("eth.tgz", as_tgz(mock_eth80(2, 2, 3, layout="github")))
    assert data.fingerprint == tnviz.load_eth80(tmp_path / "eth.tgz").fingerprint
    assert "Skipped 1 file not in a picture format: README.md." in data.notes


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"", "a.png is empty"),
        ("a.zip", b"", "a.zip is empty"),
        ("a.png", b"<html>", "wrong extension"),
        ("a.png", png(RAMP)[:50], "damaged or cut short"),
        ("a.zip", as_zip({"a.png": png(RAMP)})[:-30], "damaged, cut short, or not a zip"),
        ("a.tgz", as_tgz({"a.png": os.urandom(9000)})[:5000], "damaged, cut short"),
        ("a.zip", as_zip({"a.txt": b"1", "x.npy": b"2"}), "no picture .* a.txt and x.npy"),
        ("a.csv", b"1,2", "format that tnviz does not read"),
        ("a.heic", b"1", "Save it as PNG or JPEG"),
        ("a.pgm", b"P5 10000 9000 255 ", "limit of 80 megapixels"),
        ("a.pgm", b"P5 90000 90000 255 ", "limit of 80 megapixels"),
    ],
    ids=range(11),
)
def test_a_bad_file_is_refused_with_its_cause(load, name, content, cause):
    with pytest.raises(tnviz.InputError, match=cause):
        load(name, content)


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        *((limits, name) for name in ("MAX_IMAGES", "MAX_TOTAL_PIXELS", "MAX_VALUES")),
        *((archives, name) for name in ("MAX_ENTRIES", "MAX_UNPACKED_BYTES", "MAX_ENTRY_BYTES")),
    ],
)
def test_a_limit_is_met_before_any_picture_is_decoded(load, monkeypatch, module, limit):
    content = as_zip({f"{number}.png": flat(9) for number in range(3)})
    monkeypatch.setattr(module, limit, 2)
    monkeypatch.setattr("tnviz.io.pictures.picture_files.frames", None)
    with pytest.raises(tnviz.InputError, match="than the limit"):
        load("set.zip", content)


def test_an_archive_writes_nothing_and_follows_no_link(tmp_path, load):
    (tmp_path / "secret.png").write_bytes(flat(200))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("../out.png", flat(1))
        link = zipfile.ZipInfo("link.png")
        link.external_attr = 0o120777 << 16
        archive.writestr(link, str(tmp_path / "secret.png"))
    assert load("set.zip", content.getvalue()).image_names == ("out.png",)
    assert {path.name for path in tmp_path.iterdir()} == {"secret.png", "set.zip"}
    assert not (tmp_path.parent / "out.png").exists()


def test_each_depth_is_scaled_by_itself_and_a_missing_pixel_loses_one_picture(load):
    floats = RAMP.astype(np.float32)
    pictures = {"a": RAMP, "b": floats, "c": RAMP.astype(np.uint16) * 16, "d": floats * np.nan}
    files = {f"{n}.tif": encoded(Image.fromarray(p), "TIFF") for n, p in pictures.items()}
    data = load("set.zip", as_zip(files))
    assert np.allclose(data.images[..., 0], [RAMP / 255, RAMP / RAMP.max(), RAMP / 65535 * 16])
    assert data.notes[0].startswith("Skipped: d.tif has 96 missing")


def test_as_a_tensor_a_picture_keeps_its_size_and_its_floats_and_changes_are_told(tmp_path):
    values = np.random.default_rng(0).standard_normal((200, 150)).astype(np.float32)
    values[0, 0] = np.nan
    Image.fromarray(values).save(path := tmp_path / "map.tif")
    assert np.array_equal(tnviz.load_tensor(path), values, equal_nan=True)
    with pytest.warns(UserWarning, match="Resized 1 image from 200 × 150 to 20 × 15"):
        tnviz.load_tensor(path, size=20)
