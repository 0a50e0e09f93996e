"""ETH-80 from an archive or folder that the user gives."""

import io

import numpy as np
import pytest

import tnviz
from tests.support import BACKDROP, as_folder, as_tgz, as_zip, class_colour, mock_eth80, png
from tnviz._support.paths import cache_folder
from tnviz.data import archives, eth80


def small(**options):
    return mock_eth80(classes=2, objects=2, views=3, **options)


def saved(tmp_path, content, name="eth80.zip"):
    (tmp_path / name).write_bytes(content)
    return tmp_path / name


def levels(dataset):
    return np.rint(dataset.images * 255)


@pytest.mark.parametrize("layout", ["publisher", "github"])
@pytest.mark.parametrize("pack", [as_zip, as_tgz, None])
def test_every_layout_and_container_gives_the_cropped_views(tmp_path, layout, pack):
    files = small(layout=layout)
    source = saved(tmp_path, pack(files)) if pack else as_folder(files, tmp_path / "copy")
    dataset = tnviz.load_eth80(source, size=8)
    assert dataset.class_names == ("apple", "car")
    assert dataset.labels.tolist() == [0] * 6 + [1] * 6
    assert dataset.groups.tolist() == np.repeat(range(4), 3).tolist()
    assert (levels(dataset)[:6] == class_colour(0)).all()
    assert (levels(dataset)[6:] == class_colour(1)).all()
    assert dataset.notes == ("This copy has 12 views; the whole set has 3,280.",)


def test_without_masks_the_frame_is_kept_and_a_note_says_so(tmp_path):
    dataset = tnviz.load_eth80(saved(tmp_path, as_zip(small(masks=False))), size=16)
    assert (levels(dataset)[:, -1, 0] == BACKDROP).all()
    assert "12 of the 12 views have no mask" in dataset.notes[1]


def test_the_frame_can_be_asked_for(tmp_path):
    dataset = tnviz.load_eth80(saved(tmp_path, as_zip(small())), size=16, crop="frame")
    assert (levels(dataset)[:, -1, 0] == BACKDROP).all()
    assert not any("mask" in note for note in dataset.notes)


def test_what_a_desktop_adds_to_an_archive_changes_nothing(tmp_path):
    files = small()
    untidy = {path.replace("/", "\\").upper(): data for path, data in files.items()}
    untidy |= {"__MACOSX/._apple2-000-000.png": b"fork", ".DS_Store": b"", "1/1/1.txt": b""}
    clean, other = saved(tmp_path, as_zip(files)), saved(tmp_path, as_zip(untidy), "other.tgz")
    assert tnviz.load_eth80(other).fingerprint == tnviz.load_eth80(clean).fingerprint


def test_the_environment_names_the_source_and_a_second_load_reads_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TNVIZ_ETH80", str(saved(tmp_path, as_zip(small()))))
    first = tnviz.load_eth80()
    monkeypatch.setattr(eth80, "read_files", None)
    assert eth80.eth80_if_present().fingerprint == first.fingerprint


def test_a_changed_folder_is_read_again(tmp_path):
    folder = as_folder(small(), tmp_path / "copy")
    tnviz.load_eth80(folder)
    (folder / "eth80/apple2/apple2-000-000.png").unlink()
    assert len(tnviz.load_eth80(folder)) == 11


def test_a_damaged_or_unwritable_cache_only_costs_time(tmp_path, monkeypatch):
    source = saved(tmp_path, as_zip(small()))
    expected = tnviz.load_eth80(source).fingerprint
    (cached,) = cache_folder().iterdir()
    cached.write_bytes(cached.read_bytes()[:100])
    assert tnviz.load_eth80(source).fingerprint == expected
    monkeypatch.setenv("TNVIZ_CACHE", str(source / "under-a-file"))
    assert tnviz.load_eth80(source).fingerprint == expected


def test_a_copy_named_once_in_the_environment_is_there_later_even_if_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("TNVIZ_ETH80", str(path := saved(tmp_path, as_zip(small()))))
    first = tnviz.load_eth80()
    monkeypatch.delenv("TNVIZ_ETH80")
    assert tnviz.load_eth80(size=8).image_shape == (8, 8, 3)
    path.unlink()
    assert tnviz.load_eth80().fingerprint == first.fingerprint
    eth80.forget_given_copy()
    assert not list(cache_folder().iterdir())


def test_an_upload_is_cached_only_on_request():
    assert len(eth80.eth80_from_upload(io.BytesIO(as_tgz(small())), "mine.tgz")) == 12
    assert not cache_folder().exists()
    eth80.eth80_from_upload(io.BytesIO(as_tgz(small())), "mine.tgz", keep=True)
    assert tnviz.load_eth80(size=8).images.shape == (12, 8, 8, 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a zip or tar archive"),
        (b"<html>Not found</html>", "not a zip or tar archive"),
        (as_tgz(small())[:-150], "cut short"),
        (as_zip(small())[:-150], "cut short"),
        (as_zip({"cat.png": png(np.zeros((4, 4)))}), "holds no ETH-80 views"),
        (as_zip({"cow1-000-000.png": b"text"}), "cow1-000-000.png in .* is damaged"),
        (as_zip({"cow1-000-000.png": png(np.zeros((1, 3000)))}), "limit of 2,048 pixels"),
        (as_zip({"a/cow1-000-000.png": b"1", "b/cow1-000-000.png": b"2"}), "two different files"),
    ],
    ids=range(8),
)
def test_a_bad_archive_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(tnviz.InputError, match=cause):
        tnviz.load_eth80(saved(tmp_path, content))
    assert not cache_folder().exists()


@pytest.mark.parametrize("limit", ["MAX_ENTRIES", "MAX_UNPACKED_BYTES"])
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(archives, limit, 5)
    with pytest.raises(tnviz.InputError, match="more than the limit"):
        tnviz.load_eth80(saved(tmp_path, as_zip(small())))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"source": "no/such.tgz"}, "source is 'no/such.tgz', but must be an archive or folder"),
        ({"source": ""}, "source is ''"),
        ({"source": "a\0b"}, "source is"),
        ({"source": 7}, "source is '7'"),
        ({"size": 0}, "size is 0, but must be at least 1"),
        ({"size": 999}, "size is 999, but must be at most 256"),
        ({"crop": "tight"}, "crop is 'tight', but must be one of 'view', 'frame'"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(tnviz.InputError, match=message):
        tnviz.load_eth80(**arguments)
